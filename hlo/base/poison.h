// Tells AddressSanitizer which of the caller's bytes are in use. Without it these do nothing.
#ifndef PICOHLO_HLO_BASE_POISON_H_
#define PICOHLO_HLO_BASE_POISON_H_

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#define PICOHLO_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define PICOHLO_ASAN 1
#endif
#endif

#ifdef PICOHLO_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace picohlo {

#ifdef PICOHLO_ASAN
// The poisoned gap between allocations. It is also ASan's granularity.
inline constexpr size_t kGuardBytes = 8;
inline void Poison(const void* begin, size_t bytes) { __asan_poison_memory_region(begin, bytes); }
inline void Unpoison(const void* begin, size_t bytes) {
  __asan_unpoison_memory_region(begin, bytes);
}
#else
inline constexpr size_t kGuardBytes = 0;
inline void Poison(const void*, size_t) {}
inline void Unpoison(const void*, size_t) {}
#endif

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_POISON_H_
