#include "hlo/base/vector.h"
#include "hlo/dynamic/size_calls.h"
#include "interp/kernels/families.h"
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
        shapes_.push_back(*shape.CopyTo(lowering_.persistent()));
      }
      ++leaf;
    });
  }

  // In the persistent arena.
  List<Shape> CopyShapes() const { return lowering_.persistent().Copy(shapes_.list()); }

  // Binds them to the latest step.
  Address* Bind() const {
    auto* addresses = lowering_.persistent().NewArray<Address>(regions_.size());
    for (int i = 0; addresses != nullptr && i < regions_.size(); ++i) {
      if (role_ == Role::kOperands) {
        lowering_.BindInput(addresses[i], regions_[i]);
      } else {
        lowering_.BindOutput(addresses[i], regions_[i]);
      }
    }
    return addresses;
  }

 private:
  Lowering& lowering_;
  Role role_;
  Vector<Shape> shapes_;
  Vector<Region> regions_;
};

Status LowerInfeed(Lowering& lowering, const Instruction& op, const Instruction& /*last*/) {
  ArrayList arrays(lowering, ArrayList::Role::kResults);
  arrays.Add(&op);
  auto* params = lowering.AddStep<HostArrays, RunInfeed>(op, "infeed");
  if (params != nullptr) *params = {arrays.CopyShapes(), arrays.Bind()};
  return lowering.status();
}

Status LowerOutfeed(Lowering& lowering, const Instruction& op, const Instruction& /*last*/) {
  ArrayList arrays(lowering, ArrayList::Role::kOperands);
  arrays.Add(op.operand(0));
  auto* params = lowering.AddStep<HostArrays, RunOutfeed>(op, "outfeed");
  if (params != nullptr) *params = {arrays.CopyShapes(), arrays.Bind()};
  return lowering.status();
}

// Finds the site's function, and asks it for its scratch.
Status Prepare(const Lowering& lowering, CustomCallParams& params) {
  Arena& arena = lowering.temp();
  PICOHLO_ASSIGN_OR_RETURN(
      const CustomCall* function,
      FindCustomCall(lowering.options().custom_calls, params.site.target, arena));
  if (function->run == nullptr) return InvalidArgument(arena, "its `run` function is null");
  params.function = *function;
  if (function->prepare == nullptr) return OkStatus();
  PICOHLO_ASSIGN_OR_RETURN(params.scratch_bytes,
                           function->prepare(params.site, function->context, arena));
  if (const uint64_t bytes = params.scratch_bytes; bytes > uint64_t{kMaxElements}) {
    return ResourceExhausted(arena, "it asks for ", bytes, " bytes of scratch");
  }
  return OkStatus();
}

Status LowerCustomCall(Lowering& lowering, const Instruction& op, const Instruction& /*last*/) {
  ArrayList operands(lowering, ArrayList::Role::kOperands);
  ArrayList results(lowering, ArrayList::Role::kResults);
  for (const Instruction* operand : op.operands()) operands.Add(operand);
  results.Add(&op);
  CustomCallParams plan;
  plan.site = {lowering.persistent().CopyText(op.Get(attr::kCustomCallTarget)),
               lowering.persistent().CopyText(op.Get(attr::kBackendConfig)), operands.CopyShapes(),
               results.CopyShapes(), lowering.persistent().NewArray<int64_t>(kCustomCallSettings)};
  PICOHLO_RETURN_IF_ERROR(lowering.status());
  if (const Status status = Prepare(lowering, plan); !status.ok()) {
    return Prefixed(lowering, status, op, ": ");
  }
  const Region scratch =
      lowering.NewScratch(plan.pointer_bytes() + static_cast<int64_t>(plan.scratch_bytes));
  auto* params = lowering.AddStep<CustomCallParams, RunCustomCall>(op, "custom_call");
  if (params == nullptr) return lowering.status();
  *params = plan;
  params->operands = operands.Bind();
  params->results = results.Bind();
  lowering.BindOutput(params->scratch, scratch);
  return lowering.status();
}

const Instruction* ClaimCustomCall(Lowering& /*lowering*/, const Instruction& op) {
  return IsSizeCall(op) ? nullptr : &op;
}

constexpr LoweringRule kRules[] = {
    {Opcode::kCustomCall, LowerCustomCall, ClaimCustomCall},
    {Opcode::kInfeed, LowerInfeed},
    {Opcode::kOutfeed, LowerOutfeed},
};

}  // namespace

constinit const KernelFamily kHostKernels = {kRules, "host"};

}  // namespace picohlo
