#include "interp/kernels/collective/exchange.h"

#include <algorithm>
#include <cstring>
#include <new>

namespace picohlo::collective {
namespace {

constexpr int64_t kAlignment = 16;
// While the arrays of a whole group are no more than this, one round beats two.
constexpr int64_t kSingleRoundBytes = 4096;

using Source = std::span<const std::byte>;
using Target = std::span<std::byte>;

int64_t TransfersBytes(const Plan& plan) {
  // This is its size with 64-bit pointers, so that the scratch is the same for every target.
  constexpr int64_t kTransferBytes = 40;
  static_assert(sizeof(Transfer) <= kTransferBytes);
  return RoundUp(plan.largest_group * kTransferBytes, kAlignment);
}

bool IsSingleRound(const Plan& plan) {
  return plan.row_bytes <= kSingleRoundBytes / plan.largest_group;
}

void CopyRows(const std::byte* from, int64_t from_stride, std::byte* to, int64_t to_stride,
              int64_t rows, int64_t row_bytes) {
  for (int64_t row = 0; row < rows; ++row) {
    std::memcpy(to + row * to_stride, from + row * from_stride, static_cast<size_t>(row_bytes));
  }
}

// One partition's part in one collective.
class Participant {
 public:
  Participant(const Plan& plan, Dims groups, const Arrays& arrays, Reducer reducer,
              Collectives* link, int own)
      : plan_(plan),
        arrays_(arrays),
        reducer_(reducer),
        link_(link),
        own_(own),
        piece_bytes_(plan.rows * plan.row_bytes),
        transfers_(reinterpret_cast<Transfer*>(arrays.scratch)),
        staging_(arrays.scratch + TransfersBytes(plan)) {
    if (plan.kind != Kind::kPermute) FindGroup(groups);
  }

  Status AllGather() {
    std::byte* pieces = plan_.rows > 1 ? staging_ : arrays_.result(0);
    PICOHLO_RETURN_IF_ERROR(Swap([&](int) { return Piece(arrays_.operand(0), 0); },
                                 [&](int i) { return Piece(pieces, i); }));
    Interleave(pieces);
    return OkStatus();
  }

  Status AllToAll() {
    if (plan_.is_tuple) {
      return Swap([&](int i) { return Piece(arrays_.operand(i), 0); },
                  [&](int i) { return Piece(arrays_.result(i), 0); });
    }
    // The result's memory is free until the end, so the outgoing pieces wait there.
    const std::byte* outgoing = Separate(arrays_.result(0));
    std::byte* incoming = plan_.rows > 1 ? staging_ : arrays_.result(0);
    PICOHLO_RETURN_IF_ERROR(
        Swap([&](int i) { return Piece(outgoing, i); }, [&](int i) { return Piece(incoming, i); }));
    Interleave(incoming);
    return OkStatus();
  }

  Status ReduceScatter() {
    const std::byte* outgoing = Separate(staging_ + size_ * piece_bytes_);
    return ReduceInto(Piece(arrays_.result(0), 0), [&](int i) { return Piece(outgoing, i); });
  }

  Status AllReduce() {
    const Source x = Piece(arrays_.operand(0), 0);
    const Target y = Piece(arrays_.result(0), 0);
    if (IsSingleRound(plan_)) return ReduceInto(y, [&](int) { return x; });
    PICOHLO_RETURN_IF_ERROR(ReduceInto(Share(y, index_), [&](int i) { return Share(x, i); }));
    return Exchange([&](int) { return Share(y, index_); }, [&](int i) { return Share(y, i); });
  }

  Status Permute(Dims pairs) {
    const Source x = Piece(arrays_.operand(0), 0);
    const Target y = Piece(arrays_.result(0), 0);
    int source = -1;
    int target = -1;
    for (Dims pair = pairs; !pair.empty(); pair = pair.from(3)) {
      if (pair[0] == own_) target = static_cast<int>(pair[1]);
      if (pair[1] == own_) source = static_cast<int>(pair[0]);
    }
    if (source < 0) std::memset(y.data(), 0, y.size());
    if (source == own_) std::memcpy(y.data(), x.data(), y.size());
    if (source == target) {
      return source < 0 || source == own_ ? OkStatus()
                                          : link_->Exchange(plan_.tag, {{source, x, y}});
    }
    InlineVector<Transfer, 2> transfers;
    if (source >= 0) transfers.push_back({source, {}, y});
    if (target >= 0) transfers.push_back({target, x, {}});
    return link_->Exchange(plan_.tag, transfers);
  }

 private:
  void FindGroup(Dims groups) {
    if (groups.empty()) {
      size_ = plan_.largest_group;
      index_ = size_ > 1 ? own_ : 0;
      return;
    }
    const int position = groups.IndexOf(own_);
    while (index_ < position && groups[position - index_ - 1] != kEndOfGroup) ++index_;
    members_ = groups.from(position - index_);
    size_ = members_.IndexOf(kEndOfGroup);
  }

  template <typename Byte>
  std::span<Byte> Piece(Byte* pieces, int i) const {
    return {pieces + i * piece_bytes_, static_cast<size_t>(piece_bytes_)};
  }

