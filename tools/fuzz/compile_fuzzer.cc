// Parses either text; refines, partitions and compiles it, verifying after each pass; and runs it
// on both engines if it is small. The options follow from the input's length.
#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <vector>

#include "hlo/shapes/verifier.h"
#include "hlo/sharding/sharding.h"
#include "hlo/stablehlo/importer.h"
#include "hlo/text/parser.h"
#include "interp/api/cancel_flag.h"
#include "interp/lapack/lapack.h"
#include "interp/reference/evaluator.h"
#include "passes/refinement/refinement.h"
#include "picohlo.hpp"
#include "tools/arrays/seeded.h"
#include "tools/fuzz/support.h"

namespace picohlo::fuzz {
namespace {

constexpr int64_t kMaxRunElements = 1 << 12;
constexpr int64_t kMaxRunWork = 1 << 20;
constexpr size_t kMaxRunBytes = 1 << 20;
// What each `?` becomes.
constexpr int64_t kSymbolicSize = 4;

CancelFlag cancel;

// An op may take any time, so a run that has taken a fifth of a second is cancelled.
RunOptions BoundedRun() {
  cancel.Clear();
  std::signal(SIGVTALRM, [](int) { cancel.Set(); });
  const itimerval timer = {.it_value = {.tv_usec = 200'000}};
  setitimer(ITIMER_VIRTUAL, &timer, nullptr);
  RunOptions options;
  options.max_loop_iterations = 20;
  options.cancel = &cancel;
  return options;
}

// With a size of 0 counted as 1.
double Extent(Shape shape) {
  double largest = 1;
  shape.ForEachLeaf([&](Shape leaf) {
    double extent = 1;
    for (const int64_t size : leaf.dims())
      extent *= static_cast<double>(std::max<int64_t>(size, 1));
    largest = std::max(largest, extent);
  });
  return largest;
}

// No one op, which cannot be cancelled, takes long.
bool IsQuickToRun(const Module& module) {
  std::vector<double> work(module.computation_id_limit());
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      double own = Extent(op->shape());
      for (const Instruction* operand : op->operands())
        own = std::max(own, Extent(operand->shape()));
      if (own > kMaxRunElements) return false;
      for (const WindowDim& dim : op->Get(attr::kWindow)) own *= static_cast<double>(dim.size);
      const bool calls_once =
          op->Is(Opcode::kCall) || op->Is(Opcode::kWhile) || op->Is(Opcode::kConditional);
      for (const Computation* callee : op->callees()) {
        own += (calls_once ? 1 : own) * work[callee->id()];
      }
      work[computation->id()] += own;
    }
  }
  return work[module.entry()->id()] <= kMaxRunWork;
}

DimVector ActualDims(Shape shape) {
  DimVector dims = shape.is_unranked() ? DimVector{2, 1} : DimVector(shape.dims());
  for (int i = 0; i < shape.rank(); ++i) {
    if (shape.is_dynamic_dim(i)) dims[i] = dims[i] == kUnbounded ? kSymbolicSize : dims[i] / 2;
  }
  return dims;
}

// Arrays, each in a block of its own so that ASan sees its ends.
class Arrays {
 public:
  explicit Arrays(Arena& arena) : arena_(arena) {}

  // It has no data if it is too large.
  Literal Make(ElementType type, Dims dims) {
    const StatusOr<Shape> shape = Shape::Array(arena_, type, dims);
    if (!shape.ok() || shape->byte_size() > static_cast<int64_t>(kMaxRunBytes)) return {};
    std::byte* data = blocks_.emplace_back(new std::byte[shape->byte_size()]).get();
    arrays::FillSeeded(*shape, arrays::Values::kAwkward, random_, data);
    return {*shape, data};
  }

  // Those of the entry's parameters, up to the first that is too large.
  std::vector<Literal> Arguments(const Module& module) {
    std::vector<Literal> arguments;
    bool fits = true;
    for (const Instruction* parameter : module.entry()->parameters()) {
      parameter->shape().ForEachLeaf([&](Shape leaf) {
        if (!fits || !leaf.is_array()) return;
        const Literal array = Make(leaf.type(), ActualDims(leaf));
        fits = array.data() != nullptr && Extent(array.shape()) <= kMaxRunElements;
        if (fits) arguments.push_back(array);
      });
    }
    return arguments;
  }

