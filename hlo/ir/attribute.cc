#include "hlo/ir/attribute.h"

#include <cstring>

namespace picohlo {
namespace {

constexpr AttributeInfo kAttributeInfo[] = {{"", "", AttributeKind::kInteger, 0},
#define PICOHLO_ROW(key, name, kind, type, default_number, spellings) \
  {name, spellings, AttributeKind::kind, default_number},
                                            PICOHLO_ATTRIBUTES(PICOHLO_ROW)
#undef PICOHLO_ROW
};

}  // namespace

const AttributeInfo& Info(AttributeId id) { return kAttributeInfo[static_cast<int>(id)]; }

bool operator==(const Attribute& a, const Attribute& b) {
  if (a.id != b.id || a.bytes != b.bytes) return false;
  if (a.is_number()) return a.number == b.number;
  if (a.bytes == 0) return true;
  if (Info(a.id).kind == AttributeKind::kLiteral) {
    return *static_cast<const Literal*>(a.data) == *static_cast<const Literal*>(b.data);
  }
  return std::memcmp(a.data, b.data, a.bytes) == 0;
}

}  // namespace picohlo
