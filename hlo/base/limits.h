// The limits past which input is refused. Every recursion in the library is bounded by one of them.
#ifndef PICOHLO_HLO_BASE_LIMITS_H_
#define PICOHLO_HLO_BASE_LIMITS_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

// A device with a small stack defines a lower one for the whole build. See docs/limits.md.
#ifndef PICOHLO_MAX_CALL_DEPTH
#define PICOHLO_MAX_CALL_DEPTH 64
#endif

namespace picohlo {

inline constexpr int kMaxRank = 16;
// Tuples within tuples.
inline constexpr int kMaxTupleDepth = 32;
// The arrays and nested tuples of one tuple, counted at every depth.
inline constexpr int kMaxTupleNodes = 1 << 16;
// Computations that call computations, by any op.
inline constexpr int kMaxCallDepth = PICOHLO_MAX_CALL_DEPTH;
// Of one array, with a dimension of 0 counted as 1. Sums of a few byte counts then fit in int64_t.
inline constexpr int64_t kMaxElements = int64_t{1} << 48;
// All that a module ever holds, inlined copies included.
inline constexpr int kMaxInstructions = 1 << 22;
inline constexpr size_t kMaxTextBytes = size_t{1} << 30;
inline constexpr int kMaxPartitions = 1024;
// A name that is copied, as it is for each array of a tuple, is cut to this instead.
inline constexpr size_t kMaxCopiedNameBytes = 256;

constexpr std::string_view CutName(std::string_view name) {
  return {name.data(), name.size() < kMaxCopiedNameBytes ? name.size() : kMaxCopiedNameBytes};
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_LIMITS_H_
