#ifndef PICOHLO_HLO_TEXT_PARSE_SCANNER_H_
#define PICOHLO_HLO_TEXT_PARSE_SCANNER_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/list.h"
#include "hlo/base/status.h"
#include "hlo/text/characters.h"

namespace picohlo {

// A position in text, and the reading of its words, numbers and strings. There are no tokens,
// because what `0_1x2` or `b01f` is depends on who asks. Reads first skip spaces and comments.
//
// Its error is sticky, and moves it to the end of the text, where reads give empty values. A loop
// must therefore end when nothing can be consumed, or test ok().
class Scanner {
 public:
  struct Mark {
    const char* position = nullptr;
    int line = 0;
  };

  // Errors and unescaped strings go to `arena`.
  Scanner(std::string_view text, Arena& arena)
      : begin_(text.data()),
        end_(begin_ + text.size()),
        next_(begin_),
        counted_{begin_, 1},
        arena_(&arena) {}

  Arena& arena() const { return *arena_; }
  size_t text_bytes() const { return end_ - begin_; }

  bool ok() const { return status_.ok() && !arena_->exhausted(); }
  Status status() const { return status_.ok() ? arena_->status() : status_; }
  // The same but for a full arena, for whoever shares this scanner's errors.
  const Status& first_error() const { return status_; }
  // These keep the first error, with the line and column of `at` in front.
  void Fail(const char* at, List<Piece> message, StatusCode code = StatusCode::kInvalidArgument);
  void Update(const char* at, Status status);
  // "expected WHAT, found ..."
  void FailExpecting(std::string_view what);
  // The value, or T() after passing on the error.
  template <typename T>
  T Take(const char* at, StatusOr<T> result) {
    if (!result.ok()) Update(at, result.status());
    return *result;
  }

  // Where the next word or sign starts.
  const char* Position() {
    while (next_ != end_ && *next_ == ' ') ++next_;
    if (next_ != end_ && (IsSpace(*next_) || *next_ == '/')) SkipSpacesAndComments();
    return next_;
  }
  std::string_view Rest() {
    const char* start = Position();
    return {start, static_cast<size_t>(end_ - start)};
  }
  // For looking ahead, or past what the caller has read: `position` is not before the latest Mark.
  void MoveTo(const char* position) { next_ = status_.ok() ? position : end_; }
  // Counts the lines since the latest Mark that was made or returned to.
  Mark MarkHere();
  void ReturnTo(Mark mark) {
    counted_ = mark;
    MoveTo(mark.position);
  }

  bool AtEnd() { return Position() == end_; }
  // '\0' at the end.
  char Peek() { return AtEnd() ? '\0' : *next_; }
  bool Consume(char sign) {
    Position();
    return ConsumeAdjacent(sign);
  }
  bool ConsumeAdjacent(char sign) {
    const bool found = next_ != end_ && *next_ == sign;
    if (found) ++next_;
    return found;
  }
  bool Consume(std::string_view signs);
  // Only a whole word matches.
  bool ConsumeWord(std::string_view word);
  void Expect(char sign) {
    if (!Consume(sign)) FailExpectingSign(sign);
  }
  void Expect(std::string_view signs);
  // For a list whose opening sign was read: `for (int i = 0; in.HasItem(i, '}'); ++i)`.
  bool HasItem(int index, char closer);

  // Letters, digits and "_.-"; empty if there are none.
  std::string_view Word() {
    const char* start = Position();
    const char* stop = start;
    while (stop != end_ && IsNameCharacter(*stop)) ++stop;
    next_ = stop;
    return {start, static_cast<size_t>(stop - start)};
  }
  // A word, without the '%' that it may have.
  std::string_view Name(std::string_view what);
  // Decimal digits alone.
  uint64_t Digits();
  int64_t Integer();
  bool Bool();
  // The contents of a quoted string: a view of the text, unless it has escapes.
  std::string_view String();

  // These give what they skipped, as written.
  std::string_view SkipString();
  // From `opener` to its `closer`, heeding strings and comments.
  std::string_view SkipNested(char opener = '{', char closer = '}');
  // A string, a word, or something in braces.
  std::string_view SkipValue();

 private:
  void SkipSpacesAndComments();
  void FailExpectingSign(char sign);
  std::string_view Since(const char* start) const {
    return {start, status_.ok() ? static_cast<size_t>(next_ - start) : 0};
  }

  const char* begin_;
  const char* end_;
  const char* next_;
  Mark counted_;
  Arena* arena_;
  Status status_;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_SCANNER_H_
