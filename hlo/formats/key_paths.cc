#include "hlo/formats/key_paths.h"

#include "hlo/base/hash_table.h"
#include "hlo/base/vector.h"

namespace picohlo {
namespace {

// No pytree is this deep. The limit keeps the time linear in the length of a path.
constexpr int kMaxKeys = 64;

bool IsDigit(char byte) { return byte >= '0' && byte <= '9'; }

bool IsInWord(char byte, Spelling spelling) {
  if (spelling == Spelling::kKeys) {
    return std::string_view("./[]'\"\\").find(byte) == std::string_view::npos;
  }
  return (byte & 0x80) != 0 || IsDigit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

// Gives the words of a path, each after a `/`, and the offsets in that at which its keys start.
std::string_view Normalize(std::string_view path, Spelling spelling, Vector<size_t>& key_starts,
                           Arena& arena) {
  key_starts.clear();
  auto* text = static_cast<char*>(arena.Allocate(path.size() + 1, 1));
  if (text == nullptr) return {};
  TextWriter out(text, path.size() + 1);
  for (size_t gap = 0, end = 0;; gap = end) {
    size_t word = gap;
    while (word < path.size() && !IsInWord(path[word], spelling)) ++word;
    if (word == path.size()) return out.text();
    for (end = word; end < path.size() && IsInWord(path[end], spelling);) ++end;
    // `log_scale` is one key, which `scale` does not name. But HLO spells `x[0]` as `x_0_`.
    const char separator = word == gap + 1 ? path[gap] : '/';
    const bool is_index = IsDigit(path[word]) && end < path.size() && path[end] == '_';
    const bool goes_on = separator == ' ' || separator == '-' || (separator == '_' && !is_index);
    if (gap == 0 || !goes_on) key_starts.push_back(out.needed_bytes());
    out << '/' << std::string_view(path.data() + word, end - word);
  }
}

// Positions by text. A text that several have is there once, with -1.
class Index {
 public:
  explicit Index(Arena& arena) : entries_(arena) {}

  void Add(std::string_view text, int position) {
    int* found = Find(text);
    if (found != nullptr) *found = -1;
    if (found == nullptr) entries_.Insert(HashText(text), {text, position});
  }

  int* Find(std::string_view text) const {
    Entry* entry = entries_.Find(HashText(text), [&](const Entry& e) { return e.text == text; });
    return entry != nullptr ? &entry->position : nullptr;
  }

 private:
  struct Entry {
    std::string_view text;
    int position;
  };

  HashTable<Entry> entries_;
};

// A path's advantages over others that take the same name.
constexpr uint8_t kNamedInFull = 1;
constexpr uint8_t kHasNamedSibling = 2;

// What the paths that take one name have among them.
struct Rivals {
  int count = 0;
  int winners = 0;
  uint8_t advantages = 0;
};

Status Arbitrate(List<KeyPath> paths, int name_count, uint8_t* advantages, NameMatch* matches,
                 Arena& temp) {
  auto* rivals = temp.NewArray<Rivals>(name_count + int64_t{1});
  auto* is_named = temp.NewArray<bool>(paths.size());
  PICOHLO_RETURN_IF_ERROR(temp.status());
  const auto rivals_of = [&](int i) -> Rivals& { return rivals[matches[i].name + 1]; };
  for (int i = 0; i < paths.size(); ++i) ++rivals_of(i).count;
  for (int i = 0; i < paths.size(); ++i) {
    is_named[paths[i].argument] |= matches[i].name >= 0 && rivals_of(i).count == 1;
  }
  for (int i = 0; i < paths.size(); ++i) {
    if (is_named[paths[i].argument]) advantages[i] |= kHasNamedSibling;
    rivals_of(i).advantages |= advantages[i];
  }
  for (int i = 0; i < paths.size(); ++i) {
    if (advantages[i] == rivals_of(i).advantages) ++rivals_of(i).winners;
  }
  for (int i = 0; i < paths.size(); ++i) {
    if (matches[i].name < 0) continue;
    matches[i].is_ambiguous = rivals_of(i).winners != 1;
    if (!matches[i].is_ambiguous && advantages[i] != rivals_of(i).advantages) matches[i] = {};
  }
  return OkStatus();
}

}  // namespace

Status MatchKeyPaths(List<KeyPath> paths, List<std::string_view> names, Spelling spelling,
                     NameMatch* matches, Arena& arena) {
  TempArena temp(arena);
  Vector<size_t> key_starts(temp);
  Index exact(temp);
  Index normalized(temp);
  for (int i = 0; i < names.size() && !temp.exhausted(); ++i) {
    exact.Add(names[i], i);
    normalized.Add(Normalize(names[i], spelling, key_starts, temp), i);
  }
  auto* advantages = temp.NewArray<uint8_t>(paths.size());
  for (int i = 0; i < paths.size(); ++i) {
    const std::string_view path = Normalize(paths[i].text, spelling, key_starts, temp);
    PICOHLO_RETURN_IF_ERROR(temp.status());
    const int* found = paths[i].text.empty() ? nullptr : exact.Find(paths[i].text);
    int left_out = 0;
    for (int key = 0; key < key_starts.size() && found == nullptr; ++key) {
      if (key > 0 && key + kMaxKeys < key_starts.size()) continue;
      found = normalized.Find({path.data() + key_starts[key], path.size() - key_starts[key]});
      left_out = key;
    }
    matches[i] = {found != nullptr ? *found : -1};
    if (left_out <= (IsByPosition(paths[i].text) ? 2 : 1)) advantages[i] = kNamedInFull;
  }
  return Arbitrate(paths, names.size(), advantages, matches, temp);
}

}  // namespace picohlo
