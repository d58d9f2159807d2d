#!/usr/bin/env bash
# Usage: no_heap.sh NM ARCHIVE
# Fails if the archive needs a symbol that is neither its own nor known to use no heap and no
# exception support, or if it has writable static data.
set -euo pipefail
export LC_ALL=C
nm=$1 archive=$2

strings='mem(chr|cmp|cpy|move|set)|bcmp|strlen'
math='(c?a?(cos|sin|tan)h?|atan2|cbrt|ceil|copysign|erfc?|exp|exp2|expm1|fabs|floor|fma|fmax|fmin|fmod'
math+='|frexp|hypot|ilogb|ldexp|l*rint|l*round|log|log10|log1p|log2|logb|nearbyint|nextafter|pow'
math+='|scalbn|sincos|sqrt|trunc|c(abs|arg|exp|log|pow|sqrt))f?|fe[gs]et(env|round)'
compiler='__aeabi_(mem.*|[fdil][0-9a-z]+|u[il][0-9a-z]+|c[fd]r?cmp..)|__(mul|div)[sd]c3'
compiler+='|__(clz|ctz|ffs|popcount)[sd]i2|__u?(div|mod)ti3|__aarch64_(cas|ldadd|swp).*'
compiler+='|__stack_chk_(fail|guard)|__mem(cpy|move|set)_chk|_GLOBAL_OFFSET_TABLE_'
compiler+='|__cpu_(features2|indicator_init|model)|getauxval'

# fast_float reads this volatile constant to learn the rounding mode.
never_written='fast_float.*rounds_to_nearest'

# The fields of a line are file:symbol, value, class, type, size, line and section.
"$nm" --plugin=/dev/null -A -f sysv "$archive" | awk -F '|' \
  -v allowed="^($strings|$math|$compiler)\$" -v never_written="$never_written" '
  NF == 7 {
    sub(/ +$/, "", $1)
    symbol = $1
    sub(/.*:/, "", symbol)
    if ($7 ~ /UND/) {
      needed_by[symbol] = substr($1, 1, length($1) - length(symbol))
      next
    }
    if ($3 ~ /[A-Zu]/) defined[symbol] = ++definitions
    writable = $4 ~ /OBJECT|TLS/ && $7 ~ /^\.t?(bss|data)/ && $7 !~ /^\.data\.rel\.ro/
    if (writable && symbol !~ never_written) report($1 " is writable")
  }
  END {
    if (!definitions) report("the archive defines nothing")
    for (symbol in needed_by) {
      if (!(symbol in defined) && symbol !~ allowed) report(needed_by[symbol] " needs " symbol)
    }
    exit failed
  }
  function report(finding) {
    print finding
    failed = 1
  }'
