#include "interp/kernels/random/kernels.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// They lie in one buffer, which grows with each step that is added.
struct RngStates {
  Buffer* buffer = nullptr;
  ResetRngStatesParams* reset = nullptr;
};

namespace {

Status LowerRandomBits(Lowering& lowering, const Instruction& op) {
  const Region state = lowering.ReadDense(op.operand(0));
  const Region new_state = lowering.NewResult(&op, 0);
  const Region output = lowering.NewResult(&op, 1);
  const bool three_fry = op.Get(attr::kAlgorithm) == RngAlgorithm::kThreeFry;
  RandomBitsParams* params = three_fry ? lowering.AddStep(kThreeFryKernel, op, "three_fry")
                                       : lowering.AddStep(kPhiloxKernel, op, "philox");
  if (params == nullptr) return lowering.status();
  params->state_words = static_cast<int>(op.operand(0)->shape().byte_size() / 8);
  params->type = op.shape().element(1).type();
  params->dims = lowering.image().Copy(op.shape().element(1).dims());
  lowering.BindInput(params->state, state);
  lowering.BindOutput(params->new_state, new_state);
  lowering.BindOutput(params->output, output);
  return lowering.status();
}

Status LowerRng(Lowering& lowering, const Instruction& op) {
  const Region first = lowering.ReadDense(op.operand(0));
  const Region second = lowering.ReadDense(op.operand(1));
  const Region output = lowering.NewResult(&op);
  const bool uniform = op.Get(attr::kDistribution) == Distribution::kUniform;
  RngParams* params = lowering.AddStep(uniform ? kRngUniformKernel : kRngNormalKernel, op, "rng");
  if (params == nullptr) return lowering.status();
  params->type = op.type();
  params->count = op.shape().element_count();
  lowering.BindInput(params->first, first);
  lowering.BindInput(params->second, second);
  lowering.BindOutput(params->output, output);
  return lowering.status();
}

RngStates* BeginRngStates(Lowering& lowering, const Module& module) {
  if (!module.MayHave({Opcode::kRngGetAndUpdateState})) return nullptr;
  lowering.set_source(module.entry()->root());
  Buffer* buffer = lowering.NewBuffer(0, sizeof(uint64_t));
  ResetRngStatesParams* reset = lowering.AddStep(kResetRngStatesKernel, "reset_rng_states");
  if (reset == nullptr) return nullptr;
  lowering.BindOutput(reset->states, {buffer});
  return lowering.temp().New<RngStates>(RngStates{buffer, reset});
}

Status LowerRngState(Lowering& lowering, const Instruction& op) {
  const Region output = lowering.NewResult(&op);
  RngStateParams* params = lowering.AddStep(kRngStateKernel, op, "rng_state");
  if (params == nullptr) return lowering.status();
  const auto [buffer, reset] = *lowering.rng_states();
  const Region state = {buffer, buffer->bytes};
  buffer->bytes += kRngStateBytes;
  ++reset->count;
  params->delta = op.Get(attr::kDelta);
  lowering.BindOutput(params->state, state);
  lowering.BindOutput(params->output, output);
  return lowering.status();
}

template <Status (*kLower)(Lowering&, const Instruction&)>
Status NoteAndLower(Lowering& lowering, const Instruction& op) {
  lowering.NoteUse(FamilyId::kRandom);
  return kLower(lowering, op);
}

constexpr RandomTable kTable = {BeginRngStates};

constexpr LoweringRule kRules[] = {
    {Opcode::kRng, NoteAndLower<LowerRng>},
    {Opcode::kRngBitGenerator, NoteAndLower<LowerRandomBits>},
    {Opcode::kRngGetAndUpdateState, NoteAndLower<LowerRngState>},
};

}  // namespace

constinit const KernelFamily kRandomKernels = {kRandomFamily, kRules, &kTable};

}  // namespace picohlo
