// How another pass joins refinement's walk, to keep sizes that are not constants.
#ifndef PICOHLO_PASSES_REFINEMENT_EXTENSION_H_
#define PICOHLO_PASSES_REFINEMENT_EXTENSION_H_

#include "passes/refinement/refinement.h"
#include "passes/refinement/site.h"

namespace picohlo::refinement {

// Instructions that are passed by reference belong to the old module. Errors go to the builder.
class Extension {
 public:
  // Of each parameter of the entry in turn: the dimensions whose input shape is only a bound.
  virtual DimMask DynamicDimensionsOf(const Instruction& parameter) = 0;
  // The entry has its parameters, whose values, by id, it may replace.
  virtual void Start(Builder& b, Value** values) = 0;
  // What the op becomes, or null to leave it to refinement.
  virtual Value* Rebuild(Site& site) = 0;
  // Told what refinement made of an op that was left to it.
  virtual void Describe(Site& site, Value& result) = 0;
  // `value` is what `op` made of `passed`: a callee's parameter, or the result of a loop or a hint.
  virtual void Inherit(Builder& b, Value& value, const Value& passed, const Instruction& op) = 0;
  // What a callee of `op` with one parameter is to give in the place of `root`.
  virtual Value* Return(Builder& b, Value& root, Value& parameter, const Instruction& op,
                        int callee) = 0;

 protected:
  ~Extension() = default;
};

// RefineShapes() without the verifier. The extension may be null.
Status Refine(Module& module, List<InputShape> inputs, Extension* extension, Arena& temp);

}  // namespace picohlo::refinement

#endif  // PICOHLO_PASSES_REFINEMENT_EXTENSION_H_
