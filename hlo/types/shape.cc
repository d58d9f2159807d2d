#include "hlo/types/shape.h"

#include "hlo/base/hash_table.h"

namespace picohlo {

// Lies just before a tuple's elements, so that no question about a tuple has to walk it. After the
// elements come their leaf offsets.
struct alignas(Shape) Shape::TupleSummary {
  int leaves = 0;
  int nodes = 0;
  int depth = 1;
  bool is_static = true;
  bool is_bounded = true;
};

const Shape::TupleSummary& Shape::summary() const {
  return static_cast<const TupleSummary*>(data_)[-1];
}

StatusOr<Shape> Shape::Array(Arena& arena, ElementType type, Dims dims, DimMask dynamic) {
  if (!Scalar(type).is_array()) return InvalidArgument(arena, "there are no arrays of ", type);
  if (dims.size() > kMaxRank)
    return InvalidArgument(arena, "rank is above the limit of ", kMaxRank);
  int64_t count = 1;
  for (int i = 0; i < dims.size(); ++i) {
    if (dims[i] == kUnbounded) {
      dynamic |= DimMask{1} << i;
    } else if (dims[i] < 0) {
      return InvalidArgument(arena, "dimensions ", dims, " have a negative size");
    } else if (dims[i] > 0 &&
               (__builtin_mul_overflow(count, dims[i], &count) || count > kMaxElements)) {
      return InvalidArgument(arena, "dimensions ", dims, " are above the limit of ", kMaxElements,
                             " elements");
    }
  }
  if (dims.empty()) return Scalar(type);
  const Dims copy = arena.Copy(dims);
  PICOHLO_RETURN_IF_ERROR(arena.status());
  return Shape(type, dims.size(), dynamic & ((DimMask{1} << dims.size()) - 1), copy.data());
}

StatusOr<Shape> Shape::Tuple(Arena& arena, List<Shape> elements) {
  TupleSummary total;
  for (const Shape element : elements) {
    if (!element.valid()) return InvalidArgument(arena, "a tuple element has no shape");
    total.leaves += element.leaf_count();
    total.nodes += 1 + (element.is_tuple() ? element.summary().nodes : 0);
    if (element.is_tuple() && element.summary().depth >= total.depth) {
      total.depth = element.summary().depth + 1;
    }
    total.is_static &= element.is_static();
    total.is_bounded &= element.is_bounded();
    if (total.nodes > kMaxTupleNodes) {
      return InvalidArgument(arena, "a tuple is above the limit of ", kMaxTupleNodes, " elements");
    }
  }
  if (total.depth > kMaxTupleDepth) {
    return InvalidArgument(arena, "tuples are nested deeper than the limit of ", kMaxTupleDepth);
  }
  void* memory = arena.Allocate(
      sizeof(TupleSummary) + elements.size() * (sizeof(Shape) + sizeof(int)), alignof(Shape));
  if (memory == nullptr) return arena.status();
  auto* copy = reinterpret_cast<Shape*>(new (memory) TupleSummary(total) + 1);
  auto* offsets = reinterpret_cast<int*>(copy + elements.size());
  for (int i = 0, leaves = 0; i < elements.size(); leaves += elements[i++].leaf_count()) {
    new (copy + i) Shape(elements[i]);
    offsets[i] = leaves;
  }
  return Shape(ElementType::kTuple, 0, elements.size(), copy);
}

StatusOr<Shape> Shape::CopyTo(Arena& arena) const {
  if (!is_tuple()) return rank() == 0 ? *this : Array(arena, type_, dims(), dynamic_dims());
  PICOHLO_ASSIGN_OR_RETURN(const Shape copy, Tuple(arena, elements()));
  for (const Shape& element : copy.elements()) {
    PICOHLO_ASSIGN_OR_RETURN(const_cast<Shape&>(element), element.CopyTo(arena));
  }
  return copy;
}

bool Shape::is_static() const {
  return is_tuple() ? summary().is_static : !is_unranked() && dynamic_dims() == 0;
}

bool Shape::is_bounded() const {
  return is_tuple() ? summary().is_bounded : !is_unranked() && !dims().Contains(kUnbounded);
}

int Shape::leaf_count() const { return is_tuple() ? summary().leaves : 1; }

int Shape::leaf_offset(int64_t i) const {
  return reinterpret_cast<const int*>(elements().end())[i];
}

void Shape::ForEachLeaf(FunctionRef<void(Shape)> visit) const {
  if (!is_tuple()) return visit(*this);
  for (const Shape element : elements()) element.ForEachLeaf(visit);
}

bool operator==(Shape a, Shape b) {
  if (a.type_ != b.type_ || a.rank_ != b.rank_ || a.mask_or_size_ != b.mask_or_size_) return false;
  if (a.data_ == b.data_) return true;
  return a.is_tuple() ? a.elements() == b.elements() : a.dims() == b.dims();
}

bool SameBounds(Shape a, Shape b) {
  if (a.type() != b.type()) return false;
  if (!a.is_tuple()) return a.is_unranked() == b.is_unranked() && a.dims() == b.dims();
  if (a.tuple_size() != b.tuple_size()) return false;
  if (a.elements().data() == b.elements().data()) return true;
  for (int i = 0; i < a.tuple_size(); ++i) {
    if (!SameBounds(a.element(i), b.element(i))) return false;
  }
  return true;
}

uint64_t Hash(Shape shape) {
  uint64_t hash = HashCombine(static_cast<uint64_t>(shape.type()), shape.dynamic_dims());
  for (const int64_t dim : shape.dims()) hash = HashCombine(hash, dim);
  for (const Shape element : shape.elements()) hash = HashCombine(hash, Hash(element));
  return hash;
}

void AppendTo(TextWriter& out, Shape shape) {
  if (shape.is_tuple()) {
    out << "(";
    for (int i = 0; i < shape.tuple_size(); ++i) out << (i > 0 ? ", " : "") << shape.element(i);
    out << ")";
    return;
  }
  out << shape.type() << (shape.is_unranked() ? "[*" : "[");
  for (int i = 0; i < shape.rank(); ++i) {
    if (i > 0) out << ",";
    if (shape.dim(i) == kUnbounded) {
      out << "?";
    } else {
      out << (shape.is_dynamic_dim(i) ? "<=" : "") << shape.dim(i);
    }
  }
  out << "]";
}

}  // namespace picohlo
