#include "hlo/text/parse/scanner.h"

#include <cstring>

namespace picohlo {
namespace {

bool IsQuote(char c) { return c == '"' || c == '\''; }

// The first `sign` in [from, end), or `end`.
const char* Find(const char* from, const char* end, char sign) {
  const void* found = from == end ? nullptr : std::memchr(from, sign, end - from);
  return found != nullptr ? static_cast<const char*>(found) : end;
}

int CountLines(const char* from, const char* end) {
  int count = 0;
  for (from = Find(from, end, '\n'); from != end; from = Find(from + 1, end, '\n')) ++count;
  return count;
}

// Reads what follows a backslash, as C does. Gives -1 if it is no escape.
int TakeEscape(std::string_view& text) {
  constexpr std::string_view kLetters = "abfnrtv\\'\"?";
  constexpr std::string_view kMeanings = "\a\b\f\n\r\t\v\\'\"?";
  if (const size_t i = kLetters.find(text[0]); i != std::string_view::npos) {
    text.remove_prefix(1);
    return kMeanings[i];
  }
  const bool hex = ToLower(text[0]) == 'x';
  if (hex) text.remove_prefix(1);
  const int base = hex ? 16 : 8;
  int value = 0;
  int count = 0;
  for (; count < (hex ? 2 : 3) && !text.empty(); ++count, text.remove_prefix(1)) {
    const int digit = HexValue(text[0]);
    if (digit < 0 || digit >= base) break;
    value = value * base + digit;
  }
  return count > 0 && value <= UINT8_MAX ? value : -1;
}

}  // namespace

void Scanner::Fail(const char* at, List<Piece> message, StatusCode code) {
  if (status_.ok()) Update(at, arena_->Fail(code, message));
}

void Scanner::Update(const char* at, Status status) {
  if (status.ok() || !status_.ok()) return;
  const char* line_start = at;
  while (line_start != begin_ && line_start[-1] != '\n') --line_start;
  status_ = Prefixed(*arena_, status, 1 + CountLines(begin_, at), ":", at - line_start + 1, ": ");
  next_ = end_;
}

void Scanner::FailExpecting(std::string_view what) {
  constexpr size_t kMostShown = 40;
  const char* at = Position();
  if (at == end_) return Fail(at, {"expected ", what, ", found the end of the text"});
  const auto byte = static_cast<uint8_t>(*at);
  if (byte < ' ' || byte > '~') return Fail(at, {"expected ", what, ", found byte ", byte});
  const size_t size = Word().size();
  const std::string_view found(at, size == 0 ? 1 : (size < kMostShown ? size : kMostShown));
  Fail(at, {"expected ", what, ", found '", found, "'"});
}

void Scanner::FailExpectingSign(char sign) {
  const char quoted[] = {'\'', sign, '\''};
  FailExpecting({quoted, sizeof(quoted)});
}

void Scanner::SkipSpacesAndComments() {
  while (true) {
    while (next_ != end_ && IsSpace(*next_)) ++next_;
    if (end_ - next_ < 2 || next_[0] != '/') return;
    if (next_[1] == '/') {
      while (next_ != end_ && *next_ != '\n' && *next_ != '\r') ++next_;
    } else if (next_[1] == '*') {
      const char* star = Find(next_ + 2, end_, '*');
      while (end_ - star >= 2 && star[1] != '/') star = Find(star + 1, end_, '*');
      if (end_ - star < 2) return Fail(next_, {"this comment is never closed"});
      next_ = star + 2;
    } else {
      return;
    }
  }
}

Scanner::Mark Scanner::MarkHere() {
  const char* here = Position();
  counted_ = {here, counted_.line + CountLines(counted_.position, here)};
  return counted_;
}

bool Scanner::Consume(std::string_view signs) {
  const std::string_view rest = Rest();
  if (rest.size() < signs.size() || rest[0] != signs[0]) return false;
  if (std::string_view(rest.data(), signs.size()) != signs) return false;
  next_ += signs.size();
  return true;
}

bool Scanner::ConsumeWord(std::string_view word) {
  if (!Consume(word)) return false;
  if (next_ == end_ || !IsNameCharacter(*next_)) return true;
  next_ -= word.size();
  return false;
}

void Scanner::Expect(std::string_view signs) {
  if (!Consume(signs)) FailExpecting(signs);
}

bool Scanner::HasItem(int index, char closer) {
  if (Consume(closer)) return false;
  if (index > 0 && !Consume(',')) {
    const char choices[] = {'\'', ',', '\'', ' ', 'o', 'r', ' ', '\'', closer, '\''};
    FailExpecting({choices, sizeof(choices)});
  }
  return ok();
}

std::string_view Scanner::Name(std::string_view what) {
  Consume('%');
  const std::string_view name = Word();
  if (name.empty()) FailExpecting(what);
  return name;
}

uint64_t Scanner::Digits() {
  const char* start = Position();
  const char* stop = start;
  uint64_t value = 0;
  for (; stop != end_ && IsDigit(*stop); ++stop) {
    if (__builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, *stop - '0', &value)) {
      Fail(start, {"this integer does not fit in 64 bits"});
      return 0;
    }
  }
  next_ = stop;
  if (stop == start) FailExpecting("an integer");
  return value;
}

