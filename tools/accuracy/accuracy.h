// Measures the f32 functions against the C library's double ones.
#ifndef PICOHLO_TOOLS_ACCURACY_ACCURACY_H_
#define PICOHLO_TOOLS_ACCURACY_ACCURACY_H_

#include <cstdint>
#include <span>

#include "hlo/ir/opcode.h"

namespace picohlo::math {

struct MeasuredFunction {
  Opcode opcode;
  // What docs/ops.md promises: the worst error that any sweep has found, rounded up.
  double max_ulps;
  // A function of one argument ignores `b`.
  double (*exact)(double a, double b);
};

std::span<const MeasuredFunction> MeasuredFunctions();

struct WorstError {
  // In units of the spacing of f32 at the exact result. It is infinite for a wrong NaN or sign of
  // zero.
  double ulps = 0;
  float a = 0;
  float b = 0;
};

// Tries special values, and every `stride`th f32. A second argument is drawn at random.
WorstError Sweep(const MeasuredFunction& function, uint32_t stride);

}  // namespace picohlo::math

#endif  // PICOHLO_TOOLS_ACCURACY_ACCURACY_H_
