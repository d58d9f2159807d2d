#ifndef PICOHLO_INTERP_REFERENCE_OPS_FORMULA_H_
#define PICOHLO_INTERP_REFERENCE_OPS_FORMULA_H_

#include "interp/reference/ops/op.h"

namespace picohlo::reference {

// A computation of elementwise ops on scalars, evaluated with its narrow floats widened.
class Formula {
 public:
  // Whether the computation has only parameters, scalar constants, elementwise ops and a root
  // tuple, and nothing whose meaning depends on the width of a float.
  static bool Suits(const Computation& computation);

  // Until it is built, a Formula widens nothing and cannot be run.
  Formula() = default;
  // Every float that is narrower than `narrowest` is computed as one of those. Check the op's
  // status() afterwards.
  void Build(Op& op, const Computation& computation, ElementType narrowest);
  bool is_built() const { return values_ != nullptr; }

  ElementType Widened(ElementType type) const {
    return IsFloat(type) && BitWidth(type) < BitWidth(narrowest_) ? narrowest_ : type;
  }
  // The arguments and the results have the widened types.
  std::byte* argument(int i) const { return ValueOf(computation_->parameter(i)).element; }
  const std::byte* result(int i) const;
  void Run() const;

 private:
  struct Value {
    ElementType type;
    std::byte element[16];
  };

  Value& ValueOf(const Instruction* instruction) const {
    return values_[numbers_[instruction->id()]];
  }

  const Computation* computation_ = nullptr;
  ElementType narrowest_ = ElementType::kInvalid;
  // The place in `values_` of each instruction, by its id.
  int* numbers_ = nullptr;
  Value* values_ = nullptr;
};

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_OPS_FORMULA_H_
