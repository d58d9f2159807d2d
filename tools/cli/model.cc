#include "tools/cli/model.h"

#include <algorithm>
#include <utility>

#include "hlo/clone/clone.h"
#include "hlo/stablehlo/importer.h"
#include "interp/lapack/lapack.h"
#include "interp/runtime/link.h"
#include "interp/runtime/stored_file.h"
#include "passes/bounding/bounding.h"
#include "passes/dynamic/tensorflow_idioms.h"
#include "passes/identity_calls.h"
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

StatusOr<const Program*> DescribeImage(std::span<const std::byte> file, std::string_view entry,
                                       Arena& arena) {
  PICOHLO_ASSIGN_OR_RETURN(const StoredFile stored, StoredFile::Open(file, arena));
  PICOHLO_ASSIGN_OR_RETURN(const FileEntry* found, stored.Find(entry, arena));
  PICOHLO_ASSIGN_OR_RETURN(const Image* image, stored.ImageOf(*found, arena));
  PICOHLO_ASSIGN_OR_RETURN(Program* const program, NewProgram(*image, arena));
  PICOHLO_RETURN_IF_ERROR(DescribeSteps(*program, arena));
  return program;
}

Model::Model(const Options& options, Takes takes)
    : options_(options), mapped_(options.module), stored_file_(mapped_.bytes()) {
  if (!IsStoredFile(stored_file_)) {
    text_ = ReadFile(path());
    stored_file_ = std::as_bytes(std::span(text_));
  }
  if (IsStoredFile(stored_file_)) {
    OpenStored(takes);
    return;
  }
  if (!options.entry.empty() || options.verify_weights) {
    throw Failure(StatusCode::kInvalidArgument, path(),
                  "it is a module, and --entry and --verify-weights are for a compiled file");
  }
  module_ = Check(ParseModule(text_, *arena_), path());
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

void Model::OpenStored(Takes takes) {
  if (takes == Takes::kModule || !options_.module_option.empty()) {
    throw Failure(StatusCode::kInvalidArgument, path(), "it is compiled already, and ",
                  takes == Takes::kModule ? "this command" : options_.module_option,
                  " needs the module");
  }
  // What came through a pipe is not aligned.
  if (!text_.empty()) {
    auto* copy = static_cast<std::byte*>(arena_->Allocate(text_.size(), kDataAlignment));
    Check(arena_->status(), path());
    std::ranges::copy(stored_file_, copy);
    stored_file_ = {copy, text_.size()};
  }
  if (options_.verify_weights) {
    Check(Check(StoredFile::Open(stored_file_, *arena_), path()).VerifyWeights(*arena_), path());
  }
  StatusOr<const Program*> program = DescribeImage(stored_file_, options_.entry, *arena_);
  ReservedArena scratch;
  if (program.status().code() == StatusCode::kFailedPrecondition) {
    program = Load(true, *scratch, *arena_);
  }
  stored_program_ = Check(program, path());
}

StatusOr<const Program*> Model::Load(bool describe_steps, Arena& scratch, Arena& persistent) const {
  const LoadOptions load = {.entry = options_.entry,
                            .custom_calls = LapackCustomCalls(),
                            .describe_steps = describe_steps};
  PICOHLO_ASSIGN_OR_RETURN(const LoadedProgram loaded,
                           picohlo::Load(stored_file_, load, scratch, persistent));
  if (loaded.compiled_because != nullptr && !std::exchange(has_told_, true)) {
    PrintError(Text(path(), ": compiled from its source, because ", loaded.compiled_because));
  }
  return loaded.program;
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
  Check(RunPasses(module, {kIdentityCalls, kImportShardy, kRemoveShardings, kTensorFlowIdioms}),
        path());
  return module;
}

}  // namespace picohlo::cli
