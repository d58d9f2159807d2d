#include "tools/cli/keywords.h"

#include <algorithm>
#include <cctype>
#include <string_view>
#include <unordered_map>

namespace picohlo::cli {
namespace {

// No pytree is this deep. The limit keeps the time linear in the length of a name.
constexpr size_t kMaxKeys = 64;

bool IsInWord(unsigned char byte) { return byte >= 0x80 || std::isalnum(byte) != 0; }

// A name's words, each with a space before it, and the offsets at which the keys of its path start.
struct Path {
  explicit Path(std::string_view name) {
    for (auto gap = name.begin();;) {
      const auto word = std::find_if(gap, name.end(), IsInWord);
      if (word == name.end()) break;
      const auto end = std::find_if_not(word, name.end(), IsInWord);
      // `log_scale` is one key, which `scale` does not name. But HLO spells `x[0]` as `x_0_`.
      const std::string_view separator(gap, word);
      const bool is_index =
          std::isdigit(static_cast<unsigned char>(*word)) != 0 && end != name.end() && *end == '_';
      const bool goes_on = separator == " " || separator == "-" || (separator == "_" && !is_index);
      if (words.empty() || !goes_on) key_starts.push_back(words.size());
      words.append(" ").append(word, end);
      gap = end;
    }
  }

  std::string words;
  std::vector<size_t> key_starts;
};

}  // namespace

std::vector<int> MatchKeywords(List<std::string> parameters, List<std::string> keywords) {
  std::unordered_map<std::string, int> by_name;
  std::unordered_map<std::string, int> by_words;
  for (int i = 0; i < keywords.size(); ++i) {
    by_name.emplace(keywords[i], i);
    const auto [entry, is_new] = by_words.emplace(Path(keywords[i]).words, i);
    if (!is_new) entry->second = kNoKeyword;
  }
  const auto best_for = [&](const std::string& name) {
    if (const auto exact = by_name.find(name); exact != by_name.end()) return exact->second;
    const Path path(name);
    for (size_t key = 0; key < path.key_starts.size(); ++key) {
      if (key > 0 && key + kMaxKeys < path.key_starts.size()) continue;
      const auto found = by_words.find(path.words.substr(path.key_starts[key]));
      if (found != by_words.end()) return found->second;
    }
    return kNoKeyword;
  };

  std::vector<int> matches;
  std::vector<int> takers(keywords.size());
  for (const std::string& parameter : parameters) {
    matches.push_back(best_for(parameter));
    if (matches.back() != kNoKeyword) ++takers[matches.back()];
  }
  for (int& match : matches) {
    if (match != kNoKeyword && takers[match] > 1) match = kNoKeyword;
  }
  return matches;
}

}  // namespace picohlo::cli
