#ifndef PICOHLO_HLO_IR_COMPUTATION_H_
#define PICOHLO_HLO_IR_COMPUTATION_H_

#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/vector.h"
#include "hlo/ir/instruction.h"
#include "hlo/ir/intrusive_list.h"

namespace picohlo {

class Module;

// A function: instructions, one of which is the root. They are kept in an order in which they can
// run, operands before users, so a pass just walks the list. Side effects happen in that order.
class Computation {
 public:
  Module& module() const { return *module_; }
  Arena& arena() const;
  // Unique in the module and below its computation_id_limit().
  int id() const { return id_; }
  Computation* next() const { return next_; }
  // It may be empty, and need not be unique.
  std::string_view name() const { return name_; }

  auto instructions() const { return IntrusiveList<Instruction, &Instruction::next_>(first_); }
  auto reversed_instructions() const {
    return IntrusiveList<Instruction, &Instruction::previous_>(last_);
  }
  Instruction* first() const { return first_; }
  Instruction* last() const { return last_; }
  int instruction_count() const { return instruction_count_; }

  Instruction* root() const { return root_; }
  void set_root(Instruction* root) { root_ = root; }

  // By number. Until the computation is verified there may be gaps, which are null.
  List<Instruction*> parameters() const { return parameters_; }
  Instruction* parameter(int64_t number) const { return parameters_[number]; }
  int parameter_count() const { return parameters_.size(); }

  // Some instruction that was added to it has a side effect. This may outlast that instruction.
  bool has_side_effect() const { return has_side_effect_; }

  // Adds an instruction ahead of `before`, or at the end if that is null. It trusts the spec's
  // shape and checks only a parameter's number: passes use a Builder instead.
  StatusOr<Instruction*> Add(const InstructionSpec& spec, Instruction* before = nullptr);
  // It has no uses and is not the root. Removing a parameter leaves a gap, unless it is the last.
  void Remove(Instruction* instruction);
  // It may come from another computation of the module, if it has no side effect.
  void MoveBefore(Instruction* instruction, Instruction* before);
  // Restores the order after a rewrite that broke it, moving as little as it can. Refuses a cycle.
  Status SortTopologically();

 private:
  friend class Module;

  Computation(Module& module, int id, std::string_view name);
  void Link(Instruction* instruction, Instruction* before);
  void Unlink(Instruction* instruction);

  Module* module_;
  Computation* previous_ = nullptr;
  Computation* next_ = nullptr;
  Instruction* first_ = nullptr;
  Instruction* last_ = nullptr;
  Instruction* root_ = nullptr;
  Vector<Instruction*> parameters_;
  std::string_view name_;
  int id_;
  int instruction_count_ = 0;
  bool has_side_effect_ = false;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_COMPUTATION_H_
