// Kernels come in families, so that a program links only those that it lists. Nothing refers to a
// family's code by symbol: lowering finds it in the caller's list, by opcode or by key.
#ifndef PICOHLO_INTERP_LOWER_SCHEDULE_KERNEL_FAMILY_H_
#define PICOHLO_INTERP_LOWER_SCHEDULE_KERNEL_FAMILY_H_

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "hlo/base/list.h"
#include "hlo/base/status.h"
#include "interp/runtime/target.h"

namespace picohlo {

class Module;
struct LoweringRule;
struct LowerOptions;

enum class FamilyId : uint8_t {
  kNone,
#define PICOHLO_FAMILY(Name, ...) k##Name,
#include "interp/lower/schedule/families.inc"
};

// It gives a name such as "f32_math".
std::string_view FamilyName(FamilyId id);

// Written as the family's constant, such as kF32MathKernels.
struct FamilyConstant {
  FamilyId id;
};
void AppendTo(TextWriter& out, const FamilyConstant& constant);

// Names a family and the type of its table, so that neither side can mistake that type.
template <typename Table>
struct FamilyKey {
  FamilyId id;
};

// Patterns are raised in this order, whatever that of the families. An epilogue could take the ops
// of a larger pattern apart, and a layer group is made of contractions with their epilogues.
enum class RaiseOrder : uint8_t { kQuantized, kPatterns, kWeights, kEpilogues, kLayerGroups };

// The Raise of a pass that goes by neither the options nor the target.
template <StatusOr<bool> (*kPass)(Module&)>
StatusOr<bool> RaiseWith(Module& module, const LowerOptions& /*options*/, Target /*target*/) {
  return kPass(module);
}

struct KernelFamily {
  // It says whether it changed the module.
  using Raise = StatusOr<bool> (*)(Module& module, const LowerOptions& options, Target target);

  template <typename Table>
  constexpr KernelFamily(FamilyKey<Table> key, List<LoweringRule> its_rules,
                         const std::type_identity_t<Table>* its_table = nullptr,
                         Raise its_raise = nullptr, RaiseOrder order = RaiseOrder::kPatterns)
      : rules(its_rules), table(its_table), raise(its_raise), raise_order(order), id(key.id) {}

  // Earlier families, and their earlier rules, are asked first, and all before the built-in
  // lowering.
  List<LoweringRule> rules;
  const void* table;
  // The pass that raises the patterns that the family has kernels for, to the ops that its rules
  // take. Lower() runs those of the listed families first.
  Raise raise;
  RaiseOrder raise_order;
  FamilyId id;
};

#define PICOHLO_FAMILY(Name, name, Table, ...)                             \
  struct Table;                                                            \
  inline constexpr FamilyKey<Table> k##Name##Family = {FamilyId::k##Name}; \
  extern const KernelFamily k##Name##Kernels;
#include "interp/lower/schedule/families.inc"

// Referring to it links them all.
inline constexpr const KernelFamily* kAllFamilies[] = {
#define PICOHLO_FAMILY(Name, ...) &k##Name##Kernels,
#include "interp/lower/schedule/families.inc"
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_SCHEDULE_KERNEL_FAMILY_H_
