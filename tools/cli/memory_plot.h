#ifndef PICOHLO_TOOLS_CLI_MEMORY_PLOT_H_
#define PICOHLO_TOOLS_CLI_MEMORY_PLOT_H_

#include <string>
#include <string_view>

#include "interp/runtime/program.h"

namespace picohlo::cli {

// An SVG with a box for each buffer of a described program: steps across, and offsets up.
std::string MemoryPlot(const Program& program, std::string_view title);

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_MEMORY_PLOT_H_
