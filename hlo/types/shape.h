#ifndef PICOHLO_HLO_TYPES_SHAPE_H_
#define PICOHLO_HLO_TYPES_SHAPE_H_

#include <cstdint>

#include "hlo/base/arena.h"
#include "hlo/base/function_ref.h"
#include "hlo/base/list.h"
#include "hlo/base/status.h"
#include "hlo/types/element_type.h"

namespace picohlo {

// Bit i stands for dimension i.
using DimMask = uint32_t;

// The size of a `?` dimension.
inline constexpr int64_t kUnbounded = -1;

// The type of a value: an array, a tuple or a token. It is a two-word handle to immutable data in
// an arena, so pass it by value. Arrays are logical and row-major; there are no layouts.
//
// A dimension is static (`8`), bounded (`<=8`: dynamic, and dim() is the bound) or unbounded (`?`:
// dynamic, and dim() is kUnbounded). An unranked array (`f32[*]`) has no dimensions to ask for.
class Shape {
 public:
  // Not valid().
  constexpr Shape() = default;

  static constexpr Shape Scalar(ElementType type) { return {type, 0, 0, kNoDims}; }
  static constexpr Shape Token() { return Scalar(ElementType::kToken); }
  static constexpr Shape Unranked(ElementType type) { return {type, kUnrankedMark, 0, kNoDims}; }
  // It refers to `dims`, which outlive it and are within the limits.
  static constexpr Shape View(ElementType type, Dims dims, DimMask dynamic) {
    return {type, static_cast<uint8_t>(dims.size()), dynamic, dims.empty() ? kNoDims : dims.data()};
  }
  // These copy their lists to the arena, and refuse what is past the limits.
  static StatusOr<Shape> Array(Arena& arena, ElementType type, Dims dims, DimMask dynamic = 0);
  static StatusOr<Shape> Tuple(Arena& arena, List<Shape> elements);
  // A copy that shares nothing with this one.
  StatusOr<Shape> CopyTo(Arena& arena) const;

  ElementType type() const { return type_; }
  bool valid() const { return type_ != ElementType::kInvalid; }
  bool is_tuple() const { return type_ == ElementType::kTuple; }
  bool is_token() const { return type_ == ElementType::kToken; }
  bool is_array() const { return valid() && !is_tuple() && !is_token(); }
  bool is_unranked() const { return rank_ == kUnrankedMark; }
  bool is_scalar() const { return is_array() && rank_ == 0; }
  // No dimension of any array in it is dynamic, and no array is unranked.
  bool is_static() const;
  // No dimension of any array in it is unbounded, and no array is unranked.
  bool is_bounded() const;

  // Arrays. The rank of anything but a ranked array is 0.
  int rank() const { return is_unranked() ? 0 : rank_; }
  Dims dims() const { return {is_tuple() ? kNoDims : static_cast<const int64_t*>(data_), rank()}; }
  int64_t dim(int64_t i) const { return dims()[i]; }
  DimMask dynamic_dims() const { return is_tuple() ? 0 : mask_or_size_; }
  bool is_dynamic_dim(int64_t i) const { return (dynamic_dims() >> i & 1) != 0; }
  // At the bounds, for a bounded array.
  int64_t element_count() const { return Product(dims()); }
  int64_t byte_size() const { return element_count() * ByteWidth(type_); }
  Shape WithType(ElementType type) const { return {type, rank_, mask_or_size_, data_}; }
  // For a bounded array. WithDynamicDims(0) is the static array at the bounds.
  Shape WithDynamicDims(DimMask dynamic) const { return {type_, rank_, dynamic, data_}; }

  // Tuples.
  int tuple_size() const { return is_tuple() ? static_cast<int>(mask_or_size_) : 0; }
  List<Shape> elements() const {
    return is_tuple() ? List<Shape>(static_cast<const Shape*>(data_), tuple_size()) : List<Shape>();
  }
  Shape element(int64_t i) const { return elements()[i]; }

  // The leaves are the arrays and tokens, depth first; anything but a tuple is its own only leaf.
  int leaf_count() const;
  // The number of leaves before element `i` of a tuple.
  int leaf_offset(int64_t i) const;
  void ForEachLeaf(FunctionRef<void(Shape)> visit) const;

  friend bool operator==(Shape a, Shape b);

 private:
  static constexpr uint8_t kUnrankedMark = 0xff;

  struct TupleSummary;
  const TupleSummary& summary() const;

  constexpr Shape(ElementType type, uint8_t rank, uint32_t mask_or_size, const void* data)
      : type_(type), rank_(rank), mask_or_size_(mask_or_size), data_(data) {}

  ElementType type_ = ElementType::kInvalid;
  uint8_t rank_ = 0;
  uint32_t mask_or_size_ = 0;
  const void* data_ = kNoDims;
};

// Equal but for which bounded dimensions are dynamic.
bool SameBounds(Shape a, Shape b);

uint64_t Hash(Shape shape);

// As in HLO text, without layouts: "(f32[<=8,3], s32[])".
void AppendTo(TextWriter& out, Shape shape);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TYPES_SHAPE_H_
