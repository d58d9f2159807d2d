#include "interp/kernels/simd/isa.h"

#if defined(__x86_64__)
#include <cpuid.h>

#include "interp/kernels/simd/x86_features.h"
#endif

namespace picohlo {

// Not by __builtin_cpu_supports(), which knows F16C only in some compilers.
Isa BestIsa() {
#if defined(__x86_64__)
  X86Features cpu;
  uint32_t eax = 0;
  uint32_t ebx = 0;
  uint32_t ecx = 0;
  uint32_t edx = 0;
  __cpuid(1, eax, ebx, cpu.leaf1_ecx, edx);
  // Without it XGETBV would fault. With it the CPU has leaf 13, and so leaf 7.
  if ((cpu.leaf1_ecx & X86Features::kOsUsesXsave) == 0) return Isa::kBase;
  __cpuid_count(7, 0, eax, cpu.leaf7_ebx, ecx, edx);
  asm volatile("xgetbv" : "=a"(cpu.xcr0), "=d"(edx) : "c"(0));
  if (cpu.RunsAvx2Kernels()) return Isa::kAvx2;
#endif
  return Isa::kBase;
}

}  // namespace picohlo
