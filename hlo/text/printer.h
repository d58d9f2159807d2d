// HLO text out. What is printed with the default options parses back to the same program.
#ifndef PICOHLO_HLO_TEXT_PRINTER_H_
#define PICOHLO_HLO_TEXT_PRINTER_H_

#include <cstdint>

#include "hlo/base/status.h"
#include "hlo/base/text_writer.h"
#include "hlo/ir/module.h"
#include "hlo/text/literal_printer.h"

namespace picohlo {

struct PrintOptions {
  // Whether to write Instruction::source() as `metadata={op_name="..."}`.
  bool metadata = true;
  // A constant array with more elements is written as `{...}`, which cannot be parsed.
  int64_t max_constant_elements = INT64_MAX;
};

// Makes names valid and unique as it goes, and fails only if the module's arena has no room for
// them. A full `out` is no error: see TextWriter::truncated().
Status PrintHlo(const Module& module, TextWriter& out, const PrintOptions& options = {});

// One line with no newline, for people: names are as they are, or "opcode.id" where there is none.
void PrintInstruction(const Instruction& instruction, TextWriter& out,
                      const PrintOptions& options = {});

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PRINTER_H_
