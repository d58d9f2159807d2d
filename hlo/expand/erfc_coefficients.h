#ifndef PICOHLO_HLO_EXPAND_ERFC_COEFFICIENTS_H_
#define PICOHLO_HLO_EXPAND_ERFC_COEFFICIENTS_H_

namespace picohlo {

// The polynomial in Erfc() for f32, highest power first, by which the GELU kernel knows it.
// Relative error 7.2e-08.
inline constexpr double kErfcF32[] = {0.000165867579, -0.000182478015, -0.00140835775, 0.0010404808,
                                      0.00870021721,  -0.00794070691,  -0.0542159009,  0.164035273,
                                      -0.166030604,   -0.0927630388,   1.27697838};

}  // namespace picohlo

#endif  // PICOHLO_HLO_EXPAND_ERFC_COEFFICIENTS_H_
