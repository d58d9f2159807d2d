#include "interp/reference/evaluator.h"

#include "hlo/base/float_environment.h"
#include "hlo/base/hash_table.h"
#include "hlo/base/vector.h"
#include "interp/api/collectives.h"
#include "interp/reference/dynamic/module.h"
#include "interp/reference/interpreter.h"

namespace picohlo {
namespace {

using reference::Interpreter;

// Bounds TryEvaluate() where calls fan out, or a small operand has a huge window.
constexpr uint64_t kMaxTriedInstructions = uint64_t{1} << 22;

// Makes room for the result first, so that all that `fill` takes can be given back.
StatusOr<Literal> Produce(const Instruction& producer, Arena& arena, const EvaluateOptions& options,
                          FunctionRef<Status(Interpreter&, Literal)> fill) {
  if (!producer.shape().is_static()) {
    return Unimplemented(arena, producer, ": the shape ", producer.shape(), " is dynamic");
  }
  const auto allocate = [&](uint64_t bytes) { return arena.Allocate(bytes, kElementAlignment); };
  PICOHLO_ASSIGN_OR_RETURN(const Literal result,
                           reference::AllocateValue(producer.shape(), arena, allocate));
  const ScopedFloatEnvironment float_environment;
  TempArena temp(arena);
  Interpreter interpreter(temp, options);
  PICOHLO_RETURN_IF_ERROR(fill(interpreter, result));
  return result;
}

Status CheckValue(const Instruction& instruction, const Literal& value, const Arena& arena) {
  if (!instruction.shape().is_static()) {
    return Unimplemented(arena, instruction, ": the shape ", instruction.shape(), " is dynamic");
  }
  if (value.shape() == instruction.shape()) return OkStatus();
  return InvalidArgument(arena, instruction, " is ", instruction.shape(), ", but was given ",
                         value.shape());
}

Status CheckValues(List<Instruction*> instructions, List<Literal> values, const Arena& arena) {
  if (values.size() != instructions.size()) {
    return InvalidArgument(arena, instructions.size(), " values are needed, but ", values.size(),
                           " were given");
  }
  for (int i = 0; i < values.size(); ++i) {
    PICOHLO_RETURN_IF_ERROR(CheckValue(*instructions[i], values[i], arena));
  }
  return OkStatus();
}

Status CallInto(Interpreter& interpreter, const Computation& computation, List<Literal> arguments,
                Literal result) {
  PICOHLO_RETURN_IF_ERROR(CheckValues(computation.parameters(), arguments, interpreter.arena()));
  PICOHLO_ASSIGN_OR_RETURN(const Literal value, interpreter.Call(computation, arguments));
  reference::CopyValue(value, result);
  return OkStatus();
}

// A value with the tuples of `shape`, whose arrays are taken from the front of `arrays`.
StatusOr<Literal> Unflatten(Shape shape, List<Literal>& arrays, Arena& arena) {
  if (shape.is_token()) return Literal(shape, nullptr);
  if (shape.is_array()) {
    const Literal array = arrays[0];
    arrays = arrays.from(1);
    return array;
  }
  auto* elements = arena.NewArray<Literal>(shape.tuple_size());
  auto* shapes = arena.NewArray<Shape>(shape.tuple_size());
  if (shapes == nullptr) return arena.status();
  for (int i = 0; i < shape.tuple_size(); ++i) {
    PICOHLO_ASSIGN_OR_RETURN(elements[i], Unflatten(shape.element(i), arrays, arena));
    shapes[i] = elements[i].shape();
  }
  PICOHLO_ASSIGN_OR_RETURN(const Shape given, Shape::Tuple(arena, {shapes, shape.tuple_size()}));
  return Literal(given, elements);
}

// Evaluates what `target` depends on, depth first, without recursion.
Status DefineOperands(Interpreter& interpreter, const Instruction& target) {
  struct Visit {
    const Instruction* instruction;
    int next_operand;
  };
  Vector<Visit> stack(interpreter.arena());
  for (stack.push_back({&target, 0}); !interpreter.arena().exhausted();) {
    const Instruction& top = *stack.back().instruction;
    if (top.Is(Opcode::kParameter)) {
      return InvalidArgument(interpreter.arena(), top, " has no substitute");
    }
    if (stack.back().next_operand < top.operand_count()) {
      const Instruction* operand = top.operand(stack.back().next_operand++);
      if (!interpreter.IsDefined(*operand)) stack.push_back({operand, 0});
      continue;
    }
    if (&top == &target) break;
    PICOHLO_ASSIGN_OR_RETURN(const Literal value, interpreter.Step(top));
    PICOHLO_RETURN_IF_ERROR(interpreter.Define(top, value));
    stack.pop_back();
  }
  return interpreter.arena().status();
}

bool NeedsARun(const Instruction& instruction) {
  const OpInfo& info = Info(instruction.opcode());
  return instruction.Is(Opcode::kCustomCall) || instruction.has_side_effect() ||
         info.Has(OpInfo::kCollective) || info.Has(OpInfo::kPerDevice) ||
         !instruction.shape().is_static();
}

// Whether anything that the instruction calls, at any depth, needs a run.
bool CalleeNeedsARun(const Instruction& instruction, Arena& arena) {
  TempArena temp(arena);
  HashTable<const Computation*> seen(temp);
  Vector<const Computation*> pending(temp);
  const auto add_callees = [&](const Instruction& caller) {
    for (const Computation* callee : caller.callees()) {
      const uint64_t hash = HashCombine(0, callee->id());
      if (seen.Find(hash, [&](const Computation* other) { return other == callee; })) continue;
      if (seen.Insert(hash, callee)) pending.push_back(callee);
    }
  };
  add_callees(instruction);
  for (int i = 0; i < pending.size(); ++i) {
    for (const Instruction* inner : pending[i]->instructions()) {
      if (NeedsARun(*inner)) return true;
      add_callees(*inner);
    }
  }
  return false;
}

StatusOr<Literal> EvaluateEntry(const Module& module, List<Literal> arguments, Arena& arena,
                                const EvaluateOptions& options) {
  const Computation& entry = *module.entry();
  int64_t arrays = 0;
  for (const Instruction* parameter : entry.parameters()) {
    parameter->shape().ForEachLeaf([&](Shape leaf) { arrays += leaf.is_array() ? 1 : 0; });
  }
  if (arrays != arguments.size()) {
    return InvalidArgument(arena, "the module takes ", arrays, " arrays, but ", arguments.size(),
                           " were given");
  }
  if (!options.size_bindings.empty() || reference::HasRunTimeSizes(module)) {
    return reference::EvaluateAtActualSizes(entry, arguments, arena, options);
  }
  return Produce(*entry.root(), arena, options, [&](Interpreter& interpreter, Literal result) {
    Vector<Literal> values(interpreter.arena());
    for (const Instruction* parameter : entry.parameters()) {
      const StatusOr<Literal> value = Unflatten(parameter->shape(), arguments, interpreter.arena());
      if (!value.ok()) return value.status();
      if (!values.push_back(*value)) return arena.status();
    }
    return CallInto(interpreter, entry, values, result);
  });
}

}  // namespace

StatusOr<Literal> EvaluateModule(const Module& module, List<Literal> arguments, Arena& arena,
                                 const EvaluateOptions& options) {
  if (Collectives* link = options.run.collectives) link->Watch(options.run.cancel);
  const StatusOr<Literal> result = EvaluateEntry(module, arguments, arena, options);
  if (Collectives* link = options.run.collectives)
    PICOHLO_RETURN_IF_ERROR(link->Agree(result.status()));
  return result;
}

StatusOr<Literal> EvaluateComputation(const Computation& computation, List<Literal> arguments,
                                      Arena& arena, const EvaluateOptions& options) {
  return Produce(*computation.root(), arena, options,
                 [&](Interpreter& interpreter, Literal result) {
                   return CallInto(interpreter, computation, arguments, result);
                 });
}

StatusOr<Literal> EvaluateInstruction(const Instruction& instruction, List<Literal> operands,
                                      Arena& arena, const EvaluateOptions& options) {
  if (instruction.Is(Opcode::kParameter)) {
    return InvalidArgument(arena, instruction, " has no value by itself");
  }
  PICOHLO_RETURN_IF_ERROR(CheckValues(instruction.operands(), operands, arena));
  return Produce(instruction, arena, options, [&](Interpreter& interpreter, Literal result) {
    return interpreter.EvaluateInto(instruction, operands, result);
  });
}

StatusOr<Literal> EvaluateWithSubstitutions(const Instruction& instruction,
                                            List<Substitution> substitutions, Arena& arena,
                                            const EvaluateOptions& options) {
  const auto fill = [&](Interpreter& interpreter, Literal result) -> Status {
    for (const auto& [substituted, value] : substitutions) {
      PICOHLO_RETURN_IF_ERROR(CheckValue(*substituted, value, arena));
      PICOHLO_RETURN_IF_ERROR(interpreter.Define(*substituted, value));
      if (substituted != &instruction) continue;
      reference::CopyValue(value, result);
      return OkStatus();
    }
    PICOHLO_RETURN_IF_ERROR(DefineOperands(interpreter, instruction));
    PICOHLO_ASSIGN_OR_RETURN(const Literal value, interpreter.Step(instruction));
    reference::CopyValue(value, result);
    return OkStatus();
  };
  return Produce(instruction, arena, options, fill);
}

StatusOr<std::optional<Literal>> TryEvaluate(const Instruction& instruction, Arena& arena,
                                             uint64_t max_loop_iterations) {
  for (const Instruction* operand : instruction.operands()) {
    if (!operand->Is(Opcode::kConstant)) return std::nullopt;
  }
  if (instruction.Is(Opcode::kParameter) || NeedsARun(instruction) ||
      CalleeNeedsARun(instruction, arena)) {
    return std::nullopt;
  }
  EvaluateOptions options;
  options.run.max_loop_iterations = max_loop_iterations;
  const StatusOr<Literal> value =
      Produce(instruction, arena, options, [&](Interpreter& interpreter, Literal result) {
        Vector<Literal> operands(interpreter.arena());
        for (const Instruction* operand : instruction.operands()) {
          if (!operands.push_back(operand->literal())) return arena.status();
        }
        interpreter.set_instruction_limit(kMaxTriedInstructions);
        return interpreter.EvaluateInto(instruction, operands, result);
      });
  PICOHLO_RETURN_IF_ERROR(arena.status());
  return value.ok() ? std::optional(*value) : std::nullopt;
}

void ForEachArray(const Literal& value, FunctionRef<void(const Literal&)> visit) {
  if (value.shape().is_array()) visit(value);
  for (const Literal& element : value.elements()) ForEachArray(element, visit);
}

}  // namespace picohlo
