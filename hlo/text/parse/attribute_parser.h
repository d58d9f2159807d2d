#ifndef PICOHLO_HLO_TEXT_PARSE_ATTRIBUTE_PARSER_H_
#define PICOHLO_HLO_TEXT_PARSE_ATTRIBUTE_PARSER_H_

#include <cstdint>

#include "hlo/base/vector.h"
#include "hlo/ir/attribute.h"
#include "hlo/text/parse/scanner.h"
#include "hlo/text/parse/shape_parser.h"

namespace picohlo {

// Reads the value of an attribute, as its kind in the attribute table says. Whether the value suits
// the instruction is for the verifier.
class AttributeParser {
 public:
  AttributeParser(Scanner& in, ShapeParser& shapes, Arena& temp)
      : in_(in), shapes_(shapes), numbers_(temp) {}

  // A list stays valid until Clear().
  Attribute Parse(AttributeId id);
  void Clear() { numbers_.clear(); }

 private:
  int64_t ParseEnum(const AttributeInfo& info);
  int64_t ParsePrecision();
  void ParseDimLabels();
  void ParseSlice();
  void ParsePadding();
  void ParseWindow();
  void ParseWindowField(std::string_view name, int first, int& rank);

  Scanner& in_;
  ShapeParser& shapes_;
  // The lists of one instruction. When it grows, the old items stay where they were.
  Vector<int64_t> numbers_;
  Literal literal_;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_ATTRIBUTE_PARSER_H_
