#!/usr/bin/env bash
# Usage: no_heap_test.sh NO_HEAP_SH NM LIBRARY PLANTED
set -euo pipefail
check=$1 nm=$2 library=$3 planted=$4

"$check" "$nm" "$library"

if findings=$("$check" "$nm" "$planted"); then
  echo "the planted archive was accepted"
  exit 1
fi
for finding in 'needs malloc' 'needs _Znw' 'needs __cxa_throw' 'planted_counter.* is writable'; do
  grep -q "$finding" <<<"$findings" || { echo "not found: $finding"; exit 1; }
done
