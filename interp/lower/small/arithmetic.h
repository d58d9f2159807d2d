// HLO's arithmetic on lists of lanes. Types are f32, f64, pred, and 32- and 64-bit integers.
// Once the graph has given up, every list that is returned is empty.
#ifndef PICOHLO_INTERP_LOWER_SMALL_ARITHMETIC_H_
#define PICOHLO_INTERP_LOWER_SMALL_ARITHMETIC_H_

#include <cstdint>

#include "interp/lower/lowering.h"
#include "interp/lower/small/graph.h"

namespace picohlo::small {

// The elements of an array in row-major order.
using Lanes = List<Lane>;
// The positions of elements in a dense array.
using Positions = List<int64_t>;

inline bool HasLanes(ElementType type) {
  return type == ElementType::kPred || (ComputeType(type) == type && !IsComplex(type));
}
inline int LaneWidth(ElementType type) { return type == ElementType::kPred ? 4 : ByteWidth(type); }
inline int LanesPerRegister(ElementType type) { return kRegisterBytes / LaneWidth(type); }

// How many elements, from `start` on, share a register when an array is laid out afresh. Rows that
// fill most of one begin their own, so that products find them whole.
int ChunkAt(ElementType type, Dims dims, int64_t start);

// Where nested loops over `extents` arrive, from `start`.
Positions Walk(Graph& graph, Dims extents, Dims strides, int64_t start = 0);
Lanes Pick(Graph& graph, Lanes lanes, Positions positions, int64_t shift = 0);
// Adds the first `count` lanes of a register.
void AppendLanes(Vector<Lane>& lanes, Node* node, ElementType type, int count);
// A register with the lanes, of which a lone one is repeated throughout.
Node* Register(Graph& graph, ElementType type, Lanes lanes);
// The bits of a lane, if it is a constant.
bool IsKnown(Lane lane, ElementType type, uint64_t& bits);

class Arithmetic {
 public:
  Arithmetic(Graph& graph, Lowering& lowering) : graph_(graph), lowering_(lowering) {}

  Lane Constant(ElementType type, uint64_t bits);
  // An operand with one lane is broadcast. `spec.opcode` may be convert or clamp as well.
  Lanes Elementwise(const ElementwiseSpec& spec, ElementType result, List<Lanes> operands);
  Lanes Select(ElementType type, Lanes pred, Lanes on_true, Lanes on_false);
  Lanes Compare(Comparison direction, ElementType type, Lanes a, Lanes b);
  // The operands have the result's type, which is not pred.
  Lanes Dot(const Instruction& dot, Lanes lhs, Lanes rhs);

 private:
  // These work on the lanes of one register.
  Node* Apply(const ElementwiseSpec& spec, ElementType result, List<Lanes> operands);
  Node* Multiply(ElementType type, Lanes a, Lanes b);
  Node* Comparing(Comparison direction, ElementType type, Node* a, Node* b);
  Node* OnPreds(Opcode opcode, Node* a, Node* b);
  Node* OnFloats(Opcode opcode, int width, Node* a, Node* b);
  Node* OnIntegers(Opcode opcode, ElementType type, Node* a, Node* b);
  Node* Convert(ElementType from, ElementType to, Lanes lanes);
  Node* CallTile(const TileChoice& op, ElementType from, ElementType to, int count, Node* a,
                 Node* b);
  Node* Not(Node* a) { return graph_.Pure(Code::kXor, a, graph_.Splat(UINT32_MAX, 4)); }
  Node* SignBit(int width) { return graph_.Splat(uint64_t{1} << (8 * width - 1), width); }

  Graph& graph_;
  Lowering& lowering_;
};

}  // namespace picohlo::small

#endif  // PICOHLO_INTERP_LOWER_SMALL_ARITHMETIC_H_
