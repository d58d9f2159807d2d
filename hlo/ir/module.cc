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
  Computation*& back_link = before != nullptr ? before->previous_ : last_;
  computation->previous_ = back_link;
  computation->next_ = before;
  (back_link != nullptr ? back_link->next_ : first_) = computation;
  back_link = computation;
}

}  // namespace picohlo
