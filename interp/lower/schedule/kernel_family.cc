#include "interp/lower/schedule/kernel_family.h"

#include <cstring>

namespace picohlo {

std::string_view FamilyName(FamilyId id) {
  // One string is smaller than a table of them.
  const char* text = "\0"
#define PICOHLO_FAMILY(Name, name, ...) #name "\0"
#include "interp/lower/schedule/families.inc"
      ;
  for (int i = 0; i < static_cast<int>(id); ++i) text += std::strlen(text) + 1;
  return text;
}

void AppendTo(TextWriter& out, const FamilyConstant& constant) {
  char before = '_';
  out << 'k';
  for (const char c : FamilyName(constant.id)) {
    if (c != '_') out << static_cast<char>(before == '_' ? c - 'a' + 'A' : c);
    before = c;
  }
  out << "Kernels";
}

}  // namespace picohlo
