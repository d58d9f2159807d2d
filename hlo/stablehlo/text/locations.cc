#include "hlo/stablehlo/text/locations.h"

namespace picohlo::stablehlo {

// The callee of a call site comes first, and so does the first of those that are fused.
Locations::Location Locations::ReadInnermost() {
  Lexer& in = *in_;
  while (in.Consume("callsite(") || in.ConsumeWord("fused") || in.Consume('[')) {
    if (in.Peek() == '<') in.SkipBrackets();
  }
  if (in.Peek() == '#') return {in.NameAfter('#'), true};
  if (in.Peek() != '"') return {};
  const std::string_view name = in.Unquoted();
  const std::string_view rest = in.Rest();
  size_t size = 0;
  while (size < rest.size() && (rest[size] == ':' || IsDigit(rest[size]))) ++size;
  if (size == 0) return {name};
  auto* text = static_cast<char*>(in.arena().Allocate(name.size() + size, 1));
  TextWriter out(text, text != nullptr ? name.size() + size : 0);
  out << name << std::string_view(rest.data(), size);
  return {out.text()};
}

Locations::Location Locations::ReadOptional() {
  Lexer& in = *in_;
  if (!in.ConsumeWord("loc")) return {};
  const char* start = in.Position();
  in.Expect('(');
  const Location location = ReadInnermost();
  in.MoveTo(start);
  in.SkipBrackets();
  return location;
}

// It stays an alias if that is not defined yet.
Locations::Location Locations::Resolved(Location location) const {
  const Location* meaning = location.is_alias ? aliases_.Find(location.text) : nullptr;
  return meaning != nullptr ? *meaning : location;
}

void Locations::Apply(Location location, Instruction* instruction) {
  if (location.is_alias) {
    waiting_.push_back({instruction, location.text});
  } else {
    instruction->set_source(location.text);
  }
}

bool Locations::ReadAlias(std::string_view name) {
  const char* start = in_->Position();
  const Location location = Resolved(ReadOptional());
  if (in_->Position() == start) return false;
  if (aliases_.Find(name) != nullptr) in_->Fail(name.data(), {"#", name, " is already defined"});
  aliases_.Insert(name, location);
  return true;
}

// No result depends on a location, so one that is not defined is no error.
void Locations::Resolve() {
  for (const Waiting& waiting : waiting_) {
    const Location location = Resolved(Resolved({waiting.alias, true}));
    if (!location.is_alias && !location.text.empty())
      waiting.instruction->set_source(location.text);
  }
}

}  // namespace picohlo::stablehlo
