// Grows fused loops as instructions are lowered, and emits each when something needs its results.
#ifndef PICOHLO_INTERP_LOWER_FUSION_FUSER_H_
#define PICOHLO_INTERP_LOWER_FUSION_FUSER_H_

#include <cstdint>

#include "interp/lower/fusion/cluster.h"
#include "interp/lower/schedule/constants.h"
#include "interp/lower/schedule/schedule.h"

namespace picohlo {

struct Loop;

// An elementwise op or a row reduction joins the open clusters of its operands, and makes no step.
// A cluster closes, as one step, when anything that cannot join it reads one of its values. It then
// stores those that have pending uses; one that is asked for later all the same is computed again.
//
// No view that is passed in is empty. After an error, results are harmless and mean nothing.
class Fuser {
 public:
  Fuser(Schedule& schedule, Constants& constants) : schedule_(schedule), constants_(constants) {}

  // They never give null. The first has no elements yet, and the second a buffer of its own.
  Array* NewArray(ElementType type, int64_t count);
  Array* NewStoredArray(ElementType type, int64_t count);
  View Whole(Array* array) { return WholeView(schedule_.temp(), array); }
  // The one element of `scalar`, `count` times.
  View Repeat(View scalar, int64_t count);

  // Gives the view's array its region, unless it is an iota.
  void Settle(const View& view);
  // The same elements, stored next to one another.
  View Contiguous(View view);
  // The same elements in a buffer of their own.
  View Duplicate(View view);
  // Writes the elements to those of a stored array. Both views have strides along the same extents.
  void Write(View from, View to);

  // The operands have equal counts. `instruction` gives the attributes.
  View Elementwise(Opcode opcode, ElementType type, List<View> operands,
                   const Instruction* instruction = nullptr);

  // Reduces each run of `row_length` elements, in such a way that later ops can join the same loop.
  // Gives a view with no array if the operand's strides do not allow it.
  View ReduceRows(Opcode combiner, View operand, View init, int64_t row_length);
  // Combines each element of `operand` into that of `accumulator`, which has the compute type.
  void Accumulate(Opcode combiner, View operand, View accumulator);
  // The same in row-major order, with a reducer for which CanInline() holds. The accumulators have
  // AccumulatorType(). Each value that one takes is also written to its view in `prefixes`, if any.
  void Fold(const Computation& reducer, List<View> operands, List<View> accumulators,
            List<View> prefixes = {});
  // Writes what such a reducer makes of each pair of elements to `to`.
  void Combine(const Computation& reducer, View first, View second, View to);
  static bool CanInline(const Computation& reducer);
  // An inlined reducer computes narrow floats as f32, unless it has a reduce-precision.
  static ElementType AccumulatorType(const Computation& reducer, ElementType type);

  // It has only parameters, scalar constants, elementwise ops, and perhaps a tuple of results.
  static bool IsElementwiseOnly(const Computation& computation);
  // The bytecode of such a computation, for the latest step to run. The views are stored.
  void Assemble(const Computation& computation, List<View> arguments, List<View> results,
                Loop& loop);

 private:
  // Where an op is being put.
  struct Site {
    Cluster* cluster = nullptr;
    bool per_row = false;
  };

  Cluster* NewCluster(int64_t count);
  Node* AddNode(Cluster& cluster, const Node& node);
  View NameValue(Node* node, int64_t count);
  bool AddCuts(Cluster& cluster, const View& view);
  bool SetRowLength(Cluster& cluster, int64_t row_length);
  bool Merge(Cluster& into, Cluster& other);
  Node* Load(Site site, View view);
  Node* Admit(Site site, const View& view);
  Site Gather(List<View> operands, InlineVector<Node*, 3>& nodes);
  Node* AddElementwise(Site site, Opcode opcode, ElementType type, List<Node*> inputs,
                       const Instruction* instruction);
  List<Store> Inline(Site site, const Computation& computation, List<View> arguments,
                     int accumulators, List<View> results, bool widens);
  void CloseReducer(const Computation& reducer, List<View> arguments, int accumulators,
                    List<View> results);
  Store StoreOf(Node* node);
  // Stores the constants that these stores need.
  void SettleLoads(const Cluster& cluster, List<Store> stores);
  void Close(Cluster& cluster, List<Store> more = {});
  void CloseWith(View from, View to, Opcode combiner);

  Schedule& schedule_;
  Constants& constants_;
  Array poison_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_FUSION_FUSER_H_
