#include "hlo/formats/json.h"

namespace picohlo {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kHexDigits = "0123456789abcdefABCDEF";
constexpr uint32_t kHighSurrogates = 0xd800;
constexpr uint32_t kLowSurrogates = 0xdc00;
constexpr uint32_t kSurrogateCount = 0x400;

// How many bytes follow the first in UTF-8.
int TrailingBytes(uint32_t code) {
  return (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
}

void AppendUtf8(TextWriter& out, uint32_t code) {
  int trailing = TrailingBytes(code);
  out << static_cast<char>(trailing == 0 ? code : 0xff80 >> trailing | code >> 6 * trailing);
  while (trailing-- > 0) out << static_cast<char>(0x80 | (code >> 6 * trailing & 0x3f));
}

}  // namespace

bool JsonReader::TakeAnyOf(std::string_view characters) {
  if (characters.find(Peek()) == std::string_view::npos) return false;
  ++at_;
  return true;
}

void JsonReader::SkipSpaces() {
  while (TakeAnyOf(" \t\n\r")) continue;
}

bool JsonReader::Take(std::string_view token) {
  SkipSpaces();
  if (!ok() || !std::string_view(text_.data() + at_, text_.size() - at_).starts_with(token)) {
    return false;
  }
  at_ += token.size();
  return true;
}

void JsonReader::Expect(const char* token) {
  if (!Take(token)) Fail(token);
}

void JsonReader::ExpectEnd() {
  SkipSpaces();
  if (at_ != text_.size()) Fail("the end");
}

bool JsonReader::HasItem(int index, const char* closer) {
  if (Take(closer)) return false;
  if (index > 0 && !Take(",")) Fail(closer);
  return ok();
}

uint32_t JsonReader::HexUnit() {
  uint32_t unit = 0;
  for (int i = 0; i < 4; ++i) {
    const size_t digit = kHexDigits.find(Peek());
    if (!TakeAnyOf(kHexDigits)) Fail("a hexadecimal digit");
    unit = unit << 4 | (static_cast<uint32_t>(digit < 16 ? digit : digit - 6) & 15);
  }
  return unit;
}

uint32_t JsonReader::Escape() {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  const size_t letter = kLetters.find(Peek());
  if (TakeAnyOf(kLetters)) return kMeanings[letter];
  if (!TakeAnyOf("u")) Fail("an escape");
  const uint32_t unit = HexUnit();
  const uint32_t high = unit - kHighSurrogates;
  if (high >= 2 * kSurrogateCount) return unit;
  const uint32_t low = (TakeAnyOf("\\") && TakeAnyOf("u") ? HexUnit() : 0) - kLowSurrogates;
  if (high >= kSurrogateCount || low >= kSurrogateCount) Fail("a whole surrogate pair");
  return ok() ? 0x10000 + high * kSurrogateCount + low : 0;
}

uint32_t JsonReader::CodePoint() {
  uint32_t code = static_cast<uint8_t>(Peek());
  if (code < ' ') {
    Fail("\"");
    return 0;
  }
  ++at_;
  if (code == '\\') return Escape();
  if (code < 0x80) return code;
  const int trailing = code >= 0xf0 ? 3 : (code >= 0xe0 ? 2 : 1);
  bool is_valid = code >= 0xc0 && code < 0xf8;
  code &= 0x3f >> trailing;
  for (int i = 0; i < trailing && is_valid; ++i) {
    const uint32_t byte = static_cast<uint8_t>(Peek());
    is_valid = (byte & 0xc0) == 0x80;
    at_ += is_valid ? 1 : 0;
    code = code << 6 | (byte & 0x3f);
  }
  if (!is_valid || TrailingBytes(code) != trailing || code > 0x10ffff ||
      code - kHighSurrogates < 2 * kSurrogateCount) {
    Fail("UTF-8");
  }
  return code;
}

void JsonReader::Decode(TextWriter& out) {
  while (ok() && !TakeAnyOf("\"")) AppendUtf8(out, CodePoint());
}

std::string_view JsonReader::String() {
  if (!Take("\"")) Fail("a string");
  const size_t start = at_;
  TextWriter measure;
  Decode(measure);
  if (!ok()) return {};
  // Every escape is longer than what it stands for.
  const size_t size = measure.needed_bytes();
  if (start + size + 1 == at_) return {text_.data() + start, size};
  auto* copy = static_cast<char*>(arena_.Allocate(size, 1));
  TextWriter out(copy, copy != nullptr ? size : 0);
  at_ = start;
  Decode(out);
  return out.text();
}

std::string_view JsonReader::Key() {
  const std::string_view key = String();
  Expect(":");
  return key;
}

int64_t JsonReader::Count() {
  SkipSpaces();
  if (TakeAnyOf("0")) return 0;
  int64_t count = 0;
  bool fits = true;
  while (fits && TakeAnyOf(kDigits)) {
    fits = !__builtin_mul_overflow(count, 10, &count) &&
           !__builtin_add_overflow(count, text_[at_ - 1] - '0', &count);
  }
  if (!fits || count == 0) Fail("an integer from 0 to 2^63 - 1");
  return ok() ? count : 0;
}

void JsonReader::SkipDigits() {
  if (!TakeAnyOf(kDigits)) Fail("a value");
  while (TakeAnyOf(kDigits)) continue;
}

void JsonReader::SkipNumber() {
  TakeAnyOf("-");
  if (!TakeAnyOf("0")) SkipDigits();
  if (TakeAnyOf(".")) SkipDigits();
  if (!TakeAnyOf("eE")) return;
  TakeAnyOf("+-");
  SkipDigits();
}

void JsonReader::SkipValue(int depth) {
  const bool is_object = Take("{");
  if (is_object || Take("[")) {
    if (depth == kMaxJsonDepth) return Fail("less nesting");
    for (int i = 0; HasItem(i, is_object ? "}" : "]"); ++i) {
      if (is_object) Key();
      SkipValue(depth + 1);
    }
  } else if (Peek() == '"') {
    String();
  } else if (!Take("null") && !Take("true") && !Take("false")) {
    SkipNumber();
  }
}

void AppendTo(TextWriter& out, JsonString string) {
  out << '"';
  for (const char character : string.text) {
    const auto byte = static_cast<uint8_t>(character);
    if (byte < ' ' || character == '"' || character == '\\') {
      out << "\\u00" << kHexDigits[byte >> 4] << kHexDigits[byte & 15];
    } else {
      out << character;
    }
  }
  out << '"';
}

}  // namespace picohlo
