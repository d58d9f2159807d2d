// Gather clamps, and scatter skips, against the actual sizes.
#include "hlo/analysis/dimensions.h"
#include "passes/dynamic/rewrites/rewrites.h"

namespace picohlo::dynamic {
namespace {

// For each element of signed `indices`, the item of `limits` for the operand's dimension that it
// indexes, or else the greatest value. Null if there are no limits.
Instruction* SpreadLimits(SizeBuilder& b, const Instruction* indices, int64_t vector_dim,
                          Dims index_map, const Sizes& limits) {
  if (limits.Only(index_map).dynamic_dims() == 0) return nullptr;
  const ElementType type = indices->type();
  if (index_map.size() == 1) {
    return b.Broadcast(b.Convert(limits[index_map[0]], type), indices->dims());
  }
  PerDim<Instruction*> parts;
  for (const int64_t d : index_map) {
    Instruction* limit =
        limits[d] ? b.Convert(limits[d], type) : b.ScalarFromBits(type, HighestBits(type));
    parts.push_back(b.Reshape(limit, {1}));
  }
  return b.Broadcast(b.Concatenate(parts, 0), indices->dims(), {vector_dim});
}

Instruction* Both(SizeBuilder& b, Instruction* first, Instruction* second) {
  return first && second ? b.And(first, second) : first ? first : second;
}

class Scatter {
 public:
  explicit Scatter(const Padded& p)
      : p_(p),
        b_(p.b),
        op_(p.op),
        count_(op_->operand_count() / 2),
        bounds_(op_->operand(0)->dims()),
        update_bounds_(op_->operand(count_ + 1)->dims()),
        index_map_(op_->Get(attr::kScatterDimsToOperandDims)),
        vector_dim_(op_->Get(attr::kIndexVectorDim)),
        window_dims_(op_->Get(attr::kUpdateWindowDims)),
        windowed_(IndexingDims(*op_).WindowDimsOfOperand()) {}

  Instruction* Rewrite() {
    // Windows are skipped by way of their indices, so there have to be some.
    bool by_windows = !index_map_.empty() || p_.In(count_).dynamic_dims() == 0;
    for (int i = 0; i < window_dims_.size(); ++i) {
      // A window's padding does no harm where it falls on the operand's.
      const Instruction* size = p_.In(count_ + 1)[window_dims_[i]];
      by_windows &= size == nullptr || SameSize(size, p_.In(0)[windowed_[i]]);
    }
    return by_windows ? ByWindows() : ByElements();
  }

 private:
  // The greatest start at which a window fits along a dimension of the operand.
  Instruction* LastStart(int64_t d) {
    Instruction* size = b_.OrBound(p_.In(0)[d], bounds_[d]);
    const int i = windowed_.list().IndexOf(d);
    if (i < 0) return b_.Plus(size, -1);
    if (Instruction* length = p_.In(count_ + 1)[window_dims_[i]]) {
      return b_.Calc(Opcode::kSubtract, size, length);
    }
    const int64_t length = update_bounds_[window_dims_[i]];
    return length == bounds_[d] ? b_.Int(0) : b_.Plus(size, -length);
  }

  // An index that is padding, or out of range, becomes -1.
  Instruction* ByWindows() {
    Sizes limits;
    for (const int64_t d : index_map_) limits[d] = p_.In(0)[d] ? LastStart(d) : nullptr;
    Instruction* indices = b_.Signed(op_->operand(count_));
    Instruction* valid = b_.Within(indices->dims(), p_.In(count_));
    if (Instruction* last = SpreadLimits(b_, indices, vector_dim_, index_map_, limits)) {
      valid = Both(b_, valid, b_.Compare(indices, Comparison::kLe, last));
    }
    if (valid == nullptr) return op_;
    p_.SetOperand(count_, b_.Select(valid, indices, b_.Splat(indices->shape(), -1)));
    b_.Update(op_->Set(attr::kIndicesAreSorted(false)));
    b_.Update(op_->Set(attr::kUniqueIndices(false)));
    return op_;
  }

  // For each update, item `k` of its index vector.
  Instruction* Start(int k, Dims row_dims) {
    Instruction* indices = b_.Convert(b_.Signed(op_->operand(count_)), ElementType::kS64);
    if (vector_dim_ < indices->rank()) {
      indices = b_.SliceInDim(indices, vector_dim_, k, k + 1);
      indices = b_.Reshape(indices, Pick(update_bounds_, row_dims));
    }
    return b_.Broadcast(indices, update_bounds_, row_dims);
  }

