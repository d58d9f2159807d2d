#include "hlo/stablehlo/text/lexer.h"

namespace picohlo::stablehlo {
namespace {

// Aliases may make the text this many times longer to read.
constexpr uint64_t kMaxAliasGrowth = 64;

enum class Class : uint8_t { kOther, kOpener, kCloser, kComma, kQuote, kSlash };

struct ClassTable {
  constexpr ClassTable() {
    for (const char c : std::string_view("([{<")) of[+c] = Class::kOpener;
    for (const char c : std::string_view(")]}>")) of[+c] = Class::kCloser;
    of[+','] = Class::kComma;
    of[+'"'] = Class::kQuote;
    of[+'/'] = Class::kSlash;
  }
  Class of[256] = {};
};
constexpr ClassTable kClasses;

Class ClassOf(char c) { return kClasses.of[static_cast<uint8_t>(c)]; }

}  // namespace

std::string_view Lexer::SkipTo(const char* start, const char* stop) {
  MoveTo(stop);
  return {start, ok() ? static_cast<size_t>(stop - start) : 0};
}

// Moves to the first comma or closer that is outside all brackets or, with `one_group`, just past
// the first closer that leaves none open.
std::string_view Lexer::SkipNesting(bool one_group) {
  const std::string_view rest = Rest();
  const char* const end = rest.data() + rest.size();
  int depth = 0;
  for (const char* next = rest.data(); next != end;) {
    const Class kind = ClassOf(*next++);
    if (kind == Class::kOther) continue;
    if (kind == Class::kOpener) {
      ++depth;
    } else if (kind == Class::kQuote || kind == Class::kSlash) {
      MoveTo(next - 1);
      if (kind == Class::kQuote) SkipString();
      if (Position() > next) next = Position();
    } else if (next[-1] == '>' && next - rest.data() > 1 && next[-2] == '-') {
      continue;  // An arrow.
    } else if (depth == 0) {
      return SkipTo(rest.data(), next - 1);
    } else if (kind == Class::kCloser && --depth == 0 && one_group) {
      return SkipTo(rest.data(), next);
    }
  }
  Fail(rest.data(), {"the text ends before this does"});
  return {};
}

std::string_view Lexer::Identifier() {
  const std::string_view rest = Rest();
  size_t size = 0;
  while (size < rest.size() && (IsNameCharacter(rest[size]) || rest[size] == '$')) ++size;
  MoveTo(rest.data() + size);
  return {rest.data(), size};
}

std::string_view Lexer::NameAfter(char sigil) {
  Expect(sigil);
  const std::string_view name = Identifier();
  if (name.empty()) FailExpecting("a name");
  return name;
}

std::string_view Lexer::Symbol() {
  Expect('@');
  const std::string_view name = Peek() == '"' ? Unquoted() : Identifier();
  if (name.empty()) FailExpecting("a name");
  return name;
}

std::string_view Lexer::Quoted() {
  const std::string_view text = SkipString();
  return text.empty() ? text : std::string_view(text.data() + 1, text.size() - 2);
}

std::string_view Lexer::Unquoted() {
  const std::string_view text = Quoted();
  if (text.find('\\') == std::string_view::npos) return text;
  auto* copy = static_cast<char*>(arena().Allocate(text.size(), 1));
  if (copy == nullptr) return {};
  size_t size = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    char c = text[i];
    // A backslash is never last: it would have escaped the closing quote.
    if (c == '\\') {
      c = text[++i];
      if (HexValue(c) >= 0 && i + 1 < text.size() && HexValue(text[i + 1]) >= 0) {
        c = static_cast<char>(HexValue(c) * 16 + HexValue(text[++i]));
      } else if (c == 'n' || c == 't') {
        c = c == 'n' ? '\n' : '\t';
      } else if (c != '\\' && c != '"') {
        Fail(text.data() + i - 1, {"unknown escape in a string"});
        return {};
      }
    }
    copy[size++] = c;
  }
  return {copy, size};
}

std::string_view Lexer::SkipBrackets() {
  if (ClassOf(Peek()) != Class::kOpener) FailExpecting("an opening bracket");
  return SkipNesting(true);
}

std::string_view Lexer::SkipAttribute() {
  const std::string_view text = SkipNesting(false);
  if (text.empty()) FailExpecting("a value");
  return text;
}

std::string_view Lexer::SkipAtom() {
  const char* start = Position();
  if (Peek() == '"') return SkipString();
  if (ClassOf(Peek()) == Class::kOpener) return SkipBrackets();
  if (!Consume('#') && !Consume('!')) Consume('@');
  std::string_view last = Peek() == '"' ? SkipString() : Identifier();
  if (last.empty()) FailExpecting("a value");
  if (ConsumeAdjacent('+')) last = Identifier();  // An exponent.
  if (Peek() == '<') last = SkipBrackets();
  return ok() ? SkipTo(start, last.data() + last.size()) : std::string_view();
}

void Lexer::DefineAlias(std::string_view name, std::string_view text) {
  if (aliases_.Find(name) != nullptr) Fail(name.data(), {name, " is already defined"});
  if (ok()) aliases_.Insert(name, text);
}

void Lexer::FollowAlias() {
  while (ok() && Peek() == '#') {
    const char* start = Position();
    const size_t size = NameAfter('#').size() + 1;
    const std::string_view* text = ok() ? aliases_.Find({start, size}) : nullptr;
    if (text == nullptr || Peek() == '<') return MoveTo(start);
    aliased_bytes_ += text->size() + size;
    if (aliased_bytes_ > kMaxAliasGrowth * text_bytes()) {
      return Fail(start, {"aliases make the text over ", kMaxAliasGrowth, " times as long"});
    }
    MoveTo(text->data());
  }
}

}  // namespace picohlo::stablehlo
