#include "interp/kernels/dynamic/kernels.h"

#include <cstring>

#include "hlo/base/numbered_text.h"

namespace picohlo {
namespace {

// Calls `copy(dense offset, padded offset, bytes)` for each contiguous run of actual elements, in
// order.
void ForEachRun(Shape shape, Dims sizes, FunctionRef<void(size_t, size_t, size_t)> copy) {
  if (sizes.Contains(0)) return;
  const int64_t width = ByteWidth(shape.type());
  int outer = sizes.size();
  int64_t run = width;
  while (outer > 0) {
    run *= sizes[--outer];
    if (sizes[outer] != shape.dim(outer)) break;
  }
  const DimVector strides = RowMajorStrides(shape.dims());
  const int64_t run_count = Product(sizes.first(outer));
  DimVector index = DimVector::Filled(outer, 0);
  for (int64_t i = 0, padded = 0; i < run_count; ++i) {
    copy(static_cast<size_t>(i * run), static_cast<size_t>(padded * width),
         static_cast<size_t>(run));
    for (int d = outer - 1; d >= 0; --d) {
      padded += strides[d];
      if (++index[d] < sizes[d]) break;
      padded -= strides[d] * sizes[d];
      index[d] = 0;
    }
  }
}

void RunPadToStatic(const ResizeParams& params, Frame& frame) {
  const Shape shape = frame.Get(params.shape);
  const Dims sizes = frame.inputs[frame.Get(params.arguments)[0]].dims;
  for (int d = 0; d < sizes.size(); ++d) {
    *frame.At<int32_t>(frame.Get(params.sizes)[d]) = static_cast<int32_t>(sizes[d]);
  }
  const std::byte* from = frame.At(params.from);
  std::byte* to = frame.At(params.to);
  size_t done = 0;
  ForEachRun(shape, sizes, [&](size_t dense, size_t padded, size_t bytes) {
    if (params.clears_padding) std::memset(to + done, 0, padded - done);
    std::memcpy(to + padded, from + dense, bytes);
    done = padded + bytes;
  });
  if (!params.clears_padding) return;
  std::memset(to + done, 0, static_cast<size_t>(shape.byte_size()) - done);
}

void RunSliceToDynamic(const ResizeParams& params, Frame& frame) {
  const Shape shape = frame.Get(params.shape);
  DimVector sizes;
  bool is_valid = true;
  for (int d = 0; d < shape.rank(); ++d) {
    sizes.push_back(*frame.At<const int32_t>(frame.Get(params.sizes)[d]));
    is_valid &=
        sizes[d] >= (shape.is_dynamic_dim(d) ? 0 : shape.dim(d)) && sizes[d] <= shape.dim(d);
  }
  if (!is_valid) {
    static_cast<void>(InvalidArgument(frame, "a result ", shape, " cannot have the sizes ", sizes));
    return;
  }
  const std::byte* from = frame.At(params.from);
  std::byte* to = frame.At(params.to);
  ForEachRun(shape, sizes, [&](size_t dense, size_t padded, size_t bytes) {
    std::memcpy(to + dense, from + padded, bytes);
  });
  for (const int output : frame.Get(params.arguments)) *frame.outputs[output].dims = sizes;
}

void RunClearPadding(const ClearPadding& clear, Frame& frame) {
  const ptrdiff_t whole = clear.run_bytes;
  const bool keeps_none = *frame.At<int32_t>(clear.kept.size) < 0;
  const auto begin = static_cast<size_t>(keeps_none ? 0 : clear.kept.Of(whole, frame));
  const auto end = static_cast<size_t>(clear.needed.Of(whole, frame));
  for (ptrdiff_t i = 0; i < clear.runs && begin < end; ++i) {
    std::memset(frame.At(clear.array) + i * whole + begin, 0, end - begin);
  }
}

void RunAssertSizes(const AssertParams& params, Frame& frame) {
  const List<Address> operands = frame.Get(params.operands);
  if (*frame.At<const uint8_t>(operands[0]) != 0) return;
  const auto number = [&](int i) -> int64_t { return *frame.At<const int32_t>(operands[1 + i]); };
  static_cast<void>(
      InvalidArgument(frame, NumberedText{frame.Get(params.message), operands.size() - 1, number}));
}

}  // namespace

PICOHLO_DEFINE_STEP(kPadToStaticKernel, RunPadToStatic);
PICOHLO_DEFINE_STEP(kSliceToDynamicKernel, RunSliceToDynamic);
PICOHLO_DEFINE_STEP(kClearPaddingKernel, RunClearPadding);
PICOHLO_DEFINE_STEP(kAssertSizesKernel, RunAssertSizes);

}  // namespace picohlo
