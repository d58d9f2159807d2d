#include <algorithm>

#include "interp/lower/narrow/rules.h"

namespace picohlo {
namespace {

using enum Opcode;

constexpr ElementType kF32 = ElementType::kF32;
constexpr ElementType kS32 = ElementType::kS32;

// Each run of `run` elements comes `times` times in turn.
struct Repeat {
  int64_t run;
  int64_t times;
};

// They are applied from last to first.
using Repeats = InlineVector<Repeat, 4>;

Repeats With(Repeats repeats, Repeat first) {
  repeats.push_back(first);
  return repeats;
}

// A fused loop would store a value before it repeated it, so the repeats go to what is stored
// already, beneath any convert.
class Expansion {
 public:
  explicit Expansion(Lowering& lowering) : lowering_(lowering), fuser_(lowering.fuser()) {}

  View Dequantized(const Instruction& op, const Repeats& repeats) {
    const View values = NibblePacking(op).is_packed()
                            ? Unpacked(op, repeats)
                            : Repeated(lowering_.ViewOf(op.operand(0)), repeats);
    const Repeats by_group = With(repeats, {op.dims().back(), GroupDepth(op)});
    const View zero_points = Numbers(op.operand(2), by_group);
    const View scales = Numbers(op.operand(1), by_group);
    return Apply(kMultiply, kF32,
                 {Apply(kSubtract, kF32, {Apply(kConvert, kF32, {values}), zero_points}), scales});
  }

 private:
  View Apply(Opcode opcode, ElementType type, List<View> operands) {
    return lowering_.ok() ? fuser_.Elementwise(opcode, type, operands) : lowering_.Nothing();
  }

  View Repeated(View view, const Repeats& repeats) {
    for (int i = repeats.size() - 1; i >= 0 && lowering_.ok(); --i) {
      Segments segments = view.segments;
      int at = CutSegments(segments, repeats[i].run);
      if (at < 0) {
        view = fuser_.Contiguous(view);
        segments = view.segments;
        at = std::max(CutSegments(segments, repeats[i].run), 0);
      }
      segments.insert(at, {repeats[i].times, 0});
      Segments merged;
      for (const Segment& segment : segments) AppendSegment(merged, segment);
      view.segments = lowering_.temp().Copy(merged.list());
    }
    return view;
  }

  View Numbers(const Instruction* value, const Repeats& repeats) {
    if (value->Is(kDequantize) && repeats.size() == 1) return Dequantized(*value, repeats);
    // A run of small arrays may have made the convert, and kept its operand to itself.
    if (!value->Is(kConvert) || value->operand(0)->type() == kF32 ||
        !lowering_.IsLowered(value->operand(0)))
      return Repeated(lowering_.ViewOf(value), repeats);
    return Apply(kConvert, kF32, {Repeated(lowering_.ViewOf(value->operand(0)), repeats)});
  }

  // An s32 constant, each element of which comes `run` times in turn, for `count` elements in all.
  View Integers(Dims numbers, int64_t run, int64_t count) {
    auto* elements = lowering_.temp().NewArray<int32_t>(numbers.size());
    const StatusOr<Shape> shape = Shape::Array(lowering_.temp(), kS32, {numbers.size()});
    if (!lowering_.ok()) return lowering_.Nothing();
    std::copy(numbers.begin(), numbers.end(), elements);
    Array* array = fuser_.NewArray(kS32, numbers.size());
    array->literal = {*shape, elements};
    return lowering_.ViewOf({array, 0, {0, 1, 0}},
                            {count / run / numbers.size(), numbers.size(), run});
  }

  // Each field is shifted to the top of an s32, and then down to the bottom.
  View Unpacked(const Instruction& op, const Repeats& repeats) {
    const NibblePacking packing(op);
    const int64_t count = op.shape().element_count();
    const int64_t run = packing.run * Product(op.dims().from(static_cast<int>(packing.dim) + 1));
    DimVector shifts = packing.nibbles;
    for (int64_t& shift : shifts) shift = 28 - 4 * shift;
    const View up = Repeated(Integers(shifts, run, count), repeats);
    const View down = Repeated(Integers({28}, count, count), repeats);
    const View words =
        Repeated(lowering_.ViewOf(op.operand(0)), With(repeats, {run, shifts.size()}));
    return Apply(packing.is_signed ? kShiftRightArithmetic : kShiftRightLogical, kS32,
                 {Apply(kShiftLeft, kS32, {Apply(kConvert, kS32, {words}), up}), down});
  }

  Lowering& lowering_;
  Fuser& fuser_;
};

}  // namespace

Status LowerDequantize(Lowering& lowering, const Instruction& op) {
  lowering.NoteUse(FamilyId::kNarrowProducts);
  lowering.Define(op, 0, Expansion(lowering).Dequantized(op, {}));
  return lowering.status();
}

}  // namespace picohlo
