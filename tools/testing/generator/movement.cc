#include <algorithm>

#include "tools/testing/generator/recipes.h"

namespace picohlo::test::generator {
namespace {

// Often the whole of `size`, and seldom none of it.
int64_t PartOf(Scope& s, int64_t size) {
  if (s.random.OneIn(3)) return size;
  return s.random.Between(size == 0 || s.random.OneIn(20) ? 0 : 1, size);
}

DimVector PartOf(Scope& s, Dims dims) {
  DimVector sizes;
  for (const int64_t size : dims) sizes.push_back(PartOf(s, size));
  return sizes;
}

std::vector<Instruction*> Starts(Scope& s, Dims dims) {
  const ElementType type = s.random.OneIn(2) ? ElementType::kS32 : s.AnyType(kIntegers);
  std::vector<Instruction*> starts;
  for (const int64_t size : dims) {
    starts.push_back(s.random.OneIn(3) ? s.b.Scalar(type, 0) : s.Indices(type, {}, size));
  }
  return starts;
}

}  // namespace

void Broadcast(Scope& s, Opcode) {
  Instruction* x = s.Any();
  DimVector dims = x->dims();
  for (int64_t added = s.random.Between(1, 2); added > 0; --added) {
    dims.push_back(s.AnySize(std::max<int64_t>(s.max_elements / Volume(dims), 2)));
  }
  // Dimension d of the result is dims[order[d]].
  DimVector order = s.Permutation(dims.size());
  if (!s.random.OneIn(5)) {
    int64_t next = 0;
    for (int64_t& d : order) d = d < x->rank() ? next++ : d;
  }
  DimVector mapping;
  for (int d = 0; d < x->rank(); ++d) mapping.push_back(order.list().IndexOf(d));
  s.Keep(s.b.Broadcast(x, Pick(dims, order), mapping));
}

// Splits and merges dimensions, or starts afresh from the element count.
void Reshape(Scope& s, Opcode opcode) {
  Instruction* x = s.Any();
  DimVector dims = s.random.OneIn(3) ? DimVector{Product(x->dims())} : DimVector(x->dims());
  for (int64_t edits = s.random.Between(1, 3); edits > 0; --edits) {
    const int d = static_cast<int>(s.random.Between(0, dims.size()));
    if (d + 1 < dims.size() && s.random.OneIn(2)) {
      dims[d] *= dims[d + 1];
      dims.erase(d + 1);
      continue;
    }
    int64_t factor = d < dims.size() ? s.random.Between(1, 8) : 1;
    while (factor > 1 && dims[d] % factor != 0) --factor;
    if (d < dims.size()) dims[d] /= factor;
    dims.insert(d, factor);
  }
  s.Keep(s.b.Op(s.b.ArrayShape(x->type(), dims), opcode, {x}));
}

void Transpose(Scope& s, Opcode opcode) {
  Instruction* x = s.Any(kAllKinds, 2);
  s.Keep(s.b.Op(opcode, {x}, {attr::kDimensions(s.Permutation(x->rank()))}));
}

void Reverse(Scope& s, Opcode opcode) {
  Instruction* x = s.Any(kAllKinds, 1);
  s.Keep(s.b.Op(opcode, {x}, {attr::kDimensions(s.Subset(x->rank()))}));
}

void Slice(Scope& s, Opcode) {
  Instruction* x = s.Any(kAllKinds, 1);
  PerDim<SliceDim> ranges;
  for (const int64_t size : x->dims()) {
    const int64_t length = PartOf(s, size);
    const int64_t start = s.random.Between(0, size - length);
    ranges.push_back({start, start + length, s.random.Choose({1, 1, 1, 1, 2, 3})});
  }
  s.Keep(s.b.Slice(x, ranges));
}

void DynamicSlice(Scope& s, Opcode) {
  Instruction* x = s.Any(kAllKinds, 1);
  const DimVector sizes = PartOf(s, x->dims());
  s.Keep(s.b.DynamicSlice(x, Starts(s, x->dims()), sizes));
}

void DynamicUpdateSlice(Scope& s, Opcode) {
  Instruction* x = s.Any(kAllKinds, 1);
  const DimVector sizes = PartOf(s, x->dims());
  // An update that is read from the array itself must be read before it is written over.
  Instruction* update = s.random.OneIn(4) ? s.b.DynamicSlice(x, Starts(s, x->dims()), sizes)
                                          : s.Get(x->type(), sizes);
  s.Keep(s.b.DynamicUpdateSlice(x, update, Starts(s, x->dims())));
}

void Concatenate(Scope& s, Opcode) {
  Instruction* x = s.Any(kAllKinds, 1);
  const int64_t dimension = s.random.Between(0, x->rank() - 1);
  std::vector<Instruction*> parts = {x};
  for (int64_t more = s.random.Between(0, 3); more > 0; --more) {
    DimVector dims = x->dims();
    if (s.random.OneIn(2)) dims[dimension] = s.random.Between(0, 3);
    Instruction* part = s.Get(x->type(), dims);
    parts.insert(s.random.OneIn(2) ? parts.begin() : parts.end(), part);
    if (s.random.OneIn(6)) parts = {s.b.Concatenate(parts, dimension)};
  }
  s.Keep(s.b.Concatenate(parts, dimension));
}

void Pad(Scope& s, Opcode) {
  Instruction* x = s.Any(kAllKinds, 1);
  PerDim<PadDim> padding;
  for (const int64_t size : x->dims()) {
    PadDim pad = {s.random.Between(-3, 3), s.random.Between(-3, 3), s.random.Choose({0, 0, 1, 2})};
    const int64_t dilated = size + std::max<int64_t>(size - 1, 0) * pad.interior;
    pad.high = std::max(pad.high, -pad.low - dilated);
    padding.push_back(s.random.OneIn(3) || (size < 3 && s.random.OneIn(2)) ? PadDim() : pad);
  }
  s.Keep(s.b.Pad(x, s.random.OneIn(3) ? s.b.Scalar(x->type(), 0) : s.Get(x->type(), {}), padding));
}

void Iota(Scope& s, Opcode) {
  const DimVector dims = s.random.OneIn(2) ? s.AnyDims(1) : DimVector(s.Any(kAllKinds, 1)->dims());
  const Shape shape = s.b.ArrayShape(s.AnyType(), dims);
  s.Keep(s.b.Iota(shape, s.random.Between(0, dims.size() - 1)));
}

void GetDimensionSize(Scope& s, Opcode opcode) {
  Instruction* x = s.Any(kAllKinds, 1);
  s.Keep(s.b.Op(opcode, {x}, {attr::kDimensions({s.random.Between(0, x->rank() - 1)})}));
}

}  // namespace picohlo::test::generator
