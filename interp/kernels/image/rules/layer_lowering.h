// Lets the ordinary rule of a layer describe it for a chain.
#ifndef PICOHLO_INTERP_KERNELS_IMAGE_RULES_LAYER_LOWERING_H_
#define PICOHLO_INTERP_KERNELS_IMAGE_RULES_LAYER_LOWERING_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/vector.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// Passes all on to the real lowering, except that it keeps back the rule's one step and its
// addresses, and puts the chain's own buffers in place of the images between layers.
class LayerLowering final : public Lowering {
 public:
  // An image that lies, as far as its layers can tell, whole and dense in `order`.
  struct HeldImage {
    const Instruction* value = nullptr;
    Region first;
    Dims order;
  };

  LayerLowering(Lowering& real, int tasks) : real_(real), tasks_(tasks), bindings_(real.temp()) {}

  // The result of the layer before becomes the input.
  void StartLayer(const Instruction* input, const HeldImage& result) {
    input_ = result_;
    input_.value = input;
    result_ = result;
  }
  ImageRef<void> layer_params() const { return params_; }
  // Binds the addresses of all the layers to the real lowering's latest step.
  void BindAll() {
    for (const Binding& binding : bindings_) {
      if (binding.is_output) {
        real_.BindOutput(*binding.address, binding.region);
      } else {
        real_.BindInput(*binding.address, binding.region);
      }
    }
  }

  StridedRegion Read(const Instruction* value, int leaf) override {
    if (value != input_.value) return real_.Read(value, leaf);
    const DimVector dense = RowMajorStrides(Pick(value->dims(), input_.order));
    StridedRegion held = {input_.first, dense};
    for (int i = 0; i < dense.size(); ++i) held.strides[input_.order[i]] = dense[i];
    return held;
  }
  Region ReadTransposed(const Instruction* value, Dims permutation) override {
    return value == input_.value ? input_.first : real_.ReadTransposed(value, permutation);
  }
  Region NewTransposedResult(const Instruction* value, Dims permutation) override {
    return value == result_.value ? result_.first : real_.NewTransposedResult(value, permutation);
  }
  // The chain has the tasks, and each of those needs the scratch.
  int TaskCount(int64_t /*work*/) const override { return 1; }
  Region NewScratch(int64_t bytes) override { return real_.NewScratch(bytes * tasks_); }
  List<NeededPrefix> NeededOf(const Instruction* /*value*/) override { return {}; }
  bool IsNeededPast(const Instruction* /*value*/, int64_t /*dimension*/,
                    const Instruction* /*size*/) override {
    return true;
  }
  List<NeededPrefix> MaskOf(const Instruction* /*value*/, Literal& /*fill*/) override { return {}; }
  void UsesOnly(const Instruction& /*user*/, const Instruction* /*value*/,
                const NeededPrefix& /*prefix*/) override {}
  void BindInput(Address& address, Region region) override {
    bindings_.push_back({&address, region, false});
  }
  void BindOutput(Address& address, Region region) override {
    bindings_.push_back({&address, region, true});
  }
  // An earlier layer, or another task, may yet read the operand.
  void AllowOverwrite(Region /*result*/, Region /*operand*/) override {}

  ImageWriter& image() override { return real_.image(); }
  Target target() const override { return real_.target(); }
  Isa host_isa() const override { return real_.host_isa(); }
  int AddCall(const BoundCall& call) override { return real_.AddCall(call); }
  const void* RequireFamily(std::string_view name) override { return real_.RequireFamily(name); }
  const void* FindFamily(std::string_view name) override { return real_.FindFamily(name); }
  const LowerOptions& options() const override { return real_.options(); }
  Arena& persistent() const override { return real_.persistent(); }
  Arena& temp() const override { return real_.temp(); }
  Status status() const override { return real_.status(); }
  Status Fail(StatusCode code, List<Piece> pieces) override { return real_.Fail(code, pieces); }
  void Claim(const Instruction* op) override { real_.Claim(op); }
  bool IsClaimed(const Instruction* op) const override { return real_.IsClaimed(op); }
  Region ReadDense(const Instruction* value, int leaf) override {
    return real_.ReadDense(value, leaf);
  }
  KnownArray Known(const Instruction* value) override { return real_.Known(value); }
  Region Packed(const Instruction* constant, List<int64_t> transform, int64_t bytes,
                FunctionRef<void(std::byte*)> pack) override {
    return real_.Packed(constant, transform, bytes, pack);
  }
  const std::byte* ContentsOf(Region packed) const override { return real_.ContentsOf(packed); }
  Region NewResult(const Instruction* value, int leaf) override {
    return real_.NewResult(value, leaf);
  }
  Region NewResultFrom(const Instruction* value, int leaf, const Instruction* initial) override {
    return real_.NewResultFrom(value, leaf, initial);
  }
  Callee LowerCallee(const Computation& callee) override { return real_.LowerCallee(callee); }

 private:
  struct Binding {
    Address* address;
    Region region;
    bool is_output;
  };

  bool Append(Step step, const Instruction& /*source*/, std::string_view /*kernel_name*/,
              int64_t /*flops*/) override {
    params_ = step.parameters;
    return real_.status().ok();
  }

  Lowering& real_;
  int tasks_;
  HeldImage input_;
  HeldImage result_;
  ImageRef<void> params_;
  Vector<Binding> bindings_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_IMAGE_RULES_LAYER_LOWERING_H_
