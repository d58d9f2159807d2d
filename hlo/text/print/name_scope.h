#ifndef PICOHLO_HLO_TEXT_PRINT_NAME_SCOPE_H_
#define PICOHLO_HLO_TEXT_PRINT_NAME_SCOPE_H_

#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/hash_table.h"

namespace picohlo {

// Gives out names that are valid in text, each once. First Claim() every name, so that those which
// can stay do; then Invent() one for each that was refused. Check the arena afterwards.
class NameScope {
 public:
  // Invented names go to `names`, and the table to `temp`.
  NameScope(Arena& names, Arena& temp) : names_(names), taken_(temp) {}

  // `name` if it is valid and free; else empty.
  std::string_view Claim(std::string_view name);
  // `base`, which is not empty, made valid, and with a number after it if that is taken.
  std::string_view Invent(std::string_view base);

 private:
  Arena& names_;
  HashTable<std::string_view> taken_;
  int last_suffix_ = 0;
};

// Writes a valid name, with a '%' in front if it could be taken for a keyword.
void PrintName(std::string_view name, TextWriter& out);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PRINT_NAME_SCOPE_H_
