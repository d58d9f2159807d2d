#include "tools/testing/symbolic/check.h"

#include <cstring>

#include "hlo/clone/clone.h"
#include "interp/lapack/lapack.h"
#include "interp/reference/evaluator.h"
#include "picohlo.hpp"
#include "tools/arrays/random.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {
namespace {

using arrays::Concat;
using Arrays = std::vector<Literal>;

constexpr size_t kAlignment = 64;

Arrays SeededInputs(const InputSizes& sizes, arrays::Random& random, Arena& arena) {
  Arrays inputs;
  for (const DimVector& dims : sizes) {
    auto* data = arena.NewArray<float>(Product(dims));
    for (int64_t i = 0; i < Product(dims); ++i)
      data[i] = random.Choose<float>({-3, -2, -1, 1, 2, 3});
    inputs.emplace_back(*Shape::Array(arena, ElementType::kF32, dims), data);
  }
  return inputs;
}

Status Evaluate(const Module& module, const Arrays& inputs, Arena& arena, Arrays& results) {
  PICOHLO_ASSIGN_OR_RETURN(
      const Literal result,
      EvaluateModule(module, inputs, arena, {.custom_calls = LapackCustomCalls()}));
  ForEachArray(result, [&](const Literal& array) { results.push_back(array); });
  return OkStatus();
}

Status Specialize(const Module& symbolic, const Arrays& inputs, Arena& arena, Arrays& results) {
  std::vector<InputShape> shapes;
  for (const Literal& input : inputs) shapes.push_back({input.shape().dims()});
  PICOHLO_ASSIGN_OR_RETURN(Module* const module, CloneModule(symbolic, arena));
  PICOHLO_RETURN_IF_ERROR(RefineShapes(*module, shapes));
  return Evaluate(*module, inputs, arena, results);
}

Status Run(const Program& program, const Arrays& arrays, int poison, Arena& arena,
           Arrays& results) {
  std::vector<InputArray> inputs;
  for (const Literal& x : arrays) {
    inputs.push_back({x.data(), static_cast<size_t>(x.shape().byte_size()), x.shape().dims()});
  }
  std::vector<DimVector> dims(program.outputs().size());
  std::vector<OutputArray> outputs;
  for (const ArrayInfo& info : program.outputs()) {
    const auto bytes = static_cast<size_t>(info.shape.byte_size());
    outputs.push_back({arena.Allocate(bytes, kAlignment), bytes, &dims[outputs.size()]});
  }
  auto* workspace = static_cast<std::byte*>(arena.Allocate(program.workspace_bytes(), kAlignment));
  PICOHLO_RETURN_IF_ERROR(arena.status());
  std::memset(workspace, poison, program.workspace_bytes());
  PICOHLO_RETURN_IF_ERROR(program.Run(inputs, outputs, {workspace, program.workspace_bytes()}));
  for (int i = 0; i < program.outputs().size(); ++i) {
    const ElementType type = program.outputs()[i].shape.type();
    results.emplace_back(*Shape::Array(arena, type, dims[i]), outputs[i].data);
  }
  return OkStatus();
}

std::optional<std::string> Compare(Status status, const Arrays& got, const Arrays& want,
                                   const arrays::Tolerance& tolerance) {
  if (!status.ok()) return Concat({status});
  if (got.size() != want.size()) return Concat({"there are ", got.size(), " results"});
  for (size_t i = 0; i < got.size(); ++i) {
    if (const auto fault = arrays::Difference(got[i], want[i], tolerance)) {
      return Concat({"result ", i, ": "}) + *fault;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> FindBoundingFault(std::string_view text, List<DynamicMark> marks,
                                             const std::vector<InputSizes>& runs,
                                             const arrays::Tolerance& tolerance) {
  HeapArena arena;
  HeapArena scratch;
  const CompileOptions options = {.verify_passes = true,
                                  .dynamic_marks = marks,
                                  .lower = {.custom_calls = LapackCustomCalls()}};
  const StatusOr<const Program*> program = Compile(text, options, scratch, arena);
  if (!program.ok()) return Concat({"compiling: ", program.status()});
  const Module& symbolic = **ParseModule(text, arena);
  Module& bounded = **CloneModule(symbolic, arena);
  if (const Status status = BoundShapes(bounded, marks); !status.ok()) return Concat({status});

  arrays::Random random(runs.size());
  for (const InputSizes& sizes : runs) {
    Arena temp(scratch.Release());
    const Arrays inputs = SeededInputs(sizes, random, temp);
    const std::string where = Concat({" with a first input of ", inputs[0].shape(), ": "});
    Arrays want;
    if (const Status status = Specialize(symbolic, inputs, temp, want); !status.ok()) {
      return "specialising" + where + Concat({status});
    }
    Arrays evaluated;
    Status status = Evaluate(bounded, inputs, temp, evaluated);
    if (const auto fault = Compare(status, evaluated, want, tolerance)) {
      return "the evaluator" + where + *fault;
    }
    Arrays computed;
    status = Run(**program, inputs, random.Choose({0x7e, 0xff}), temp, computed);
    if (const auto fault = Compare(status, computed, want, tolerance)) {
      return "the program" + where + *fault;
    }
  }
  return std::nullopt;
}

}  // namespace picohlo::test
