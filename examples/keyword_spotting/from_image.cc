// A firmware that runs a keyword spotter which was compiled at build time. The image stays in
// flash, and the link has only the runtime and the kernels that the image names.
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "examples/keyword_spotting/keywords.h"
#include "examples/keyword_spotting/sample.h"
#include "tools/board/board.h"

namespace picohlo {
namespace {

std::byte program_bytes[keywords::kProgramBytes];
std::byte workspace[keywords::kWorkspaceBytes];

constexpr int kClassCount = 12;
float scores[kClassCount];

Status Spot() {
  Arena arena(program_bytes);
  PICOHLO_ASSIGN_OR_RETURN(const Program* program, keywords::Load(arena));
  return program->Run(kModelInputs, {{scores, sizeof(scores)}}, workspace);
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
