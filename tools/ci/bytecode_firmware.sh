#!/usr/bin/env bash
# Checks that the firmware that compiles from bytecode has no parser of text, and less code than the
# one that reads text. The models are not counted.
#
#   tools/ci/bytecode_firmware.sh BYTECODE_FIRMWARE TEXT_FIRMWARE
set -euo pipefail

code_bytes() { arm-none-eabi-size -A "$1" | awk '$1 == ".text" { print $2 }'; }
parser_symbols() { arm-none-eabi-nm -C "$1" | grep -cE 'Scanner|Lexer|fast_float' || true; }

echo "code: $(code_bytes "$1") bytes from bytecode, $(code_bytes "$2") from text"
echo "symbols of a parser: $(parser_symbols "$1") and $(parser_symbols "$2")"
(($(code_bytes "$1") < $(code_bytes "$2") && $(parser_symbols "$1") == 0 && $(parser_symbols "$2") > 0))
