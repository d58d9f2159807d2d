#include "passes/unranked/clustering.h"

#include <algorithm>

#include "hlo/base/vector.h"
#include "hlo/build/builder.h"
#include "hlo/types/broadcast.h"

namespace picohlo {
namespace {

// Only ops that come later may join a cluster, and only until something else reads it. So nothing
// outside an open cluster depends on it, and two of them merge with no cycle.
struct Cluster {
  explicit Cluster(Arena& arena) : ops(arena), operands(arena) {}
  int size() const { return ops.size() + operands.size(); }

  // Operands before users.
  Vector<Instruction*> ops;
  Vector<Instruction*> operands;
  Cluster* merged_into = nullptr;
  bool is_open = true;
};

struct Value {
  // The cluster that computes it, and the latest one that reads it.
  Cluster* owner = nullptr;
  Cluster* reader = nullptr;
};

bool IsClustered(const Instruction* op) {
  return IsElementwise(op->opcode()) &&
         std::any_of(op->operands().begin(), op->operands().end(),
                     [](const Instruction* operand) { return !operand->shape().is_bounded(); });
}

bool IsScalarConstant(const Instruction* value) {
  return value->Is(Opcode::kConstant) && value->shape().is_scalar();
}

Cluster* Find(Cluster* cluster) {
  while (cluster != nullptr && cluster->merged_into != nullptr) cluster = cluster->merged_into;
  return cluster;
}

int ClassCount(const Cluster& cluster) {
  return static_cast<int>(std::count_if(cluster.operands.begin(), cluster.operands.end(),
                                        [](auto* value) { return !value->shape().is_scalar(); }));
}

class Clusterer {
 public:
  Clusterer(Module& module, Arena& temp)
      : temp_(temp), values_(temp.NewArray<Value>(module.id_limit())), clusters_(temp) {}

  Status Run(Computation& computation) {
    for (Instruction* op : computation.instructions()) {
      PICOHLO_RETURN_IF_ERROR(temp_.status());
      if (IsClustered(op)) {
        Add(op);
        continue;
      }
      for (const Instruction* operand : op->operands()) Close(Find(values_[operand->id()].owner));
    }
    for (Cluster* cluster : clusters_) {
      PICOHLO_RETURN_IF_ERROR(temp_.status());
      if (cluster->merged_into == nullptr) PICOHLO_RETURN_IF_ERROR(Fuse(*cluster));
    }
    return computation.SortTopologically();
  }

 private:
  static void Close(Cluster* cluster) {
    if (cluster != nullptr) cluster->is_open = false;
  }

  // The estimate counts shared operands twice, and leaves room for the op and the root.
  static bool Merge(Cluster& into, Cluster& other) {
    if (&into == &other) return true;
    if (!other.is_open || into.size() + other.size() + 5 > kMaxDispatchInstructions / 2 ||
        ClassCount(into) + ClassCount(other) + 3 > kMaxDispatchClasses) {
      return false;
    }
    into.ops.append(other.ops);
    for (Instruction* operand : other.operands) AddOperand(into, operand);
    other.merged_into = &into;
    return true;
  }

  static void AddOperand(Cluster& cluster, Instruction* operand) {
    if (!cluster.operands.list().Contains(operand)) cluster.operands.push_back(operand);
  }

  void Add(Instruction* op) {
    auto* cluster = temp_.New<Cluster>(temp_);
    if (cluster == nullptr || !clusters_.push_back(cluster)) return;
    // A static result ends a cluster: the ordinary engine takes it from there.
    for (const Instruction* operand : op->operands()) {
      if (operand->shape().is_bounded()) Close(Find(values_[operand->id()].owner));
    }
    for (const Instruction* operand : op->operands()) {
      Cluster* owner = Find(values_[operand->id()].owner);
      if (owner != nullptr && !Merge(*cluster, *owner)) Close(owner);
    }
    for (Instruction* operand : op->operands()) {
      Value& value = values_[operand->id()];
      if (Find(value.owner) == cluster) continue;
      if (value.reader != nullptr) Merge(*cluster, *Find(value.reader));
      if (!operand->shape().is_bounded()) value.reader = cluster;
      AddOperand(*cluster, operand);
    }
    cluster->ops.push_back(op);
    values_[op->id()].owner = cluster;
  }

  // Clusters are fused in any order, so operands are read afresh: they may be results by now.
  Status Fuse(Cluster& cluster) {
    TempArena temp(temp_);
    Vector<Instruction*> operands(temp);
    Vector<Instruction*> results(temp);
    Vector<Instruction*> outer(temp);
    Vector<Instruction*> inner(temp);
    const List<Instruction*> ops = cluster.ops;
    for (Instruction* op : ops) {
      bool escapes = op->is_root();
      for (const Use* use : op->uses()) escapes |= !ops.Contains(use->user());
      if (escapes) results.push_back(op);
    }

    Builder b = Builder::Before(ops.back());
    Computation* body = b.Callee("cluster", [&](Builder& in) {
      const auto inside = [&](Instruction* value) {
        if (const int i = outer.list().IndexOf(value); i >= 0 && in.ok()) return inner[i];
        const bool is_constant = IsScalarConstant(value);
        Instruction* copy = is_constant ? in.Constant(value->literal())
                                        : in.Parameter(operands.size(), value->shape());
        if (!is_constant) operands.push_back(value);
        outer.push_back(value);
        inner.push_back(copy);
        return copy;
      };
      for (Instruction* op : ops) {
        InlineVector<Instruction*, 3> inputs;
        for (Instruction* operand : op->operands()) inputs.push_back(inside(operand));
        inner.push_back(in.Like(op, inputs));
        outer.push_back(op);
        if (in.ok()) inner.back()->set_name(op->name());
      }
      Vector<Instruction*> roots(temp);
      for (Instruction* result : results) roots.push_back(inside(result));
      return in.Tuple(roots);
    });
    Instruction* fusion = b.Op(Opcode::kFusion, operands, {}, {body});
    for (int i = 0; i < results.size(); ++i) {
      Instruction* element = b.Element(fusion, i);
      PICOHLO_RETURN_IF_ERROR(b.Replace(results[i], element));
      element->set_name(results[i]->name());
    }
    PICOHLO_RETURN_IF_ERROR(b.status());
    for (int i = ops.size() - 1; i >= 0; --i) b.computation()->Remove(ops[i]);
    return OkStatus();
  }

  Arena& temp_;
  // By instruction id, of the instructions that there were at the start.
  Value* values_;
  Vector<Cluster*> clusters_;
};

}  // namespace

StatusOr<bool> ClusterUnrankedOps(Module& module) {
  bool has_any = false;
  for (const Instruction* op : module.entry()->instructions()) has_any |= IsClustered(op);
  if (!has_any) return false;
  TempArena temp(module.arena());
  PICOHLO_RETURN_IF_ERROR(Clusterer(module, temp).Run(*module.entry()));
  PICOHLO_RETURN_IF_ERROR(temp.status());
  return true;
}

}  // namespace picohlo