 private:
  Arena& arena_;
  arrays::Random random_{1};
  std::vector<std::unique_ptr<std::byte[]>> blocks_;
};

InputArray AsInput(const Literal& array) {
  return {array.data(), static_cast<size_t>(array.shape().byte_size()), array.shape().dims()};
}

Status Refine(Module& module, Arrays& arrays) {
  std::vector<InputShape> shapes;
  for (const Literal& array : arrays.Arguments(module)) shapes.push_back({array.shape().dims()});
  PICOHLO_RETURN_IF_ERROR(RefineShapes(module, shapes));
  const Status status = Verify(module);
  return status.ok() ? status : Internal(module.arena(), "after refinement: ", status.message());
}

// As many as its first tiled sharding has.
int CountPartitions(const Module& module) {
  for (const Instruction* op : module.entry()->instructions()) {
    if (op->sharding() != nullptr && op->sharding()->is_tiled())
      return op->sharding()->devices().size();
  }
  return module.num_partitions;
}

void Run(const Program& program, Arrays& arrays) {
  if (program.workspace_bytes() > kMaxRunBytes) return;
  std::vector<InputArray> inputs;
  for (const ArrayInfo& input : program.inputs()) {
    const Literal array = arrays.Make(input.shape.type(), ActualDims(input.shape));
    if (array.data() == nullptr) return;
    inputs.push_back(AsInput(array));
  }
  std::vector<OutputArray> outputs;
  std::vector<DimVector> output_dims(program.outputs().size());
  for (int i = 0; i < program.outputs().size(); ++i) {
    const StatusOr<DimVector> dims = program.OutputDims(i, inputs);
    if (!Accepted(dims.status())) return;
    const Literal array = arrays.Make(program.outputs()[i].shape.type(), *dims);
    if (array.data() == nullptr) return;
    outputs.push_back(
        {const_cast<std::byte*>(array.data()), AsInput(array).bytes, &output_dims[i]});
  }
  const std::unique_ptr<std::byte[]> workspace(new std::byte[program.workspace_bytes()]);
  Accepted(
      program.Run(inputs, outputs, {workspace.get(), program.workspace_bytes()}, BoundedRun()));
}

void Test(std::string_view text) {
  static std::byte bytes[3][1 << 21];
  Arena scratch(bytes[0]);
  const StatusOr<Module*> parsed =
      IsStableHlo(text) ? ImportStableHlo(text, scratch) : ParseHlo(text, scratch);
  if (!Accepted(parsed.status())) return;
  Module& module = **parsed;
  Arena shapes(bytes[1]);
  Arrays arrays(shapes);
  if (NeedsRefinement(module) && !Accepted(Refine(module, arrays))) return;

  arrays::Random random(text.size());
  const bool is_quick = IsQuickToRun(module);
  if (is_quick && random.OneIn(4)) {
    Arena arena(bytes[2]);
    const EvaluateOptions options = {BoundedRun(), LapackCustomCalls()};
    Accepted(EvaluateModule(module, arrays.Arguments(module), arena, options).status());
  }
  CompileOptions options;
  options.verify_passes = true;
  if (const int partitions = CountPartitions(module); partitions > 1 && !random.OneIn(8)) {
    if (!Accepted(Partition(module, partitions, options).status())) return;
    options.partition = static_cast<int>(random.Between(-1, partitions - 1));
  }
  std::vector<InputArray> weights;
  if (random.OneIn(3)) {
    for (const Literal& array : arrays.Arguments(module)) weights.push_back(AsInput(array));
    weights.resize(random.Between(0, static_cast<int64_t>(weights.size())));
  }
  options.weights = weights;
  options.max_target_rank = 3;
  options.lower.custom_calls = LapackCustomCalls();
  options.lower.max_elements = 64;
  options.lower.threads = random.Choose({1, 1, 3});
  options.lower.weights_in_place = random.OneIn(4);
  options.lower.baseline_kernels = random.OneIn(2);
  options.lower.describe_steps = random.OneIn(2);
  Arena persistent(bytes[2]);
  const StatusOr<const Program*> program = Compile(module, options, persistent);
  if (Accepted(program.status()) && is_quick) Run(**program, arrays);
}

}  // namespace
}  // namespace picohlo::fuzz

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  picohlo::fuzz::Test(picohlo::fuzz::AsText(data, size));
  return 0;
}
