#ifndef PICOHLO_HLO_BASE_FLOAT_ENVIRONMENT_H_
#define PICOHLO_HLO_BASE_FLOAT_ENVIRONMENT_H_

#include <cstdint>

namespace picohlo {

// Within its scope this thread rounds to nearest, keeps subnormals and traps nothing, whatever the
// caller had set. The caller's modes come back at the end.
class ScopedFloatEnvironment {
 public:
  ScopedFloatEnvironment();
  ScopedFloatEnvironment(const ScopedFloatEnvironment&) = delete;
  ScopedFloatEnvironment& operator=(const ScopedFloatEnvironment&) = delete;
  ~ScopedFloatEnvironment();

 private:
  uintptr_t saved_;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_FLOAT_ENVIRONMENT_H_
