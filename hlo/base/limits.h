// The limits past which input is refused. Every recursion in the library is bounded by one of them.
#ifndef PICOHLO_HLO_BASE_LIMITS_H_
#define PICOHLO_HLO_BASE_LIMITS_H_

#include <cstddef>
#include <cstdint>

namespace picohlo {

inline constexpr int kMaxRank = 16;
// Tuples within tuples.
inline constexpr int kMaxTupleDepth = 32;
// The arrays and nested tuples of one tuple, counted at every depth.
inline constexpr int kMaxTupleNodes = 1 << 16;
// Computations that call computations, by any op.
inline constexpr int kMaxCallDepth = 64;
// Of one array, with a dimension of 0 counted as 1. Sums of a few byte counts then fit in int64_t.
inline constexpr int64_t kMaxElements = int64_t{1} << 48;
// All that a module ever holds, inlined copies included.
inline constexpr int kMaxInstructions = 1 << 22;
inline constexpr size_t kMaxTextBytes = size_t{1} << 30;
inline constexpr int kMaxPartitions = 1024;

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_LIMITS_H_
