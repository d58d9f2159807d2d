#include "tools/cli/model.h"

#include "hlo/text/parser.h"
#include "passes/mark_dynamic.h"
#include "passes/pipeline.h"
#include "sharding/annotations.h"
#include "sharding/shardy/shardy.h"
#include "tools/cli/support/failure.h"
#include "tools/cli/support/read_file.h"

namespace picohlo::cli {

Model::Model(const Options& options)
    : options_(options), text_(ReadFile(options.module)), module_(&Parse(*arena_)) {}

Module& Model::Parse(Arena& arena) const {
  Module& module = *Check(ParseHlo(text_, arena), path());
  Check(MarkDynamic(module, options_.dynamic_marks), path());
  return module;
}

Module& Model::Unsharded(Module& module) const {
  Check(RunPasses(module, {kImportShardy, kRemoveShardings}), path());
  return module;
}

}  // namespace picohlo::cli
