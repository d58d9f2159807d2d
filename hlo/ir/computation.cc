#include "hlo/ir/computation.h"

#include "hlo/base/hash_table.h"
#include "hlo/ir/module.h"

namespace picohlo {

Computation::Computation(Module& module, int id, std::string_view name)
    : module_(&module), parameters_(module.arena()), name_(name), id_(id) {}

Arena& Computation::arena() const { return module_->arena(); }

StatusOr<Instruction*> Computation::Add(const InstructionSpec& spec, Instruction* before) {
  if (module_->id_limit_ > kMaxInstructions) {
    return InvalidArgument(arena(), "the module is above the limit of ", kMaxInstructions,
                           " instructions");
  }
  int64_t number = 0;
  if (spec.opcode == Opcode::kParameter) {
    for (const Attribute& attribute : spec.attributes) {
      if (attribute.id == AttributeId::kParameterNumber) number = attribute.number;
    }
    if (number < 0 || number >= kMaxTupleNodes) {
      return InvalidArgument(arena(), "parameter number ", number, " is not in 0..",
                             kMaxTupleNodes - 1);
    }
    while (parameters_.size() <= number) {
      if (!parameters_.push_back(nullptr)) return arena().status();
    }
    if (parameters_[number] != nullptr) {
      return InvalidArgument(arena(), "parameter number ", number, " is taken by ",
                             *parameters_[number]);
    }
  }
  Instruction* instruction = module_->NewInstruction(spec);
  if (instruction == nullptr) return arena().status();
  if (spec.opcode == Opcode::kParameter) parameters_[number] = instruction;
  has_side_effect_ = has_side_effect_ || instruction->has_side_effect();
  Link(instruction, before);
  return instruction;
}

void Computation::Remove(Instruction* instruction) {
  PICOHLO_ASSERT(!instruction->has_uses(), "a removed instruction has no uses");
  PICOHLO_ASSERT(instruction != root_, "the root is not removed");
  for (int i = 0; i < instruction->operand_count(); ++i) instruction->SetOperand(i, nullptr);
  instruction->operand_count_ = 0;
  if (instruction->Is(Opcode::kParameter)) {
    parameters_[instruction->Get(attr::kParameterNumber)] = nullptr;
    while (!parameters_.empty() && parameters_.back() == nullptr) parameters_.pop_back();
  }
  Unlink(instruction);
}

void Computation::MoveBefore(Instruction* instruction, Instruction* before) {
  if (instruction == before) return;
  instruction->parent_->Unlink(instruction);
  Link(instruction, before);
}

void Computation::Link(Instruction* instruction, Instruction* before) {
  PICOHLO_ASSERT(before == nullptr || before->parent_ == this,
                 "an instruction is placed before one of its own computation");
  Instruction*& back_link = before != nullptr ? before->previous_ : last_;
  instruction->parent_ = this;
  instruction->previous_ = back_link;
  instruction->next_ = before;
  (back_link != nullptr ? back_link->next_ : first_) = instruction;
  back_link = instruction;
  ++instruction_count_;
}

void Computation::Unlink(Instruction* instruction) {
  PICOHLO_ASSERT(instruction->parent_ == this, "only its own computation moves an instruction");
  Instruction* previous = instruction->previous_;
  Instruction* next = instruction->next_;
  (previous != nullptr ? previous->next_ : first_) = next;
  (next != nullptr ? next->previous_ : last_) = previous;
  instruction->parent_ = nullptr;
  --instruction_count_;
}

Status Computation::SortTopologically() {
  struct Visit {
    const Instruction* instruction = nullptr;
    bool placed = false;
  };
  struct Pending {
    Instruction* instruction;
    int next_operand;
  };
  TempArena temp(arena());
  // Not a table by id, which would cost the whole module's size for each computation.
  HashTable<Visit> visits(temp);
  Vector<Pending> stack(temp);
  const auto find = [&visits](const Instruction* instruction) {
    return visits.Find(HashCombine(0, instruction->id()),
                       [&](const Visit& visit) { return visit.instruction == instruction; });
  };
  const auto start = [&](Instruction* instruction) {
    return visits.Insert(HashCombine(0, instruction->id()), {instruction, false}) &&
           stack.push_back({instruction, 0});
  };
  // What is before `current` is in order. Its operands that come later are pulled ahead of it.
  for (Instruction* current = first_; current != nullptr; current = current->next_) {
    if (!start(current)) return arena().status();
    while (!stack.empty()) {
      Instruction* top = stack.back().instruction;
      if (stack.back().next_operand == top->operand_count()) {
        MoveBefore(top, current);
        find(top)->placed = true;
        stack.pop_back();
        continue;
      }
      Instruction* operand = top->operand(stack.back().next_operand++);
      if (operand->parent_ != this) return Internal(arena(), *top, " has a foreign operand");
      const Visit* visit = find(operand);
      if (visit == nullptr && !start(operand)) return arena().status();
      if (visit != nullptr && !visit->placed) {
        return InvalidArgument(arena(), *operand, " depends on itself");
      }
    }
  }
  return OkStatus();
}

}  // namespace picohlo
