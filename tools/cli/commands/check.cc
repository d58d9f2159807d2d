#include "tools/cli/arguments.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/divergence.h"
#include "tools/cli/support/failure.h"

namespace picohlo::cli {

void CheckCommand(const Options& options) {
  const Model model(options);
  const Arguments arguments = LoadArguments(model, MissingInputs::kSeeded);
  if (const std::optional<std::string> divergence = FindDivergence(model, arguments)) {
    throw Failure(StatusCode::kInternal, model.path(), "the engines part at ", *divergence);
  }
  PrintLine("the engines agree");
}

}  // namespace picohlo::cli
