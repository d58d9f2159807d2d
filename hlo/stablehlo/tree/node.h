// The attribute tree: what an MLIR attribute means, whether it came as text or as bytecode.
#ifndef PICOHLO_HLO_STABLEHLO_TREE_NODE_H_
#define PICOHLO_HLO_STABLEHLO_TREE_NODE_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "hlo/base/list.h"
#include "hlo/types/shape.h"

namespace picohlo::stablehlo {

struct Node;

// An entry of a dictionary or, without a name, of a list.
struct Item {
  std::string_view name;
  Node* value = nullptr;
};

// A reader first notes only where a node is, and fills it, one level deep, when a converter asks.
// So an attribute that nothing needs costs no time, and may be of a kind that is not known here.
struct Node {
  enum class Kind : uint8_t {
    kUnread,
    kUnit,
    kNumber,      // `bits`, of the scalar `shape`. A boolean is a number too.
    kText,        // `text`: a string, a symbol, a case of an enum or the name of a type.
    kIntegers,    // `integers`, flattened.
    kElements,    // `data`, of `shape`. If that is null, `text` names a resource.
    kList,        // `items`
    kDictionary,  // `items`. A struct such as `#stablehlo.dot<...>` is one too.
    kOther,
  };

  const char* at = nullptr;  // Its place in the input.
  Kind kind = Kind::kUnread;
  bool is_splat = false;  // `data` is one element, which all have.
  Shape shape;
  uint64_t bits = 0;
  const std::byte* data = nullptr;  // It need not be aligned.
  std::string_view text;
  Dims integers;
  List<Item> items;

  // For the bytecode reader, which must make the text of what the IR keeps as text.
  int index = 0;      // In the table of attributes.
  char sigil = '\0';  // The `"` of a string, or the `@` of a symbol.
  std::string_view spelling;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_TREE_NODE_H_
