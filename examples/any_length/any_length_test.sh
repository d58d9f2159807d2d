#!/usr/bin/env bash
set -euo pipefail
"$1" | diff - <(printf '%s\n' "1: 1.000" "2: 0.500 0.500" "4: 0.083 0.083 0.225 0.610")
