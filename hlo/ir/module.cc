#include "hlo/ir/module.h"

namespace picohlo {

StatusOr<Module*> Module::Create(Arena& arena, std::string_view name) {
  auto* memory = arena.AllocateArray<Module>(1);
  if (memory == nullptr) return arena.status();
  auto* module = new (memory) Module(arena);
  module->name = name;
  return module;
}

StatusOr<Computation*> Module::AddComputation(std::string_view name, Computation* before) {
  auto* memory = arena_->AllocateArray<Computation>(1);
  if (memory == nullptr) return arena_->status();
  auto* computation = new (memory) Computation(*this, computation_id_limit_++, name);
  Link(computation, before);
  return computation;
}

// Instructions lie side by side, apart from their operands and attributes, so that the processor's
// prefetcher can follow a walk of a module that has outgrown the cache.
Instruction* Module::NewInstruction(const InstructionSpec& spec) {
  if (spare_count_ == 0) {
    const int count = 1 + id_limit_ / 32;  // At most 3% go unused.
    spare_instructions_ = arena_->AllocateArray<Instruction>(count);
    if (spare_instructions_ == nullptr) return nullptr;
    spare_count_ = count;
  }
  --spare_count_;
  auto* instruction = new (spare_instructions_++) Instruction();
  if (!instruction->Initialize(*arena_, spec)) return nullptr;
  instruction->id_ = id_limit_++;
  was_added_[static_cast<int>(spec.opcode)] = true;
  return instruction;
}

bool Module::MayHave(List<Opcode> opcodes) const {
  for (const Opcode opcode : opcodes) {
    if (was_added_[static_cast<int>(opcode)]) return true;
  }
  return false;
}

void Module::Remove(Computation* computation) {
  Computation* previous = computation->previous_;
  Computation* next = computation->next_;
  (previous != nullptr ? previous->next_ : first_) = next;
  (next != nullptr ? next->previous_ : last_) = previous;
}

void Module::MoveBefore(Computation* computation, Computation* before) {
  if (computation == before) return;
  Remove(computation);
  Link(computation, before);
}

void Module::Link(Computation* computation, Computation* before) {
  PICOHLO_ASSERT(before == nullptr || before->module_ == this,
                 "a computation is placed before one of its own module");
  Computation*& back_link = before != nullptr ? before->previous_ : last_;
  computation->previous_ = back_link;
  computation->next_ = before;
  (back_link != nullptr ? back_link->next_ : first_) = computation;
  back_link = computation;
}

}  // namespace picohlo
