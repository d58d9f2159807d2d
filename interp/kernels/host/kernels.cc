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
    const Shape shape = frame.Get(frame.Get(arrays.shapes)[i]);
    const Array array = {frame.At(frame.Get(arrays.addresses)[i]),
                         static_cast<size_t>(shape.byte_size())};
    if (const Status status = callback(frame.options().feeds.context, shape, array); !status.ok()) {
      (void)Prefixed(frame, status, name, ": ");
      return;
    }
  }
}

void RunInfeed(const HostArrays& arrays, Frame& frame) {
  Feed("infeed", frame.options().feeds.infeed, arrays, frame);
}

void RunOutfeed(const HostArrays& arrays, Frame& frame) {
  Feed("outfeed", frame.options().feeds.outfeed, arrays, frame);
}

void RunCustomCall(const CustomCallParams& params, Frame& frame) {
  const auto& [function, site, scratch_bytes] = frame.custom_call(params.call);
  const List<Address> from = frame.Get(params.operands);
  const List<Address> to = frame.Get(params.results);
  auto* operands = frame.At<const void*>(params.scratch);
  auto* results = frame.At<void*>(params.scratch) + from.size();
  for (int i = 0; i < from.size(); ++i) operands[i] = frame.At(from[i]);
  for (int i = 0; i < to.size(); ++i) results[i] = frame.At(to[i]);
  std::byte* scratch =
      frame.At(params.scratch) + CustomCallParams::PointerBytes(int64_t{from.size()} + to.size());
  const Status status = function.run(site, {operands, from.size()}, {results, to.size()},
                                     {scratch, scratch_bytes}, function.context);
  if (!status.ok()) (void)Prefixed(frame, status, "custom call \"", site.target, "\": ");
}

}  // namespace

PICOHLO_DEFINE_STEP(kInfeedKernel, RunInfeed);
PICOHLO_DEFINE_STEP(kOutfeedKernel, RunOutfeed);
PICOHLO_DEFINE_STEP(kCustomCallKernel, RunCustomCall);

}  // namespace picohlo
