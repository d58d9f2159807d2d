#include "tools/cli/compiled_file.h"

#include <algorithm>

#include "interp/lapack/lapack.h"
#include "tools/cli/engines.h"
#include "tools/cli/support/failure.h"

namespace picohlo::cli {
namespace {

Options OptionsOf(const EntryPaths& entry, Options options) {
  options.module = entry.module;
  options.inputs = entry.inputs;
  return options;
}

}  // namespace

FileCompiler::Loaded::Loaded(const EntryPaths& paths, const Options& shared, Model::Takes takes)
    : name(paths.name), options(OptionsOf(paths, shared)), model(options, takes) {}

FileCompiler::FileCompiler(const Options& options) : options_(options) {
  std::vector<EntryPaths> paths = options.entries;
  if (!options.module.empty())
    paths.insert(paths.begin(), {"main", options.module, options.inputs});
  const auto takes =
      options.entries.empty() ? Model::Takes::kModuleOrWholeFile : Model::Takes::kModule;
  for (const EntryPaths& entry : paths) {
    Loaded& each = loaded_.emplace_back(entry, options, takes);
    if (each.model.is_stored()) {
      AddStoredEntries(each.model);
      continue;
    }
    each.arguments = LoadArguments(each.model, MissingInputs::kLeftOut, Reader::kCompiler);
    each.weights = each.arguments.weights();
    CompileOptions compile = OptionsFor(each.model, each.weights, each.input_shapes);
    if (!entry.inputs.empty()) {
      compile.lower.max_elements = MaxElementsFor(each.model, each.arguments.inputs());
    }
    compile.lower.describe_steps = true;
    entries_.push_back({each.name, each.model.text(), compile});
  }
}

void FileCompiler::AddStoredEntries(const Model& model) {
  if (!options_.inputs.empty() || options_.threads != 1) {
    throw Failure(StatusCode::kInvalidArgument, model.path(),
                  "it is compiled already, and --inputs and --threads need the module");
  }
  const LoadOptions load = {.custom_calls = LapackCustomCalls(), .describe_steps = true};
  const List<EntryPoint> stored =
      Check(EntriesOf(model.stored_file(), load, model.arena()), model.path());
  entries_.assign(stored.begin(), stored.end());
}

std::span<const std::byte> FileCompiler::Compile(bool strip, Arena& arena) const {
  ReservedArena scratch(options_.arena_bytes);
  Target target = options_.baseline_kernels ? Target::Baseline() : Target::Host();
  if (!options_.target.empty())
    target = Check(Target::Named(options_.target, *scratch), "--target");
  // The rest is left for the caller.
  const size_t room = arena.free_bytes() / 8 * 7;
  const std::span file(static_cast<std::byte*>(arena.Allocate(room, kDataAlignment)), room);
  Check(arena.status(), loaded_[0].model.path());
  const StatusOr<size_t> bytes = CompileToFile(entries_, {target, strip}, *scratch, file);
  // An error in one of several entries starts with its name.
  const auto at_fault = std::ranges::find_if(loaded_, [&](const Loaded& each) {
    return std::string_view(bytes.status().message()).starts_with("entry " + each.name + ":");
  });
  return file.first(
      Check(bytes, (at_fault != loaded_.end() ? *at_fault : loaded_[0]).model.path()));
}

}  // namespace picohlo::cli
