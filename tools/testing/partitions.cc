#include "tools/testing/partitions.h"

#include "interp/collectives/thread_collectives.h"
#include "interp/reference/evaluator.h"
#include "picohlo.hpp"

namespace picohlo::test {
namespace {

Status Evaluate(const Module& module, List<Literal> arguments, Collectives& link,
                PartitionResult& result) {
  PICOHLO_ASSIGN_OR_RETURN(const Literal value, EvaluateModule(module, arguments, *result.memory,
                                                               {.run = {.collectives = &link}}));
  ForEachArray(value, [&](const Literal& array) { result.arrays.push_back(array); });
  return OkStatus();
}

Status Execute(const Program& program, List<Literal> arguments, Collectives& link,
               PartitionResult& result) {
  Arena& arena = *result.memory;
  std::vector<InputArray> inputs;
  for (const Literal& array : arguments) {
    inputs.push_back(
        {array.data(), static_cast<size_t>(array.shape().byte_size()), array.shape().dims()});
  }
  std::vector<DimVector> dims(program.outputs().size());
  std::vector<OutputArray> outputs;
  for (const ArrayInfo& info : program.outputs()) {
    outputs.push_back({AllocateElements(arena, info.shape),
                       static_cast<size_t>(info.shape.byte_size()), &dims[outputs.size()]});
  }
  const size_t bytes = program.workspace_bytes();
  auto* workspace = arena.NewArray<std::byte>(static_cast<int64_t>(bytes), std::byte{0xa5});
  PICOHLO_RETURN_IF_ERROR(arena.status());
  PICOHLO_RETURN_IF_ERROR(program.Run(inputs, outputs, {workspace, bytes}, {.collectives = &link}));
  for (int i = 0; i < program.outputs().size(); ++i) {
    PICOHLO_ASSIGN_OR_RETURN(const Shape shape,
                             Shape::Array(arena, program.outputs()[i].shape.type(), dims[i]));
    result.arrays.emplace_back(shape, outputs[i].data);
  }
  return OkStatus();
}

}  // namespace

std::vector<PartitionResult> RunOnPartitions(Module& module,
                                             const std::vector<std::vector<Literal>>& arguments,
                                             Engine engine, size_t arena_bytes) {
  HeapArena persistent(arena_bytes);
  StatusOr<const Program*> program = nullptr;
  if (engine == Engine::kTiled) program = Compile(module, {}, persistent);
  std::vector<PartitionResult> results(module.num_partitions);
  (void)ThreadCollectives(module.num_partitions).Run([&](Collectives& link) {
    PartitionResult& result = results[link.partition()];
    const std::vector<Literal>& own = arguments.at(link.partition());
    result.memory = std::make_unique<HeapArena>(arena_bytes);
    Status status = program.status();
    if (status.ok()) {
      status = *program != nullptr ? Execute(**program, own, link, result)
                                   : Evaluate(module, own, link, result);
    }
    result.code = status.code();
    result.message = status.message();
    return status;
  });
  return results;
}

}  // namespace picohlo::test
