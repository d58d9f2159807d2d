#include "tools/cli/engines.h"

#include "interp/lapack/lapack.h"
#include "tools/cli/support/failure.h"

namespace picohlo::cli {
namespace {

constexpr size_t kCacheLineBytes = 64;

RunOptions RunOptionsFrom(const Options& options) {
  return {.rng_seed = options.seed, .max_loop_iterations = options.max_iterations};
}

std::vector<InputArray> BytesOf(List<Literal> arrays) {
  std::vector<InputArray> bytes;
  for (const Literal& array : arrays) {
    bytes.push_back({array.data(), static_cast<size_t>(array.shape().byte_size())});
  }
  return bytes;
}

}  // namespace

EvaluateOptions ReferenceOptions(const Options& options) {
  return {.run = RunOptionsFrom(options), .custom_calls = LapackCustomCalls()};
}

std::vector<Literal> ArraysOf(const Literal& value) {
  std::vector<Literal> arrays;
  ForEachArray(value, [&](const Literal& array) { arrays.push_back(array); });
  return arrays;
}

TiledEngine::TiledEngine(const Model& model, Steps steps)
    : model_(model),
      steps_(steps),
      pool_(model.options().threads),
      run_options_(RunOptionsFrom(model.options())),
      scratch_(model.options().arena_bytes),
      persistent_(model.options().arena_bytes),
      buffers_(model.options().arena_bytes) {
  run_options_.parallel_for = pool_.parallel_for();
}

CompileOptions TiledEngine::Prepare(List<Literal> weights) {
  const Options& options = model_.options();
  if (program_ != nullptr) {
    scratch_.Clear();
    persistent_.Clear();
  }
  weights_ = BytesOf(weights);
  return {.weights = weights_,
          .lower = {.threads = options.threads,
                    .custom_calls = LapackCustomCalls(),
                    .weights_in_place = options.weights_in_place,
                    .describe_steps = steps_ == Steps::kDescribed,
                    .baseline_kernels = options.baseline_kernels}};
}

void TiledEngine::Keep(const StatusOr<const Program*>& program, const Arena& scratch) {
  program_ = Check(program, model_.path());
  compile_arena_bytes_ = scratch.peak_bytes();
  program_bytes_ = persistent_->peak_bytes();
}

void TiledEngine::Compile(List<Literal> weights) {
  const CompileOptions options = Prepare(weights);
  Keep(picohlo::Compile(model_.text(), options, *scratch_, *persistent_), *scratch_);
}

void TiledEngine::Compile(Module& module, List<Literal> weights) {
  const CompileOptions options = Prepare(weights);
  Keep(picohlo::Compile(module, options, *persistent_), module.arena());
}

void TiledEngine::Bind(List<Literal> inputs) {
  if (workspace_.data() != nullptr) buffers_.Clear();
  inputs_ = BytesOf(inputs);
  outputs_.clear();
  results_.clear();
  for (const ArrayInfo& output : program_->outputs()) {
    const size_t bytes = output.shape.byte_size();
    outputs_.push_back({buffers_->Allocate(bytes, kCacheLineBytes), bytes});
    results_.emplace_back(output.shape, outputs_.back().data);
  }
  void* workspace = buffers_->Allocate(program_->workspace_bytes(), kCacheLineBytes);
  Check(buffers_->status(), model_.path());
  workspace_ = {static_cast<std::byte*>(workspace), program_->workspace_bytes()};
}

void TiledEngine::Run(FunctionRef<void(int)> after_step) {
  Check(after_step ? program_->RunObserved(inputs_, outputs_, workspace_, run_options_, after_step)
                   : program_->Run(inputs_, outputs_, workspace_, run_options_),
        model_.path());
}

}  // namespace picohlo::cli
