#include "interp/kernels/host/kernels.h"

namespace picohlo {
namespace {

template <typename Array>
void Feed(const char* name, Status (*callback)(void*, Shape, Array), const HostArrays& arrays,
          Frame& frame) {
  if (callback == nullptr) {
    (void)frame.Fail(StatusCode::kFailedPrecondition,
                     {"the module has an ", name, ", but the run's options have no feeds.", name});
    return;
  }
  for (int i = 0; i < arrays.shapes.size(); ++i) {
    const Shape shape = arrays.shapes[i];
    const Array array = {frame.At(arrays.addresses[i]), static_cast<size_t>(shape.byte_size())};
    if (const Status status = callback(frame.options().feeds.context, shape, array); !status.ok()) {
      (void)Prefixed(frame, status, name, ": ");
      return;
    }
  }
}

}  // namespace

void RunInfeed(const HostArrays& arrays, Frame& frame) {
  Feed("infeed", frame.options().feeds.infeed, arrays, frame);
}

void RunOutfeed(const HostArrays& arrays, Frame& frame) {
  Feed("outfeed", frame.options().feeds.outfeed, arrays, frame);
}

void RunCustomCall(const CustomCallParams& params, Frame& frame) {
  const CustomCallSite& site = params.site;
  auto* operands = frame.At<const void*>(params.scratch);
  auto* results = frame.At<void*>(params.scratch) + site.operands.size();
  for (int i = 0; i < site.operands.size(); ++i) operands[i] = frame.At(params.operands[i]);
  for (int i = 0; i < site.results.size(); ++i) results[i] = frame.At(params.results[i]);
  const Status status =
      params.function.run(site, {operands, site.operands.size()}, {results, site.results.size()},
                          {frame.At(params.scratch) + params.pointer_bytes(), params.scratch_bytes},
                          params.function.context);
  if (!status.ok()) (void)Prefixed(frame, status, "custom call \"", site.target, "\": ");
}

}  // namespace picohlo
