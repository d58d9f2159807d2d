#include "sharding/tests/check.h"

#include <cstring>
#include <deque>
#include <vector>

#include "hlo/clone/clone.h"
#include "hlo/text/parser.h"
#include "interp/collectives/thread_collectives.h"
#include "interp/reference/evaluator.h"
#include "picohlo.hpp"
#include "sharding/annotations.h"

namespace picohlo::test {
namespace {

using arrays::Concat;
using Fault = std::optional<std::string>;
using Arrays = std::vector<Literal>;

constexpr size_t kArenaBytes = size_t{16} << 20;

// Every device reads the same from its infeed.
class Feeder {
 public:
  explicit Feeder(const EngineOptions& options) : options_(options), random_(~options.seed) {}

  RunOptions run_options(Collectives* link) {
    const auto infeed = [](void* context, Shape shape, OutputArray array) {
      auto& self = *static_cast<Feeder*>(context);
      arrays::FillSeeded(shape, self.options_.values, self.random_, array.data);
      return OkStatus();
    };
    const auto outfeed = [](void*, Shape, InputArray) { return OkStatus(); };
    return {.feeds = {infeed, outfeed, this}, .rng_seed = options_.seed, .collectives = link};
  }

 private:
  const EngineOptions& options_;
  arrays::Random random_;
};

Literal CutWithJunk(const ShardLayout& layout, int partition, const Literal& whole, Arena& arena) {
  if (layout.is_whole()) return whole;
  std::byte* data = AllocateElements(arena, layout.shard);
  const bool any_bits_do = whole.type() != ElementType::kPred && BitWidth(whole.type()) >= 8;
  std::memset(data, any_bits_do ? 0xff : 1, layout.shard.byte_size());
  layout.ForEachRun(partition, [&](int64_t in_whole, int64_t in_shard, int64_t bytes) {
    std::memcpy(data + in_shard, whole.data() + in_whole, bytes);
  });
  return {layout.shard, data};
}

Status Evaluate(const Module& module, const Arrays& arguments, const EngineOptions& options,
                Collectives* link, Arena& arena, Arrays& results) {
  Feeder feeder(options);
  PICOHLO_ASSIGN_OR_RETURN(
      const Literal value,
      EvaluateModule(module, arguments, arena, {feeder.run_options(link), options.custom_calls}));
  ForEachArray(value, [&](const Literal& array) { results.push_back(array); });
  return OkStatus();
}

Status CompileAndRun(const Module& module, const Arrays& arguments, const EngineOptions& options,
                     Collectives& link, Arena& arena, Arrays& results) {
  std::vector<InputArray> inputs;
  for (const Literal& array : arguments) {
    inputs.push_back(
        {array.data(), static_cast<size_t>(array.shape().byte_size()), array.shape().dims()});
  }
  const List<InputArray> all = inputs;
  PICOHLO_ASSIGN_OR_RETURN(Module* const own, CloneModule(module, arena));
  const CompileOptions compile = {.weights = all.first(options.weights),
                                  .partition = options.seed % 4 == 0 ? -1 : link.partition(),
                                  .lower = {.custom_calls = options.custom_calls}};
  constexpr size_t kProgramBytes = kArenaBytes / 4;
  Arena persistent({arena.AllocateArray<std::byte>(kProgramBytes), kProgramBytes});
  PICOHLO_ASSIGN_OR_RETURN(const Program* program, Compile(*own, compile, persistent));
  std::vector<DimVector> dims(program->outputs().size());
  std::vector<OutputArray> outputs;
  for (const ArrayInfo& info : program->outputs()) {
    outputs.push_back({AllocateElements(arena, info.shape),
                       static_cast<size_t>(info.shape.byte_size()), &dims[outputs.size()]});
  }
  const size_t bytes = program->workspace_bytes();
  auto* workspace = arena.NewArray<std::byte>(static_cast<int64_t>(bytes), std::byte{0xfb});
  PICOHLO_RETURN_IF_ERROR(arena.status());
  Feeder feeder(options);
  PICOHLO_RETURN_IF_ERROR(program->Run(all.from(options.weights), outputs, {workspace, bytes},
                                       feeder.run_options(&link)));
  for (int i = 0; i < program->outputs().size(); ++i) {
    results.emplace_back(*Shape::Array(arena, program->outputs()[i].shape.type(), dims[i]),
                         outputs[i].data);
  }
  return OkStatus();
}

// Puts one partition's shards over a copy of what is wanted, which must then be as it was.
Fault Compare(const Partitioning& partitioning, int partition, const Arrays& got,
              const Arrays& want, const EngineOptions& options) {
  if (got.size() != want.size()) return "the number of results differs";
  for (size_t i = 0; i < want.size(); ++i) {
    const ShardLayout& layout = partitioning.results[static_cast<int>(i)];
    std::vector<std::byte> whole(want[i].data(), want[i].data() + want[i].shape().byte_size());
    if (!layout.is_whole()) {
      if (got[i].shape() != layout.shard) return Concat({"result ", i, " is ", got[i].shape()});
      layout.Paste(partition, got[i].data(), whole.data());
    }
    const Fault fault = arrays::Difference(
        layout.is_whole() ? got[i] : Literal(want[i].shape(), whole.data()), want[i],
        i < options.result_tolerances.size() ? options.result_tolerances[i] : options.tolerance);
    if (fault) return Concat({"result ", i, " of partition ", partition, ": "}) + *fault;
  }
  return std::nullopt;
}

Fault RunPartitions(const Module& module, const Partitioning& partitioning, bool tiled,
                    const Arrays& arguments, const Arrays& want, const EngineOptions& options) {
  std::deque<HeapArena> arenas;
  for (int p = 0; p < partitioning.partitions; ++p) arenas.emplace_back(kArenaBytes);
  std::vector<Arrays> results(partitioning.partitions);
  ThreadCollectives threads(partitioning.partitions);
  const Status status = threads.Run([&](Collectives& link) {
    const int p = link.partition();
    Arrays shards;
    for (const ShardLayout& layout : partitioning.parameters) {
      shards.push_back(CutWithJunk(layout, p, arguments[shards.size()], arenas[p]));
    }
    return tiled ? CompileAndRun(module, shards, options, link, arenas[p], results[p])
                 : Evaluate(module, shards, options, &link, arenas[p], results[p]);
  });
  Fault fault = status.ok() ? Fault() : Concat({status});
  for (int p = 0; p < partitioning.partitions && !fault; ++p) {
    fault = Compare(partitioning, p, results[p], want, options);
  }
  return fault ? (tiled ? "tiled engine: " : "reference engine: ") + *fault : fault;
}

}  // namespace

Fault FindPartitioningFault(std::string_view sharded, int partitions, std::string_view plain,
                            const EngineOptions& options) {
  HeapArena arena(kArenaBytes);
  Arrays arguments;
  Arrays want;
  const auto run_plain = [&] {
    PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseHlo(plain, arena));
    PICOHLO_RETURN_IF_ERROR(RemoveShardings(*module).status());
    module->num_partitions = 1;
    PICOHLO_ASSIGN_OR_RETURN(
        arguments,
        arrays::SeededArguments(*module, options.values, options.seed, arena, options.sizes));
    return Evaluate(*module, arguments, options, nullptr, arena, want);
  };
  if (const Status status = run_plain(); !status.ok()) return Concat({"on one device: ", status});
  const StatusOr<Module*> module = ParseHlo(sharded, arena);
  if (!module.ok()) return Concat({"parsing: ", module.status()});
  const StatusOr<Partitioning> partitioning =
      Partition(**module, partitions, {.verify_passes = true});
  if (!partitioning.ok()) return Concat({"partitioning: ", partitioning.status()});
  const Fault fault = RunPartitions(**module, *partitioning, false, arguments, want, options);
  return fault ? fault : RunPartitions(**module, *partitioning, true, arguments, want, options);
}

}  // namespace picohlo::test
