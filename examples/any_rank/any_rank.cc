// A library op, where(x > 0, x, slope * x), compiled once and run on arrays of any rank.
#include <cstdio>

#include "picohlo.hpp"

namespace {

using picohlo::Dims;
using picohlo::Status;

constexpr char kPrelu[] = R"(ENTRY prelu {
  x = f32[*] parameter(0)
  slope = f32[*] parameter(1)
  zero = f32[] constant(0)
  positive = pred[*] compare(x, zero), direction=GT
  leak = f32[*] multiply(x, slope)
  ROOT y = f32[*] select(positive, x, leak)
})";
constexpr int kMaxElements = 6;

std::byte scratch_bytes[256 << 10];
std::byte program_bytes[32 << 10];

picohlo::InputArray Input(const float* data, Dims dims) {
  return {data, static_cast<size_t>(picohlo::Product(dims)) * sizeof(float), dims};
}

Status Prelu(const picohlo::Program& program, std::span<std::byte> workspace, Dims x_dims,
             Dims slope_dims) {
  const float x[kMaxElements] = {-1, 2, -3, 4, -5, 6};
  const float slopes[] = {0.5, 0.25, 0.125};
  float y[kMaxElements];
  picohlo::DimVector y_dims;
  PICOHLO_RETURN_IF_ERROR(program.Run({Input(x, x_dims), Input(slopes, slope_dims)},
                                      {{y, sizeof(y), &y_dims}}, workspace));
  std::printf("rank %d:", y_dims.size());
  for (int64_t i = 0; i < picohlo::Product(y_dims); ++i) std::printf(" %g", y[i]);
  std::printf("\n");
  return picohlo::OkStatus();
}

Status Main() {
  picohlo::Arena scratch(scratch_bytes);
  picohlo::Arena persistent(program_bytes);
  PICOHLO_ASSIGN_OR_RETURN(
      const picohlo::Program* program,
      picohlo::Compile(kPrelu, {.lower = {.max_elements = kMaxElements}}, scratch, persistent));
  const std::span<std::byte> workspace = scratch.Release();
  PICOHLO_RETURN_IF_ERROR(Prelu(*program, workspace, {}, {}));
  PICOHLO_RETURN_IF_ERROR(Prelu(*program, workspace, {2, 3}, {3}));
  return Prelu(*program, workspace, {2, 1, 3, 1}, {2, 1, 1, 1});
}

}  // namespace

int main() {
  const Status status = Main();
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.message());
  return status.ok() ? 0 : 1;
}
