// A firmware that compiles a keyword spotter from its StableHLO portable artifact, and runs it. The
// artifact and the weights stay in flash, and the link has no parser of text.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "examples/keyword_spotting/artifact.h"
#include "hlo/stablehlo/bytecode_reader.h"
#include "interp/kernels/families.h"
#include "interp/lower/lower.h"
#include "passes/algebraic_simplification.h"
#include "passes/bind_weights.h"
#include "passes/f32_constant_folding.h"
#include "passes/inlining.h"
#include "passes/pipeline.h"
#include "passes/weight_folding.h"
#include "tools/board/board.h"

namespace picohlo {
namespace {

constexpr Pass kPasses[] = {kInlining, kAlgebraicSimplification, kF32ConstantFolding,
                            kAlgebraicSimplification, kWeightFolding};
constexpr const KernelFamily* kFamilies[] = {&kF32Kernels, &kF32ProductsKernels};

// The first serves to compile, and then as the workspace. Wider pointers need more of both.
std::byte scratch_bytes[sizeof(void*) * 40 * 1024];
std::byte program_bytes[sizeof(void*) * 6 * 1024];

constexpr int kClassCount = 12;
float scores[kClassCount];

Status Spot() {
  Arena scratch(scratch_bytes);
  Arena persistent(program_bytes);
  PICOHLO_ASSIGN_OR_RETURN(Module* const module, ImportStableHloBytecode(kModelBytecode, scratch));
  PICOHLO_RETURN_IF_ERROR(BindWeightArrays(*module, kModelWeights));
  PICOHLO_RETURN_IF_ERROR(RunPasses(*module, kPasses));
  PICOHLO_ASSIGN_OR_RETURN(const Program* program,
                           Lower(*module, kFamilies, {.weights_in_place = true}, persistent));
  board::Print("compile_arena_bytes ", scratch.peak_bytes(), '\n');
  return program->Run(kModelInputs, {{scores, sizeof(scores)}}, scratch.Release());
}

}  // namespace

int board::Main() {
  if (const Status status = Spot(); !status.ok()) {
    Print(status.message(), '\n');
    return 1;
  }
  float expected[kClassCount];
  std::memcpy(expected, kModelExpected[0].data, sizeof(expected));
  bool agrees = true;
  Print("stack_bytes ", PeakStackBytes(), "\nscore_bits");
  for (int i = 0; i < kClassCount; ++i) {
    Print(' ', std::bit_cast<uint32_t>(scores[i]));
    agrees &= __builtin_fabsf(scores[i] - expected[i]) < 1e-5f;
  }
  Print(agrees ? "\n" : "\nthe scores are not those that JAX gave\n");
  return agrees ? 0 : 1;
}

}  // namespace picohlo
