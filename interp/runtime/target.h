// The machine that an image is made for.
#ifndef PICOHLO_INTERP_RUNTIME_TARGET_H_
#define PICOHLO_INTERP_RUNTIME_TARGET_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/list.h"
#include "hlo/base/status.h"
#include "interp/simd/instruction_sets.h"

namespace picohlo {

// Lowering for one target gives the same bytes on every host.
struct Target {
  using enum cpu::Feature;

  // This CPU. It is the only code that asks the processor, which is slow in a virtual machine.
  static Target Host();
  // What every CPU that runs this library has.
  static Target Baseline();
  // The target with a name from NamedTargets(), or Host() for "host". The error lists the names.
  static StatusOr<Target> Named(std::string_view name, Arena& arena);

  constexpr bool Has(uint32_t wanted) const { return (features & wanted) == wanted; }
  constexpr Isa isa() const {
    Isa last = Isa::kPortable;
#pragma GCC unroll 16
    for (const cpu::FeatureInfo& info : cpu::kFeatures) last = Has(info.feature) ? info.isa : last;
    return last;
  }
  // No array and no workspace may be larger, since kernels count in ptrdiff_t.
  constexpr int64_t max_bytes() const { return pointer_bytes < 8 ? INT32_MAX : INT64_MAX; }
  // Whether this library runs an image for this target on `host`.
  bool RunsOn(Target host) const {
    return host.Has(features) && Has(Baseline().features) && pointer_bytes <= host.pointer_bytes;
  }

  bool operator==(const Target&) const = default;

  uint32_t features = 0;
  uint32_t pointer_bytes = 8;
};

struct NamedTarget {
  std::string_view name;
  Target target;
};
List<NamedTarget> NamedTargets();

// Writes a description such as "64-bit AVX2".
void AppendTo(TextWriter& out, const Target& target);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_TARGET_H_
