#include "interp/kernels/random/kernels.h"

namespace picohlo {

void RunRandomBits(const RandomBitsParams& params, Frame& frame) {
  params.generate(frame.At(params.state), params.state_words, params.type, params.dims,
                  frame.At(params.new_state), frame.At(params.output));
}

void RunRng(const RngParams& params, Frame& frame) {
  params.draw({frame.options().rng_seed, frame.rng_calls++}, params.type, frame.At(params.first),
              frame.At(params.second), params.count, frame.At(params.output));
}

}  // namespace picohlo
