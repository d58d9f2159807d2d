#include "tools/cli/model.h"

#include <algorithm>

#include "hlo/clone/clone.h"
#include "hlo/stablehlo/importer.h"
#include "passes/bounding/bounding.h"
#include "passes/dynamic/tensorflow_idioms.h"
#include "passes/pipeline.h"
#include "picohlo.hpp"
#include "sharding/annotations.h"
#include "sharding/shardy/shardy.h"
#include "tools/cli/arguments.h"
#include "tools/cli/support/failure.h"
#include "tools/cli/support/read_file.h"

namespace picohlo::cli {
namespace {

bool HasUnboundedParameter(const Module& module) {
  return std::ranges::any_of(module.entry()->parameters(), [](const Instruction* parameter) {
    return !parameter->shape().is_bounded();
  });
}

}  // namespace

Model::Model(const Options& options)
    : options_(options),
      text_(ReadFile(options.module)),
      module_(Check(ParseModule(text_, *arena_), path())) {
  const bool needs_refinement = NeedsRefinement(*module_);
  const bool is_symbolic =
      needs_refinement || (IsStableHlo(text_) && HasUnboundedParameter(*module_));
  if (is_symbolic && !options.inputs.empty()) {
    Specialize();
  } else {
    is_refined_ = needs_refinement && !HasUnboundedParameter(*module_);
  }
  Finished(*module_);
}

// A value that is given is compiled in, so it gives as few as will do: none, or else those of the
// scalars, or else all.
void Model::Specialize() {
  sizes_ = ReadSizes(*this);
  is_refined_ = true;
  for (int rank = -1; rank <= 1; ++rank) {
    input_shapes_.clear();
    for (const ArraySizes& array : sizes_) {
      input_shapes_.push_back(
          {array.dims, array.dims.size() <= rank ? List<int64_t>(array.values) : List<int64_t>()});
    }
    ReservedArena scratch;
    const Status status = Refine(*Check(CloneModule(*module_, *scratch), path()));
    if (status.code() != StatusCode::kFailedPrecondition) return;
  }
}

Status Model::Refine(Module& module) const {
  const List<DynamicMark> marks = options_.dynamic_marks;
  if (!marks.empty()) return BoundShapes(module, marks, input_shapes_);
  return is_refined_ ? RefineShapes(module, input_shapes_) : OkStatus();
}

Module& Model::Finished(Module& module) const {
  Check(Refine(module), path());
  return module;
}

Module& Model::Parse(Arena& arena) const {
  return Finished(*Check(ParseModule(text_, arena), path()));
}

Module& Model::ForEvaluator(Module& module) const {
  Check(RunPasses(module, {kImportShardy, kRemoveShardings, kTensorFlowIdioms}), path());
  return module;
}

}  // namespace picohlo::cli
