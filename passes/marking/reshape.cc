#include "hlo/ir/computation.h"
#include "passes/marking/trace.h"

namespace picohlo::marking {
namespace {

// A run of dimensions of the operand, and the run of the result that has as many elements.
struct Group {
  Dims from;
  const Trace* operand;
  Dims to;
  Trace* result;
};

// The group's dimensions of the operand as one.
Trace Merged(const Group& group) {
  Trace merged = {.uniform = true};
  for (int d = 0; d < group.from.size(); ++d) {
    const Trace& x = group.operand[d];
    merged.uniform = merged.uniform && (x.uniform || group.from[d] == 1);
    if (x.unsettled != nullptr) merged.unsettled = x.unsettled;
    if (!x.is_dynamic()) continue;
    if (!merged.is_dynamic()) merged.outer = Product(group.from.first(d)) * x.outer;
    merged.inner = x.inner * Product(group.from.from(d + 1));
  }
  return merged;
}

// The dynamic dimension is the only one within which all that varies lies.
bool Split(const Trace& merged, const Group& group) {
  int found = 0;
  for (int d = 0; d < group.to.size(); ++d) {
    if (group.to[d] == 1 && Product(group.to) != 1) continue;
    if (!merged.is_dynamic()) {
      group.result[d] = merged;
      continue;
    }
    const int64_t before = Product(group.to.first(d));
    const int64_t after = Product(group.to.from(d + 1));
    if (merged.outer % before != 0 || merged.inner % after != 0) continue;
    group.result[d] = {.outer = merged.outer / before, .inner = merged.inner / after};
    ++found;
  }
  return !merged.is_dynamic() || found == 1;
}

}  // namespace

Status TraceReshape(const Instruction& reshape, const Trace* operand, Trace* result) {
  const Dims from = reshape.operand(0)->dims();
  const Dims to = reshape.dims();
  if (from.Contains(0)) return OkStatus();
  for (int i = 0, j = 0; i < from.size();) {
    if (from[i] == 1 && !operand[i].is_dynamic()) {
      ++i;
      continue;
    }
    const int first_from = i;
    const int first_to = j;
    int64_t taken = from[i++];
    int64_t given = j < to.size() ? to[j++] : 1;
    while (taken != given) {
      if (taken < given) {
        taken *= from[i++];
      } else {
        given *= to[j++];
      }
    }
    const Group group = {from.first(i).from(first_from), operand + first_from,
                         to.first(j).from(first_to), result + first_to};
    if (Split(Merged(group), group)) continue;
    return InvalidArgument(reshape.parent()->arena(), "it is ambiguous which of ", group.to,
                           " holds the dynamic part of ", group.from);
  }
  return OkStatus();
}

}  // namespace picohlo::marking
