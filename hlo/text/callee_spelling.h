// The attributes that name called computations, for the parser and the printer.
#ifndef PICOHLO_HLO_TEXT_CALLEE_SPELLING_H_
#define PICOHLO_HLO_TEXT_CALLEE_SPELLING_H_

#include "hlo/ir/opcode.h"

namespace picohlo {

struct CalleeSpelling {
  // The attributes that name the first and the second callee.
  const char* single[2];
  // The attribute that names them all, in braces.
  const char* list;
};

// By CalleeStyle.
inline constexpr CalleeSpelling kCalleeSpellings[] = {
    {{"", ""}, ""},
    {{"to_apply", ""}, ""},
    {{"calls", ""}, ""},
    {{"condition", "body"}, ""},
    {{"select", "scatter"}, ""},
    {{"true_computation", "false_computation"}, "branch_computations"},
    {{"to_apply", ""}, "called_computations"},
};

inline const CalleeSpelling& CalleeSpellingOf(Opcode opcode) {
  return kCalleeSpellings[static_cast<int>(Info(opcode).callees)];
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_CALLEE_SPELLING_H_
