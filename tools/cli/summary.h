// Arrays as text for people.
#ifndef PICOHLO_TOOLS_CLI_SUMMARY_H_
#define PICOHLO_TOOLS_CLI_SUMMARY_H_

#include <string>

#include "hlo/types/literal.h"

namespace picohlo::cli {

// An array as NumPy prints it: aligned rows, and only the edges of a large one.
std::string Summary(const Literal& array);

// Any value on one line: its first elements and, if there are more, its range and NaN count.
std::string Brief(const Literal& value);

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_SUMMARY_H_
