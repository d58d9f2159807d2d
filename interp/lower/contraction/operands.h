// Getting the operands and the result of a contraction to and from its kernel.
#ifndef PICOHLO_INTERP_LOWER_CONTRACTION_OPERANDS_H_
#define PICOHLO_INTERP_LOWER_CONTRACTION_OPERANDS_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/vector.h"
#include "interp/kernels/contraction/kernels.h"
#include "interp/lower/contraction/contraction.h"
#include "interp/lower/contraction/patches.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// An array in memory. The stride of an axis of size 1 is 0.
struct Placed {
  Region first;
  PerAxis strides = {};
};

// Gives the array where it lies if every axis has a stride there, or else a transposed copy.
Placed Place(Lowering& lowering, const AxisView& view);
Placed PlaceTransposed(Lowering& lowering, const AxisView& view);

// A factor of `b` that is left to the kernels or to packing.
struct Scale {
  ScaleAxis axis = ScaleAxis::kNone;
  const Instruction* value = nullptr;
  // If not 0, each quantisation group of this many rows has its own scale for each column.
  int64_t quant_group_size = 0;
};

// Adds a step that copies `a` to scratch as `type`, padded and scaled, with its depth adjacent, or
// for a depthwise kernel its channels. One more element after it may be read.
Placed StageInput(Lowering& lowering, const Contraction& contraction, const Placed& a,
                  ElementType type, const InputPadding& padding = {}, const Scale& scale = {});

// A rule describes its kernel here, and adds no step, if the kernel is a layer of a group. It plans
// for one task that needs the whole result, and for operands that it need not copy.
struct GroupedLayer {
  struct Operand {
    Address* address;
    Region region;
    bool is_output;
  };

  // Adds the kernel's parameters to the image. It gives null if there is no room.
  template <ImagePart Params>
  Params* New(ImageWriter& image) {
    ImageRef<Params> ref;
    Params* params = image.New(ref);
    parameters = {ref.offset};
    return params;
  }

  // The group gives these two. Unless the layer is the last, it writes to `result`.
  int tasks = 1;
  Region result;
  ImageRef<void> parameters;
  // The group binds them once it has added its step.
  Vector<Operand>* operands = nullptr;
};

// The result and the epilogue's operands, from asking for them to adding the step.
class ContractionStep {
 public:
  ContractionStep(Lowering& lowering, const Contraction& contraction);

  const PerAxis& out_strides() const { return out_.strides; }
  // These are the prefixes of the result that a run needs.
  List<NeededPrefix> needed() const { return needed_; }
  // Gives as many tasks as the work deserves, but no more than `most`.
  int TaskCount(int64_t most) const;
  // Gives scratch of this size for each of the tasks.
  Region NewScratch(int64_t bytes, int tasks) const;

  // Adds a step, and fills in all its GemmOperands but `tasks`. It gives null after an error.
  template <typename Params>
  Params* Add(const StepKernel<Params>& kernel, std::string_view name, const Placed& a,
              const Placed& b, uint32_t variant = 0) {
    Params* params = New(kernel, name, variant);
    if (params != nullptr) Fill(params->operands, a, b);
    return params;
  }
  // The same for a step whose parameters start as `plan`.
  template <typename Params>
  Params* Add(const StepKernel<Params>& kernel, const Params& plan, std::string_view name,
              const Placed& a, const Placed& b) {
    Params* params = New(kernel, name, 0);
    if (params != nullptr) Fill((*params = plan).operands, a, b);
    return params;
  }
  // These two are for the step's other operands.
  void BindInput(Address& address, Region region) { Bind(address, region, false); }
  void BindOutput(Address& address, Region region) { Bind(address, region, true); }

  // Lets the result reuse a residual's buffer. The kernel must be a float one with no scale, which
  // reads a residual's element only before it writes that of the result.
  void AllowOverwritingResiduals(const Placed& a, const Placed& b);

  // Call it last. It rounds the sums, if the result is narrower.
  Status Finish();

 private:
  template <typename Params>
  Params* New(const StepKernel<Params>& kernel, std::string_view name, uint32_t variant) {
    if (contraction_.layer != nullptr) return contraction_.layer->New<Params>(lowering_.image());
    return lowering_.AddStep(kernel, *contraction_.op, name, 2 * contraction_.multiply_adds(),
                             variant);
  }
  void Bind(Address& address, Region region, bool is_output);
  void Fill(GemmOperands& operands, const Placed& a, const Placed& b);

  Lowering& lowering_;
  const Contraction& contraction_;
  List<NeededPrefix> needed_;
  Region bias_;
  Region residuals_[Epilogue::kMaxResiduals];
  Region channel_scales_;
  Region group_sizes_;
  Region result_;
  Placed out_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_CONTRACTION_OPERANDS_H_
