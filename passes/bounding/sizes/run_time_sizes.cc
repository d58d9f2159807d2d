#include "passes/bounding/sizes/run_time_sizes.h"

#include <tuple>

#include "passes/dynamic/support/size_builder.h"

namespace picohlo::bounding {
namespace {

uint64_t HashOf(const Computation* computation, Size x, Size other) {
  return HashCombine(HashCombine(HashCombine(0, computation->id()), x), other);
}

}  // namespace

Instruction* RunTimeSizes::Find(Size x, Size other) const {
  const Computation* here = b_->computation();
  const Entry* found = entries_.Find(HashOf(here, x, other), [&](const Entry& entry) {
    return entry.computation == here && entry.size == x && entry.other == other;
  });
  return found != nullptr ? found->value : nullptr;
}

void RunTimeSizes::Remember(Size x, Size other, Instruction* value) {
  entries_.Insert(HashOf(b_->computation(), x, other), {b_->computation(), x, other, value});
}

Size RunTimeSizes::Checked(Size x) {
  if (x == kUnknown) b_->Update(Unimplemented(*b_, "at the bounds, a size does not fit in s32"));
  return x;
}

Size RunTimeSizes::Apply(SizeOp op, Size x, Size y, Size z) {
  const Size result = algebra_.Apply(op, x, y, z);
  if (IsBound(result)) return result;
  Instruction* first = ValueOf(x);
  Instruction* second = ValueOf(y);
  Bind(result, Emit(*b_, op, first, second, op == SizeOp::kSelect ? ValueOf(z) : nullptr));
  return result;
}

Size RunTimeSizes::Variable(Instruction* value, Interval range) {
  const Size size = Checked(algebra_.Variable(range));
  Bind(size, value);
  return size;
}

void RunTimeSizes::Bind(Size x, Instruction* value) {
  if (!IsBound(x)) Remember(x, kUnknown, b_->Convert(value, ElementType::kS32));
}

Instruction* RunTimeSizes::ValueOf(Size x) {
  if (!IsBound(x)) b_->Update(Internal(*b_, "a size has no value in its computation"));
  return IsConstant(x) || !b_->ok() ? b_->ScalarFromBits(ElementType::kS32, Most(x))
                                    : Find(x, kUnknown);
}

DimVector RunTimeSizes::Bounds(List<Size> sizes) const {
  DimVector bounds;
  for (const Size size : sizes) bounds.push_back(Most(size));
  return bounds;
}

Size RunTimeSizes::Dilated(Size x, int64_t step) {
  return step == 1 ? x : Max(Plus(Mul(x, Int(step)), 1 - step), Int(0));
}

bool RunTimeSizes::IsSurelyAtMost(Size x, Size y) {
  const Size exceeds = algebra_.Calculate(SizeOp::kLess, y, x);
  return exceeds != kUnknown && Most(exceeds) == 0;
}

void RunTimeSizes::Assert(Instruction* holds, List<Instruction*> numbers,
                          FunctionRef<void(TextWriter&)> message) {
  dynamic::SizeBuilder b(*b_);
  b.Assert(holds, numbers, message);
  b_->Update(b.status());
}

void RunTimeSizes::Require(Size x, Comparison direction, Size y, std::string_view what) {
  if (IsConstant(x) && IsConstant(y)) {
    return b_->Update(InvalidArgument(*b_, what, " ", Most(x), " and ", Most(y)));
  }
  const Instruction* checked = Find(x, y);
  if (checked != nullptr && checked->Get(attr::kDirection) == direction) return;
  Instruction* first = ValueOf(x);
  Instruction* second = ValueOf(y);
  Instruction* holds = b_->Compare(first, direction, second);
  if (checked == nullptr) Remember(x, y, holds);
  Assert(holds, {first, second},
         [&](TextWriter& out) { out << "line " << line_ << ": " << what << " {0} and {1}"; });
}

void RunTimeSizes::RequireAtMost(Size x, Size y, std::string_view what) {
  if (!IsSurelyAtMost(x, y)) Require(x, Comparison::kLe, y, what);
}

Size RunTimeSizes::Meet(Size x, Size y) {
  if (x == y) return x;
  const auto rank = [&](Size size) { return std::tuple(!IsConstant(size), Most(size), size); };
  if (rank(y) < rank(x)) std::swap(x, y);
  if (!IsSurelyAtMost(x, y) || !IsSurelyAtMost(y, x)) {
    Require(x, Comparison::kEq, y, "a dimension must have one size, but has");
  }
  return x;
}

Instruction* RunTimeSizes::AtBounds(Instruction* x) {
  if (x->shape().is_static()) return x;
  dynamic::SizeBuilder b(*b_);
  Instruction* whole = b.Element(b.PadToStatic(x), 0);
  b_->Update(b.status());
  return whole;
}

Instruction* RunTimeSizes::Filled(Instruction* x, List<Size> sizes, DimMask dimensions,
                                  Instruction* fill) {
  Instruction* whole = AtBounds(x);
  Sizes limits;
  for (int d = 0; d < sizes.size(); ++d) {
    if ((dimensions >> d & 1) != 0 && !IsConstant(sizes[d])) limits[d] = ValueOf(sizes[d]);
  }
  dynamic::SizeBuilder b(*b_);
  whole = b.Mask(whole, limits, fill);
  b_->Update(b.status());
  return whole;
}

Instruction* RunTimeSizes::Resized(Instruction* x, Dims bounds) {
  if (bounds.size() != x->rank()) {
    b_->Update(InvalidArgument(*b_, x->shape(), " cannot have the sizes ", bounds));
    return x;
  }
  x = AtBounds(x);
  PerDim<SliceDim> kept;
  PerDim<PadDim> added;
  for (int d = 0; d < x->rank(); ++d) {
    kept.push_back({0, std::min(x->dims()[d], bounds[d])});
    added.push_back({0, bounds[d] - kept[d].limit});
  }
  const DimVector all_dims = Sequence(x->rank());
  if (std::any_of(all_dims.begin(), all_dims.end(),
                  [&](int64_t d) { return bounds[d] < x->dims()[d]; }))
    x = b_->Slice(x, kept);
  return x->dims() == bounds ? x : b_->Pad(x, b_->Scalar(x->type(), 0), added);
}

Instruction* RunTimeSizes::WithSizes(Instruction* x, List<Size> sizes, DimMask changed) {
  const DimVector bounds = Bounds(sizes);
  bool fits = bounds == x->dims();
  for (int d = 0; fits && d < sizes.size(); ++d) {
    fits = !x->shape().is_dynamic_dim(d) || !IsConstant(sizes[d]);
  }
  if (!fits) x = Resized(x, bounds);
  changed |= ~x->shape().dynamic_dims();
  for (int d = 0; d < sizes.size(); ++d) {
    if (!IsConstant(sizes[d]) && (changed >> d & 1) != 0) x = SetSize(x, d, ValueOf(sizes[d]));
  }
  return x;
}

Instruction* RunTimeSizes::SetSize(Instruction* x, int64_t dimension, Instruction* size) {
  return b_->Op(Opcode::kSetDimensionSize, {x, size}, {attr::kDimensions({&dimension, 1})});
}

Instruction* RunTimeSizes::GetSize(Instruction* x, int64_t dimension) {
  return b_->Op(Opcode::kGetDimensionSize, {x}, {attr::kDimensions({&dimension, 1})});
}

}  // namespace picohlo::bounding
