#include "hlo/text/print/attribute_printer.h"

#include "hlo/text/characters.h"
#include "hlo/text/literal_printer.h"
#include "hlo/text/window_fields.h"

namespace picohlo {
namespace {

template <typename T>
T ValueOf(const Attribute& attribute) {
  return AttributeKey<T>{attribute.id, 0}.Decode(&attribute);
}

void PrintEnum(const Attribute& attribute, TextWriter& out) {
  std::string_view spellings = Info(attribute.id).enum_spellings;
  for (int64_t i = 0; i < attribute.number && !spellings.empty(); ++i) TakeWord(spellings);
  const std::string_view word = TakeWord(spellings);
  if (attribute.id != AttributeId::kPrecision) return out.Append(word);
  out << "{" << word << "," << word << "}";  // XLA wants one for each operand.
}

void PrintDimLabels(Dims labels, TextWriter& out) {
  const int rank = labels.size() / 3;
  for (int part = 0; part < 3; ++part) {
    if (part > 0) out << (part == 1 ? "_" : "->");
    const Dims positions = labels.from(part * rank).first(rank);
    for (int dim = 0; dim < rank; ++dim) {
      const int role = positions.IndexOf(dim);
      out << (role >= 0 && role < kMaxRank ? kDimLabelLetters[part][role] : '?');
    }
  }
}

void PrintGroups(Dims devices, TextWriter& out) {
  out << "{";
  for (int first = 0, i = 0; i < devices.size(); ++i) {
    if (devices[i] != kGroupEnd) continue;
    out << (first > 0 ? "," : "") << devices.first(i).from(first);
    first = i + 1;
  }
  out << "}";
}

void PrintSlice(List<SliceDim> ranges, TextWriter& out) {
  out << "{";
  for (int i = 0; i < ranges.size(); ++i) {
    out << (i > 0 ? ", [" : "[") << ranges[i].start << ":" << ranges[i].limit;
    if (ranges[i].stride != 1) out << ":" << ranges[i].stride;
    out << "]";
  }
  out << "}";
}

void PrintPadding(List<PadDim> padding, TextWriter& out) {
  // XLA wants as many numbers for each dimension.
  bool has_interior = false;
  for (const PadDim& dim : padding) has_interior = has_interior || dim.interior != 0;
  for (int i = 0; i < padding.size(); ++i) {
    out << (i > 0 ? "x" : "") << padding[i].low << "_" << padding[i].high;
    if (has_interior) out << "_" << padding[i].interior;
  }
}

bool IsDefault(Dims window, const WindowField& field) {
  const Dims defaults = Dims(kDefaultWindowNumbers).from(field.first).first(field.count);
  for (int i = field.first; i < window.size(); i += kWindowNumbers) {
    if (window.from(i).first(field.count) != defaults) return false;
  }
  return true;
}

void PrintWindow(Dims window, TextWriter& out) {
  out << "{";
  for (const WindowField& field : kWindowFields) {
    const bool is_size = &field == kWindowFields;
    if (window.empty() || (!is_size && IsDefault(window, field))) continue;
    out << (is_size ? "" : " ") << field.name;
    for (int i = field.first; i < window.size(); i += kWindowNumbers) {
      out << (i == field.first ? "=" : "x") << window[i];
      if (field.count == 2) out << "_" << window[i + 1];
    }
  }
  out << "}";
}

// Each array has its shape in front.
void PrintShapedLiteral(const Literal& literal, TextWriter& out) {
  if (!literal.shape().is_tuple()) {
    out << literal.shape() << " ";
    return PrintLiteral(literal, out);
  }
  out << "(";
  for (int i = 0; i < literal.elements().size(); ++i) {
    if (i > 0) out << ", ";
    PrintShapedLiteral(literal.elements()[i], out);
  }
  out << ")";
}

}  // namespace

void PrintAttributeValue(const Attribute& attribute, TextWriter& out) {
  switch (Info(attribute.id).kind) {
    case AttributeKind::kInteger:
      out << attribute.number;
      return;
    case AttributeKind::kBool:
      return out.Append(attribute.number != 0 ? "true" : "false");
    case AttributeKind::kEnum:
      return PrintEnum(attribute, out);
    case AttributeKind::kFloat: {
      const auto bits = static_cast<uint32_t>(attribute.number);
      return PrintElement(ElementType::kF32, &bits, out);
    }
    case AttributeKind::kDims:
      out << ValueOf<Dims>(attribute);
      return;
    case AttributeKind::kDimLabels:
      return PrintDimLabels(ValueOf<Dims>(attribute), out);
    case AttributeKind::kGroups:
      return PrintGroups(ValueOf<Dims>(attribute), out);
    case AttributeKind::kSlice:
      return PrintSlice(ValueOf<List<SliceDim>>(attribute), out);
    case AttributeKind::kPadding:
      return PrintPadding(ValueOf<List<PadDim>>(attribute), out);
    case AttributeKind::kWindow:
      return PrintWindow(ValueOf<Dims>(attribute), out);
    case AttributeKind::kString:
      return PrintQuoted(ValueOf<std::string_view>(attribute), out);
    case AttributeKind::kRaw:
      return out.Append(ValueOf<std::string_view>(attribute));
    case AttributeKind::kLiteral:
      return PrintShapedLiteral(*ValueOf<const Literal*>(attribute), out);
  }
}

void PrintQuoted(std::string_view text, TextWriter& out) {
  out << '"';
  for (const char character : text) {
    const auto byte = static_cast<uint8_t>(character);
    if (byte < ' ' || byte > '~') {
      out << '\\' << (byte >> 6) << (byte >> 3 & 7) << (byte & 7);
    } else {
      if (character == '"' || character == '\\') out << '\\';
      out << character;
    }
  }
  out << '"';
}

}  // namespace picohlo
