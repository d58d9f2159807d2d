#ifndef PICOHLO_HLO_IR_MODULE_H_
#define PICOHLO_HLO_IR_MODULE_H_

#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/vector.h"
#include "hlo/ir/computation.h"
#include "hlo/ir/instruction.h"
#include "hlo/ir/intrusive_list.h"

namespace picohlo {

// A donated parameter (`input_output_alias`): a result may take its memory. Both are positions
// among the leaves, with all the entry's parameters flattened in order.
struct Alias {
  int result_leaf = 0;
  int parameter_leaf = 0;
};

// A program: computations, one of which is the entry. Callees are kept before their callers, so a
// walk of the list is bottom-up. Several instructions may call one computation.
// It lives in its arena, whose Arena object must outlive it, as must any text it was parsed from.
class Module {
 public:
  static StatusOr<Module*> Create(Arena& arena, std::string_view name = {});

  Arena& arena() const { return *arena_; }

  auto computations() const { return IntrusiveList<Computation, &Computation::next_>(first_); }
  auto reversed_computations() const {
    return IntrusiveList<Computation, &Computation::previous_>(last_);
  }
  Computation* entry() const { return entry_; }
  void set_entry(Computation* entry) { entry_ = entry; }

  // Adds an empty computation ahead of `before`, its future caller, or at the end if that is null.
  StatusOr<Computation*> AddComputation(std::string_view name, Computation* before = nullptr);
  // Nothing calls it.
  void Remove(Computation* computation);
  void MoveBefore(Computation* computation, Computation* before);

  // The sizes of side tables. Id 0 is the poison's.
  int id_limit() const { return id_limit_; }
  int computation_id_limit() const { return computation_id_limit_; }

  // False only if no instruction has any of these opcodes, so that a pass can save its walks.
  bool MayHave(List<Opcode> opcodes) const;

  // What a Builder gives after it has failed: an instruction of no computation and no valid shape.
  Instruction* poison() { return &poison_; }

  std::string_view name;
  // As written, with its braces.
  std::string_view frontend_attributes;
  int num_partitions = 1;
  // The only one that may run it, after BindPartition(); else -1.
  int partition = -1;
  Vector<Alias> aliases;

 private:
  explicit Module(Arena& arena) : aliases(arena), arena_(&arena) {}
  void Link(Computation* computation, Computation* before);
  // With the next id, or null.
  Instruction* NewInstruction(const InstructionSpec& spec);

  Arena* arena_;
  Computation* first_ = nullptr;
  Computation* last_ = nullptr;
  Computation* entry_ = nullptr;
  int id_limit_ = 1;
  int computation_id_limit_ = 0;
  Instruction* spare_instructions_ = nullptr;
  int spare_count_ = 0;
  bool was_added_[kOpcodeCount] = {};
  Instruction poison_;

  friend class Computation;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_MODULE_H_
