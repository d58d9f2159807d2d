#!/usr/bin/env bash
set -euo pipefail
diff <("$1") - <<'END'
rank 0: -0.5
rank 2: -0.5 2 -0.375 4 -1.25 6
rank 4: -0.5 2 -1.5 4 -1.25 6
END
