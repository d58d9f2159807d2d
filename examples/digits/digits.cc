// Classifies handwritten digits with static buffers only. The model and the images are constants
// that the build embeds.
#include <cstddef>
#include <cstdint>
#include <cstdio>

#include "examples/digits/model.h"
#include "picohlo.hpp"

namespace {

constexpr int kImageCount = 32;
constexpr int kClassCount = 10;

// `picohlo plan` gives the least sizes. The first buffer serves to compile, then as the workspace.
std::byte scratch_bytes[256 << 10];
std::byte program_bytes[160 << 10];

int32_t classes[kImageCount];
float logits[kImageCount][kClassCount];

picohlo::Status Classify() {
  picohlo::Arena scratch(scratch_bytes);
  picohlo::Arena persistent(program_bytes);
  PICOHLO_ASSIGN_OR_RETURN(const picohlo::Program* program,
                           picohlo::Compile(kModule, {.weights = kWeights}, scratch, persistent));
  const picohlo::OutputArray outputs[] = {{classes, sizeof(classes)}, {logits, sizeof(logits)}};
  return program->Run(kImages, outputs, scratch.Release());
}

// Draws the first images side by side, each over its class.
void Draw(int count) {
  constexpr int kSide = 8;
  const auto* pixels = static_cast<const uint8_t*>(kImages[0].data);
  for (int row = 0; row < kSide; ++row) {
    for (int image = 0; image < count; ++image) {
      for (int column = 0; column < kSide; ++column) {
        std::putchar(" .o#@"[pixels[(image * kSide + row) * kSide + column] / 4]);
      }
      std::putchar(image + 1 < count ? '|' : '\n');
    }
  }
  for (int image = 0; image < count; ++image) std::printf("    %d    ", int{classes[image]});
  std::putchar('\n');
}

}  // namespace

int main() {
  if (const picohlo::Status status = Classify(); !status.ok()) {
    std::fprintf(stderr, "%s\n", status.message());
    return 1;
  }
  Draw(8);
  std::printf("all %d:", kImageCount);
  for (const int digit : classes) std::printf(" %d", digit);
  std::putchar('\n');
  return 0;
}
