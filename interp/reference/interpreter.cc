#include "interp/reference/interpreter.h"

#include <cstring>

#include "interp/api/cancel_flag.h"
#include "interp/api/collectives.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

uint64_t HashOf(const Instruction& instruction) { return HashCombine(0, instruction.id()); }

Status CheckStatic(const Instruction& instruction, Shape shape, const Arena& arena) {
  if (shape.is_static()) return OkStatus();
  return Unimplemented(arena, instruction, ": the shape ", shape, " is dynamic");
}

}  // namespace

StatusOr<Literal> AllocateValue(Shape shape, const Arena& arena,
                                FunctionRef<void*(uint64_t)> allocate) {
  if (!shape.is_static()) return Unimplemented(arena, "the shape ", shape, " is dynamic");
  if (shape.is_token()) return Literal(shape, nullptr);
  void* data = allocate(shape.is_tuple() ? shape.tuple_size() * sizeof(Literal)
                                         : static_cast<uint64_t>(shape.byte_size()));
  if (data == nullptr) return arena.status();
  for (int i = 0; i < shape.tuple_size(); ++i) {
    PICOHLO_ASSIGN_OR_RETURN(const Literal element,
                             AllocateValue(shape.element(i), arena, allocate));
    new (static_cast<Literal*>(data) + i) Literal(element);
  }
  return Literal(shape, data);
}

void CopyValue(const Literal& from, const Literal& to) {
  for (int i = 0; i < from.elements().size(); ++i) CopyValue(from.elements()[i], to.elements()[i]);
  const int64_t bytes = from.shape().byte_size();
  if (bytes > 0) std::memcpy(Output(to).at(0), from.data(), bytes);
}

Interpreter::Slot* Interpreter::FindSlot(const Instruction& instruction) const {
  return slots_.Find(HashOf(instruction),
                     [&](const Slot& slot) { return slot.instruction == &instruction; });
}

Status Interpreter::Define(const Instruction& instruction, Literal value) {
  Slot defined = {&instruction, value, instruction.is_root() ? 1 : 0};
  for ([[maybe_unused]] const Use* use : instruction.uses()) ++defined.uses_left;
  if (defined.uses_left == 0) pool_.Release(value);
  if (Slot* slot = FindSlot(instruction)) {
    *slot = defined;
  } else {
    slots_.Insert(HashOf(instruction), defined);
  }
  return arena_.status();
}

// Counts one use, and gives the value for the caller to release.
Literal Interpreter::Consume(const Instruction& instruction) {
  Slot& slot = *FindSlot(instruction);
  return --slot.uses_left == 0 ? slot.value : pool_.Retain(slot.value);
}

void Interpreter::Observe(const Instruction& instruction, const Literal& value) const {
  if (options_.observer && unobserved_depth_ == 0) options_.observer(instruction, value);
}

Status Interpreter::Spend(uint64_t instructions) {
  if (instructions > instructions_left_) {
    return Status(StatusCode::kDeadlineExceeded, "the evaluation takes too many instructions");
  }
  instructions_left_ -= instructions;
  if (options_.run.cancel != nullptr && options_.run.cancel->is_set()) {
    return Status(StatusCode::kCancelled, "the run was cancelled");
  }
  return OkStatus();
}

Status Interpreter::EnterSite(int64_t key) {
  const uint64_t hash = HashCombine(site_ != nullptr ? site_->path_hash : 0, key);
  Site* const* known = sites_.Find(
      hash, [&](const Site* site) { return site->caller == site_ && site->key == key; });
  site_ = known != nullptr ? *known : arena_.New<Site>(Site{site_, key, hash});
  if (known == nullptr && site_ != nullptr) sites_.Insert(hash, site_);
  return arena_.status();
}

StatusOr<Literal> Interpreter::Step(const Instruction& instruction) {
  Site* const caller = site_;
  if (instruction.has_side_effect()) PICOHLO_RETURN_IF_ERROR(EnterSite(instruction.id()));
  const int count = instruction.operand_count();
  auto* operands = reinterpret_cast<Literal*>(pool_.Allocate(count * sizeof(Literal)));
  if (operands == nullptr) return arena_.status();
  for (int i = 0; i < count; ++i) new (operands + i) Literal(Consume(*instruction.operand(i)));
  PICOHLO_ASSIGN_OR_RETURN(const Literal value, delegate_
                                                    ? delegate_(instruction, {operands, count})
                                                    : Evaluate(instruction, {operands, count}));
  for (int i = 0; i < count; ++i) pool_.Release(operands[i]);
  pool_.Free(operands);
  site_ = caller;
  Observe(instruction, value);
  return value;
}

