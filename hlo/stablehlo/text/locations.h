#ifndef PICOHLO_HLO_STABLEHLO_TEXT_LOCATIONS_H_
#define PICOHLO_HLO_STABLEHLO_TEXT_LOCATIONS_H_

#include <string_view>

#include "hlo/ir/instruction.h"
#include "hlo/stablehlo/text/lexer.h"

namespace picohlo::stablehlo {

// Turns `loc(...)` into the sources of instructions: a location's name, or else its file, line and
// column. Aliases mostly come after their uses, so those wait until Resolve().
class Locations {
 public:
  struct Location {
    std::string_view text;
    bool is_alias = false;
  };

  explicit Locations(Lexer& in) : in_(&in), aliases_(in.temp()), waiting_(in.temp()) {}

  // Reads the `loc(...)` that may come next.
  Location ReadOptional();
  void Apply(Location location, Instruction* instruction);
  // Reads what follows `#name =`, if it is a location.
  bool ReadAlias(std::string_view name);
  void Resolve();

 private:
  struct Waiting {
    Instruction* instruction;
    std::string_view alias;
  };

  Location ReadInnermost();
  Location Resolved(Location location) const;

  Lexer* in_;
  NameTable<Location> aliases_;
  Vector<Waiting> waiting_;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_TEXT_LOCATIONS_H_
