// Compiles a module with a symbolic length once, and runs it on sequences of several lengths.
#include <cstddef>
#include <cstdint>
#include <cstdio>

#include "picohlo.hpp"

namespace {

constexpr int kBound = 8;

// `x - x.mean()`, much as JAX exports it for the shape `jax.export.symbolic_shape("n")`.
constexpr char kModule[] = R"(
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %sum = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0]
      : (tensor<?xf32>, tensor<f32>) -> tensor<f32>
  %count = stablehlo.convert %n : (tensor<i32>) -> tensor<f32>
  %mean = stablehlo.divide %sum, %count : tensor<f32>
  %shape = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %means = stablehlo.dynamic_broadcast_in_dim %mean, %shape, dims = []
      : (tensor<f32>, tensor<1xi32>) -> tensor<?xf32>
  %centered = stablehlo.subtract %x, %means : tensor<?xf32>
  return %centered : tensor<?xf32>
})";

std::byte scratch_bytes[256 << 10];
std::byte program_bytes[32 << 10];

picohlo::Status Demonstrate() {
  picohlo::Arena scratch(scratch_bytes);
  picohlo::Arena persistent(program_bytes);
  const picohlo::DynamicMark marks[] = {{.parameter = 0, .dimension = 0, .bound = kBound}};
  PICOHLO_ASSIGN_OR_RETURN(
      const picohlo::Program* program,
      picohlo::Compile(kModule, {.dynamic_marks = marks}, scratch, persistent));
  const std::span<std::byte> workspace = scratch.Release();

  const float samples[kBound] = {1, 2, 4, 9};
  for (const int64_t length : {1, 2, 4}) {
    // The input has its actual size, and the output has room for the bound.
    const int64_t dims[] = {length};
    float centered[kBound];
    picohlo::DimVector result_dims;
    const picohlo::InputArray inputs[] = {
        {samples, static_cast<size_t>(length) * sizeof(float), dims}};
    const picohlo::OutputArray outputs[] = {{centered, sizeof(centered), &result_dims}};
    PICOHLO_RETURN_IF_ERROR(program->Run(inputs, outputs, workspace));
    std::printf("%d:", static_cast<int>(result_dims[0]));
    for (int i = 0; i < result_dims[0]; ++i) std::printf(" %.1f", static_cast<double>(centered[i]));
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
