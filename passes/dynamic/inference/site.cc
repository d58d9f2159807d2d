// Where sizes meet: agreement, broadcasting and the checks that are left to the run.
#include "hlo/text/write_text.h"
#include "passes/dynamic/inference/walker.h"

namespace picohlo::dynamic {
namespace {

// The memo's keys for the results of Agree() and AgreeOrBroadcast().
constexpr Opcode kAgreed = Opcode::kCompare;
constexpr Opcode kBroadcasted = Opcode::kBroadcast;

constexpr const char* kMismatch = "a dimension must have one size, but has";

Instruction* Recall(const SizeMemo& memo, Opcode key, Instruction* a, Instruction* b) {
  if (a == nullptr || b == nullptr || SameSize(a, b)) return a != nullptr ? a : b;
  Instruction* found = memo.Find(key, a, b);
  return found != nullptr ? found : memo.Find(key, b, a);
}

// Meeting either of the two again changes nothing.
void Remember(SizeMemo& memo, Opcode key, Instruction* a, Instruction* b, Instruction* result) {
  memo.Add(key, a, b, result);
  if (result == a || result == b) return;
  memo.Add(key, result, a, result);
  memo.Add(key, result, b, result);
}

}  // namespace

void Site::Give(const Sizes& sizes) {
  int leaf = 0;
  op->shape().ForEachLeaf([&](Shape shape) {
    for (int d = 0; d < shape.rank() && b.ok(); ++d) {
      if (sizes[d] == nullptr) continue;
      b.CheckFits(shape.dim(d));
      const int64_t limit = walker.limits.Get(sizes[d]);
      if (limit == 0 || limit > shape.dim(d)) walker.limits.Set(sizes[d], shape.dim(d) + 1);
    }
    walker.sizes.Set(op, sizes, leaf++);
  });
}

bool Site::MayDifferAtRunTime() {
  if (walker.options.shape_check == ShapeCheck::kCompileTime) {
    b.Update(InvalidArgument(b, "two dynamic sizes must be equal, but are not known to be"));
  }
  return b.ok();
}

Instruction* Site::Agree(Instruction* first, Instruction* second) {
  if (first == nullptr && second == nullptr) return nullptr;
  if (Instruction* known = Recall(walker.memo, kAgreed, first, second)) return known;
  if (!MayDifferAtRunTime()) return first;
  Instruction* result = first->id() < second->id() ? first : second;
  if (walker.options.shape_check == ShapeCheck::kIgnore) {
    result = b.Calc(Opcode::kMinimum, first, second);
  } else {
    Require(b.Compare(first, Comparison::kEq, second), kMismatch, first, second);
  }
  if (b.ok()) Remember(walker.memo, kAgreed, first, second, result);
  return result;
}

Sizes Site::AgreeOperands(int first, int count) {
  Sizes sizes;
  for (int i = first; i < first + count; ++i) {
    for (int d = 0; d < Bounds(i).size(); ++d) sizes[d] = Agree(sizes[d], In(i)[d]);
  }
  return sizes;
}

Instruction* Site::AgreeOrBroadcast(Instruction* first, Instruction* second) {
  if (first == nullptr && second == nullptr) return nullptr;
  if (Instruction* known = Recall(walker.memo, kBroadcasted, first, second)) return known;
  const bool ignores = walker.options.shape_check == ShapeCheck::kIgnore;
  if (Instruction* equal = Recall(walker.memo, kAgreed, first, second); equal && !ignores) {
    return equal;
  }
  if (!MayDifferAtRunTime()) return first;
  Instruction* first_is_one = b.Equals(first, 1);
  Instruction* second_is_one = b.Equals(second, 1);
  Instruction* otherwise = first;
  if (ignores) {
    otherwise = b.Select(second_is_one, first, b.Min(first, second));
  } else {
    Instruction* equal = b.Compare(first, Comparison::kEq, second);
    Require(b.Or(equal, b.Or(first_is_one, second_is_one)), kMismatch, first, second);
  }
  Instruction* result = b.Select(first_is_one, second, otherwise);
  if (b.ok()) Remember(walker.memo, kBroadcasted, first, second, result);
  return result;
}

void Site::Conform(int operand, const Sizes& sizes) {
  Sizes present = In(operand);
  for (int d = 0; d < Bounds(operand).size(); ++d) {
    if (sizes[d] == nullptr || SameSize(sizes[d], present[d])) continue;
    Instruction* resized = b.WithSize(op->operand(operand), d, sizes[d]);
    if (!b.ok()) return;
    present[d] = sizes[d];
    walker.sizes.Set(resized, present);
    op->SetOperand(operand, resized);
  }
}

void Site::Require(Instruction* holds, const char* what, Instruction* first, Instruction* second) {
  if (!walker.options.assertion_generator) {
    return b.Assert(holds, {first, second},
                    [&](TextWriter& out) { out << *op << ": " << what << " {0} and {1}"; });
  }
  TempArena temp(b.arena());
  const std::string_view text =
      WriteText(temp, [&](TextWriter& out) { out << *op << ": " << what; });
  if (b.ok()) walker.options.assertion_generator(b, {holds, text, first, second});
}

void Site::RequireAtLeast(Instruction* size, int64_t least, const char* what) {
  if (KnownSize(size) >= least) return;
  Instruction* limit = b.Int(least);
  Require(b.Compare(size, Comparison::kGe, limit), what, size, limit);
}

void Site::RequireInRange(Instruction* size, int64_t bound) {
  const std::optional<int64_t> known = KnownSize(size);
  const int64_t limit = known ? *known + 1 : walker.limits.Get(size);
  if (limit > 0 && limit <= bound + 1) return;
  Instruction* most = b.Int(bound);
  Instruction* not_negative = b.Compare(size, Comparison::kGe, b.Int(0));
  Require(b.And(not_negative, b.Compare(size, Comparison::kLe, most)),
          "a size must be from 0 to its bound, but they are", size, most);
}

}  // namespace picohlo::dynamic
