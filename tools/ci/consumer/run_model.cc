// Compiles and runs a model through the facade.
#include <cstddef>
#include <cstdio>

#include "picohlo.hpp"

namespace {

constexpr char kModule[] = R"(
ENTRY main {
  w = f32[2,2] parameter(0)
  x = f32[2] parameter(1)
  ROOT y = f32[2] dot(w, x), lhs_contracting_dims={1}, rhs_contracting_dims={0}
})";

std::byte scratch_bytes[256 << 10];
std::byte program_bytes[64 << 10];

picohlo::Status Multiply(const float (&w)[4], const float (&x)[2], float (&y)[2]) {
  picohlo::Arena scratch(scratch_bytes);
  picohlo::Arena persistent(program_bytes);
  const picohlo::InputArray weights[] = {{w, sizeof(w)}};
  PICOHLO_ASSIGN_OR_RETURN(const picohlo::Program* program,
                           picohlo::Compile(kModule, {.weights = weights}, scratch, persistent));
  return program->Run({{x, sizeof(x)}}, {{y, sizeof(y)}}, scratch.Release());
}

}  // namespace

int main() {
  float y[2] = {};
  const picohlo::Status status = Multiply({1, 2, 3, 4}, {10, 100}, y);
  std::printf("%g %g %s\n", y[0], y[1], status.message());
  return status.ok() && y[0] == 210 && y[1] == 430 ? 0 : 1;
}
