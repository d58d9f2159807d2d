// Dot, convolution, and the other ops with windows.
#include "hlo/analysis/dimensions.h"
#include "passes/dynamic/inference/walker.h"

namespace picohlo::dynamic {
namespace {

// How many places the window has along a dimension. Null stays null.
Instruction* WindowCount(SizeBuilder& b, Instruction* size, int64_t bound, const WindowDim& w) {
  if (size == nullptr) return nullptr;
  const int64_t reach = (w.size - 1) * w.window_dilation + 1;
  const int64_t added = w.pad_low + w.pad_high - reach + w.stride;
  b.CheckFits(bound * w.base_dilation + (added > 0 ? added : 0));
  if (w.base_dilation > 1) {
    size = b.AtLeast(b.Plus(b.Times(size, w.base_dilation), 1 - w.base_dilation), 0);
  }
  size = b.Plus(size, added);
  return b.Over(added < 0 ? b.AtLeast(size, 0) : size, w.stride);
}

Sizes WindowCounts(Site& site) {
  const List<WindowDim> window = site.op->Get(attr::kWindow);
  Sizes counts;
  for (int d = 0; d < window.size(); ++d) {
    counts[d] = WindowCount(site.b, site.In(0)[d], site.Bounds(0)[d], window[d]);
  }
  return counts;
}

void AgreeContracted(Site& site, Dims left, Dims right) {
  Sizes lhs;
  Sizes rhs;
  for (int i = 0; i < left.size(); ++i) {
    lhs[left[i]] = rhs[right[i]] = site.Agree(site.In(0)[left[i]], site.In(1)[right[i]]);
  }
  site.Conform(0, lhs);
  site.Conform(1, rhs);
}

}  // namespace

void InferDot(Site& site) {
  const DotSide sides[] = {{*site.op, 0}, {*site.op, 1}};
  AgreeContracted(site, sides[0].contracting, sides[1].contracting);
  Sizes sizes;
  int rank = 0;
  for (; rank < sides[0].batch.size(); ++rank) {
    sizes[rank] = site.Agree(site.In(0)[sides[0].batch[rank]], site.In(1)[sides[1].batch[rank]]);
  }
  for (int i = 0; i < 2; ++i) {
    for (const int64_t d : sides[i].free) sizes[rank++] = site.In(i)[d];
  }
  site.Give(sizes);
}

void InferConvolution(Site& site) {
  const Instruction* op = site.op;
  const ConvDims labels(op->Get(attr::kDimLabels));
  const Sizes& input = site.In(0);
  const Sizes& kernel = site.In(1);
  const bool groups_features = op->Get(attr::kFeatureGroupCount) > 1;
  const bool groups_batch = op->Get(attr::kBatchGroupCount) > 1;
  if ((groups_features && (input[labels.input[1]] || kernel[labels.kernel[0]])) ||
      (groups_batch && input[labels.input[0]]) ||
      ((groups_features || groups_batch) && kernel[labels.kernel[1]])) {
    return site.Refuse("a dimension that is split into groups");
  }
  if (kernel.Only(labels.kernel.from(2)).dynamic_dims() != 0) return site.Refuse("the window");
  Sizes sizes;
  sizes[labels.output[0]] = input[labels.input[0]];
  sizes[labels.output[1]] = kernel[labels.kernel[1]];
  for (int i = 0; i < labels.spatial_rank(); ++i) {
    const int64_t d = labels.input[2 + i];
    sizes[labels.output[2 + i]] =
        WindowCount(site.b, input[d], site.Bounds(0)[d], op->Get(attr::kWindow)[i]);
  }
  AgreeContracted(site, {labels.input[1]}, {labels.kernel[0]});
  site.Give(sizes);
}

void InferReduceWindow(Site& site) { site.Give(WindowCounts(site)); }

void InferSelectAndScatter(Site& site) {
  Sizes source = WindowCounts(site);
  for (int d = 0; d < site.op->rank(); ++d) source[d] = site.Agree(source[d], site.In(1)[d]);
  site.Conform(1, source);
  site.Give(site.In(0));
}

}  // namespace picohlo::dynamic
