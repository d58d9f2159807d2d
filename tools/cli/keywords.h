// Matches the names of a file's arrays with the names of parameters.
#ifndef PICOHLO_TOOLS_CLI_KEYWORDS_H_
#define PICOHLO_TOOLS_CLI_KEYWORDS_H_

#include <string>
#include <vector>

#include "hlo/base/list.h"

namespace picohlo::cli {

inline constexpr int kNoKeyword = -1;

// For each parameter, the position of the keyword that names it and no other, or kNoKeyword.
//
// A parameter is named by its path in a pytree, as in `params['dense']['w']`, or by what HLO makes
// of that, `params__dense____w__`. A keyword is that path or its end, with any punctuation: `w`,
// `dense/w` or `params.dense.w`. Of those that fit, a parameter takes the longest.
std::vector<int> MatchKeywords(List<std::string> parameters, List<std::string> keywords);

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_KEYWORDS_H_
