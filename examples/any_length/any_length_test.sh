#!/usr/bin/env bash
set -euo pipefail
"$1" | diff - <(printf '%s\n' "1: 0.0" "2: -0.5 0.5" "4: -3.0 -2.0 0.0 5.0")
