// The lexical facts on which the parser and the printer agree. None depends on the locale.
#ifndef PICOHLO_HLO_TEXT_CHARACTERS_H_
#define PICOHLO_HLO_TEXT_CHARACTERS_H_

#include <cstdint>
#include <string_view>

namespace picohlo {

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char ToLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }

// -1 for anything but a hexadecimal digit.
constexpr int HexValue(char c) {
  if (IsDigit(c)) return c - '0';
  return ToLower(c) >= 'a' && ToLower(c) <= 'f' ? ToLower(c) - 'a' + 10 : -1;
}

struct NameCharacterTable {
  constexpr NameCharacterTable() {
    for (char c = 'a'; c <= 'z'; ++c) allowed[+c] = allowed[c - 'a' + 'A'] = true;
    for (const char c : std::string_view("0123456789_.-")) allowed[+c] = true;
  }
  bool allowed[256] = {};
};
inline constexpr NameCharacterTable kNameCharacters;

constexpr bool IsNameCharacter(char c) { return kNameCharacters.allowed[static_cast<uint8_t>(c)]; }

// The letters of a convolution's input, kernel and output in `dim_labels`, in the order of
// ConvDims. Spatial dimensions past the tenth, which XLA cannot spell, are capitals.
inline constexpr std::string_view kDimLabelLetters[] = {"bf0123456789ABCD", "io0123456789ABCD",
                                                        "bf0123456789ABCD"};

// Takes the first word off a list that is separated by spaces.
constexpr std::string_view TakeWord(std::string_view& words) {
  size_t size = 0;
  while (size < words.size() && words[size] != ' ') ++size;
  const std::string_view word(words.data(), size);
  words.remove_prefix(size < words.size() ? size + 1 : size);
  return word;
}

constexpr bool ContainsWord(std::string_view words, std::string_view word) {
  while (!words.empty()) {
    if (TakeWord(words) == word) return true;
  }
  return false;
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_CHARACTERS_H_
