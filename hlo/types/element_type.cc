#include "hlo/types/element_type.h"

namespace picohlo {

const ElementTypeInfo kElementTypeInfo[kElementTypeCount] = {
#define PICOHLO_ROW(enumerator, name, kind, bits, exponent, mantissa, bias, encoding) \
  {name, TypeKind::kind, bits, exponent, mantissa, bias, FloatEncoding::encoding},
    PICOHLO_ELEMENT_TYPES(PICOHLO_ROW)
#undef PICOHLO_ROW
};

ElementType ComputeType(ElementType type) {
  if (BitWidth(type) >= 32 || Info(type).kind == TypeKind::kNone) return type;
  if (IsFloat(type)) return ElementType::kF32;
  return IsSigned(type) ? ElementType::kS32 : ElementType::kU32;
}

ElementType ElementTypeNamed(std::string_view name) {
  if (name == "f32") return ElementType::kF32;  // Most of what a parser sees.
  for (int i = 0; i < kElementTypeCount; ++i) {
    const auto type = static_cast<ElementType>(i);
    if (type != ElementType::kTuple && name == Name(type)) return type;
  }
  return ElementType::kInvalid;
}

void AppendTo(TextWriter& out, ElementType type) { out << Name(type); }

}  // namespace picohlo
