#include <algorithm>
#include <bit>

#include "interp/plan/timeline.h"

namespace picohlo::plan {
namespace {

// The live buffers form a ring in order of offset, closed by a head of no bytes at offset 0. Each
// but the highest owns the gap above it, and a tree of maxima finds a gap that is wide enough.
class Sweep {
 public:
  Sweep(std::span<Lifetime> buffers, Arena& arena)
      : buffers_(buffers),
        head_(static_cast<int>(buffers.size())),
        leaves_(static_cast<int>(std::bit_ceil(buffers.size() + 1))),
        links_(arena.NewArray<Link>(head_ + 1, {head_, head_})),
        widest_(arena.NewArray<int64_t>(int64_t{2} * leaves_)) {}

  int64_t bytes() const { return bytes_; }

  void Place(int index) {
    Lifetime& buffer = buffers_[index];
    int below = FindGap(buffer.bytes);
    if (!Fits(buffer, below)) below = FindGap(buffer.bytes + buffer.alignment - 1);
    buffer.offset = RoundUp(End(below), buffer.alignment);
    bytes_ = std::max(bytes_, End(index));
    links_[index] = {below, links_[below].above};
    links_[links_[index].above].below = index;
    links_[below].above = index;
    SetGap(below, GapAbove(below));
    SetGap(index, GapAbove(index));
  }

  void Free(int index) {
    const Link link = links_[index];
    links_[link.below].above = link.above;
    links_[link.above].below = link.below;
    SetGap(index, 0);
    SetGap(link.below, GapAbove(link.below));
  }

 private:
  struct Link {
    int below;
    int above;
  };

  int64_t End(int index) const {
    return index == head_ ? 0 : buffers_[index].offset + buffers_[index].bytes;
  }

  int64_t GapAbove(int index) const {
    const int above = links_[index].above;
    return above == head_ ? 0 : buffers_[above].offset - End(index);
  }

  bool Fits(const Lifetime& buffer, int below) const {
    const int above = links_[below].above;
    return above == head_ ||
           RoundUp(End(below), buffer.alignment) + buffer.bytes <= buffers_[above].offset;
  }

  // The owner of a gap this wide, or else the highest buffer.
  int FindGap(int64_t bytes) const {
    if (widest_[1] < bytes) return links_[head_].below;
    int node = 1;
    while (node < leaves_) {
      node *= 2;
      const int64_t left = widest_[node];
      const int64_t right = widest_[node + 1];
      if (left < bytes || (right >= bytes && right < left)) ++node;  // Spares the wider gaps.
    }
    return node - leaves_;
  }

  void SetGap(int index, int64_t bytes) {
    int node = leaves_ + index;
    widest_[node] = bytes;
    for (; node > 1; node /= 2) widest_[node / 2] = std::max(widest_[node], widest_[node ^ 1]);
  }

  std::span<Lifetime> buffers_;
  int head_;
  int leaves_;
  Link* links_;
  int64_t* widest_;
  int64_t bytes_ = 0;
};

}  // namespace

StatusOr<int64_t> PlaceBySweep(const Timeline& timeline, Arena& arena) {
  Sweep sweep(timeline.buffers(), arena);
  PICOHLO_RETURN_IF_ERROR(arena.status());
  timeline.Replay([&](int index) { sweep.Place(index); }, [&](int index) { sweep.Free(index); });
  return sweep.bytes();
}

}  // namespace picohlo::plan
