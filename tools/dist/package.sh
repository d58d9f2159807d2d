#!/usr/bin/env bash
# Usage: package.sh PREFIX [BAZEL_FLAG...]
# Puts libpicohlo.a, its headers and a pkg-config file under PREFIX, which may be moved afterwards.
set -euo pipefail
(($# > 0)) || { echo "usage: $0 PREFIX [BAZEL_FLAG...]" >&2 && exit 2; }
mkdir -p "$1"
prefix=$(cd "$1" && pwd)
shift
cd "$(dirname "$0")/../.."

# install_header FILE: with all the project's headers that it includes.
declare -A installed
install_header() {
  [[ -z ${installed[$1]:-} ]] || return 0
  installed[$1]=1
  install -D -m 644 "$1" "$prefix/include/picohlo/$1"
  local included
  while read -r included; do
    install_header "$included"
  done < <(sed -n 's/^#include "\(.*\)".*/\1/p' "$1")
}

./bazelw build "$@" //tools/dist:picohlo
install -D -m 644 bazel-bin/tools/dist/libpicohlo.a "$prefix/lib/libpicohlo.a"
install -D -m 644 tools/dist/picohlo.pc "$prefix/lib/pkgconfig/picohlo.pc"
install -D -m 644 LICENSE "$prefix/share/doc/picohlo/LICENSE"
for header in picohlo.h picohlo.hpp picohlo_runtime.hpp interp/kernels/catalog.h \
  hlo/text/{parser,printer}.h interp/api/*.h \
  interp/kernels/families.h interp/lapack/lapack.h interp/reference/evaluator.h \
  interp/weights/weight_store.h hlo/stablehlo/{importer,bytecode_reader}.h passes/*.h \
  hlo/formats/{import_jax_export,jax_export}.h \
  passes/dynamic/{bind_sizes,dimension_simplifier,padder}.h \
  passes/unranked/{clustering,specialization}.h sharding/bind_partition.h; do
  install_header "$header"
done
