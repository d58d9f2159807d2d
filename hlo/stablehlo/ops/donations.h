#ifndef PICOHLO_HLO_STABLEHLO_OPS_DONATIONS_H_
#define PICOHLO_HLO_STABLEHLO_OPS_DONATIONS_H_

#include "hlo/stablehlo/ops/scopes.h"

namespace picohlo::stablehlo {

// An argument with `tf.aliasing_output`, or with `jax.buffer_donor`, which leaves the result open.
struct Donation {
  static constexpr int64_t kAnyResult = -1;

  const char* at;
  int argument;
  int64_t result;
};

// Makes the module's aliases from those of its entry. A donor takes the first free result of its
// shape. An alias whose size is not known yet waits for shape refinement.
void AddAliases(Source& in, const Region& entry, List<Donation> donations);

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_OPS_DONATIONS_H_
