#include "hlo/text/print/name_scope.h"

#include "hlo/text/characters.h"
#include "hlo/types/element_type.h"

namespace picohlo {
namespace {

bool CanStartName(char c) { return c == '_' || (ToLower(c) >= 'a' && ToLower(c) <= 'z'); }

bool IsValid(std::string_view name) {
  for (const char character : name) {
    if (!IsNameCharacter(character)) return false;
  }
  return !name.empty() && CanStartName(name[0]);
}

}  // namespace

std::string_view NameScope::Claim(std::string_view name) {
  const uint64_t hash = HashText(name);
  if (!IsValid(name) || taken_.Find(hash, [&](std::string_view other) { return other == name; })) {
    return {};
  }
  taken_.Insert(hash, name);
  return name;
}

std::string_view NameScope::Invent(std::string_view base) {
  const size_t capacity = base.size() + sizeof("_.2147483647");
  auto* buffer = static_cast<char*>(names_.Allocate(capacity, 1));
  if (buffer == nullptr) return {};
  TextWriter stem(buffer, capacity);
  if (!CanStartName(base[0])) stem << '_';
  for (const char character : base) stem << (IsNameCharacter(character) ? character : '_');
  std::string_view name = Claim(stem.text());
  // The suffix never goes back, so all the tries together are linear.
  while (name.empty()) {
    TextWriter numbered = stem;
    numbered << '.' << ++last_suffix_;
    name = Claim(numbered.text());
  }
  return name;
}

void PrintName(std::string_view name, TextWriter& out) {
  constexpr std::string_view kKeywords =
      "ROOT ENTRY HloModule FileNames FunctionNames FileLocations StackFrames true false inf nan "
      "maximal replicated manual unknown";
  const bool plain =
      name.find('.') != std::string_view::npos ||
      (!ContainsWord(kKeywords, name) && ElementTypeNamed(name) == ElementType::kInvalid);
  if (!plain) out << '%';
  out << name;
}

}  // namespace picohlo
