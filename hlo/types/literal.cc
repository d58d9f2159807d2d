#include "hlo/types/literal.h"

#include <cstring>

namespace picohlo {

StatusOr<Literal> Literal::Tuple(Arena& arena, List<Literal> elements) {
  const List<Literal> copy = arena.Copy(elements);
  TempArena temp(arena);
  auto* shapes = temp.NewArray<Shape>(elements.size());
  if (shapes == nullptr) return arena.status();
  for (int i = 0; i < elements.size(); ++i) shapes[i] = elements[i].shape();
  PICOHLO_ASSIGN_OR_RETURN(const Shape shape, Shape::Tuple(arena, {shapes, elements.size()}));
  return Literal(shape, copy.data());
}

bool Literal::IsSplat() const {
  if (!shape_.is_array() || shape_.element_count() == 0) return false;
  return std::memcmp(at(0), at(1), shape_.byte_size() - ByteWidth(type())) == 0;
}

bool operator==(const Literal& a, const Literal& b) {
  if (a.shape_ != b.shape_) return false;
  if (a.data_ == b.data_) return true;
  if (a.shape_.is_tuple()) return a.elements() == b.elements();
  const size_t bytes = a.shape_.byte_size();
  return bytes == 0 || std::memcmp(a.data_, b.data_, bytes) == 0;
}

}  // namespace picohlo
