// What the command line says. docs/command.md describes it.
#ifndef PICOHLO_TOOLS_CLI_OPTIONS_H_
#define PICOHLO_TOOLS_CLI_OPTIONS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "interp/api/collectives.h"
#include "passes/dynamic/options.h"

namespace picohlo::cli {

enum class Engine : uint8_t { kTiled, kReference };

// What `compile --entry` says.
struct EntryPaths {
  std::string name;
  std::string module;
  std::string inputs;
};

struct Options {
  // How many partitions run at once in this process, each with arenas of its own.
  int local_partitions() const { return partitions > 0 && ranks == nullptr ? partitions : 1; }

  // Paths; empty if not given.
  std::string module;
  std::string weights;
  std::string inputs;
  std::string output;
  std::string svg;

  // For `compile` and `plan`. Without a target, it is this CPU.
  std::string target;
  bool strip = false;
  std::vector<EntryPaths> entries;
  // For a stored file.
  std::string entry;
  bool verify_weights = false;
  // The first option given that only a module can take, or nothing.
  std::string module_option;

  Engine engine = Engine::kTiled;
  int threads = 1;
  // 0 if the module is not to be partitioned.
  int partitions = 0;
  // Under MPI: the link of this process, which is one partition.
  Collectives* ranks = nullptr;
  bool weights_in_place = false;
  bool baseline_kernels = false;
  int max_target_rank = 8;
  // If it is 0, it is worked out from the inputs.
  int64_t max_elements = 0;
  std::vector<SizeBinding> size_bindings;
  std::vector<DynamicMark> dynamic_marks;
  // Those of --dynamic that go by the name of a symbolic size.
  std::vector<std::pair<std::string, int>> size_bounds;
  ShapeCheck shape_check = ShapeCheck::kRunTime;
  // Of each arena. If it is 0, as much as the machine has.
  size_t arena_bytes = 0;
  uint64_t seed = 0;
  uint64_t max_iterations = 0;

  bool trace = false;
  bool json = false;
  bool profile = false;
  double seconds = 1;
  std::optional<double> rtol;
  std::optional<double> atol;
  std::vector<std::string> passes;
  bool list_passes = false;
};

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_OPTIONS_H_
