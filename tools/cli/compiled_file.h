#ifndef PICOHLO_TOOLS_CLI_COMPILED_FILE_H_
#define PICOHLO_TOOLS_CLI_COMPILED_FILE_H_

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "picohlo.hpp"
#include "tools/cli/arguments.h"
#include "tools/cli/model.h"

namespace picohlo::cli {

// Reads the modules of a command line, or the source in a stored file, and makes a stored file.
class FileCompiler {
 public:
  explicit FileCompiler(const Options& options);

  // The file lies in `arena`.
  std::span<const std::byte> Compile(bool strip, Arena& arena) const;

 private:
  // It holds all that an EntryPoint refers to.
  struct Loaded {
    Loaded(const EntryPaths& paths, const Options& shared, Model::Takes takes);

    std::string name;
    Options options;
    Model model;
    Arguments arguments;
    Weights weights;
    std::vector<InputShape> input_shapes;
  };

  void AddStoredEntries(const Model& model);

  const Options& options_;
  std::deque<Loaded> loaded_;
  std::vector<EntryPoint> entries_;
};

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_COMPILED_FILE_H_
