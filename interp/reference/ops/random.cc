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
  const int words = static_cast<int>(state.shape().element_count());
  const Output bits = op.out(1);
  const auto generate =
      op.Get(attr::kAlgorithm) == RngAlgorithm::kThreeFry ? ThreeFryBits : PhiloxBits;
  generate(state.data(), words, bits.type(), bits.dims(), op.out(0).at(0), bits.at(0));
  return OkStatus();
}

}  // namespace picohlo::reference
