#include "interp/kernels/random/kernels.h"

#include "interp/kernels/random/generators.h"

namespace picohlo {
namespace {

template <decltype(&PhiloxBits) kGenerate>
void RunRandomBits(const RandomBitsParams& params, Frame& frame) {
  kGenerate(frame.At(params.state), params.state_words, params.type, frame.Get(params.dims),
            frame.At(params.new_state), frame.At(params.output));
}

template <decltype(&RngUniform) kDraw>
void RunRng(const RngParams& params, Frame& frame) {
  kDraw({frame.options().rng_seed, frame.rng_calls++}, params.type, frame.At(params.first),
        frame.At(params.second), params.count, frame.At(params.output));
}

}  // namespace

PICOHLO_DEFINE_STEP(kThreeFryKernel, RunRandomBits<ThreeFryBits>);
PICOHLO_DEFINE_STEP(kPhiloxKernel, RunRandomBits<PhiloxBits>);
PICOHLO_DEFINE_STEP(kRngUniformKernel, RunRng<RngUniform>);
PICOHLO_DEFINE_STEP(kRngNormalKernel, RunRng<RngNormal>);

}  // namespace picohlo