  Instruction* Spread(Instruction* scalar) {
    return b_.Broadcast(b_.Convert(scalar, ElementType::kS64), update_bounds_);
  }

  // For each update, its position in the flattened operand, or -1.
  Instruction* Targets() {
    const DimVector row_dims = OtherDims(update_bounds_.size(), window_dims_);
    const Shape shape = b_.ArrayShape(ElementType::kS64, update_bounds_);
    const DimVector strides = RowMajorStrides(bounds_);
    Instruction* zeros = b_.Splat(shape, 0);
    Instruction* targets = zeros;
    Instruction* valid = b_.Within(update_bounds_, p_.In(count_ + 1));
    for (int d = 0; d < bounds_.size(); ++d) {
      Instruction* at = zeros;
      if (const int i = op_->Get(attr::kInputBatchingDims).IndexOf(d); i >= 0) {
        const int64_t of_indices = op_->Get(attr::kScatterIndicesBatchingDims)[i];
        at = b_.Iota(shape, row_dims[of_indices - (of_indices > vector_dim_ ? 1 : 0)]);
      } else {
        if (index_map_.Contains(d)) at = Start(index_map_.IndexOf(d), row_dims);
        valid = Both(b_, valid, b_.Compare(at, Comparison::kGe, zeros));
        valid = b_.And(valid, b_.Compare(at, Comparison::kLe, Spread(LastStart(d))));
      }
      if (const int i = windowed_.list().IndexOf(d); i >= 0) {
        at = b_.Add(at, b_.Iota(shape, window_dims_[i]));
      }
      targets = b_.Add(targets, b_.Mul(at, b_.Splat(shape, static_cast<double>(strides[d]))));
    }
    return valid != nullptr ? b_.Select(valid, targets, b_.Splat(shape, -1)) : targets;
  }

  // Each update becomes a window of its own.
  Instruction* ByElements() {
    TempArena temp(b_.arena());
    Vector<Instruction*> values(temp);
    if (!values.append(op_->operands())) return op_;
    for (int i = 0; i < count_; ++i) values[i] = b_.Reshape(values[i], {Product(bounds_)});
    values[count_] = Targets();
    Instruction* flat = b_.Op(Opcode::kScatter, values,
                              {attr::kInsertedWindowDims({0}), attr::kScatterDimsToOperandDims({0}),
                               attr::kIndexVectorDim(update_bounds_.size())},
                              op_->callees());
    if (count_ == 1) return b_.Reshape(flat, bounds_);
    for (int i = 0; i < count_; ++i) values[i] = b_.Reshape(b_.Element(flat, i), bounds_);
    return b_.Tuple(values.list().first(count_));
  }

  const Padded& p_;
  SizeBuilder& b_;
  Instruction* op_;
  int count_;
  Dims bounds_;
  Dims update_bounds_;
  Dims index_map_;
  int64_t vector_dim_;
  // Of the updates, and the operand's that they run along.
  Dims window_dims_;
  DimVector windowed_;
};

}  // namespace

Instruction* RewriteGather(const Padded& p) {
  SizeBuilder& b = p.b;
  const Dims index_map = p.op->Get(attr::kStartIndexMap);
  const Dims lengths = p.op->Get(attr::kSliceSizes);
  Sizes limits;
  for (const int64_t d : index_map) {
    if (p.In(0)[d] != nullptr && lengths[d] < p.op->operand(0)->dims()[d]) {
      limits[d] = b.Plus(p.In(0)[d], -lengths[d]);
    }
  }
  if (p.In(1).dynamic_dims() != 0) b.Update(p.op->Set(attr::kIndicesAreSorted(false)));
  if (limits.dynamic_dims() == 0) return p.op;
  Instruction* indices = b.Signed(p.op->operand(1));
  const int64_t vector_dim = p.op->Get(attr::kIndexVectorDim);
  p.SetOperand(1, b.Min(indices, SpreadLimits(b, indices, vector_dim, index_map, limits)));
  return p.op;
}

Instruction* RewriteScatter(const Padded& p) { return Scatter(p).Rewrite(); }

}  // namespace picohlo::dynamic
