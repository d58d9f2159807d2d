#include "passes/place_weights.h"

#include "hlo/build/builder.h"
#include "hlo/build/parameters.h"
#include "passes/bind_weights.h"

namespace picohlo {
namespace {

bool IsPacked(InputArray weight, Shape shape) {
  return BitWidth(shape.type()) == 4 && shape.is_static() && weight.data != nullptr &&
         weight.bytes == static_cast<uint64_t>(CeilDiv(shape.element_count(), 2)) &&
         (weight.dims.empty() || weight.dims == shape.dims());
}

bool IsLeftOut(InputArray weight, const Instruction& parameter) {
  return weight.bytes == 0 && CanBeLeftOut(parameter);
}

Status CheckPositions(List<int> positions, int weight_count, Arena& arena) {
  bool is_valid = positions.empty() || positions.size() == weight_count;
  for (int i = 0; i < positions.size(); ++i) {
    is_valid &= positions[i] > (i > 0 ? positions[i - 1] : -1);
  }
  if (is_valid) return OkStatus();
  return InvalidArgument(arena, "weight_positions must have one for each weight, and increase");
}

Instruction* Unpacked(Builder& b, const Instruction& parameter, const void* data) {
  const int64_t count = parameter.shape().element_count();
  const int64_t bytes = CeilDiv(count, 2);
  const Literal view(b.ArrayShape(ElementType::kU8, {bytes}), data);
  Instruction* packed =
      b.Op(view.shape(), Opcode::kConstant, {},
           {attr::kLiteral(&view), attr::kWeightIndex(parameter.Get(attr::kParameterNumber))});
  Instruction* pairs =
      b.Op(b.ArrayShape(parameter.type(), {bytes, 2}), Opcode::kBitcastConvert, {packed});
  if (count % 2 != 0) pairs = b.SliceInDim(b.Reshape(pairs, {2 * bytes}), 0, 0, count);
  return b.Reshape(pairs, parameter.dims());
}

}  // namespace

bool AreWholeAndFirst(const Computation& entry, List<InputArray> weights, List<int> positions) {
  bool are = true;
  int i = 0;
  for (const Instruction* parameter : entry.parameters()) {
    parameter->shape().ForEachLeaf([&](Shape shape) {
      if (!shape.is_array() || i == weights.size()) return;
      are &= (positions.empty() || positions[i] == i) && !IsPacked(weights[i], shape) &&
             !IsLeftOut(weights[i], *parameter);
      ++i;
    });
  }
  return are;
}

StatusOr<List<const void*>> PlaceWeights(Module& module, List<InputArray> weights,
                                         List<int> positions, bool in_place) {
  Arena& arena = module.arena();
  Computation& entry = *module.entry();
  PICOHLO_RETURN_IF_ERROR(CheckPositions(positions, weights.size(), arena));
  if (AreWholeAndFirst(entry, weights, positions)) {
    PICOHLO_RETURN_IF_ERROR(BindWeightArrays(module, weights));
    return List<const void*>();
  }
  // This only flattens the tuples.
  PICOHLO_RETURN_IF_ERROR(BindWeights(module, {}));
  TempArena temp(arena);
  Vector<InputArray> whole(temp);
  Vector<const void*> packed(arena);
  // The new order has the parameters of `whole`, then those of `packed`, then the inputs.
  Vector<Instruction*> order(temp);
  Vector<Instruction*> deferred(temp);
  Vector<Instruction*> inputs(temp);
  int next = 0;
  int position = 0;
  for (Instruction* parameter : entry.parameters()) {
    const Shape shape = parameter->shape();
    if (!shape.is_array() || next == weights.size() ||
        position++ != (positions.empty() ? next : positions[next])) {
      inputs.push_back(parameter);
      continue;
    }
    InputArray weight = weights[next++];
    if (IsLeftOut(weight, *parameter)) {
      Builder b = Builder::Before(parameter);
      if (parameter->has_uses()) PICOHLO_RETURN_IF_ERROR(b.Replace(parameter, b.Splat(shape, 0)));
      continue;
    }
    if (IsPacked(weight, shape) && in_place) {
      packed.push_back(weight.data);
      deferred.push_back(parameter);
      continue;
    }
    if (IsPacked(weight, shape)) {
      std::byte* elements = AllocateElements(arena, shape);
      PICOHLO_RETURN_IF_ERROR(arena.status());
      Unpack4Bits(weight.data, shape.element_count(), elements);
      weight = {elements, static_cast<size_t>(shape.byte_size())};
    }
    whole.push_back(weight);
    order.push_back(parameter);
  }
  if (next < weights.size()) {
    return InvalidArgument(arena, "weight ", next, " is for none of the module's ", position,
                           " arrays");
  }
  order.append(deferred);
  order.append(inputs);
  PICOHLO_RETURN_IF_ERROR(arena.status());
  PICOHLO_RETURN_IF_ERROR(ReorderParameters(module, order));
  PICOHLO_RETURN_IF_ERROR(BindWeightArrays(module, whole));
  return packed.list();
}

Status BindPackedWeights(Module& module, List<const void*> packed) {
  if (packed.empty()) return OkStatus();
  Computation& entry = *module.entry();
  const auto bind = [&](Instruction* value, Builder b) {
    if (!value->Is(Opcode::kParameter)) return OkStatus();
    const int64_t number = value->Get(attr::kParameterNumber);
    if (number >= packed.size()) return OkStatus();
    return b.Replace(value, Unpacked(b, *value, packed[number]));
  };
  for (Instruction* op : entry.instructions()) {
    for (Instruction* operand : op->operands()) {
      PICOHLO_RETURN_IF_ERROR(bind(operand, Builder::Before(op)));
    }
  }
  PICOHLO_RETURN_IF_ERROR(bind(entry.root(), Builder(&entry)));
  TempArena temp(module.arena());
  const List<Instruction*> inputs = temp.Copy(entry.parameters().from(packed.size()));
  PICOHLO_RETURN_IF_ERROR(temp.status());
  return ReorderParameters(module, inputs);
}

void Unpack4Bits(const void* packed, int64_t count, std::byte* elements) {
  const auto* pairs = static_cast<const std::byte*>(packed);
  for (int64_t i = 0; i < count; ++i) elements[i] = pairs[i >> 1] >> (i & 1) * 4 & std::byte{15};
}

}  // namespace picohlo
