// Kernels come in families, so that a program links only those that it lists. Nothing refers to a
// family's code by symbol: lowering finds it in the caller's list, by opcode or by name.
#ifndef PICOHLO_INTERP_LOWER_KERNEL_FAMILY_H_
#define PICOHLO_INTERP_LOWER_KERNEL_FAMILY_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/list.h"
#include "interp/lower/image_writer.h"
#include "interp/simd/isa.h"

namespace picohlo {

class Module;
struct LoweringRule;

// Patterns are raised in this order, whatever that of the families. An epilogue could take the ops
// of a larger pattern apart, and a layer group is made of contractions with their epilogues.
enum class RaiseOrder : uint8_t { kPatterns, kEpilogues, kLayerGroups };

struct KernelFamily {
  // Earlier families, and their earlier rules, are asked first, and all before the built-in
  // lowering.
  List<LoweringRule> rules;
  // Of "f32_math", the target is //interp/kernels:f32_math and the constant is kF32MathKernels.
  std::string_view name;
  // What KernelSource gives for that name. Those who ask for it know its type.
  const void* table = nullptr;
  // The pass that raises the patterns that the family has kernels for, to the ops that its rules
  // take. Lower() runs those of the listed families first, and each says if it changed the module.
  StatusOr<bool> (*raise)(Module& module) = nullptr;
  RaiseOrder raise_order = RaiseOrder::kPatterns;
};

// The families that the caller listed.
class KernelSource {
 public:
  virtual ImageWriter& image() = 0;
  virtual Target target() const = 0;
  Isa isa() const { return target().isa(); }
  // The table of a family. If it is not listed this gives null, and lowering fails with an error
  // that names it.
  virtual const void* RequireFamily(std::string_view name) = 0;
  // The same with no error, for a family that changes nothing but speed.
  virtual const void* FindFamily(std::string_view name) = 0;

 protected:
  ~KernelSource() = default;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_KERNEL_FAMILY_H_
