#include "tools/cli/arguments.h"
#include "tools/cli/commands/commands.h"
#include "tools/cli/engines.h"
#include "tools/cli/memory_plot.h"
#include "tools/cli/report.h"
#include "tools/cli/support/text.h"

namespace picohlo::cli {
namespace {

Table ArrayTable(const char* name, List<ArrayInfo> arrays) {
  Table table{.name = name};
  for (const ArrayInfo& array : arrays) {
    table.rows.push_back(
        {{"name", array.name}, {"shape", Text(array.shape)}, {"bytes", array.shape.byte_size()}});
  }
  return table;
}

Table StepTable(const Program& program) {
  Table table{.name = "steps"};
  for (const StepInfo& step : program.step_infos()) {
    table.rows.push_back({{"step", table.rows.size()},
                          {"kernel", step.kernel},
                          {"flops", step.flops},
                          {"bytes", step.bytes},
                          {"source", step.source}});
  }
  return table;
}

}  // namespace

void PlanCommand(const Options& options) {
  const Model model(options);
  const Arguments arguments = LoadArguments(model, MissingInputs::kLeftOut);
  Report report;
  {
    // The sizes are those of a program with no descriptions, as a device would compile it.
    TiledEngine engine(model);
    engine.Compile(arguments.weights());
    report.facts = {{"compile_arena_bytes", engine.LeastCompileArenaBytes(arguments.weights())},
                    {"program_bytes", engine.program_bytes()},
                    {"workspace_bytes", engine.program().workspace_bytes()},
                    {"workspace_lower_bound", engine.program().workspace_lower_bound()}};
  }
  TiledEngine engine(model, TiledEngine::Steps::kDescribed);
  engine.Compile(arguments.weights());
  const Program& program = engine.program();
  report.tables = {ArrayTable("inputs", program.inputs()), ArrayTable("outputs", program.outputs()),
                   StepTable(program)};
  if (!options.svg.empty()) WriteMemoryPlot(program, options.module, options.svg);
  PrintReport(report, options.json);
}

}  // namespace picohlo::cli
