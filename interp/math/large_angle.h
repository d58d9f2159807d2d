// Trigonometry of any f32, by exact reduction of the angle in integer arithmetic.
#ifndef PICOHLO_INTERP_MATH_LARGE_ANGLE_H_
#define PICOHLO_INTERP_MATH_LARGE_ANGLE_H_

namespace picohlo::math {

// Beyond this magnitude the vector code's own reduction is not accurate.
inline constexpr float kLargeAngle = 0x1p16f;

struct SineAndCosine {
  double sine;
  double cosine;
};

// Each to about 32 bits, or NaN where the angle is not finite.
SineAndCosine SinCos(float angle);

// results[i] = sin(angles[i] + quarter_turns * pi / 2) where |angles[i]| > kLargeAngle. The other
// results are left alone. quarter_turns is 0 or 1.
void SinOfLargeAngles(const float* angles, int count, int quarter_turns, float* results);

}  // namespace picohlo::math

#endif  // PICOHLO_INTERP_MATH_LARGE_ANGLE_H_
