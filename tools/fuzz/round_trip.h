#ifndef PICOHLO_TOOLS_FUZZ_ROUND_TRIP_H_
#define PICOHLO_TOOLS_FUZZ_ROUND_TRIP_H_

#include <string>

#include "hlo/text/parser.h"
#include "hlo/text/printer.h"
#include "tools/fuzz/support.h"

namespace picohlo::fuzz {

// Empty if it is too long, or there is no room.
inline std::string Print(const Module& module) {
  static char buffer[1 << 18];
  TextWriter out(buffer, sizeof(buffer));
  // A short text can stand for a constant of any size.
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (op->Is(Opcode::kConstant) && op->shape().element_count() > 1 << 14) return "";
    }
  }
  return Accepted(PrintHlo(module, out)) && !out.truncated() ? std::string(out.text()) : "";
}

// What a parser accepts must print as HLO that parses, and then prints the same.
inline void CheckRoundTrip(const Module& module) {
  const std::string printed = Print(module);
  if (printed.empty()) return;
  const StatusOr<Module*> again = ParseHlo(printed, module.arena());
  if (module.arena().exhausted()) return;
  if (!again.ok()) Report(printed + "\ndoes not parse: " + again.status().message());
  const std::string reprinted = Print(**again);
  if (!reprinted.empty() && reprinted != printed) Report(printed + "\nbecame\n" + reprinted);
}

}  // namespace picohlo::fuzz

#endif  // PICOHLO_TOOLS_FUZZ_ROUND_TRIP_H_