  // The elements of an all-reduce that member `i` reduces.
  template <typename Byte>
  std::span<Byte> Share(std::span<Byte> array, int i) const {
    const int64_t bytes = CeilDiv(piece_bytes_ / plan_.width, size_) * plan_.width;
    const int64_t start = std::min(i * bytes, piece_bytes_);
    return {array.data() + start, static_cast<size_t>(std::min(bytes, piece_bytes_ - start))};
  }

  // The operand's pieces, one after another: in `room`, unless they lie so already.
  const std::byte* Separate(std::byte* room) const {
    if (plan_.rows == 1) return arrays_.operand(0);
    for (int i = 0; i < size_; ++i) {
      CopyRows(arrays_.operand(0) + i * plan_.row_bytes, size_ * plan_.row_bytes,
               room + i * piece_bytes_, plan_.row_bytes, plan_.rows, plan_.row_bytes);
    }
    return room;
  }

  // Undoes Separate(), into the result.
  void Interleave(const std::byte* pieces) const {
    for (int i = 0; i < size_ && plan_.rows > 1; ++i) {
      CopyRows(pieces + i * piece_bytes_, plan_.row_bytes, arrays_.result(0) + i * plan_.row_bytes,
               size_ * plan_.row_bytes, plan_.rows, plan_.row_bytes);
    }
  }

  // Exchanges with each other member of the group.
  Status Exchange(FunctionRef<Source(int)> send, FunctionRef<Target(int)> receive) {
    int count = 0;
    for (int i = 0; i < size_; ++i) {
      if (i == index_ || (send(i).empty() && receive(i).empty())) continue;
      const int peer = members_.empty() ? i : static_cast<int>(members_[i]);
      new (transfers_ + count++) Transfer{peer, send(i), receive(i)};
    }
    const uint32_t tag = plan_.tag + round_++;
    return count == 0 ? OkStatus() : link_->Exchange(tag, {transfers_, count});
  }

  // Does the same, and copies this member's own piece too.
  Status Swap(FunctionRef<Source(int)> send, FunctionRef<Target(int)> receive) {
    std::memcpy(receive(index_).data(), send(index_).data(), send(index_).size());
    return Exchange(send, receive);
  }

  // Gives each member its term, and reduces those that come back.
  Status ReduceInto(Target sums, FunctionRef<Source(int)> term_for) {
    const auto room_for = [&](int i) {
      return i == 0 ? sums : Target(staging_ + (i - 1) * sums.size(), sums.size());
    };
    PICOHLO_RETURN_IF_ERROR(Exchange(term_for, room_for));
    if (sums.empty()) return OkStatus();
    if (index_ == 0) std::memcpy(sums.data(), term_for(0).data(), sums.size());
    const auto terms = [&](int i) { return i == index_ ? term_for(i).data() : room_for(i).data(); };
    return reducer_(sums.data(), terms, size_, static_cast<int64_t>(sums.size()) / plan_.width);
  }

  const Plan& plan_;
  const Arrays& arrays_;
  Reducer reducer_;
  Collectives* link_;
  int own_;
  int64_t piece_bytes_;
  Transfer* transfers_;
  std::byte* staging_;
  // The group, unless its members are 0, 1, ...; its size; and this partition's place in it.
  Dims members_;
  int size_ = 1;
  int index_ = 0;
  uint32_t round_ = 0;
};

int64_t StagingBytes(const Plan& plan) {
  const int64_t piece = plan.rows * plan.row_bytes;
  const int64_t all = plan.largest_group * piece;
  switch (plan.kind) {
    case Kind::kAllReduce:
      if (IsSingleRound(plan)) return all - piece;
      // For a group of n, n - 1 shares of 1/n, each rounded up to an element.
      return piece - piece / plan.largest_group + plan.largest_group * int64_t{plan.width};
    case Kind::kReduceScatter:
      return plan.rows > 1 ? 2 * all : all - piece;
    default:
      return plan.rows > 1 ? all : 0;
  }
}

}  // namespace

int64_t Plan::scratch_bytes() const { return TransfersBytes(*this) + StagingBytes(*this); }

StatusOr<int> OwnPartition(const Collectives* link, int partitions) {
  if (partitions == 1) return 0;
  if (link == nullptr) {
    return Status(StatusCode::kFailedPrecondition,
                  "the module has several partitions, but the run's options have no `collectives`");
  }
  const int own = link->partition();
  if (link->partition_count() == partitions && own >= 0 && own < partitions) return own;
  return Status(StatusCode::kFailedPrecondition,
                "the run's `collectives` do not link as many partitions as the module has");
}

Status Run(const Plan& plan, Dims groups, const Arrays& arrays, Reducer reducer,
           Collectives* link) {
  PICOHLO_ASSIGN_OR_RETURN(const int own, OwnPartition(link, plan.partitions));
  if (plan.rows == 0 || plan.row_bytes == 0) return OkStatus();
  Participant participant(plan, groups, arrays, reducer, link, own);
  switch (plan.kind) {
    case Kind::kAllGather:
      return participant.AllGather();
    case Kind::kAllReduce:
      return participant.AllReduce();
    case Kind::kAllToAll:
      return participant.AllToAll();
    case Kind::kReduceScatter:
      return participant.ReduceScatter();
    default:
      return participant.Permute(groups);
  }
}

}  // namespace picohlo::collective
