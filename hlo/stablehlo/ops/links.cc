#include "hlo/stablehlo/ops/links.h"

#include "hlo/build/builder.h"
#include "hlo/shapes/shape_inference.h"

namespace picohlo::stablehlo {
namespace {

// A computation learns of a side effect only when an instruction that has it is added.
Status RecordSideEffect(Computation& computation) {
  for (const Instruction* op : computation.instructions()) {
    if (computation.has_side_effect()) break;
    if (op->callees().empty() || !op->has_side_effect()) continue;
    PICOHLO_ASSIGN_OR_RETURN(Instruction* const twin,
                             computation.Add({op->opcode(), op->shape(), {}, {}, op->callees()}));
    computation.Remove(twin);
  }
  return OkStatus();
}

}  // namespace

void Links::DefineFunction(const char* at, std::string_view name, Computation* function) {
  if (functions_.Find(name) != nullptr) in_->Fail(at, {"@", name, " is already defined"});
  functions_.Insert(name, function);
}

Computation* Links::StandIn(const char* at) {
  if (stand_in_ != nullptr) return stand_in_;
  stand_in_ = in_->Take(at, module_->AddComputation({}));
  if (stand_in_ == nullptr) return nullptr;
  Builder b(stand_in_);
  in_->Update(at, b.SetRoot(b.Tuple({})));
  return stand_in_;
}

void Links::UseFunction(Instruction* user, int index, Node& symbol) {
  calls_.push_back({user, in_->Text(symbol), symbol.at, index});
}

void Links::UseResource(Instruction* constant, const Node& value) {
  constants_.push_back({constant, value.text, value.at, 0});
}

void Links::ResolveCall(const Reference& call) {
  Computation* const* callee = functions_.Find(call.name);
  if (callee == nullptr)
    return in_->Fail(call.at, {"there is no function @", call.name, " with a body"});
  call.user->set_callee(call.index, *callee);
  if (!call.user->Is(Opcode::kCall)) return;
  const Shape result = in_->Take(call.at, InferShape(*call.user, in_->arena()));
  if (!SameBounds(result, call.user->shape())) {
    in_->Fail(call.at, {"@", call.name, " gives ", result, ", not ", call.user->shape()});
  }
}

void Links::Resolve(const char* at) {
  for (const Reference& call : calls_) {
    if (in_->ok()) ResolveCall(call);
  }
  if (in_->ok()) SortComputations(at);
}

void Links::FailRecursion(const Instruction* call) {
  for (const Reference& reference : calls_) {
    if (reference.user != call) continue;
    return in_->Fail(reference.at,
                     {"@", reference.name, " calls itself, and recursion is not allowed"});
  }
}

// A region has one caller, so it is a symbol that closes any cycle.
void Links::SortComputations(const char* at) {
  enum class State : uint8_t { kUnseen, kOpen, kPlaced };
  struct Visit {
    Computation* computation;
    Instruction* op;
    int callee;
  };
  auto* states = in_->temp().NewArray<State>(module_->computation_id_limit());
  Vector<Visit> stack(in_->temp());
  const auto open = [&](Computation* computation) {
    states[computation->id()] = State::kOpen;
    stack.push_back({computation, computation->first(), 0});
  };
  if (states != nullptr) open(module_->entry());
  while (!stack.empty() && in_->ok()) {
    Visit& top = stack.back();
    if (top.op == nullptr) {
      states[top.computation->id()] = State::kPlaced;
      module_->MoveBefore(top.computation, nullptr);
      in_->Update(at, RecordSideEffect(*top.computation));
      stack.pop_back();
    } else if (top.callee == top.op->callees().size()) {
      top = {top.computation, top.op->next(), 0};
    } else {
      Computation* callee = top.op->callee(top.callee++);
      if (states[callee->id()] == State::kOpen) FailRecursion(top.op);
      if (states[callee->id()] == State::kUnseen) open(callee);
    }
  }
  for (Computation* computation : module_->computations()) {
    if (in_->ok() && states[computation->id()] == State::kUnseen) module_->Remove(computation);
  }
}

}  // namespace picohlo::stablehlo
