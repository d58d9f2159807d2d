// The Fuser's loops that are made from a whole computation.
#include "interp/lower/fusion/emit_loop.h"
#include "interp/lower/fusion/fuser.h"

namespace picohlo {

bool Fuser::IsElementwiseOnly(const Computation& computation) {
  for (const Instruction* op : computation.instructions()) {
    const bool fits = op->Is(Opcode::kConstant)    ? op->shape().is_scalar()
                      : op->Is(Opcode::kParameter) ? op->shape().is_array()
                      : op->Is(Opcode::kTuple)     ? op->is_root() && !op->has_uses()
                                                   : IsElementwise(op->opcode());
    if (!fits) return false;
  }
  return true;
}

bool Fuser::CanInline(const Computation& reducer) {
  return 2 * reducer.instruction_count() <= Cluster::kMaxNodes && IsElementwiseOnly(reducer);
}

// The first `accumulators` of the arguments are also written.
List<Store> Fuser::Inline(Site site, const Computation& computation, List<View> arguments,
                          int accumulators, List<View> results) {
  Vector<const Instruction*> done(schedule_.temp());
  Vector<Node*> nodes(schedule_.temp());
  const auto node_of = [&](const Instruction* value) { return nodes[done.list().IndexOf(value)]; };
  for (const Instruction* op : computation.instructions()) {
    if (!schedule_.ok()) return {};
    Node* node = nullptr;
    if (op->Is(Opcode::kParameter)) {
      const int64_t number = op->Get(attr::kParameterNumber);
      node = Load(site, arguments[number]);
      if (node != nullptr) node->is_accumulator = number < accumulators;
    } else if (op->Is(Opcode::kConstant)) {
      Array* array = NewArray(op->type(), 1);
      array->region = constants_.Plain(op->literal(), -1);
      node = Load(site, Repeat({array}, site.cluster->count));
    } else if (!op->Is(Opcode::kTuple)) {
      InlineVector<Node*, 3> inputs;
      for (const Instruction* operand : op->operands()) inputs.push_back(node_of(operand));
      node = AddElementwise(site, op->opcode(), op->type(), inputs, op);
    }
    done.push_back(op);
    nodes.push_back(node);
  }
  const Instruction* root = computation.root();
  Vector<Store> stores(schedule_.temp());
  for (int i = 0; i < results.size() && schedule_.ok(); ++i) {
    stores.push_back({node_of(root->Is(Opcode::kTuple) ? root->operand(i) : root), results[i]});
  }
  return stores;
}

void Fuser::Fold(const Computation& reducer, List<View> operands, List<View> accumulators) {
  for (const View& operand : operands) Settle(operand);
  Vector<View> arguments(schedule_.temp());
  arguments.append(accumulators);
  arguments.append(operands);
  const Site site = {NewCluster(operands[0].count())};
  const List<Store> stores = Inline(site, reducer, arguments, accumulators.size(), accumulators);
  if (schedule_.ok()) Close(*site.cluster, stores);
}

void Fuser::Assemble(const Computation& computation, List<View> arguments, List<View> results,
                     Loop& loop) {
  const Site site = {NewCluster(results[0].count())};
  const List<Store> stores = Inline(site, computation, arguments, 0, results);
  if (schedule_.ok()) EmitLoop(schedule_, *site.cluster, stores, &loop);
}

}  // namespace picohlo
