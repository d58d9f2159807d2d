// The f32 functions that have a vector form, on one lane of it.
#include "interp/math/scalar.h"
#include "interp/math/vector_math.h"

namespace picohlo::math {

using base::VecF32;

float Cos(float x) { return base::Cos(VecF32::Splat(x)).Lane(0); }
float Erf(float x) { return base::Erf(VecF32::Splat(x)).Lane(0); }
float Erfc(float x) { return base::Erfc(VecF32::Splat(x)).Lane(0); }
float Exp(float x) { return base::Exp(VecF32::Splat(x)).Lane(0); }
float Expm1(float x) { return base::Expm1(VecF32::Splat(x)).Lane(0); }
float Log(float x) { return base::Log(VecF32::Splat(x)).Lane(0); }
float Log1p(float x) { return base::Log1p(VecF32::Splat(x)).Lane(0); }
float Logistic(float x) { return base::Logistic(VecF32::Splat(x)).Lane(0); }
float Rsqrt(float x) { return base::Rsqrt(VecF32::Splat(x)).Lane(0); }
float Sin(float x) { return base::Sin(VecF32::Splat(x)).Lane(0); }
float Sqrt(float x) { return base::Sqrt(VecF32::Splat(x)).Lane(0); }
float Tanh(float x) { return base::Tanh(VecF32::Splat(x)).Lane(0); }

}  // namespace picohlo::math
