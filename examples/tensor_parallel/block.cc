#include "examples/tensor_parallel/block.h"

#include <cinttypes>
#include <cstdio>
#include <string>

#include "examples/tensor_parallel/model.h"
#include "hlo/base/hash_table.h"
#include "hlo/text/parser.h"
#include "picohlo.hpp"

namespace picohlo::example {
namespace {

constexpr int kWeightCount = 8;

// A sharding names its devices, so the text is for one count of them.
std::string ModuleText(int partitions) {
  std::string text(kModule);
  for (size_t at = text.find("$N"); at != std::string::npos; at = text.find("$N", at)) {
    text.replace(at, 2, std::to_string(partitions));
  }
  return text;
}

// In place of a checkpoint, made-up numbers. A real loader would read each run from its file.
std::vector<float> LoadShard(const Partitioning& partitioning, int parameter, int partition) {
  constexpr int64_t kWidth = sizeof(float);
  const ShardLayout& layout = partitioning.parameters[parameter];
  const float scale = parameter < kWeightCount && layout.whole.rank() > 1 ? 0.1F : 1.0F;
  std::vector<float> shard(layout.shard.element_count());
  layout.ForEachRun(partition, [&](int64_t in_whole, int64_t in_shard, int64_t bytes) {
    for (int64_t i = 0; i < bytes / kWidth; ++i) {
      const uint64_t noise = HashCombine(HashCombine(1, parameter), in_whole / kWidth + i);
      shard[in_shard / kWidth + i] = scale * (static_cast<float>(noise % 2001) / 1000 - 1);
    }
  });
  return shard;
}

InputArray ArrayOf(const std::vector<float>& elements) {
  return {elements.data(), elements.size() * sizeof(float)};
}

}  // namespace

Status Block::CompileAndRun(Collectives& link) {
  partition_ = link.partition();
  const std::string text = ModuleText(link.partition_count());
  PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseHlo(text, scratch_));
  PICOHLO_ASSIGN_OR_RETURN(const Partitioning partitioning,
                           Partition(*module, link.partition_count()));

  std::vector<std::vector<float>> shards(kWeightCount);
  std::vector<InputArray> weights(kWeightCount);
  for (int i = 0; i < kWeightCount; ++i) {
    shards[i] = LoadShard(partitioning, i, partition_);
    weights[i] = ArrayOf(shards[i]);
    model_weight_bytes_ += partitioning.parameters[i].whole.byte_size();
    loaded_weight_bytes_ += weights[i].bytes;
  }
  PICOHLO_ASSIGN_OR_RETURN(
      const Program* program,
      Compile(*module, {.weights = weights, .partition = partition_}, persistent_));
  shards.clear();  // The program has its own packed copy.

  const std::vector<float> x = LoadShard(partitioning, kWeightCount, partition_);
  result_.resize(partitioning.results[0].shard.element_count());
  return program->Run({ArrayOf(x)}, {{result_.data(), ArrayOf(result_).bytes}}, scratch_.Release(),
                      {.collectives = &link});
}

void Block::Print() const {
  std::printf("partition %d: of %zu bytes of weights, loaded %zu and holds %zu; result %016" PRIx64
              "\n",
              partition_, model_weight_bytes_, loaded_weight_bytes_, persistent_.used_bytes(),
              HashBytes(result_.data(), ArrayOf(result_).bytes));
}

}  // namespace picohlo::example
