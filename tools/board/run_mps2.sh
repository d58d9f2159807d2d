#!/bin/sh
# Usage: run_mps2.sh FIRMWARE [QEMU_FLAG...]
# Runs it on QEMU's Cortex-M4 board, with its output and exit status.
exec qemu-system-arm -M mps2-an386 -display none -monitor none -serial none -nic none \
  -chardev stdio,id=console -semihosting-config enable=on,chardev=console -kernel "$@" </dev/null
