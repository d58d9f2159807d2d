// MatchInputs(), apart from LoadImage() so that a program which never calls it links none of it.
#include "picohlo_slots.h"

#include <cstring>

#include "picohlo_runtime.hpp"

namespace picohlo {

StatusOr<List<Slot>> SlotsOf(const Image& image, Arena& arena) {
  const PartReader parts(&image);
  auto* slots = arena.AllocateArray<Slot>(image.inputs.size());
  PICOHLO_RETURN_IF_ERROR(arena.status());
  for (Slot* slot = slots; const ImageArray& input : parts.Get(image.inputs)) {
    const std::string_view name = parts.Get(input.name);
    const std::string_view source = parts.Get(input.source);
    const bool is_unused = source == kUnusedInput;
    *slot++ = {name, source.empty() || is_unused ? WithoutNumber(name) : source,
               parts.Get(input.shape), is_unused};
  }
  return List<Slot>(slots, image.inputs.size());
}

InputArray Aligned(const NamedArray& array, Shape shape, Arena& arena) {
  InputArray view = {array.data, array.bytes, shape.is_static() ? Dims() : array.dims};
  const auto alignment = static_cast<uintptr_t>(ByteWidth(RealType(shape.type())));
  if (reinterpret_cast<uintptr_t>(array.data) % alignment != 0) {
    void* copy = arena.Allocate(array.bytes, sizeof(uint64_t));
    view.data = copy != nullptr ? std::memcpy(copy, array.data, array.bytes) : nullptr;
  }
  return view;
}

StatusOr<List<InputArray>> MatchInputs(const Program& program, List<NamedArray> arrays,
                                       Arena& arena) {
  PICOHLO_ASSIGN_OR_RETURN(const List<Slot> slots, SlotsOf(program.image(), arena));
  PICOHLO_ASSIGN_OR_RETURN(const List<Placement> placements,
                           MatchArrays(slots, {}, arrays, /*complete=*/true, arena));
  auto* inputs = arena.NewArray<InputArray>(slots.size());
  for (int i = 0; i < slots.size() && !arena.exhausted(); ++i) {
    const Shape shape = slots[i].shape;
    if (placements[i].array >= 0) {
      inputs[i] = Aligned(arrays[placements[i].array], shape, arena);
      continue;
    }
    // Nothing depends on it, but Run() wants an array all the same.
    const int64_t bytes = shape.is_static() ? shape.byte_size() : 0;
    inputs[i] = {arena.NewArray<uint64_t>(CeilDiv(bytes, sizeof(uint64_t))),
                 static_cast<size_t>(bytes)};
  }
  PICOHLO_RETURN_IF_ERROR(arena.status());
  return List<InputArray>(inputs, slots.size());
}

}  // namespace picohlo
