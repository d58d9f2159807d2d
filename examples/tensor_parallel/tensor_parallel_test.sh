#!/usr/bin/env bash
# Usage: tensor_parallel_test.sh THREADS [MPIRUN MPI]
# Each partition has at most 1.1/N of the weights, and all get the same bits, under MPI too.
set -euo pipefail
for count in 2 4; do
  lines=$("$1" $count)
  echo "$lines"
  awk -v n=$count '
    NR == 1 { bits = $NF }
    $9 * n > 1.1 * $4 || $12 * n > 1.1 * $4 || $12 * n < $4 || $NF != bits { wrong = 1 }
    END { exit wrong || NR != n }' <<<"${lines//;/}"
  if (($# > 1)); then
    ranks=$("$2" $count "$3")
    diff <(sort <<<"$ranks") - <<<"$lines"
  fi
done
