// Steps that only move elements.
#ifndef PICOHLO_INTERP_KERNELS_LOOP_MOVEMENT_H_
#define PICOHLO_INTERP_KERNELS_LOOP_MOVEMENT_H_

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
    Word extent = 1;
    Word from_stride;
    Word to_stride;
  };
  // An index that is clamped to 0..limit, and moves the block in either array.
  struct Start {
    Address index;
    int64_t limit = 0;
    Word from_stride;
    Word to_stride;
    ElementType type = ElementType::kInvalid;
    Padding<7> padding;
  };

  Address from;
  Address to;
  ImageList<Start> starts;
  // There are at least two, and none of them is empty.
  ImageList<Dim> dims;
  // It cuts the first of `dims` that is longer than 1.
  Prefix needed;
  // It copies from slot 1 to slot 0.
  TileOp copy;
  Padding<4> padding;
};
extern const StepKernel<CopyBlock> kCopyBlockKernel;

// bitcast-convert between widths of which one is under a byte. The first part is the lowest bits.
struct RepackBits {
  Address from;
  Address to;
  // It counts the elements of the wider type.
  int64_t count = 0;
  ElementType from_type = ElementType::kInvalid;
  ElementType to_type = ElementType::kInvalid;
  Padding<6> padding;
};
extern const StepKernel<RepackBits> kRepackBitsKernel;

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LOOP_MOVEMENT_H_
