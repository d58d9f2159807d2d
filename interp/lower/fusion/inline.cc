// The Fuser's loops that are made from a whole computation.
#include "interp/lower/fusion/emit_loop.h"
#include "interp/lower/fusion/fuser.h"

namespace picohlo {
namespace {

ElementType Widened(ElementType type) { return IsFloat(type) ? ComputeType(type) : type; }

bool Widens(const Computation& reducer) {
  if (!Fuser::CanInline(reducer)) return false;
  for (const Instruction* op : reducer.instructions()) {
    if (op->Is(Opcode::kReducePrecision)) return false;
  }
  return true;
}

}  // namespace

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

ElementType Fuser::AccumulatorType(const Computation& reducer, ElementType type) {
  return Widens(reducer) ? Widened(type) : type;
}

// The first `accumulators` of the arguments are also written. If there are more views in `results`
// than the computation has results, they take them in turn again.
List<Store> Fuser::Inline(Site site, const Computation& computation, List<View> arguments,
                          int accumulators, List<View> results, bool widens) {
  Vector<const Instruction*> done(schedule_.temp());
  Vector<Node*> nodes(schedule_.temp());
  const auto node_of = [&](const Instruction* value) { return nodes[done.list().IndexOf(value)]; };
  const auto converted = [&](Node* node, ElementType type) {
    return node->type == type ? node
                              : AddElementwise(site, Opcode::kConvert, type, {node}, nullptr);
  };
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
      const ElementType type = widens ? Widened(op->type()) : op->type();
      node = op->Is(Opcode::kConvert) ? converted(inputs[0], type)
                                      : AddElementwise(site, op->opcode(), type, inputs, op);
    }
    done.push_back(op);
    nodes.push_back(node);
  }
  const Instruction* root = computation.root();
  Vector<Store> stores(schedule_.temp());
  for (int i = 0; i < results.size() && schedule_.ok(); ++i) {
    Node* node =
        node_of(root->Is(Opcode::kTuple) ? root->operand(i % root->operand_count()) : root);
    stores.push_back({widens ? converted(node, results[i].array->type) : node, results[i]});
  }
  return stores;
}

void Fuser::CloseReducer(const Computation& reducer, List<View> arguments, int accumulators,
                         List<View> results) {
  for (const View& argument : arguments) Settle(argument);
  if (!schedule_.ok()) return;
  const Site site = {NewCluster(arguments[0].count())};
  const List<Store> stores =
      Inline(site, reducer, arguments, accumulators, results, Widens(reducer));
  if (schedule_.ok()) Close(*site.cluster, stores);
}

void Fuser::Fold(const Computation& reducer, List<View> operands, List<View> accumulators,
                 List<View> prefixes) {
  Vector<View> arguments(schedule_.temp());
  arguments.append(accumulators);
  arguments.append(operands);
  Vector<View> results(schedule_.temp());
  results.append(accumulators);
  results.append(prefixes);
  CloseReducer(reducer, arguments, accumulators.size(), results);
}

void Fuser::Combine(const Computation& reducer, View first, View second, View to) {
  CloseReducer(reducer, {first, second}, 0, {to});
}

void Fuser::Assemble(const Computation& computation, List<View> arguments, List<View> results,
                     Loop& loop) {
  const Site site = {NewCluster(results[0].count())};
  const List<Store> stores = Inline(site, computation, arguments, 0, results, false);
  if (schedule_.ok()) EmitLoop(schedule_, *site.cluster, stores, &loop);
}

}  // namespace picohlo
