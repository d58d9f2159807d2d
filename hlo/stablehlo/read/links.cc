#include "hlo/stablehlo/read/links.h"

#include "hlo/build/builder.h"
#include "hlo/shapes/shape_inference.h"
#include "hlo/stablehlo/read/elements.h"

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

// {-# dialect_resources: { builtin: { name: "0x..." } } #-}
void Links::ReadResources() {
  in_->Expect("{-#");
  ReadResourceGroup(0);
  in_->Expect("-}");
}

void Links::ReadResourceGroup(int depth) {
  Lexer& in = *in_;
  for (int i = 0; in.HasItem(i, depth == 0 ? '#' : '}'); ++i) {
    const std::string_view name = in.Peek() == '"' ? in.Quoted() : in.Identifier();
    in.Expect(':');
    if (depth < 2) {
      in.Expect('{');
      ReadResourceGroup(depth + 1);
      continue;
    }
    if (blobs_.Find(name) != nullptr) in.Fail(name.data(), {name, " is already defined"});
    blobs_.Insert(name, {in.Position()});
    in.SkipAtom();
  }
}

Computation* Links::StandIn() {
  if (stand_in_ != nullptr) return stand_in_;
  stand_in_ = in_->Take(in_->Position(), module_->AddComputation({}));
  if (stand_in_ == nullptr) return nullptr;
  Builder b(stand_in_);
  in_->Update(in_->Position(), b.SetRoot(b.Tuple({})));
  return stand_in_;
}

void Links::ReadCallee(Instruction* user, int index) {
  const char* at = in_->Position();
  calls_.push_back({user, in_->Symbol(), at, index});
}

void Links::UseResource(Instruction* constant, std::string_view name) {
  constants_.push_back({constant, name, name.data(), 0});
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

void Links::ResolveConstant(const Reference& constant) {
  const Shape shape = constant.user->shape();
  Blob* blob = blobs_.Find(constant.name);
  if (blob == nullptr) {
    return in_->Fail(constant.at, {"the text does not have the resource ", constant.name,
                                   ". Print the whole module, with no limit on resources"});
  }
  const Shape decoded = blob->value.shape();
  if (!decoded.valid()) {
    in_->MoveTo(blob->text);
    blob->value = {shape, ReadBlob(*in_, shape)};
  } else if (decoded.type() != shape.type() || decoded.byte_size() != shape.byte_size()) {
    in_->Fail(constant.at, {"the resource is used as both ", decoded, " and ", shape});
  }
  const Literal value(shape, blob->value.data());
  in_->Update(constant.at, constant.user->Set(attr::kLiteral(&value)));
}

void Links::Resolve() {
  for (const Reference& call : calls_) {
    if (in_->ok()) ResolveCall(call);
  }
  for (const Reference& constant : constants_) {
    if (in_->ok()) ResolveConstant(constant);
  }
  if (in_->ok()) SortComputations();
}

void Links::FailRecursion(const Instruction* call) {
  for (const Reference& reference : calls_) {
    if (reference.user != call) continue;
    return in_->Fail(reference.at,
                     {"@", reference.name, " calls itself, and recursion is not allowed"});
  }
}

// A region has one caller, so it is a symbol that closes any cycle.
void Links::SortComputations() {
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
      in_->Update(in_->Position(), RecordSideEffect(*top.computation));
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
