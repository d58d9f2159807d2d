// Links one pass and the IR, and nothing else of picohlo.
#include <cstddef>

#include "passes/dce.h"

namespace {

std::byte bytes[16 << 10];

// Gives the number of instructions that are left of a parameter and its unused negation.
picohlo::StatusOr<int> CountLiveInstructions(picohlo::Arena& arena) {
  using picohlo::Opcode;
  const auto scalar = picohlo::Shape::Scalar(picohlo::ElementType::kF32);
  PICOHLO_ASSIGN_OR_RETURN(picohlo::Module* const module, picohlo::Module::Create(arena));
  PICOHLO_ASSIGN_OR_RETURN(picohlo::Computation* const entry, module->AddComputation("main"));
  PICOHLO_ASSIGN_OR_RETURN(picohlo::Instruction* const x, entry->Add({Opcode::kParameter, scalar}));
  PICOHLO_RETURN_IF_ERROR(entry->Add({Opcode::kNegate, scalar, {x}}).status());
  entry->set_root(x);
  module->set_entry(entry);
  PICOHLO_RETURN_IF_ERROR(picohlo::EliminateDeadCode(*module).status());
  return entry->instruction_count();
}

}  // namespace

int main() {
  picohlo::Arena arena(bytes);
  const picohlo::StatusOr<int> count = CountLiveInstructions(arena);
  return count.ok() && *count == 1 ? 0 : 1;
}
