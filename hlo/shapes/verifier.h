#ifndef PICOHLO_HLO_SHAPES_VERIFIER_H_
#define PICOHLO_HLO_SHAPES_VERIFIER_H_

#include <cstdint>

#include "hlo/base/status.h"
#include "hlo/ir/module.h"

namespace picohlo {

// The tuple elements, at every depth, that all the instructions together take and give. Shapes are
// shared, so without this a short module could make every walk over its values very long.
inline constexpr int64_t kMaxTupleTraffic = int64_t{1} << 26;

// A module's size counts its instructions, their operands, and every 16 leaves of a tuple. With
// each callee counted once for each place that calls it, the size may be kFreeExpansion more than
// kMaxExpansion times what it is as written. Compiling takes time in proportion to the former.
inline constexpr int64_t kFreeExpansion = int64_t{1} << 17;
inline constexpr int64_t kMaxExpansion = 256;

// Checks everything that passes, the evaluator and kernels take for granted:
// - each instruction passes InferShape, and has that shape but for which dimensions are dynamic;
// - operands come before their users, in the same computation;
// - callees come before their callers, at most kMaxCallDepth deep, and nothing calls the entry;
// - calls do not expand the module by more than the above;
// - each computation has a root, and parameters numbered without gaps;
// - aliases pair leaves of equal size, each at most once.
// An error names the instruction or computation. It borrows a byte for each instruction from the
// module's arena.
Status Verify(const Module& module);

}  // namespace picohlo

#endif  // PICOHLO_HLO_SHAPES_VERIFIER_H_
