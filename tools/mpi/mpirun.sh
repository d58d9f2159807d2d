#!/bin/sh
# Usage: mpirun.sh RANKS PROGRAM [ARGUMENT...]
# Runs a job on this machine alone, with however few cores, through shared memory and loopback.
ranks=$1
shift
exec mpirun --allow-run-as-root --oversubscribe --bind-to none --timeout 120 -np "$ranks" \
  --mca plm isolated --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1 \
  --mca pml ob1 --mca btl self,vader --mca btl_vader_single_copy_mechanism none "$@"
