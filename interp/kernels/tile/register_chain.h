// A register chain runs consecutive cheap f32 ops a block at a time, and hands each result to the
// next op in the processor's registers. Alone, each would be as slow as its loads and stores.
//
// Its head is an op whose immediate[0] counts the ops after it, which are its links. They are
// ordinary tile ops, that it also runs as such on what is left over after whole blocks.
#ifndef PICOHLO_INTERP_KERNELS_TILE_REGISTER_CHAIN_H_
#define PICOHLO_INTERP_KERNELS_TILE_REGISTER_CHAIN_H_

#include <cstddef>
#include <cstdint>

#include "interp/kernels/tile/kernels.h"
#include "interp/runtime/frame.h"

namespace picohlo {

struct RegisterChain {
  // The head's function needs the frame to find those of its links.
  using Function = void (*)(const TileOp& head, const TileSlot* slots, ptrdiff_t rows,
                            ptrdiff_t cols, const Frame& frame);

  static constexpr int kMaxLinks = 16;
  // A block has this many elements.
  static constexpr int kBlock = 64;

  // What a link's immediates say.
  enum Immediate : uint8_t {
    // The TileCode.
    kCode,
    // A bit for each input that is the previous link's result.
    kChainedInputs,
    // Whether something else reads the result.
    kIsStored,
  };

  // Whether an op on f32 can be a link.
  static constexpr bool CanLink(TileCode code) {
    using enum TileCode;
    return code == kAbs || code == kAdd || code == kDivide || code == kMaximum ||
           code == kMinimum || code == kMultiply || code == kNegate || code == kSqrt ||
           code == kSubtract;
  }
};

// It changes no result. Its one variant exists for every instruction set but Isa::kPortable.
extern const Kernel kRegisterChainKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_TILE_REGISTER_CHAIN_H_
