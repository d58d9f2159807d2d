// Runs tile ops on guarded buffers.
#ifndef PICOHLO_INTERP_LOWER_TILE_TESTS_HARNESS_H_
#define PICOHLO_INTERP_LOWER_TILE_TESTS_HARNESS_H_

#include <cstddef>
#include <string>
#include <vector>

#include "interp/lower/tile/all_tile_ops.h"

namespace picohlo::test {

// Those that this CPU runs.
std::vector<Isa> Isas();
std::vector<ElementType> ArrayTypes();

// A dense array.
struct Elements {
  Elements(ElementType type, ptrdiff_t count) : type(type), bytes(count * ByteWidth(type)) {}
  ptrdiff_t count() const { return static_cast<ptrdiff_t>(bytes.size()) / ByteWidth(type); }
  std::byte* at(ptrdiff_t i) { return bytes.data() + i * ByteWidth(type); }
  const std::byte* at(ptrdiff_t i) const { return bytes.data() + i * ByteWidth(type); }

  ElementType type;
  std::vector<std::byte> bytes;
};

// The same bits, but any NaN is as good as another.
bool SameElement(ElementType type, const std::byte* a, const std::byte* b);
std::string Describe(ElementType type, const std::byte* element);

// A tile with any strides, which are in elements here. Every other byte of its buffer is a guard.
// The buffer ends with the last element, so that ASan sees a read beyond it.
class GuardedTile {
 public:
  GuardedTile(int width, ptrdiff_t rows, ptrdiff_t cols, ptrdiff_t row_stride, ptrdiff_t col_stride,
              ptrdiff_t trailing_guards = 0);
  GuardedTile(const GuardedTile&) = delete;
  GuardedTile(GuardedTile&&) = default;

  const TileSlot& slot() const { return slot_; }
  std::byte* at(ptrdiff_t row, ptrdiff_t col) const {
    return slot_.data + row * slot_.row_stride + col * slot_.col_stride;
  }
  void Fill(const Elements& values) const;
  bool GuardsAreIntact() const;

 private:
  int width_;
  ptrdiff_t rows_;
  ptrdiff_t cols_;
  std::vector<std::byte> bytes_;
  TileSlot slot_;
};

// Enough for a stray store of a whole batch.
inline constexpr ptrdiff_t kTrailingGuards = 32;

// A tile op, with its function for one instruction set.
struct FoundOp {
  FoundOp(Isa isa, const TileChoice& choice)
      : op(choice.op()), function(choice ? choice.Find(isa) : nullptr) {}

  TileOp op;
  TileFunction function;
};

// slots[0] is the output, and the rest are the inputs.
void RunOp(const FoundOp& op, const std::vector<TileSlot>& slots, ptrdiff_t rows, ptrdiff_t cols);

// Applies an elementwise op to one long row. The first time that it meets a function, it also
// expects every extent and layout of a tile to give what 1x1 tiles give, and to touch no guard.
Elements Apply(const FoundOp& op, ElementType result_type, std::vector<Elements> inputs);

}  // namespace picohlo::test

#endif  // PICOHLO_INTERP_LOWER_TILE_TESTS_HARNESS_H_
