// The machine that an image is made for.
#ifndef PICOHLO_INTERP_RUNTIME_TARGET_H_
#define PICOHLO_INTERP_RUNTIME_TARGET_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/list.h"
#include "hlo/base/status.h"

namespace picohlo {

// An instruction set for which the kernels are built. A library has those of its own platform.
enum class Isa : uint8_t {
  // Plain C++, with no vectors.
  kPortable,
  kAvx2,
  kNeon,
};

// Lowering for one target gives the same bytes on every host.
struct Target {
  // The features that picohlo has kernels for. Each is one bit.
  enum Feature : uint32_t {
    // It includes FMA and F16C.
    kAvx2 = 1U << 0,
    kNeon = 1U << 1,
    // Arm's dot-product extension, which has the 4-way int8 dot `sdot`.
    kNeonDot = 1U << 2,
  };

  // This CPU. It is the only code that asks the processor, which is slow in a virtual machine.
  static Target Host();
  // What every CPU that runs this library has.
  static Target Baseline();
  // The target with a name from NamedTargets(), or Host() for "host". The error lists the names.
  static StatusOr<Target> Named(std::string_view name, Arena& arena);

  constexpr bool Has(uint32_t wanted) const { return (features & wanted) == wanted; }
  constexpr Isa isa() const {
    if (Has(kAvx2)) return Isa::kAvx2;
    return Has(kNeon) ? Isa::kNeon : Isa::kPortable;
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
