#ifndef PICOHLO_HLO_STABLEHLO_TEXT_VALUE_NAMES_H_
#define PICOHLO_HLO_STABLEHLO_TEXT_VALUE_NAMES_H_

#include <string_view>

#include "hlo/stablehlo/ops/scopes.h"
#include "hlo/stablehlo/text/lexer.h"

namespace picohlo::stablehlo {

// The names of values, and the regions that see them.
class ValueNames {
 public:
  ValueNames(Lexer& in, Scopes& scopes)
      : in_(&in), scopes_(&scopes), names_(in.temp()), values_(in.temp()) {}

  // `%name`, or `%name:2` for two values.
  void Define(Region& region, std::string_view name, List<Instruction*> values);
  // Reads `%name` or `%name#1`, and gives the value as the region sees it. Null after an error.
  Instruction* ReadUse(Region& region);

 private:
  struct Definition {
    const Region* region = nullptr;
    const Definition* shadowed = nullptr;
    int first = 0;
    int count = 0;
  };

  // The innermost that is open, if any is.
  Definition* Find(std::string_view name);

  Lexer* in_;
  Scopes* scopes_;
  NameTable<Definition> names_;
  Vector<Instruction*> values_;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_TEXT_VALUE_NAMES_H_
