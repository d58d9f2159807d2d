// Chooses how a fused loop walks its elements. The choice depends on shapes and strides alone, so
// that the order of every sum is the same on every machine.
#ifndef PICOHLO_INTERP_LOWER_FUSION_TILING_H_
#define PICOHLO_INTERP_LOWER_FUSION_TILING_H_

#include <cstdint>

#include "interp/lower/fusion/cluster.h"

namespace picohlo {

using LoopDims = InlineVector<int64_t, kMaxSegments>;

struct Tiling {
  static constexpr int kNone = -1;

  // The strides of a view along `extents`, in elements.
  LoopDims Strides(const View& view) const;
  bool IsReduced(int dim) const { return dim != kNone && (reduced >> dim & 1) != 0; }
  int64_t Extent(int dim) const { return dim == kNone ? 1 : extents[dim]; }
  // How much of a dimension one tile spans.
  int64_t Span(int dim) const { return dim == col_dim ? cols : dim == row_dim ? rows : 1; }

  LoopDims extents;
  // A bit for each dimension along which the stores stand still.
  uint64_t reduced = 0;
  int row_dim = kNone;
  int col_dim = kNone;
  int64_t rows = 1;
  int64_t cols = 1;
  // The loop may stop short along `needed_dim`.
  NeededPrefix needed;
  int needed_dim = kNone;
  // The width in bytes of the widest type in a register.
  int max_width = 1;
  // A long sum of floats has a Cascade with this many registers and this period.
  int partial_sums = 0;
  int64_t carry_period = 1;
  // The dimensions that take more than one tile, in loop order: those that are reduced come last.
  InlineVector<int, kMaxSegments> levels;
};

// `nodes` are those of the cluster that the stores need.
Tiling ChooseTiling(const Cluster& cluster, List<Node*> nodes, List<Store> stores);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_FUSION_TILING_H_
