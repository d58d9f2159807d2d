#ifndef PICOHLO_HLO_TEXT_PARSE_SHAPE_PARSER_H_
#define PICOHLO_HLO_TEXT_PARSE_SHAPE_PARSER_H_

#include <string_view>

#include "hlo/base/hash_table.h"
#include "hlo/base/vector.h"
#include "hlo/text/parse/scanner.h"
#include "hlo/types/shape.h"

namespace picohlo {

// An array's layout as declared. Only `bitcast` gives it a meaning.
struct DeclaredLayout {
  // Row-major, and nothing else is said.
  bool is_plain() const { return !permuted && details.empty(); }
  // The dimensions from the slowest in memory to the fastest.
  DimVector MajorToMinor(int rank) const;

  // Four bits for each dimension, the fastest in the lowest. It counts only if `permuted`.
  uint64_t minor_to_major = 0;
  bool permuted = false;
  // What follows the colon, such as "T(8,128)(2,1)S(1)".
  std::string_view details;
};

// Fails if a list with an item for each dimension cannot have one at `index`.
void CheckRank(Scanner& in, int index);

// Reads shapes into the scanner's arena, where equal ones share their memory.
class ShapeParser {
 public:
  ShapeParser(Scanner& in, Arena& temp) : in_(in), known_(temp), elements_(temp) {}

  // Whether a shape comes next, rather than a name.
  bool AtShape();
  // The shape is not valid() after an error.
  Shape Parse(DeclaredLayout* layout = nullptr);
  // An array's shape that is followed by its values, whose braces are no layout.
  Shape ParseBeforeValues();

 private:
  Shape ParseNested(int depth, DeclaredLayout* layout);
  Shape ParseArray();
  void ParseLayout(Shape array, DeclaredLayout* layout);
  Shape SharedArray(const char* at, ElementType type, Dims dims, DimMask dynamic);
  Shape SharedTuple(const char* at, List<Shape> elements);

  Scanner& in_;
  HashTable<Shape> known_;
  Vector<Shape> elements_;  // Of the tuples that are open.
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_SHAPE_PARSER_H_
