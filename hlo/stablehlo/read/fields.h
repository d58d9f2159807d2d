#ifndef PICOHLO_HLO_STABLEHLO_READ_FIELDS_H_
#define PICOHLO_HLO_STABLEHLO_READ_FIELDS_H_

#include <string_view>

#include "hlo/base/vector.h"
#include "hlo/stablehlo/read/lexer.h"

namespace picohlo::stablehlo {

// The attributes of one op, in either form. They are first only located, and each is read when the
// op's converter asks for it; that moves the lexer. `names` are alternatives, separated by spaces.
class Fields {
 public:
  // MLIR lets a dictionary have any entries, but an op's own syntax only those that it knows.
  enum class Unknown : bool { kIgnored, kRefused };

  explicit Fields(Lexer& in) : in_(&in), fields_(in.temp()), numbers_(in.temp()) {}

  void Clear();
  bool Has(std::string_view names) { return Find(names) != nullptr; }
  // Some name has a dialect, as `mhlo.sharding` has.
  bool HasDialectAttributes() const;
  // The value is what comes next.
  void AddHere(std::string_view name, Unknown unknown = Unknown::kRefused);
  // `{a = 1, b}` or `<a = 1>`.
  void ReadDictionary(Unknown unknown = Unknown::kIgnored);
  // Adds the entries of a field that is a dictionary, or a struct such as `#stablehlo.dot<...>`.
  void Unfold(std::string_view names, Unknown unknown = Unknown::kRefused);
  void CheckAllKnown(std::string_view op) const;

  // Moves to the value, and says whether there is such a field.
  bool Seek(std::string_view names);
  // The value as written, or empty.
  std::string_view Raw(std::string_view names) { return Seek(names) ? in_->SkipAtom() : ""; }
  int64_t Integer(std::string_view names, int64_t otherwise);
  bool Bool(std::string_view names, bool otherwise = false);
  // Empty if there is no such field.
  Dims Integers(std::string_view names) { return Seek(names) ? ReadIntegers() : Dims(); }

  // These read what the lexer is at. Lists last until Clear().
  // A number, `[1, 2]`, `[[1], [2]]`, `array<i64: 1, 2>` or `dense<...>`, flattened. `row_size`
  // gets the last dimension of a `dense`.
  Dims ReadIntegers(int64_t* row_size = nullptr);
  // `LT`, `"LT"` or `#stablehlo<comparison_direction LT>`, as a position among the spellings.
  int ReadEnum(std::string_view spellings);
  Vector<int64_t>& numbers() { return numbers_; }

 private:
  struct Field {
    std::string_view name;
    const char* value;  // Null for a bare name, which means true.
    bool must_be_read;
  };

  Field* Find(std::string_view names);
  void ReadList(char closer, int depth);

  Lexer* in_;
  Vector<Field> fields_;
  Vector<int64_t> numbers_;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_READ_FIELDS_H_
