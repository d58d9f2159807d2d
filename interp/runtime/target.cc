#include "interp/runtime/target.h"

#if defined(__x86_64__)
#include <cpuid.h>

#include "interp/runtime/x86_features.h"
#elif defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace picohlo {
namespace {

// Several names share a target until there are kernels for what sets them apart.
constexpr NamedTarget kNamedTargets[] = {
    {"x86-64", {0, 8}},
    {"x86-64-v2", {0, 8}},
    {"x86-64-v3", {Target::kAvx2, 8}},
    {"x86-64-v4", {Target::kAvx2, 8}},
    {"aarch64", {Target::kNeon, 8}},
    {"aarch64-dotprod", {Target::kNeon | Target::kNeonDot, 8}},
    {"cortex-m0plus", {0, 4}},
    {"cortex-m3", {0, 4}},
    {"cortex-m4", {0, 4}},
    {"cortex-m7", {0, 4}},
    {"cortex-m33", {0, 4}},
    {"cortex-m55", {0, 4}},
    {"wasm32", {0, 4}},
};

struct TargetNames {};

void AppendTo(TextWriter& out, const TargetNames& /*names*/) {
  out << "host";
  for (const NamedTarget& named : kNamedTargets) out << ", " << named.name;
}

}  // namespace

Target Target::Baseline() {
#if defined(__aarch64__)
  return {kNeon, sizeof(void*)};
#else
  return {0, sizeof(void*)};
#endif
}

// It does not use __builtin_cpu_supports(), which knows F16C only in some compilers.
Target Target::Host() {
  Target host = Baseline();
#if defined(__x86_64__)
  X86Features cpu;
  uint32_t eax = 0;
  uint32_t ebx = 0;
  uint32_t ecx = 0;
  uint32_t edx = 0;
  __cpuid(1, eax, ebx, cpu.leaf1_ecx, edx);
  // Without it XGETBV would fault. With it the CPU has leaf 13, and so leaf 7.
  if ((cpu.leaf1_ecx & X86Features::kOsUsesXsave) == 0) return host;
  __cpuid_count(7, 0, eax, cpu.leaf7_ebx, ecx, edx);
  asm volatile("xgetbv" : "=a"(cpu.xcr0), "=d"(edx) : "c"(0));
  if (cpu.RunsAvx2Kernels()) host.features |= kAvx2;
#elif defined(__aarch64__) && defined(__ARM_FEATURE_DOTPROD)
  host.features |= kNeonDot;
#elif defined(__aarch64__) && defined(__linux__)
  if ((getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0) host.features |= kNeonDot;
#endif
  return host;
}

StatusOr<Target> Target::Named(std::string_view name, Arena& arena) {
  if (name == "host") return Host();
  for (const NamedTarget& named : kNamedTargets) {
    if (named.name == name) return named.target;
  }
  return InvalidArgument(arena, "there is no target \"", CutName(name), "\"; the targets are ",
                         TargetNames{});
}

List<NamedTarget> NamedTargets() { return kNamedTargets; }

void AppendTo(TextWriter& out, const Target& target) {
  constexpr std::string_view kIsaNames[] = {"scalar", "AVX2", "NEON"};
  out << target.pointer_bytes * 8 << "-bit " << kIsaNames[static_cast<int>(target.isa())];
  if (target.Has(Target::kNeonDot)) out << " with dot products";
}

}  // namespace picohlo
