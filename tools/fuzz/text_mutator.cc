// Changing bytes seldom leaves a module valid, so half of the mutations change words instead: one
// of them, or every one alike, which keeps shapes and types in agreement.
#include <cctype>
#include <cstring>
#include <string>
#include <vector>

#include "tools/arrays/random.h"
#include "tools/fuzz/support.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace picohlo::fuzz {
namespace {

using Words = std::vector<std::string>;

// Words that may stand for one another.
const std::vector<Words>& Families() {
  static const std::vector<Words> kFamilies = {
      {"pred", "s2",  "s4",       "u4",       "s8",  "u8",   "s16", "u16", "s32", "u32",
       "s64",  "u64", "f8e4m3fn", "f4e2m1fn", "f16", "bf16", "f32", "f64", "c64", "c128"},
      {"i1", "i4", "i8", "ui8", "i16", "i32", "ui32", "i64", "ui64", "f8E5M2", "f16", "bf16", "f32",
       "f64"},
      {"add", "subtract", "multiply", "divide", "remainder", "maximum", "minimum", "power", "and",
       "or", "xor", "atan2"},
      {"negate", "abs", "sign", "not", "popcnt", "sqrt", "tanh", "log", "floor", "real", "imag",
       "copy", "convert", "reshape", "bitcast"},
      {"EQ", "NE", "LT", "LE", "GT", "GE"},
      {"true", "false"},
  };
  return kFamilies;
}

bool IsNumber(const std::string& word) { return std::isdigit(static_cast<uint8_t>(word[0])) != 0; }

// Numbers, words and single signs. The 'x' of "2x3xf32" is a sign.
Words Split(std::string_view text) {
  Words words;
  for (size_t start = 0, end = 1; start < text.size(); start = end++) {
    const auto first = static_cast<uint8_t>(text[start]);
    const bool is_word =
        std::isalpha(first) != 0 && (first != 'x' || words.empty() || !IsNumber(words.back()));
    for (; end < text.size(); ++end) {
      const auto next = static_cast<uint8_t>(text[end]);
      if (is_word ? std::isalnum(next) == 0 : !std::isdigit(first) || !std::isdigit(next)) break;
    }
    words.emplace_back(text.substr(start, end - start));
  }
  return words;
}

std::string AnotherNumber(arrays::Random& random, const std::string& number) {
  if (random.OneIn(8)) return random.Choose({"<=", "-"}) + number;
  if (!random.OneIn(3)) return std::to_string(random.Between(0, random.Choose({2, 9, 70})));
  const uint64_t power = uint64_t{1} << random.Choose({8, 10, 16, 24, 31, 32, 47, 56, 62, 63});
  return std::to_string(power + random.Between(-1, 1));
}

// Empty if there is none.
std::string Substitute(arrays::Random& random, const std::string& word) {
  if (IsNumber(word)) return AnotherNumber(random, word);
  std::string other;
  for (const Words& family : Families()) {
    if (List<std::string>(family).Contains(word) && (other.empty() || random.OneIn(2))) {
      other = random.Choose(family);
    }
  }
  return other;
}

void ChangeAWord(arrays::Random& random, Words& words) {
  for (int attempt = 0; attempt < 50; ++attempt) {
    std::string& chosen = words[random.Bits() % words.size()];
    const std::string old = chosen;
    const std::string other = Substitute(random, old);
    if (other.empty()) continue;
    chosen = other;
    if (random.OneIn(2)) return;
    for (std::string& word : words) {
      if (word == old) word = other;
    }
    return;
  }
}

// HLO's parser infers a shape that is left out, which then follows changes to the operands.
void DropDeclaredShapes(Words& words) {
  for (size_t i = 0; i + 3 < words.size(); ++i) {
    if (words[i] != "=" || words[i + 1] != " " || words[i + 3] != "[") continue;
    size_t end = i + 2;
    while (end + 1 < words.size() && words[end] != " ") ++end;
    const Words needing = {"parameter", "constant", "iota",   "broadcast", "reshape",
                           "convert",   "bitcast",  "custom", "rng"};
    if (end + 1 == words.size() || List<std::string>(needing).Contains(words[end + 1])) continue;
    for (size_t j = i + 2; j <= end; ++j) words[j].clear();
  }
}

}  // namespace
}  // namespace picohlo::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  picohlo::arrays::Random random(seed);
  if (size == 0 || random.OneIn(2)) return LLVMFuzzerMutate(data, size, max_size);
  picohlo::fuzz::Words words = picohlo::fuzz::Split(picohlo::fuzz::AsText(data, size));
  picohlo::fuzz::ChangeAWord(random, words);
  if (random.OneIn(8)) picohlo::fuzz::DropDeclaredShapes(words);
  std::string text;
  for (const std::string& word : words) text += word;
  return text.size() <= max_size ? text.copy(reinterpret_cast<char*>(data), max_size) : size;
}
