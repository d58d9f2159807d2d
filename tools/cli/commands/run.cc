#include "tools/cli/arguments.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/engines.h"
#include "tools/cli/summary.h"
#include "tools/cli/support/failure.h"
#include "tools/npz/npz_writer.h"

namespace picohlo::cli {
namespace {

void Deliver(const Model& model, const std::vector<Literal>& results) {
  if (const std::string& path = model.options().output; !path.empty()) {
    return Check(WriteNpz(path, results, model.arena()), path);
  }
  for (size_t i = 0; i < results.size(); ++i) {
    Print(Text("result ", i, ": ", results[i].shape(), "\n", Summary(results[i]), "\n"));
  }
}

void RunReference(const Model& model, const Arguments& arguments) {
  const auto trace = [](const Instruction& instruction, const Literal& value) {
    PrintLine(instruction, " = ", Brief(value));
  };
  EvaluateOptions options = ReferenceOptions(model.options());
  if (model.options().trace) options.observer = trace;
  ReservedArena arena(model.options().arena_bytes);
  const StatusOr<Literal> result =
      EvaluateModule(model.module(), arguments.arrays, *arena, options);
  Deliver(model, ArraysOf(Check(result, model.path())));
}

void RunTiled(const Model& model, const Arguments& arguments) {
  TiledEngine engine(model);
  engine.Expect(arguments.inputs());
  engine.Compile(arguments.weights());
  engine.Bind(arguments.inputs());
  engine.Run();
  Deliver(model, engine.Results());
}

}  // namespace

void RunCommand(const Options& options) {
  const Model model(options);
  const Arguments arguments = LoadArguments(model, MissingInputs::kError);
  if (options.engine == Engine::kReference) return RunReference(model, arguments);
  RunTiled(model, arguments);
}

}  // namespace picohlo::cli
