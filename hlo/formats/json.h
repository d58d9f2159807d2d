// As much of JSON (RFC 8259) as the headers of model files use.
#ifndef PICOHLO_HLO_FORMATS_JSON_H_
#define PICOHLO_HLO_FORMATS_JSON_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "hlo/base/arena.h"

namespace picohlo {

// Of arrays and objects within a value that is skipped.
inline constexpr int kMaxJsonDepth = 32;

// Each call consumes what it reports. The first error is sticky, and ends every loop over
// HasItem().
class JsonReader {
 public:
  JsonReader(std::string_view text, Arena& arena) : text_(text), arena_(arena) {}

  bool ok() const { return wanted_ == nullptr; }
  // After an error, these say what was expected, and at which byte.
  const char* wanted() const { return wanted_; }
  size_t position() const { return at_; }
  void Fail(const char* wanted) { wanted_ = ok() ? wanted : wanted_; }

  bool Take(std::string_view token);
  void Expect(const char* token);
  void ExpectEnd();
  // `for (int i = 0; in.HasItem(i, "]"); ++i)` goes through a list whose bracket has been taken.
  bool HasItem(int index, const char* closer);

  // It is valid UTF-8: a view of the text or, if it has escapes, a copy in the arena.
  std::string_view String();
  // A string and its colon.
  std::string_view Key();
  // An integer from 0 to INT64_MAX.
  int64_t Count();
  void SkipValue(int depth = 0);

 private:
  char Peek() const { return ok() && at_ < text_.size() ? text_[at_] : '\0'; }
  bool TakeAnyOf(std::string_view characters);
  void SkipSpaces();
  void SkipDigits();
  void SkipNumber();
  uint32_t HexUnit();
  uint32_t Escape();
  uint32_t CodePoint();
  // Reads to the closing quote.
  void Decode(TextWriter& out);

  std::string_view text_;
  Arena& arena_;
  size_t at_ = 0;
  const char* wanted_ = nullptr;
};

// It is written as a JSON string, with its quotes.
struct JsonString {
  std::string_view text;
};
void AppendTo(TextWriter& out, JsonString string);

}  // namespace picohlo

#endif  // PICOHLO_HLO_FORMATS_JSON_H_
