// What an x86 CPU says of itself, apart from the asking so that it can be tested on any machine.
#ifndef PICOHLO_INTERP_RUNTIME_X86_FEATURES_H_
#define PICOHLO_INTERP_RUNTIME_X86_FEATURES_H_

#include <cstdint>

namespace picohlo {

struct X86Features {
  // These bits are in ECX of CPUID's leaf 1.
  static constexpr uint32_t kFma = 1U << 12;
  static constexpr uint32_t kOsUsesXsave = 1U << 27;
  static constexpr uint32_t kAvx = 1U << 28;
  static constexpr uint32_t kF16c = 1U << 29;
  // This bit is in EBX of leaf 7.
  static constexpr uint32_t kAvx2 = 1U << 5;
  // These bits of XCR0 say that the operating system saves the XMM and YMM registers.
  static constexpr uint32_t kYmmState = 0b110;

  // A hypervisor or an emulator may hide any one of them.
  constexpr bool RunsAvx2Kernels() const {
    constexpr uint32_t kNeeded = kFma | kOsUsesXsave | kAvx | kF16c;
    return (leaf1_ecx & kNeeded) == kNeeded && (leaf7_ebx & kAvx2) != 0 &&
           (xcr0 & kYmmState) == kYmmState;
  }

  uint32_t leaf1_ecx = 0;
  uint32_t leaf7_ebx = 0;
  uint32_t xcr0 = 0;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_X86_FEATURES_H_
