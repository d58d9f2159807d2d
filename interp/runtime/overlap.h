// Finds the caller's arrays that share memory.
#ifndef PICOHLO_INTERP_RUNTIME_OVERLAP_H_
#define PICOHLO_INTERP_RUNTIME_OVERLAP_H_

#include <cstdint>

namespace picohlo {

template <typename Memory>
uintptr_t StartOf(const Memory& memory) {
  return reinterpret_cast<uintptr_t>(memory.data);
}

// Whether two things that have `data` and `bytes` share a byte.
template <typename A, typename B>
bool Overlap(const A& a, const B& b) {
  return StartOf(a) <= StartOf(b) ? StartOf(b) - StartOf(a) < a.bytes && b.bytes != 0
                                  : StartOf(a) - StartOf(b) < b.bytes && a.bytes != 0;
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_OVERLAP_H_
