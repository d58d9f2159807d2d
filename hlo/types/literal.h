#ifndef PICOHLO_HLO_TYPES_LITERAL_H_
#define PICOHLO_HLO_TYPES_LITERAL_H_

#include <cstddef>
#include <cstdint>

#include "hlo/base/arena.h"
#include "hlo/base/list.h"
#include "hlo/types/element.h"
#include "hlo/types/shape.h"

namespace picohlo {

// A value: a static shape, and a view of dense row-major elements that someone else owns. They are
// aligned as their type is. The data of a tuple is an array of Literals, and a token has none.
class Literal {
 public:
  constexpr Literal() = default;
  constexpr Literal(Shape shape, const void* data) : shape_(shape), data_(data) {}
  // The list is copied to the arena; the arrays' elements are not.
  static StatusOr<Literal> Tuple(Arena& arena, List<Literal> elements);

  Shape shape() const { return shape_; }
  ElementType type() const { return shape_.type(); }

  // Arrays, by position in row-major order.
  const std::byte* data() const { return static_cast<const std::byte*>(data_); }
  const std::byte* at(int64_t position) const { return data() + position * ByteWidth(type()); }
  int64_t GetInteger(int64_t position = 0) const { return LoadInteger(type(), at(position)); }
  double GetDouble(int64_t position = 0) const { return LoadAsDouble(type(), at(position)); }
  // There is at least one element, and all have the same bits.
  bool IsSplat() const;

  List<Literal> elements() const {
    return {static_cast<const Literal*>(data_), shape_.tuple_size()};
  }

  // Same shapes and same bits.
  friend bool operator==(const Literal& a, const Literal& b);

 private:
  Shape shape_;
  const void* data_ = nullptr;
};

// Enough for the elements of any type.
inline constexpr size_t kElementAlignment = 8;

// Uninitialised room for the elements of a bounded array, or null.
inline std::byte* AllocateElements(Arena& arena, Shape shape) {
  return static_cast<std::byte*>(arena.Allocate(shape.byte_size(), kElementAlignment));
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_TYPES_LITERAL_H_
