#!/usr/bin/env bash
# Usage: consumer_check.sh path|git|bzlmod [--run-model]
# Builds and runs tools/ci/consumer as a workspace of its own, which gets picohlo from this
# folder's files, from its committed HEAD, or as a Bzlmod module. Only with --run-model does
# it compile the whole library.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tools/bazel/packages.sh
source "$root/tools/bazel/packages.sh"
scratch=$(mktemp -d)
bazel() { "$root/bazelw" --output_base="$scratch/out" "$@"; }
cp -r "$root/tools/ci/consumer" "$scratch/app"
cd "$scratch/app"
trap 'bazel shutdown; chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

use_workspace() {
  cat >>WORKSPACE <<'END'
load("@picohlo//third_party:deps.bzl", "picohlo_bazel_deps", "picohlo_deps")
picohlo_bazel_deps()
picohlo_deps()
END
  echo "common --noenable_bzlmod" >>.bazelrc
}

# With no registry: each module that Bazel 7 asks for is a local folder, and most are empty.
use_modules() {
  printf 'bazel_dep(name = "%s")\n' picohlo rules_cc >MODULE.bazel
  echo "common --noenable_workspace --registry=file://$scratch" \
    "--override_module=picohlo=$root" >>.bazelrc
  cp -r /usr/share/bazel/tools/skylib "$scratch/bazel_skylib"
  local name
  for name in apple_support bazel_skylib buildozer platforms protobuf rules_cc rules_java \
    rules_license rules_proto rules_python zlib; do
    mkdir -p "$scratch/$name"
    echo "module(name = '$name')" >"$scratch/$name/MODULE.bazel"
    echo "common --override_module=$name=$scratch/$name" >>.bazelrc
  done
  ln -s /usr/share/bazel/rules/cc/cc "$scratch/rules_cc/"
  echo "bazel_dep(name = 'bazel_skylib')" >>"$scratch/rules_cc/MODULE.bazel"
  cp -r "$(cd "$root" && ./bazelw info install_base)"/platforms/{cpu,host,os} "$scratch/platforms/"
  echo "use_repo(use_extension('//host:extension.bzl', 'host_platform'), 'host_platform')" \
    >>"$scratch/platforms/MODULE.bazel"
}

# The sandbox would hide a repository that lies under /tmp. The last two flags let one check reuse
# what another compiled.
cat >.bazelrc <<END
common --noincompatible_sandbox_hermetic_tmp
build --incompatible_strict_action_env --disk_cache=$picohlo_cache/disk
END
case ${1:-} in
  path)
    echo "local_repository(name = 'picohlo', path = '$root')" >WORKSPACE
    use_workspace
    ;;
  git)
    cat >WORKSPACE <<END
load('@bazel_tools//tools/build_defs/repo:git.bzl', 'git_repository')
git_repository(name = 'picohlo', remote = 'file://$root', commit = '$(git -C "$root" rev-parse HEAD)')
END
    use_workspace
    ;;
  bzlmod) use_modules ;;
  *) say "usage: $0 path|git|bzlmod" && exit 2 ;;
esac

bazel run //:one_pass
if nm -C bazel-bin/one_pass | grep -E 'picohlo::(ParseHlo|Evaluate|Lower|Program::)'; then
  say "linking //passes:dce brought in more than the IR"
  exit 1
fi
if [[ ${2:-} != --run-model || $1 == bzlmod ]]; then
  # Its paths differ, so nothing is cached; analysis shows that every dependency is found.
  bazel build --nobuild //:run_model
else
  bazel run //:run_model
fi
