#include "tools/cli/compiled_file.h"

#include <deque>
#include <vector>

#include "tools/cli/arguments.h"
#include "tools/cli/engines.h"
#include "tools/cli/support/failure.h"

namespace picohlo::cli {
namespace {

Options OptionsOf(const EntryPaths& entry, Options options) {
  options.module = entry.module;
  options.inputs = entry.inputs;
  return options;
}

// It holds all that an EntryPoint refers to.
struct LoadedEntry {
  LoadedEntry(const EntryPaths& paths, const Options& shared)
      : options(OptionsOf(paths, shared)),
        model(options),
        arguments(LoadArguments(model, MissingInputs::kLeftOut, Reader::kCompiler)),
        engine(model,
               options.strip ? TiledEngine::Steps::kAnonymous : TiledEngine::Steps::kDescribed) {
    if (!options.inputs.empty()) engine.Expect(arguments.inputs());
  }

  Options options;
  Model model;
  Arguments arguments;
  TiledEngine engine;
};

}  // namespace

std::span<const std::byte> CompileFile(const Options& options, Arena& arena) {
  std::vector<EntryPaths> paths = options.entries;
  if (!options.module.empty())
    paths.insert(paths.begin(), {"main", options.module, options.inputs});
  ReservedArena scratch(options.arena_bytes);
  Target target = options.baseline_kernels ? Target::Baseline() : Target::Host();
  if (!options.target.empty()) target = Check(Target::Named(options.target, *scratch), "--target");

  std::deque<LoadedEntry> loaded;
  std::vector<EntryPoint> entries;
  for (const EntryPaths& entry : paths) {
    LoadedEntry& each = loaded.emplace_back(entry, options);
    entries.push_back(
        {entry.name, each.model.text(), each.engine.Prepare(each.arguments.weights())});
  }
  // The rest is left for the caller.
  const size_t room = arena.free_bytes() / 8 * 7;
  const std::span file(static_cast<std::byte*>(arena.Allocate(room, kDataAlignment)), room);
  const std::string& place = paths.size() == 1 ? paths[0].module : options.output;
  Check(arena.status(), place);
  return file.first(Check(CompileToFile(entries, {target, options.strip}, *scratch, file), place));
}

}  // namespace picohlo::cli
