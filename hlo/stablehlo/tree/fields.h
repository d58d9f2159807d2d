#ifndef PICOHLO_HLO_STABLEHLO_TREE_FIELDS_H_
#define PICOHLO_HLO_STABLEHLO_TREE_FIELDS_H_

#include <string_view>

#include "hlo/base/vector.h"
#include "hlo/stablehlo/tree/source.h"

namespace picohlo::stablehlo {

// The attributes of one op, by name. `names` are alternatives, separated by spaces.
//
// StableHLO groups some attributes in structs, where VHLO has them side by side. A converter
// unfolds the structs that there are, and then sees the same fields in both.
class Fields {
 public:
  // MLIR lets a dictionary have any entries, but an op's own syntax only those that it knows.
  enum class Unknown : bool { kIgnored, kRefused };

  explicit Fields(Source& in) : in_(&in), fields_(in.temp()) {}

  bool empty() const { return fields_.empty(); }
  void Clear() { fields_.clear(); }
  void Add(std::string_view name, Node* value, Unknown unknown = Unknown::kIgnored) {
    if (value != nullptr) fields_.push_back({name, value, unknown == Unknown::kRefused});
  }
  // Adds the entries of a dictionary or a struct, which may be null.
  void AddAll(Node* dictionary, Unknown unknown = Unknown::kIgnored);
  // The same for the value of a field.
  void Unfold(std::string_view names, Unknown unknown = Unknown::kRefused) {
    AddAll(Find(names), unknown);
  }
  void CheckAllKnown(std::string_view op) const;
  // Some name has a dialect, as `mhlo.sharding` has.
  bool HasDialectAttributes() const;

  // Null if there is none.
  Node* Find(std::string_view names);
  bool Has(std::string_view names) { return Find(names) != nullptr; }
  int64_t Integer(std::string_view names, int64_t otherwise);
  bool Bool(std::string_view names, bool otherwise = false);
  // These are empty if there is no such field.
  Dims Integers(std::string_view names);
  std::string_view Text(std::string_view names);
  List<Item> Items(std::string_view names);
  std::string_view Spelling(std::string_view names);

 private:
  struct Field {
    std::string_view name;
    Node* value;
    bool must_be_read;
  };

  Source* in_;
  Vector<Field> fields_;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_TREE_FIELDS_H_
