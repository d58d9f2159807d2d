#ifndef PICOHLO_HLO_IR_LINEAR_ALGEBRA_CALLS_H_
#define PICOHLO_HLO_IR_LINEAR_ALGEBRA_CALLS_H_

#include <string_view>

namespace picohlo {

// Whether a custom call's target is one of LAPACK's or XLA's routines, which treat each item of
// their leading batch dimensions on its own.
constexpr bool IsLinearAlgebraTarget(std::string_view target) {
  return target.starts_with("lapack_") || target == "Eigh" || target == "Qr" ||
         target == "ProductOfElementaryHouseholderReflectors";
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_LINEAR_ALGEBRA_CALLS_H_
