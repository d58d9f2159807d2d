// The collectives, as transfers of bytes.
//
// The terms of every element are reduced in the order of its group's list, whichever partition
// does it. A large all-reduce is a reduce-scatter and an all-gather, so its traffic and
// scratch are about the size of the array however large the group is.
#ifndef PICOHLO_INTERP_KERNELS_COLLECTIVE_EXCHANGE_H_
#define PICOHLO_INTERP_KERNELS_COLLECTIVE_EXCHANGE_H_

#include <cstddef>
#include <cstdint>

#include "hlo/base/function_ref.h"
#include "interp/api/collectives.h"
#include "interp/runtime/image_parts.h"

namespace picohlo::collective {

enum class Kind : uint8_t { kAllGather, kAllReduce, kAllToAll, kPermute, kReduceScatter };

// In a list of groups or pairs, this follows the partitions of each.
inline constexpr int64_t kEndOfGroup = -1;

// What a collective does with one of its operands, or a tuple all-to-all with all of them.
struct Plan {
  // The scratch is aligned to 16 bytes.
  int64_t scratch_bytes() const;

  Kind kind = Kind::kAllReduce;
  bool is_tuple = false;
  Padding<6> padding;
  uint32_t tag = 0;
  int partitions = 1;
  int largest_group = 1;
  int width = 1;
  // What one partition sends to another is `rows` runs of `row_bytes`. In an array that has a piece
  // for each member of the group, their runs alternate.
  int64_t rows = 1;
  int64_t row_bytes = 0;
};

// Gives the elements that one member of a group contributes.
using Terms = FunctionRef<const std::byte*(int member)>;
// Reduces `count` elements over all the members. `sums` already holds those of member 0.
using Reducer = FunctionRef<Status(std::byte* sums, Terms terms, int members, int64_t count)>;

struct Arrays {
  // The index is always 0, except in a tuple all-to-all.
  FunctionRef<const std::byte*(int)> operand;
  FunctionRef<std::byte*(int)> result;
  std::byte* scratch = nullptr;
};

// Which of `partitions` this run is. `link` may be null if there is only one.
StatusOr<int> OwnPartition(const Collectives* link, int partitions);

// With no groups, all partitions are together if `largest_group` is above 1, and otherwise each is
// alone. No two of the arrays overlap.
Status Run(const Plan& plan, Dims groups, const Arrays& arrays, Reducer reducer, Collectives* link);

}  // namespace picohlo::collective

#endif  // PICOHLO_INTERP_KERNELS_COLLECTIVE_EXCHANGE_H_