int64_t Scanner::Integer() {
  const char* start = Position();
  const bool negative = ConsumeAdjacent('-');
  const uint64_t magnitude = Digits();
  if (magnitude > uint64_t{INT64_MAX} + (negative ? 1 : 0)) {
    Fail(start, {"this integer does not fit in 64 bits"});
    return 0;
  }
  return static_cast<int64_t>(negative ? 0 - magnitude : magnitude);
}

bool Scanner::Bool() {
  if (ConsumeWord("true") || ConsumeWord("1")) return true;
  if (!ConsumeWord("false") && !ConsumeWord("0")) FailExpecting("true or false");
  return false;
}

std::string_view Scanner::SkipString() {
  const char* start = Position();
  if (!ConsumeAdjacent('"') && !ConsumeAdjacent('\'')) FailExpecting("a quoted string");
  while (status_.ok()) {
    const char* quote = Find(next_, end_, *start);
    if (quote == end_) {
      Fail(start, {"this string is never closed"});
      break;
    }
    next_ = quote + 1;
    const char* backslashes = quote;
    while (backslashes[-1] == '\\') --backslashes;
    if ((quote - backslashes) % 2 == 0) break;
  }
  return Since(start);
}

std::string_view Scanner::String() {
  const std::string_view quoted = SkipString();
  if (quoted.empty()) return {};
  std::string_view rest(quoted.data() + 1, quoted.size() - 2);
  if (rest.find('\\') == std::string_view::npos) return rest;
  auto* copy = static_cast<char*>(arena_->Allocate(rest.size(), 1));
  if (copy == nullptr) return {};
  size_t size = 0;
  while (!rest.empty()) {
    const char* at = rest.data();
    rest.remove_prefix(1);
    const int byte = *at == '\\' ? TakeEscape(rest) : static_cast<uint8_t>(*at);
    if (byte < 0) {
      Fail(at, {"unknown escape in a string"});
      return {};
    }
    copy[size++] = static_cast<char>(byte);
  }
  return {copy, size};
}

std::string_view Scanner::SkipNested(char opener, char closer) {
  const char* start = Position();
  Expect(opener);
  for (int depth = 1; depth > 0;) {
    if (AtEnd()) {
      Fail(start, {"this '", opener, "' is never closed"});
      break;
    }
    if (IsQuote(*next_)) {
      SkipString();
      continue;
    }
    depth += (*next_ == opener ? 1 : 0) - (*next_ == closer ? 1 : 0);
    ++next_;
    if (depth > 0) {
      while (next_ != end_ && IsNameCharacter(*next_)) ++next_;
    }
  }
  return Since(start);
}

std::string_view Scanner::SkipValue() {
  if (IsQuote(Peek())) return SkipString();
  if (Peek() == '{') return SkipNested();
  const std::string_view word = Word();
  if (word.empty()) FailExpecting("a value");
  return word;
}

}  // namespace picohlo
