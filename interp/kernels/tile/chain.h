// A chain runs consecutive cheap f32 ops a block at a time, and hands each result to the next op in
// the processor's registers. Alone, each would be as slow as its loads and stores.
//
// Its head is a tile op whose immediate[0] counts the ops after it, which are its links. They are
// ordinary tile ops, that it also runs as such on what is left over after whole blocks.
#ifndef PICOHLO_INTERP_KERNELS_TILE_CHAIN_H_
#define PICOHLO_INTERP_KERNELS_TILE_CHAIN_H_

#include <cstdint>

#include "interp/kernels/tile/tile_op.h"

namespace picohlo::chain {

inline constexpr int kMaxLinks = 16;
// In elements.
inline constexpr int kBlock = 64;

// What a link's immediates say.
enum Immediate : uint8_t {
  // The Opcode.
  kOpcode,
  // A bit for each input that is the previous link's result.
  kChainedInputs,
  // Whether something else reads the result.
  kIsStored,
};

// Whether an op on f32 can be a link.
constexpr bool CanLink(Opcode opcode) {
  switch (opcode) {
    case Opcode::kAbs:
    case Opcode::kAdd:
    case Opcode::kDivide:
    case Opcode::kMaximum:
    case Opcode::kMinimum:
    case Opcode::kMultiply:
    case Opcode::kNegate:
    case Opcode::kSqrt:
    case Opcode::kSubtract:
      return true;
    default:
      return false;
  }
}

// Null on a target with no vectors. It changes no result.
TileFunction SelectHead(KernelSource& kernels);

}  // namespace picohlo::chain

#endif  // PICOHLO_INTERP_KERNELS_TILE_CHAIN_H_
