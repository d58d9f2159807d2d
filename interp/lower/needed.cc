#include "interp/lower/needed.h"

#include "interp/lower/lowering.h"

namespace picohlo {
namespace {

List<NeededPrefix> PrefixesOf(Lowering& lowering, List<Demand> demands) {
  Vector<NeededPrefix> needed(lowering.temp());
  for (const Demand& demand : demands) {
    if (demand.size == nullptr || !lowering.IsLowered(demand.size) || demand.extent > INT32_MAX) {
      continue;
    }
    const auto narrow = [](int64_t number) { return static_cast<int32_t>(number); };
    const Prefix prefix = {{},
                           narrow(demand.at_least),
                           narrow(demand.extent),
                           narrow(demand.scale),
                           narrow(demand.offset)};
    needed.push_back({demand.period(), prefix, lowering.ReadDense(demand.size, 0)});
  }
  return needed;
}

}  // namespace

List<NeededPrefix> NeededOf(Lowering& lowering, const Instruction* value) {
  const Demands* demands = lowering.DemandsOf(value);
  return demands != nullptr ? PrefixesOf(lowering, *demands) : List<NeededPrefix>();
}

bool IsNeededPast(Lowering& lowering, const Instruction* value, int64_t dimension,
                  const Instruction* size) {
  const Demands* demands = lowering.DemandsOf(value);
  return demands == nullptr ||
         !lowering.FindFamily(kDynamicFamily)
              ->ends_within(*demands, LeafShape(value->shape(), 0).dims(), dimension, size);
}

List<NeededPrefix> MaskOf(Lowering& lowering, const Instruction* value, Literal& fill) {
  const DemandTable* table = lowering.FindFamily(kDynamicFamily);
  if (table == nullptr || !value->Is(Opcode::kSelect) || value->operand(0)->rank() == 0) return {};
  const Demands within = table->where_true(value->operand(0));
  const KnownArray other = within.empty() ? KnownArray() : lowering.Known(value->operand(2));
  if (other.data != nullptr && other.constant->shape().element_count() == 1) {
    fill = {Shape::Scalar(value->type()), other.data};
  }
  return PrefixesOf(lowering, within);
}

void UsesOnly(Lowering& lowering, const Instruction& user, const Instruction* value,
              const NeededPrefix& prefix) {
  bool is_private = IsElementwise(value->opcode()) && !value->is_root();
  for (const Use* use : value->uses()) is_private &= use->user() == &user;
  if (!is_private || !lowering.ok()) return;
  Array* array = lowering.ViewOf(value).array;
  Vector<NeededPrefix> needed(lowering.temp());
  needed.push_back(prefix);
  needed.append(array->needed);
  array->needed = needed;
}

}  // namespace picohlo