StatusOr<Literal> Interpreter::Call(const Computation& computation, List<Literal> arguments) {
  for (const Instruction* instruction : computation.instructions()) {
    if (!delegate_)
      PICOHLO_RETURN_IF_ERROR(CheckStatic(*instruction, instruction->shape(), arena_));
    PICOHLO_RETURN_IF_ERROR(Spend(1));
    Literal value;
    if (instruction->Is(Opcode::kParameter)) {
      value = pool_.Retain(arguments[instruction->Get(attr::kParameterNumber)]);
      Observe(*instruction, value);
    } else {
      PICOHLO_ASSIGN_OR_RETURN(value, Step(*instruction));
    }
    PICOHLO_RETURN_IF_ERROR(Define(*instruction, value));
  }
  return Consume(*computation.root());
}

StatusOr<Literal> Interpreter::CallUnobserved(const Computation& computation,
                                              List<Literal> arguments) {
  ++unobserved_depth_;
  const StatusOr<Literal> result = Call(computation, arguments);
  --unobserved_depth_;
  return result;
}

Status Interpreter::EvaluateInto(const Instruction& instruction, List<Literal> operands,
                                 Literal result) {
  if (const Rule rule = FindRule(instruction.opcode())) {
    Op op(*this, instruction, operands, result);
    PICOHLO_RETURN_IF_ERROR(rule(op));
  } else {
    PICOHLO_ASSIGN_OR_RETURN(const Literal value, Evaluate(instruction, operands));
    CopyValue(value, result);
  }
  Observe(instruction, result);
  return OkStatus();
}

StatusOr<Literal> Interpreter::Evaluate(const Instruction& instruction, List<Literal> operands) {
  switch (instruction.opcode()) {
    case Opcode::kConstant:
      return instruction.literal();
    case Opcode::kAfterAll:
      return Literal(Shape::Token(), nullptr);
    case Opcode::kAddDependency:
    case Opcode::kCopy:
    case Opcode::kOptimizationBarrier:
    case Opcode::kReshape:
      return pool_.Retain({instruction.shape(), operands[0].data()});
    case Opcode::kTuple:
      return Tuple(instruction.shape(), operands);
    case Opcode::kGetTupleElement:
      return pool_.Retain(operands[0].elements()[instruction.Get(attr::kIndex)]);
    case Opcode::kCall:
    case Opcode::kFusedContraction:
    case Opcode::kFusion:
    case Opcode::kLayerGroup:
      return Call(*instruction.callee(), operands);
    case Opcode::kConditional:
      return Conditional(instruction, operands);
    case Opcode::kWhile:
      return While(instruction, operands[0]);
    default:
      return Compute(instruction, operands);
  }
}

StatusOr<Literal> Interpreter::Compute(const Instruction& instruction, List<Literal> operands) {
  const Rule rule = FindRule(instruction.opcode());
  if (rule == nullptr) {
    return Unimplemented(arena_, instruction, ": the reference evaluator cannot run this op");
  }
  const auto allocate = [this](uint64_t bytes) { return pool_.Allocate(bytes); };
  PICOHLO_ASSIGN_OR_RETURN(const Literal result,
                           AllocateValue(instruction.shape(), arena_, allocate));
  Op op(*this, instruction, operands, result);
  PICOHLO_RETURN_IF_ERROR(rule(op));
  return result;
}

StatusOr<Literal> Interpreter::Tuple(Shape shape, List<Literal> elements) {
  auto* held = reinterpret_cast<Literal*>(pool_.Allocate(elements.size() * sizeof(Literal)));
  if (held == nullptr) return arena_.status();
  for (int i = 0; i < elements.size(); ++i) new (held + i) Literal(pool_.Retain(elements[i]));
  return Literal(shape, held);
}

StatusOr<Literal> Interpreter::Conditional(const Instruction& instruction, List<Literal> operands) {
  const int64_t last = instruction.callees().size() - 1;
  int64_t branch = operands[0].GetInteger();
  if (operands[0].type() == ElementType::kPred) branch = branch != 0 ? 0 : 1;
  if (branch < 0 || branch > last) branch = last;
  if (instruction.has_side_effect()) PICOHLO_RETURN_IF_ERROR(EnterSite(branch));
  return Call(*instruction.callee(branch), {operands[branch + 1]});
}

StatusOr<Literal> Interpreter::While(const Instruction& instruction, Literal init) {
  const uint64_t limit = options_.run.max_loop_iterations;
  for (Literal state = pool_.Retain(init);;) {
    PICOHLO_ASSIGN_OR_RETURN(const Literal condition, Call(*instruction.callee(0), {state}));
    const bool again = condition.GetInteger() != 0;
    pool_.Release(condition);
    if (!again) return state;
    if (Collectives* link = options_.run.collectives; link != nullptr && link->HasFailed()) {
      return Status(StatusCode::kAborted, "another partition has failed");
    }
    if (limit != 0 && ++loop_iterations_ > limit) {
      return arena_.Fail(StatusCode::kDeadlineExceeded,
                         {instruction, ": loops ran for more than ", limit, " iterations"});
    }
    PICOHLO_ASSIGN_OR_RETURN(const Literal next, Call(*instruction.callee(1), {state}));
    pool_.Release(state);
    state = next;
  }
}

}  // namespace picohlo::reference
