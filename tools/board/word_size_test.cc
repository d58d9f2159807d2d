// Sizes, strides and paddings that do not fit in 32 bits. On a 32-bit platform each module must be
// refused or give the right answer, and never be cut short in silence.
#include <cstddef>
#include <string_view>

#include "hlo/text/parser.h"
#include "interp/kernels/families.h"
#include "interp/lower/lower.h"
#include "tools/board/board.h"

namespace picohlo {
namespace {

#define PICOHLO_MODULE(body)                                                \
  "HloModule m\n sum {\n a = f32[] parameter(0)\n b = f32[] parameter(1)\n" \
  "ROOT c = f32[] add(a, b)\n }\n ENTRY main {\n x = f32[4] parameter(0)\n" \
  "zero = f32[] constant(0)\n" body "\n}"

// These compile only where pointers have 64 bits.
constexpr std::string_view kTooLarge[] = {
    PICOHLO_MODULE("y = f32[1073741825] parameter(1)\n ROOT z = f32[1] slice(y), slice={[7:8]}"),
    PICOHLO_MODULE("ROOT y = f32[268435457,4] broadcast(x), dimensions={1}"),
    PICOHLO_MODULE("y = f32[4294967297,4] broadcast(x), dimensions={1}\n"
                   "ROOT z = f32[4] reduce(y, zero), dimensions={0}, to_apply=sum"),
    PICOHLO_MODULE(
        "y = f32[4294967297,4] broadcast(x), dimensions={1}\n"
        "ROOT z = f32[4,4] dot(y, y), lhs_contracting_dims={0}, rhs_contracting_dims={0}"),
    // Each array fits, but not the workspace.
    PICOHLO_MODULE("y = f32[400000004] pad(x, zero), padding=0_400000000\n"
                   "z = f32[400000004] pad(x, zero), padding=400000000_0\n"
                   "ROOT d = f32[] dot(y, z), lhs_contracting_dims={0}, rhs_contracting_dims={0}"),
};

struct Case {
  std::string_view text;
  // Of {1, 2, 3, 4}.
  float first_result;
};

constexpr Case kCases[] = {
    {PICOHLO_MODULE("ROOT y = f32[1] slice(x), slice={[2:4:4294967297]}"), 3},
    {PICOHLO_MODULE("ROOT y = f32[4] pad(x, zero), padding=4294967296_-4294967296"), 0},
    {PICOHLO_MODULE("ROOT y = f32[1] reduce-window(x, zero), to_apply=sum,"
                    " window={size=2 stride=4294967297}"),
     3},
    {PICOHLO_MODULE("i = f32[1,4,1] reshape(x)\n ROOT y = f32[1,1,1] convolution(i, i),"
                    " window={size=4 stride=4294967297}, dim_labels=b0f_i0o->b0f"),
     30},
    {PICOHLO_MODULE("i = f32[1,4,1] reshape(x)\n ROOT y = f32[1,1,1] convolution(i, i),"
                    " window={size=4 pad=4294967296_-4294967296}, dim_labels=b0f_i0o->b0f"),
     0},
    {PICOHLO_MODULE("i = s64[] constant(4294967297)\n"
                    "ROOT y = f32[1] dynamic-slice(x, i), dynamic_slice_sizes={1}"),
     4},
};

#undef PICOHLO_MODULE

std::byte scratch_bytes[64 << 10];
std::byte program_bytes[16 << 10];

StatusOr<const Program*> CompileText(std::string_view text, Arena& scratch, Arena& persistent) {
  PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseHlo(text, scratch));
  return Lower(*module, {&kF32Kernels, &kF32ProductsKernels, &kGeneralProductsKernels}, {},
               persistent);
}

bool Report(bool passed, std::string_view text, Status status) {
  if (!passed) board::Print(text, "\nfailed: ", status.ok() ? "" : status.message(), '\n');
  return passed;
}

bool IsRefusedOn32Bits(std::string_view text) {
  Arena scratch(scratch_bytes);
  Arena persistent(program_bytes);
  const Status status = CompileText(text, scratch, persistent).status();
  const bool is_refused = status.code() == StatusCode::kResourceExhausted &&
                          std::string_view(status.message()).ends_with("for the target");
  return Report(sizeof(void*) == 4 ? is_refused : status.ok(), text, status);
}

bool GivesItsResult(const Case& test) {
  Arena scratch(scratch_bytes);
  Arena persistent(program_bytes);
  const StatusOr<const Program*> program = CompileText(test.text, scratch, persistent);
  if (!program.ok()) return Report(false, test.text, program.status());
  const float x[] = {1, 2, 3, 4};
  float y[] = {-1, -1, -1, -1};
  const auto bytes = static_cast<size_t>((*program)->outputs()[0].shape.byte_size());
  const Status status = (*program)->Run({{x, sizeof(x)}}, {{y, bytes}}, scratch.Release());
  return Report(status.ok() && y[0] == test.first_result, test.text, status);
}

}  // namespace

int board::Main() {
  Arena arena(scratch_bytes);
  bool passed = Report(arena.Allocate((uint64_t{1} << 32) + 8, 8) == nullptr, "Allocate", {});
  arena.Release();
  for (const std::string_view text : kTooLarge) passed &= IsRefusedOn32Bits(text);
  for (const Case& test : kCases) passed &= GivesItsResult(test);
  return passed ? 0 : 1;
}

}  // namespace picohlo
