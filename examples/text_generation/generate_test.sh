#!/usr/bin/env bash
set -euo pipefail
generate=$1 model=$2 weights=$3 greedy=$4 sampled=$5

fail() {
  echo "$1" >&2
  exit 1
}

# The texts are those that JAX gave.
"$generate" "$model" "The compiler " 0 | diff - "$greedy"
"$generate" "$model" "The compiler " 0.7 1 | diff - "$sampled"
other=$("$generate" "$model" "The compiler " 0.7 2)
text=$(<"$sampled")
[[ $other != "$text" ]] || fail "another seed gave the same text"

# The rest of a text is the same whichever entry read its start, in whole or in padded chunks.
for length in 31 32 33 100 127; do
  "$generate" "$model" "${text:0:length}" 0.7 1 | diff - "$sampled"
done

# The two entries share one copy of the weights.
(($(wc -c <"$model") < $(wc -c <"$weights") * 3 / 2)) || fail "the weights are stored twice"

for prompt in "" "$text"; do
  status=0
  "$generate" "$model" "$prompt" 2>/dev/null || status=$?
  ((status == 2)) || fail "a prompt of ${#prompt} characters was not refused"
done
