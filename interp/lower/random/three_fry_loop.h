// Recognises the loop in which jax.random runs the rounds of ThreeFry.
#ifndef PICOHLO_INTERP_LOWER_RANDOM_THREE_FRY_LOOP_H_
#define PICOHLO_INTERP_LOWER_RANDOM_THREE_FRY_LOOP_H_

#include <cstdint>
#include <optional>

#include "hlo/ir/instruction.h"

namespace picohlo {

// Where the arguments of ThreeFryRounds() lie in the loop's state. Nothing reads the rest of the
// result. There is one key for each run of consecutive words.
struct ThreeFryLoop {
  int keys[3];
  int words[2];
};

std::optional<ThreeFryLoop> MatchThreeFryLoop(const Instruction& loop);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_RANDOM_THREE_FRY_LOOP_H_
