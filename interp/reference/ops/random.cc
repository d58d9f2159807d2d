#include "interp/kernels/random/generators.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {

Status Rng(Op& op) {
  const Output out = op.out();
  const RngStream stream = {op.interpreter().options().run.rng_seed,
                            op.interpreter().NextRngCount()};
  const auto draw = op.Get(attr::kDistribution) == Distribution::kUniform ? RngUniform : RngNormal;
  draw(stream, out.type(), op.operand(0).data(), op.operand(1).data(), out.count(), out.at(0));
  return OkStatus();
}

Status RngBitGenerator(Op& op) {
  const Literal& state = op.operand(0);
  const int64_t words = state.shape().byte_size() / 8;
  if (words != 2 && words != 3) {
    return Unimplemented(op.interpreter().arena(), op.instruction(),
                         ": the state must be 2 or 3 words of 64 bits, not ", state.shape());
  }
  const Output bits = op.out(1);
  const auto generate =
      op.Get(attr::kAlgorithm) == RngAlgorithm::kThreeFry ? ThreeFryBits : PhiloxBits;
  generate(state.data(), static_cast<int>(words), bits.type(), bits.dims(), op.out(0).at(0),
           bits.at(0));
  return OkStatus();
}

}  // namespace picohlo::reference
