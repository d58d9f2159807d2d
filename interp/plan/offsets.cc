#include "interp/plan/offsets.h"

#include <algorithm>
#include <bit>

#include "interp/plan/timeline.h"

namespace picohlo {
namespace plan {
namespace {

constexpr int kMaxAlignment = 64;
constexpr size_t kMaxBuffers = size_t{1} << 26;
// Of all the buffers together, so that no offset can overflow.
constexpr int64_t kMaxTotalBytes = int64_t{1} << 62;
// An attempt costs about one unit for each buffer and each pair that are live together.
constexpr int64_t kBaseEffort = int64_t{1} << 20;
constexpr int64_t kEffortPerBuffer = 32;
constexpr int kMaxAttempts = 24;
// After the fixed orders, a plan within this fraction of the bound is not worth more attempts.
constexpr int64_t kCloseEnough = 128;

enum class Order : uint8_t { kLargest, kGreatestArea, kEarliest, kLongest };
constexpr int kFixedOrders = 4;

struct Demand {
  int64_t peak = 0;
  int64_t aligned_peak = 0;  // With each size rounded up to its alignment: the search's goal.
  int64_t pairs = 0;
};

Demand Measure(const Timeline& timeline) {
  Demand most;
  Demand now;
  int64_t live = 0;
  const auto change = [&](int index, int sign) {
    const Lifetime& buffer = timeline.buffers()[index];
    now.peak += sign * buffer.bytes;
    now.aligned_peak += sign * RoundUp(buffer.bytes, buffer.alignment);
    live += sign;
  };
  timeline.Replay(
      [&](int index) {
        most.pairs += live;
        change(index, 1);
        most.peak = std::max(most.peak, now.peak);
        most.aligned_peak = std::max(most.aligned_peak, now.aligned_peak);
      },
      [&](int index) { change(index, -1); });
  return most;
}

// Lower comes first.
int64_t Rank(const Lifetime& buffer, Order order) {
  const int64_t steps = int64_t{buffer.last_step} - buffer.first_step + 1;
  int64_t area = 0;
  switch (order) {
    case Order::kLargest:
      return -buffer.bytes;
    case Order::kGreatestArea:
      return __builtin_mul_overflow(buffer.bytes, steps, &area) ? INT64_MIN : -area;
    case Order::kEarliest:
      return buffer.first_step;
    case Order::kLongest:
      return -steps;
  }
  return 0;
}

class GreedySearch {
 public:
  GreedySearch(const Timeline& timeline, int64_t goal, Arena& arena)
      : timeline_(timeline),
        goal_(goal),
        buffers_(timeline.buffers()),
        order_(arena.AllocateArray<Keyed>(timeline.size())),
        neighbors_(arena.AllocateArray<Keyed>(timeline.size())),
        best_offsets_(arena.NewArray<int64_t>(std::ssize(buffers_))) {}

  // Leaves the best plan in the buffers, and gives its size.
  int64_t Run(int64_t attempts) {
    Order best_order = Order::kLargest;
    for (int i = 0; i < kFixedOrders && attempts > 0 && best_bytes_ > goal_; ++i, --attempts) {
      SetOrder(static_cast<Order>(i));
      if (Attempt()) best_order = static_cast<Order>(i);
    }
    RestoreBest();
    const int64_t enough = goal_ + goal_ / kCloseEnough;
    if (best_bytes_ > enough) SetOrder(best_order);
    for (; attempts > 0 && best_bytes_ > enough; --attempts) {
      PromoteOverflowing();
      Attempt();
    }
    RestoreBest();
    return best_bytes_;
  }

 private:
  std::span<Keyed> order() const { return {order_, order_ + timeline_.size()}; }

  void SetOrder(Order kind) {
    for (int i = 0; i < timeline_.size(); ++i) {
      order_[i] = {Rank(buffers_[timeline_.starting(i)], kind), timeline_.starting(i)};
    }
    Sort(order());
  }

  // The buffers that found no room under the goal move halfway to the front.
  void PromoteOverflowing() {
    for (int i = 0; i < timeline_.size(); ++i) {
      const Lifetime& buffer = buffers_[order_[i].buffer];
      order_[i].key = buffer.offset + buffer.bytes > goal_ ? i / 2 - 1 : i;
    }
    Sort(order());
  }

  // Says whether it is the best so far.
  bool Attempt() {
    for (const Keyed& item : order()) buffers_[item.buffer].offset = -1;
    int64_t bytes = 0;
    for (const Keyed& item : order()) {
      Lifetime& buffer = buffers_[item.buffer];
      buffer.offset = BestFit(buffer);
      bytes = std::max(bytes, buffer.offset + buffer.bytes);
    }
    if (bytes >= best_bytes_) return false;
    best_bytes_ = bytes;
    for (const Keyed& item : order()) best_offsets_[item.buffer] = buffers_[item.buffer].offset;
    return true;
  }

