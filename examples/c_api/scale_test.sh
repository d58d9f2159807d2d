#!/usr/bin/env bash
set -euo pipefail
"$@" | diff - <(printf '%s\n' 'f32[1]: 12' 'f32[3]: 12 34 56')
