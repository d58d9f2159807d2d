// Names of values, and the regions that see them.
#ifndef PICOHLO_HLO_STABLEHLO_READ_SCOPES_H_
#define PICOHLO_HLO_STABLEHLO_READ_SCOPES_H_

#include <string_view>

#include "hlo/ir/module.h"
#include "hlo/stablehlo/read/lexer.h"

namespace picohlo::stablehlo {

// A region becomes a computation, which cannot see the values around it. Until the region's op
// knows how it will pass them in, what it captures are placeholders, and so may its arguments be.
struct Region {
  struct Capture {
    Instruction* outer;  // In the parent.
    Instruction* inner;
  };

  Region(Arena& temp, Computation* body, Region* enclosing)
      : computation(body), parent(enclosing), arguments(temp), captures(temp), results(temp) {}

  Computation* computation;
  Region* parent;  // Null for a function.
  Vector<Instruction*> arguments;
  Vector<Capture> captures;
  Vector<Instruction*> results;
  bool is_open = true;
};

class Scopes {
 public:
  explicit Scopes(Lexer& in)
      : in_(&in), names_(in.temp()), captured_(in.temp()), values_(in.temp()) {}

  // `%name`, or `%name:2` for two values.
  void Define(Region& region, std::string_view name, List<Instruction*> values);
  // Reads `%name` or `%name#1`, and gives the value as the region sees it. Null after an error.
  Instruction* ReadUse(Region& region);
  // The same for a value of this region or one around it. Constants are copied, not captured.
  Instruction* Import(Region& region, Instruction* value);
  // Null if there is no room.
  Instruction* AddPlaceholder(Region& region, Shape shape);

 private:
  struct Definition {
    const Region* region = nullptr;
    const Definition* shadowed = nullptr;
    int first = 0;
    int count = 0;
  };
  struct Captured {
    const Region* region = nullptr;
    const Instruction* outer = nullptr;
    Instruction* inner = nullptr;
  };

  // The innermost that is open, if any is.
  Definition* Find(std::string_view name);
  Instruction* Copy(Region& region, Instruction* constant);

  Lexer* in_;
  NameTable<Definition> names_;
  HashTable<Captured> captured_;
  Vector<Instruction*> values_;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_READ_SCOPES_H_
