#!/usr/bin/env bash
# Usage: consumer_check.sh path|git
# Builds and runs tools/ci/consumer as a workspace of its own, which gets picohlo from this
# folder's files or from its committed HEAD.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tools/bazel/packages.sh
source "$root/tools/bazel/packages.sh"
scratch=$(mktemp -d)
bazel() { "$root/bazelw" --output_base="$scratch/out" "$@"; }
cp -r "$root/tools/ci/consumer" "$scratch/app"
cd "$scratch/app"
trap 'bazel shutdown; chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

case ${1:-} in
  path) echo "local_repository(name = 'picohlo', path = '$root')" ;;
  git)
    echo "load('@bazel_tools//tools/build_defs/repo:git.bzl', 'git_repository')"
    echo "git_repository(name = 'picohlo', remote = 'file://$root',"
    echo "               commit = '$(git -C "$root" rev-parse HEAD)')"
    ;;
  *) say "usage: $0 path|git" && exit 2 ;;
esac >WORKSPACE
cat >>WORKSPACE <<'END'
load("@picohlo//third_party:deps.bzl", "picohlo_bazel_deps", "picohlo_deps")
picohlo_bazel_deps()
picohlo_deps()
END
# The sandbox would hide a repository that lies under /tmp. The last two flags let one check reuse
# what the other compiled.
cat >.bazelrc <<END
common --noenable_bzlmod --noincompatible_sandbox_hermetic_tmp
build --incompatible_strict_action_env --disk_cache=$picohlo_cache/disk
END

bazel run //:one_pass
if nm -C bazel-bin/one_pass | grep -E 'picohlo::(ParseHlo|Evaluate|Lower|Program::)'; then
  say "linking //passes:dce brought in more than the IR"
  exit 1
fi
bazel run //:run_model
