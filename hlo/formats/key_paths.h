// Which name is for which parameter, when each spells a path in a pytree in its own way.
#ifndef PICOHLO_HLO_FORMATS_KEY_PATHS_H_
#define PICOHLO_HLO_FORMATS_KEY_PATHS_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"

namespace picohlo {

// What separates the keys of a path.
enum class Spelling : uint8_t {
  // `.`, `/`, brackets and quotes do, as in `dense/w` or `params['dense'].w`.
  kKeys,
  // Any punctuation does, as in HLO's `params__dense____w__`. Only the words count.
  kWords,
};

struct KeyPath {
  std::string_view text;
  // The number of the argument that it is a leaf of, which is below the number of paths.
  int argument = 0;
};

struct NameMatch {
  // A position among the names, or -1.
  int name = -1;
  // The name fits another path as well, so neither has it.
  bool is_ambiguous = false;
};

// Sets a match for each path. A name fits if it is the path or its last keys, and a path takes the
// longest that fits. Where several take one name, it goes to the one that has each advantage that
// any has: that the name leaves out no more than the argument, and that another leaf of that
// argument has a name to itself.
Status MatchKeyPaths(List<KeyPath> paths, List<std::string_view> names, Spelling spelling,
                     NameMatch* matches, Arena& arena);

// Whether the path starts with the argument's position, as `args[0]` or `kwargs['x']` does.
inline bool IsByPosition(std::string_view path) {
  return path.starts_with("args[") || path.starts_with("kwargs[");
}

}  // namespace picohlo

#endif  // PICOHLO_HLO_FORMATS_KEY_PATHS_H_
