// Assembles the bytecode of one fused loop: its ops, registers and slots.
#ifndef PICOHLO_INTERP_LOWER_FUSION_BYTECODE_H_
#define PICOHLO_INTERP_LOWER_FUSION_BYTECODE_H_

#include <cstdint>

#include "interp/kernels/loop/loop.h"
#include "interp/lower/fusion/tiling.h"
#include "interp/lower/schedule/schedule.h"
#include "interp/lower/tile/select.h"

namespace picohlo {

// Where the ops find a tile. Strides are in bytes. A value with one element for each row is laid
// out as a single row.
struct Place {
  static constexpr int kNone = -1;

  // A value with one element for each row, as the whole tile sees it.
  Place AsColumn() const { return {reg, operand, width, col_stride, 0}; }
  friend bool operator==(const Place&, const Place&) = default;

  // One of these two is set.
  int reg = kNone;
  int operand = kNone;
  int width = 0;
  int64_t row_stride = 0;
  int64_t col_stride = 0;
};

class Bytecode {
 public:
  Bytecode(Schedule& schedule, Arena& temp, const Tiling& tiling);

  // The tiles of a view, whose array is stored or an iota.
  Place Input(const View& view, bool per_row);
  Place Output(const Store& store);

  // A register is free again when it has been released once, and once more for each Retain().
  Place NewRegister(int width, bool per_row);
  void Retain(Place place, int times = 1);
  void Release(Place place);
  // Releases the inputs, and gives a register for an op on them: one of theirs if that is safe.
  Place ResultRegister(int width, bool per_row, List<Place> inputs);

  // The elements of a row are next to one another.
  bool IsPacked(Place place, bool per_row) const;

  // `f32_code` is given for elementwise ops on f32, which may be links of a register chain.
  void Emit(const TileChoice& choice, TileExtent extent, Place out, List<Place> inputs,
            TileCode f32_code = TileCode::kNone);

  // The first register of the loop's cascade, which ends in `total`. `add` sums values of `type`.
  Place AddCascade(const TileChoice& add, ElementType type, Place total);

  // Adds the step.
  void Finish(int64_t element_count);
  // Fills in a loop that the latest step runs by itself, with scratch of its own.
  void Assemble(Loop& loop);

 private:
  struct Operand {
    View view;
    bool is_output = false;
    bool is_fresh = false;
    // The last op that reads it or, for an output, the first that writes it.
    int op = -1;
  };

  struct OpNote {
    TileCode f32_code;
    int input_count;
  };

  List<uint8_t> Inputs(int op) const { return {&ops_[op].in[0], notes_[op].input_count}; }
  bool CanExtendChain(int first, int next) const;
  int ChainedInputs(int op) const;
  bool IsReadLater(int op, int chained) const;
  List<TileOp> WithRegisterChains();

  Place AddOperand(const Operand& operand, bool per_row);
  uint8_t SlotOf(Place place);
  void SetLevels(Loop& loop);
  void BindSlots(Loop& loop);
  void AllowOverwrites();

  Schedule& schedule_;
  const Tiling& tiling_;
  Arena& temp_;
  Vector<TileOp> ops_;
  Vector<OpNote> notes_;
  Vector<Place> slots_;
  Vector<Operand> operands_;
  // There is a count for each register.
  Vector<int> references_;
  ImageRef<Cascade> cascade_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_FUSION_BYTECODE_H_
