#!/usr/bin/env bash
# Usage: partitions_test.sh PICOHLO [MPIRUN PICOHLO_MPI]
# Runs the command on three partitions: as threads, or with the last two arguments as MPI ranks.
set -euo pipefail
picohlo=$PWD/$1 mpirun=$PWD/${2:-} picohlo_mpi=$PWD/${3:-}
cd "$TEST_TMPDIR"
trap 'echo "failed at line $LINENO: $BASH_COMMAND"' ERR

# The shards are uneven, and the loop comes after the last collective.
cat >model.hlo <<'END'
more { x = s32[] parameter(0)  n = s32[] constant(0)  ROOT c = pred[] compare(x, n), direction=GT }
halve { x = s32[] parameter(0)  n = s32[] constant(2)  ROOT y = s32[] divide(x, n) }
ENTRY main {
  w = s32[7,5] parameter(0), sharding={devices=[3,1]2,0,1}
  x = s32[4,7] parameter(1), sharding={devices=[1,3]2,0,1}
  y = s32[4,5] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  corner = s32[1,1] slice(y), slice={[3:4],[4:5]}
  start = s32[] reshape(corner)
  end = s32[] while(start), condition=more, body=halve
  ROOT t = (s32[4,5], s32[]) tuple(y, end), sharding={{devices=[3,1]<=[3]}, {replicated}}
}
END
# count_to FILE ROWS COLUMNS
count_to() {
  echo "ENTRY e { i = s32[$(($2 * $3))] iota(), iota_dimension=0 ROOT r = s32[$2,$3] reshape(i) }" >i.hlo
  "$picohlo" run i.hlo --output "$1"
}
count_to w.npz 7 5
count_to x.npz 4 7
model=(model.hlo --weights w.npz --inputs x.npz)
"$picohlo" run "${model[@]}" >whole.txt

partitioned() { "$picohlo" "$@" --partitions 3; }
(($# == 1)) || partitioned() { "$mpirun" 3 "$picohlo_mpi" "$@"; }

for engine in tiled reference; do
  partitioned run "${model[@]}" --engine $engine | diff - whole.txt
done
partitioned run "${model[@]}" --threads 2 | diff - whole.txt
partitioned bench "${model[@]}" --seconds 0.01 --json >bench.json
[[ $(grep -c '"partitions":3' bench.json) == 1 ]]

if (($# == 1)); then
  partitioned plan model.hlo --weights w.npz --json >plan.json
  grep -q '"weight_bytes_per_partition":60,' plan.json
  grep -Eq '"collective_bytes":[1-9].*"flops_per_partition":[1-9].*"replicated_ops":\[' plan.json
  if partitioned run "${model[@]}" --max-iterations 1 2>error.txt; then false; fi
  grep -q ^DEADLINE_EXCEEDED error.txt
  exit
fi

# fails_with CODE FLAG...: only rank 1 gets the flags, and every rank ends with an error.
fails_with() {
  # shellcheck disable=SC2016
  local each=(sh -c '"$@"; echo "status $?"' - "$picohlo_mpi" run "${model[@]}")
  "$mpirun" 1 "${each[@]}" : -np 1 "${each[@]}" "${@:2}" : -np 1 "${each[@]}" >log.txt 2>&1
  cat log.txt
  [[ $(grep -c '^status 1' log.txt) == 3 ]]
  [[ $(grep -c "^$1" log.txt) == 1 && $(grep -c '^ABORTED' log.txt) == 2 ]]
}
set -E
fails_with RESOURCE_EXHAUSTED --arena-bytes 4000
fails_with DEADLINE_EXCEEDED --max-iterations 1
