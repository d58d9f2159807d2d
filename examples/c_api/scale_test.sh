#!/usr/bin/env bash
set -euo pipefail
"$1" | diff - <(printf '%s\n' 'f32[1]: 12' 'f32[3]: 12 34 56')
