#include "interp/reference/dynamic/module.h"

#include "hlo/base/float_environment.h"
#include "hlo/base/vector.h"
#include "hlo/types/broadcast.h"
#include "interp/reference/dynamic/step.h"

namespace picohlo::reference {
namespace {

enum class Elements : uint8_t { kShared, kCopied };

// A value as callers see it: its shapes are static, and lie in `arena`.
StatusOr<Literal> Export(const Literal& value, Elements elements, Arena& arena) {
  if (value.shape().is_token()) return value;
  if (value.shape().is_array()) {
    const Shape shape = value.shape().WithDynamicDims(0);
    if (elements == Elements::kShared) return Literal(shape, value.data());
    PICOHLO_ASSIGN_OR_RETURN(const Shape lasting, shape.CopyTo(arena));
    const Literal copy(lasting, AllocateElements(arena, shape));
    PICOHLO_RETURN_IF_ERROR(arena.status());
    CopyValue(value, copy);
    return copy;
  }
  Vector<Literal> parts(arena);
  if (!parts.reserve(value.elements().size())) return arena.status();
  for (const Literal& element : value.elements()) {
    PICOHLO_ASSIGN_OR_RETURN(const Literal part, Export(element, elements, arena));
    parts.push_back(part);
  }
  return Literal::Tuple(arena, parts);
}

// The leaves of the entry's parameters, tokens included.
class Arguments {
 public:
  Arguments(SizedValues& values, const Computation& entry)
      : values_(values),
        entry_(entry),
        leaves_(values.arena()),
        declared_(values.arena()),
        first_leaves_(values.arena()) {}

  Status Take(List<Literal> arrays) {
    for (const Instruction* parameter : entry_.parameters()) {
      first_leaves_.push_back(declared_.size());
      parameter->shape().ForEachLeaf([&](Shape leaf) { declared_.push_back(leaf); });
    }
    if (!leaves_.reserve(declared_.size())) return values_.arena().status();
    int next = 0;
    for (const Shape shape : declared_) {
      const Literal given = shape.is_array() ? arrays[next++] : Literal(shape, nullptr);
      const Shape actual = given.shape();
      if (actual.type() != shape.type() || !actual.is_static() || !Admits(shape, actual.dims())) {
        return InvalidArgument(values_.arena(), "argument ", next - 1, " is ", shape,
                               ", but was given ", actual);
      }
      PICOHLO_ASSIGN_OR_RETURN(const Literal leaf, values_.Mark(given, shape));
      leaves_.push_back(leaf);
    }
    return values_.arena().status();
  }

  Status Bind(const SizeBinding& binding) {
    const int size = Find(binding.size_parameter, binding.size_leaf);
    const int target = Find(binding.target_parameter, binding.target_leaf);
    if (size < 0 || declared_[size] != Shape::Scalar(ElementType::kS32)) {
      return InvalidArgument(values_.arena(), "a size binding needs an s32[] in parameter ",
                             binding.size_parameter);
    }
    if (target < 0 || !declared_[target].is_bounded() || binding.dimension < 0 ||
        binding.dimension >= declared_[target].rank()) {
      return InvalidArgument(values_.arena(), "a size binding needs a bounded dimension ",
                             binding.dimension, " in parameter ", binding.target_parameter);
    }
    PICOHLO_ASSIGN_OR_RETURN(leaves_[target],
                             values_.SetSize(leaves_[target], declared_[target].dims(),
                                             binding.dimension, leaves_[size].GetInteger()));
    return OkStatus();
  }

  StatusOr<Literal> Parameter(int number) {
    return Assemble(entry_.parameter(number)->shape(), first_leaves_[number]);
  }

 private:
  int Find(int parameter, int leaf) const {
    if (parameter < 0 || parameter >= entry_.parameter_count() || leaf < 0) return -1;
    return leaf < entry_.parameter(parameter)->shape().leaf_count()
               ? first_leaves_[parameter] + leaf
               : -1;
  }

  StatusOr<Literal> Assemble(Shape shape, int first) {
    if (!shape.is_tuple()) return leaves_[first];
    Vector<Literal> elements(values_.arena());
    if (!elements.reserve(shape.tuple_size())) return values_.arena().status();
    for (int i = 0; i < shape.tuple_size(); ++i) {
      PICOHLO_ASSIGN_OR_RETURN(const Literal element,
                               Assemble(shape.element(i), first + shape.leaf_offset(i)));
      elements.push_back(element);
    }
    return values_.interpreter().Tuple(shape, elements);
  }

  SizedValues& values_;
  const Computation& entry_;
  Vector<Literal> leaves_;
  Vector<Shape> declared_;
  Vector<int> first_leaves_;
};

StatusOr<Literal> CallEntry(SizedValues& values, const Computation& entry, List<Literal> arrays) {
  Arguments arguments(values, entry);
  PICOHLO_RETURN_IF_ERROR(arguments.Take(arrays));
  for (const SizeBinding& binding : values.interpreter().options().size_bindings) {
    PICOHLO_RETURN_IF_ERROR(arguments.Bind(binding));
  }
  Vector<Literal> parameters(values.arena());
  for (int i = 0; i < entry.parameter_count(); ++i) {
    PICOHLO_ASSIGN_OR_RETURN(const Literal parameter, arguments.Parameter(i));
    if (!parameters.push_back(parameter)) return values.arena().status();
  }
  return values.interpreter().Call(entry, parameters);
}

}  // namespace

bool HasRunTimeSizes(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (!op->shape().is_static() || HandlesSizes(*op)) return true;
    }
  }
  return false;
}

StatusOr<Literal> EvaluateAtActualSizes(const Computation& entry, List<Literal> arguments,
                                        Arena& arena, const EvaluateOptions& options) {
  const ScopedFloatEnvironment float_environment;
  TempArena temp(arena);
  const auto observe = [&](const Instruction& op, const Literal& value) {
    TempArena shapes(arena);
    const StatusOr<Literal> seen = Export(value, Elements::kShared, shapes);
    if (seen.ok()) options.observer(op, *seen);
  };
  EvaluateOptions own_options = options;
  if (options.observer) own_options.observer = observe;
  Interpreter interpreter(temp, own_options);
  SizedValues values(interpreter);
  const auto evaluate = [&](const Instruction& op, List<Literal> operands) {
    return EvaluateSized(values, op, operands);
  };
  interpreter.set_delegate(evaluate);
  PICOHLO_ASSIGN_OR_RETURN(const Literal result, CallEntry(values, entry, arguments));
  return Export(result, Elements::kCopied, arena);
}

}  // namespace picohlo::reference
