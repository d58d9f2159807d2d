// The special functions of CHLO, for operands of one float type.
//
// erf_inv, which networks use, works in f32 unless the type is f64. The rest work in f64.
#ifndef PICOHLO_HLO_EXPAND_SPECIAL_FUNCTIONS_H_
#define PICOHLO_HLO_EXPAND_SPECIAL_FUNCTIONS_H_

#include "hlo/expand/term.h"

namespace picohlo {

// exp(-|x|) I1(x)
Term BesselI1e(Term x);
Term Digamma(Term x);
Term ErfInv(Term x);
// log |gamma(x)|
Term LogGamma(Term x);
Term Polygamma(Term n, Term x);
// Hurwitz's: the sum of (q + k)^-s for k = 0, 1, ...
Term Zeta(Term s, Term q);

}  // namespace picohlo

#endif  // PICOHLO_HLO_EXPAND_SPECIAL_FUNCTIONS_H_
