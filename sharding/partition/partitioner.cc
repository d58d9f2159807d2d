#include "sharding/partition/partitioner.h"

#include "passes/dce.h"
#include "passes/support/dead_code.h"
#include "sharding/annotations.h"
#include "sharding/partition/rewriter.h"

namespace picohlo {
namespace spmd {
namespace {

ElementType IndexTypeFor(const Module& module) {
  constexpr int64_t kLargestForS32 = 1 << 28;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      for (const int64_t size : op->dims()) {
        if (size > kLargestForS32) return ElementType::kS64;
      }
    }
  }
  return ElementType::kS32;
}

ShardLayout LayoutOf(Mesh& mesh, Shape whole, const Tiling& tiling, Arena& arena) {
  DimVector tiles;
  for (const Split split : tiling.dims) tiles.push_back(split.count());
  const Split tile = JoinAll(mesh, {}, tiling.dims).value_or(Split());
  int* tile_of_partition = arena.NewArray<int>(mesh.partitions());
  if (tile_of_partition == nullptr) return {};
  for (int p = 0; p < mesh.partitions(); ++p) tile_of_partition[p] = tile(p);
  const Shape shard =
      tile.is_split() ? *Shape::Array(arena, whole.type(), tiling.ShardDims(whole.dims())) : whole;
  return {whole, shard, arena.Copy(tiles.list()), {tile_of_partition, mesh.partitions()}};
}

std::string_view Describe(const Instruction& op, Arena& arena) {
  TextWriter measure;
  measure << op;
  auto* text = static_cast<char*>(arena.Allocate(measure.needed_bytes(), 1));
  TextWriter out(text, text != nullptr ? measure.needed_bytes() : 0);
  out << op;
  return out.text();
}

// A result can take a parameter's memory only if each partition holds the same part of both.
void KeepFittingAliases(Module& module, const Progress& progress) {
  const List<Slot*> results = progress.analysis.SlotsOf(module.entry()->root());
  int kept = 0;
  for (const Alias alias : module.aliases) {
    const Slot& parameter = *progress.analysis.parameter_slots()[alias.parameter_leaf];
    const Tiling& tiling = progress.result_tilings[alias.result_leaf];
    if (BoundaryTiling(parameter).dims == tiling.dims &&
        (!tiling.is_split() ||
         parameter.shape.dims() == results[alias.result_leaf]->shape.dims())) {
      module.aliases[kept++] = alias;
    }
  }
  module.aliases.truncate(kept);
}

Partitioning Summarize(const Module& module, const Progress& progress) {
  Arena& arena = module.arena();
  Vector<ShardLayout> parameters(arena);
  for (const Slot* slot : progress.analysis.parameter_slots()) {
    if (!slot->shape.is_array()) continue;
    parameters.push_back(LayoutOf(progress.mesh, slot->shape, BoundaryTiling(*slot), arena));
  }
  Vector<ShardLayout> results(arena);
  int leaf = 0;
  module.entry()->root()->shape().ForEachLeaf([&](Shape shape) {
    const Tiling& tiling = progress.result_tilings[leaf++];
    if (shape.is_array()) results.push_back(LayoutOf(progress.mesh, shape, tiling, arena));
  });
  Vector<std::string_view> replicated(arena);
  for (const Instruction* op : progress.replicated) replicated.push_back(Describe(*op, arena));
  return {module.num_partitions, parameters, results, replicated};
}

// Other passes must keep even a collective whose result is unused, since by then it may be so on
// one partition only. Here all partitions still have the same program.
void RemoveUnused(Computation& computation) {
  for (Instruction* op : computation.reversed_instructions()) {
    const bool is_collective = Info(op->opcode()).Has(OpInfo::kCollective);
    if (IsDead(op) || (is_collective && !op->has_uses() && !op->is_root())) computation.Remove(op);
  }
}

StatusOr<Partitioning> Rewrite(Module& module) {
  TempArena temp(module.arena());
  Mesh mesh(temp, module.num_partitions);
  Analysis analysis(module, mesh);
  PICOHLO_RETURN_IF_ERROR(analysis.Run());
  Progress progress = {analysis,
                       mesh,
                       IndexTypeFor(module),
                       temp.NewArray<List<Value*>>(module.id_limit()),
                       temp.NewArray<Computation*>(module.computation_id_limit()),
                       Vector<const Instruction*>(temp),
                       Vector<Tiling>(temp)};
  PICOHLO_RETURN_IF_ERROR(temp.status());
  for (Computation* computation : module.computations()) {
    if (!analysis.Covers(*computation)) continue;
    PICOHLO_RETURN_IF_ERROR(RewriteComputation(*computation, progress));
    RemoveUnused(*progress.computations[computation->id()]);
  }
  const Partitioning partitioning = Summarize(module, progress);
  PICOHLO_RETURN_IF_ERROR(temp.status());
  KeepFittingAliases(module, progress);
  module.set_entry(progress.computations[module.entry()->id()]);
  return partitioning;
}

}  // namespace
}  // namespace spmd

StatusOr<Partitioning> PartitionModule(Module& module) {
  // Dead code has no say in how the rest is sharded.
  PICOHLO_RETURN_IF_ERROR(EliminateDeadCode(module).status());
  PICOHLO_ASSIGN_OR_RETURN(const Partitioning partitioning, spmd::Rewrite(module));
  PICOHLO_RETURN_IF_ERROR(EliminateDeadCode(module).status());
  // Those of reducers are left.
  PICOHLO_RETURN_IF_ERROR(RemoveShardings(module).status());
  return partitioning;
}

}  // namespace picohlo
