// What a caller may say about a module's dynamic dimensions. Parameters have the numbers that they
// have in the module's text, before any weights are bound.
#ifndef PICOHLO_PASSES_DYNAMIC_OPTIONS_H_
#define PICOHLO_PASSES_DYNAMIC_OPTIONS_H_

#include <cstdint>

namespace picohlo {

// An s32[] parameter of the entry is the size of a dimension of another, as if by
// set-dimension-size. The target is still passed whole, with its padding.
struct SizeBinding {
  int size_parameter = 0;
  int target_parameter = 0;
  int dimension = 0;
  // Where a parameter is a tuple: which of its leaves.
  int size_leaf = 0;
  int target_leaf = 0;
};

// A symbolic (`?`) dimension of a parameter of the entry may have any size up to `bound` in a run.
struct DynamicMark {
  int parameter = 0;
  int dimension = 0;
  int64_t bound = 0;
};

// What to do where two dynamic sizes must be equal, as those of an add's operands must.
enum class ShapeCheck : uint8_t {
  // The smaller one counts.
  kIgnore,
  // Compiling fails unless they are known to be the same.
  kCompileTime,
  // A run in which they differ fails.
  kRunTime,
};

}  // namespace picohlo

#endif  // PICOHLO_PASSES_DYNAMIC_OPTIONS_H_
