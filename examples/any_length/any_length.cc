// Compiles a softmax once, and runs it on sequences of several lengths.
#include <cstddef>
#include <cstdint>
#include <cstdio>

#include "picohlo.hpp"

namespace {

constexpr int kBound = 8;

// Static, as JAX would export it. The mark below makes f32[8] an f32[<=8].
constexpr char kModule[] = R"(
sum {
  a = f32[] parameter(0)
  b = f32[] parameter(1)
  ROOT c = f32[] add(a, b)
}

ENTRY main {
  x = f32[8] parameter(0)
  e = f32[8] exponential(x)
  zero = f32[] constant(0)
  total = f32[] reduce(e, zero), dimensions={0}, to_apply=sum
  totals = f32[8] broadcast(total), dimensions={}
  ROOT softmax = f32[8] divide(e, totals)
})";

std::byte scratch_bytes[256 << 10];
std::byte program_bytes[32 << 10];

picohlo::Status Demonstrate() {
  picohlo::Arena scratch(scratch_bytes);
  picohlo::Arena persistent(program_bytes);
  const picohlo::DynamicMark marks[] = {{.parameter = 0, .dimension = 0}};
  PICOHLO_ASSIGN_OR_RETURN(
      const picohlo::Program* program,
      picohlo::Compile(kModule, {.dynamic_marks = marks}, scratch, persistent));
  const std::span<std::byte> workspace = scratch.Release();

  const float scores[kBound] = {0, 0, 1, 2};
  for (const int64_t length : {1, 2, 4}) {
    // The input has its actual size, and the output has room for the bound.
    const int64_t dims[] = {length};
    float weights[kBound];
    picohlo::DimVector result_dims;
    const picohlo::InputArray inputs[] = {
        {scores, static_cast<size_t>(length) * sizeof(float), dims}};
    const picohlo::OutputArray outputs[] = {{weights, sizeof(weights), &result_dims}};
    PICOHLO_RETURN_IF_ERROR(program->Run(inputs, outputs, workspace));
    std::printf("%d:", static_cast<int>(result_dims[0]));
    for (int i = 0; i < result_dims[0]; ++i) std::printf(" %.3f", static_cast<double>(weights[i]));
    std::putchar('\n');
  }
  return picohlo::OkStatus();
}

}  // namespace

int main() {
  const picohlo::Status status = Demonstrate();
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.message());
  return status.ok() ? 0 : 1;
}
