#!/usr/bin/env bash
# The classes are those of testdata/digits/expected.npz.
set -euo pipefail
"$1" | tail -n 1 | diff - <(echo "all 32: 6 6 6 2 5 6 6 2 2 1 1 9 0 4 1 9 5 5 3 0 5 9 5 0 4 1 2 7 4 0 0 1")
