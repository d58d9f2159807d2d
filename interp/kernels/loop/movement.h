// Steps that only move elements.
#ifndef PICOHLO_INTERP_KERNELS_LOOP_MOVEMENT_H_
#define PICOHLO_INTERP_KERNELS_LOOP_MOVEMENT_H_

#include <cstddef>
#include <cstdint>

#include "hlo/types/element_type.h"
#include "interp/kernels/tile/tile_op.h"
#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"

namespace picohlo {

struct CopyBytes {
  Address from;
  Address to;
  Word bytes;
};
extern const StepKernel<CopyBytes> kCopyBytesKernel;

// Copies a block whose place in one of the two arrays is known only at run time.
struct CopyBlock {
  // Strides are in bytes.
  struct Dim {
    ptrdiff_t extent = 1;
    ptrdiff_t from_stride = 0;
    ptrdiff_t to_stride = 0;
  };
  // An index that is clamped to 0..limit, and moves the block in either array.
  struct Start {
    Address index;
    ElementType type = ElementType::kInvalid;
    int64_t limit = 0;
    ptrdiff_t from_stride = 0;
    ptrdiff_t to_stride = 0;
  };

  Address from;
  Address to;
  List<Start> starts;
  // At least two, none of them empty.
  List<Dim> dims;
  // From slot 1 to slot 0.
  TileOp copy;
  // Of the first of `dims` that is longer than 1.
  Prefix needed;
};
void RunCopyBlock(const CopyBlock& block, Frame& frame);

// bitcast-convert between widths of which one is under a byte. The first part is the lowest bits.
struct RepackBits {
  Address from;
  Address to;
  ElementType from_type = ElementType::kInvalid;
  ElementType to_type = ElementType::kInvalid;
  // Of the wider type.
  int64_t count = 0;
};
void RunRepackBits(const RepackBits& repack, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LOOP_MOVEMENT_H_
