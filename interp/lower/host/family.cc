#include "hlo/base/vector.h"
#include "hlo/dynamic/size_calls.h"
#include "interp/kernels/host/kernels.h"
#include "interp/lower/lowering.h"

namespace picohlo {
namespace {

// Collects the arrays that one step reads, or those that it writes.
class ArrayList {
 public:
  enum class Role : uint8_t { kOperands, kResults };

  ArrayList(Lowering& lowering, Role role)
      : lowering_(lowering), role_(role), shapes_(lowering.temp()), regions_(lowering.temp()) {}

  void Add(const Instruction* value) {
    int leaf = 0;
    value->shape().ForEachLeaf([&](Shape shape) {
      if (shape.is_array()) {
        regions_.push_back(role_ == Role::kOperands ? lowering_.ReadDense(value, leaf)
                                                    : lowering_.NewResult(value, leaf));
        shapes_.push_back(shape);
      }
      ++leaf;
    });
  }

  // The copies are in the persistent arena.
  List<Shape> CopyShapes() const {
    Arena& persistent = lowering_.persistent();
    auto* copies = persistent.NewArray<Shape>(shapes_.size());
    if (copies == nullptr) return {};
    for (int i = 0; i < shapes_.size(); ++i) copies[i] = *shapes_[i].CopyTo(persistent);
    return {copies, shapes_.size()};
  }

  void AddFeed(const StepKernel<HostArrays>& kernel, const Instruction& op) const {
    if (HostArrays* params = lowering_.AddStep(kernel, op, Name(op.opcode()))) {
      *params = {lowering_.image().CopyShapes(shapes_), Bind()};
    }
  }

  // Binds them to the latest step.
  ImageList<Address> Bind() const {
    ImageList<Address> list;
    Address* addresses = lowering_.image().NewList(list, regions_.size());
    for (int i = 0; i < list.size(); ++i) {
      if (role_ == Role::kOperands) {
        lowering_.BindInput(addresses[i], regions_[i]);
      } else {
        lowering_.BindOutput(addresses[i], regions_[i]);
      }
    }
    return list;
  }

 private:
  Lowering& lowering_;
  Role role_;
  Vector<Shape> shapes_;
  Vector<Region> regions_;
};

Status LowerInfeed(Lowering& lowering, const Instruction& op) {
  ArrayList arrays(lowering, ArrayList::Role::kResults);
  arrays.Add(&op);
  arrays.AddFeed(kInfeedKernel, op);
  return lowering.status();
}

Status LowerOutfeed(Lowering& lowering, const Instruction& op) {
  ArrayList arrays(lowering, ArrayList::Role::kOperands);
  arrays.Add(op.operand(0));
  arrays.AddFeed(kOutfeedKernel, op);
  return lowering.status();
}

Status LowerCustomCall(Lowering& lowering, const Instruction& op) {
  ArrayList operands(lowering, ArrayList::Role::kOperands);
  ArrayList results(lowering, ArrayList::Role::kResults);
  for (const Instruction* operand : op.operands()) operands.Add(operand);
  results.Add(&op);
  Arena& persistent = lowering.persistent();
  const CustomCallSite site = {persistent.CopyText(op.Get(attr::kCustomCallTarget)),
                               persistent.CopyText(op.Get(attr::kBackendConfig)),
                               operands.CopyShapes(), results.CopyShapes()};
  PICOHLO_RETURN_IF_ERROR(lowering.status());
  const StatusOr<BoundCall> call =
      BindCall(lowering.options().custom_calls, site, persistent, lowering.temp());
  if (!call.ok()) return Prefixed(lowering, call.status(), op, ": ");
  const Region scratch = lowering.NewScratch(
      CustomCallParams::PointerBytes(int64_t{site.operands.size()} + site.results.size()) +
      static_cast<int64_t>(call->scratch_bytes));
  CustomCallParams* params = lowering.AddStep(kCustomCallKernel, op, "custom_call");
  if (params == nullptr) return lowering.status();
  params->call = lowering.AddCall(*call);
  params->operands = operands.Bind();
  params->results = results.Bind();
  lowering.BindOutput(params->scratch, scratch);
  return lowering.status();
}

bool TakesCustomCall(Lowering& /*lowering*/, const Instruction& op) { return !IsSizeCall(op); }

constexpr LoweringRule kRules[] = {
    {Opcode::kCustomCall, LowerCustomCall, TakesCustomCall},
    {Opcode::kInfeed, LowerInfeed},
    {Opcode::kOutfeed, LowerOutfeed},
};

}  // namespace

constinit const KernelFamily kHostKernels = {kHostFamily, kRules};

}  // namespace picohlo
