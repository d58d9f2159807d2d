// A firmware that parses, compiles and runs a keyword spotter, with no OS and no heap. The model's
// text and weights stay in flash, and only the passes and kernels that it needs are linked.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "examples/keyword_spotting/model.h"
#include "hlo/text/parser.h"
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
constexpr size_t kPointerWords = sizeof(void*) / 4;
std::byte scratch_bytes[kPointerWords * 160 * 1024];
std::byte program_bytes[kPointerWords * 24 * 1024];

constexpr int kClassCount = 12;
float scores[kClassCount];

StatusOr<const Program*> CompileModel(Arena& scratch, Arena& persistent) {
  PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseHlo(kModelText, scratch));
  PICOHLO_RETURN_IF_ERROR(BindWeightArrays(*module, kModelWeights));
  PICOHLO_RETURN_IF_ERROR(RunPasses(*module, kPasses));
  return Lower(*module, kFamilies, {.weights_in_place = true}, persistent);
}

Status Spot() {
  Arena scratch(scratch_bytes);
  Arena persistent(program_bytes);
  PICOHLO_ASSIGN_OR_RETURN(const Program* program, CompileModel(scratch, persistent));
  board::Print("compile_arena_bytes ", scratch.peak_bytes(), "\nprogram_bytes ",
               persistent.peak_bytes(), "\nworkspace_bytes ", program->workspace_bytes(), '\n');
  return program->Run(kModelInputs, {{scores, sizeof(scores)}}, scratch.Release());
}

bool AgreesWithJax() {
  float expected[kClassCount];
  std::memcpy(expected, kModelExpected[0].data, sizeof(expected));
  bool agrees = true;
  for (int i = 0; i < kClassCount; ++i) agrees &= __builtin_fabsf(scores[i] - expected[i]) < 1e-5f;
  return agrees;
}

}  // namespace

int board::Main() {
  if (const Status status = Spot(); !status.ok()) {
    Print(status.message(), '\n');
    return 1;
  }
  Print("stack_bytes ", PeakStackBytes(), "\nscore_bits");
  int best = 0;
  for (int i = 0; i < kClassCount; ++i) {
    Print(' ', std::bit_cast<uint32_t>(scores[i]));
    if (scores[i] > scores[best]) best = i;
  }
  Print("\nclass ", best, '\n');
  if (AgreesWithJax()) return 0;
  Print("the scores are not those that JAX gave\n");
  return 1;
}

}  // namespace picohlo