  int64_t BestFit(const Lifetime& buffer) const {
    const std::span<Keyed> neighbors(neighbors_, timeline_.FindPlacedNeighbors(buffer, neighbors_));
    Sort(neighbors);
    int64_t best = -1;
    int64_t least_spare = INT64_MAX;
    int64_t free_from = 0;
    for (const auto [offset, index] : neighbors) {
      const int64_t spare = offset - free_from - buffer.bytes;
      if (spare >= 0 && spare < least_spare) {
        best = free_from;
        least_spare = spare;
      }
      const int64_t end = offset + buffers_[index].bytes;
      free_from = std::max(free_from, (end + buffer.alignment - 1) & -int64_t{buffer.alignment});
    }
    // Against the top of the goal, so that what comes next finds one gap rather than two.
    const int64_t spare = goal_ - free_from - buffer.bytes;
    if (free_from > 0 && spare >= 0 && spare < least_spare) {
      return (goal_ - buffer.bytes) & -int64_t{buffer.alignment};
    }
    return best >= 0 ? best : free_from;
  }

  void RestoreBest() {
    for (const Keyed& item : order()) buffers_[item.buffer].offset = best_offsets_[item.buffer];
  }

  const Timeline& timeline_;
  int64_t goal_;
  std::span<Lifetime> buffers_;
  Keyed* order_;
  Keyed* neighbors_;
  int64_t* best_offsets_;
  int64_t best_bytes_ = INT64_MAX;
};

Status CheckBuffers(std::span<const Lifetime> buffers, Arena& arena) {
  if (buffers.size() > kMaxBuffers) return ResourceExhausted(arena, "too many buffers to plan");
  int64_t room = kMaxTotalBytes;
  for (const Lifetime& buffer : buffers) {
    if (buffer.first_step > buffer.last_step || buffer.bytes < 0 ||
        buffer.alignment > kMaxAlignment || buffer.alignment < 1 ||
        !std::has_single_bit(static_cast<unsigned>(buffer.alignment))) {
      return Internal(arena, "a buffer has a malformed lifetime, size or alignment");
    }
    if (buffer.bytes > room - buffer.alignment) {
      return ResourceExhausted(arena, "the buffers are above ", kMaxTotalBytes, " bytes in all");
    }
    room -= buffer.bytes + buffer.alignment;
  }
  return OkStatus();
}

StatusOr<PlanSize> Plan(std::span<Lifetime> buffers, Arena& arena) {
  PICOHLO_RETURN_IF_ERROR(CheckBuffers(buffers, arena));
  for (Lifetime& buffer : buffers) buffer.offset = 0;
  const Timeline timeline(buffers, arena);
  PICOHLO_RETURN_IF_ERROR(arena.status());
  if (timeline.size() == 0) return PlanSize();
  const Demand demand = Measure(timeline);
  const int64_t affordable =
      (kBaseEffort + kEffortPerBuffer * timeline.size()) / (timeline.size() + demand.pairs);
  if (affordable == 0) {
    PICOHLO_ASSIGN_OR_RETURN(const int64_t bytes, PlaceBySweep(timeline, arena));
    return PlanSize{bytes, demand.peak};
  }
  GreedySearch search(timeline, demand.aligned_peak, arena);
  PICOHLO_RETURN_IF_ERROR(arena.status());
  return PlanSize{search.Run(std::min<int64_t>(affordable, kMaxAttempts)), demand.peak};
}

// Each buffer is compared with the next few only, so that the check takes linear time.
bool IsSound(std::span<const Lifetime> buffers, PlanSize size) {
  constexpr size_t kNeighbours = 256;
  for (size_t i = 0; i < buffers.size(); ++i) {
    const Lifetime& a = buffers[i];
    if (a.offset < 0 || a.offset % a.alignment != 0 || a.offset + a.bytes > size.bytes)
      return false;
    for (const Lifetime& b :
         buffers.subspan(i + 1, std::min(kNeighbours, buffers.size() - i - 1))) {
      if (a.first_step <= b.last_step && b.first_step <= a.last_step &&
          std::max(a.offset, b.offset) < std::min(a.offset + a.bytes, b.offset + b.bytes)) {
        return false;
      }
    }
  }
  return size.bytes >= size.lower_bound;
}

}  // namespace
}  // namespace plan

StatusOr<PlanSize> AssignOffsets(std::span<Lifetime> buffers, Arena& arena) {
  TempArena temp(arena);
  const StatusOr<PlanSize> size = plan::Plan(buffers, temp);
  PICOHLO_ASSERT(!size.ok() || plan::IsSound(buffers, *size),
                 "buffers are aligned, within the plan, and disjoint while they are live");
  return size;
}

}  // namespace picohlo
