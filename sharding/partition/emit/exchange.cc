#include "sharding/partition/emit/exchange.h"

#include <algorithm>
#include <bit>

#include "hlo/base/vector.h"

namespace picohlo::spmd {
namespace {

constexpr int kMaxRounds = 16;
constexpr int64_t kAny = ShardBuilder::kAny;

Span Overlap(const Span& have, const Span& want) {
  return {have.origin, std::max(have.begin, want.begin), std::min(have.end, want.end)};
}

// What one partition wants of one tile.
struct Parcel {
  static constexpr int kLocal = -1;

  int64_t elements = 0;
  // Row-major, in the receiver's box.
  int64_t position = 0;
  int receiver = 0;
  // Row-major in the grid of tiles, whose first dimension is the manual group.
  int tile = 0;
  int sender = 0;
  int round = kLocal;
};

class Exchanger {
 public:
  Exchanger(ShardBuilder& b, Split manual, List<Cover> from, List<Cover> to, Arena& temp)
      : b_(b),
        partitions_(b.mesh().partitions()),
        from_(from),
        to_(to),
        manual_(manual),
        held_(manual),
        temp_(temp),
        parcels_(temp),
        received_(temp.NewArray<const Parcel*>(partitions_)),
        sent_(temp.NewArray<const Parcel*>(partitions_)) {
    for (const Cover& cover : from) held_ = b.mesh().Join(held_, cover.split()).value_or(Split());
    for (const Cover& cover : to) sizes_.push_back(cover.length());
    replica_ = b.mesh().Rest(b.mesh().Each(), held_);
  }

  Instruction* Run(Instruction* x, int64_t element_limit) {
    for (int p = 0; p < partitions_ && b_.ok(); ++p) {
      if (!AddParcels(p)) return nullptr;
    }
    if (!Schedule()) return nullptr;
    if (!b_.ok()) return x;
    int64_t moved = 0;
    for (int round = 0; round < rounds_; ++round) moved += Product(Select(round));
    if (rounds_ > 0 && moved >= element_limit) return nullptr;
    if (IsPermutation()) return Permute(x);

    const DimVector room = Room();
    Select(Parcel::kLocal);
    Instruction* buffer = b_.Window(x, room, [&](int p, int d) {
      return received_[p] != nullptr ? to_[d].Of(p).origin - from_[d].Of(p).origin : kAny;
    });
    for (int round = 0; round < rounds_; ++round) buffer = Deliver(x, round, buffer);
    return b_.Resize(buffer, sizes_);
  }

 private:
  int rank() const { return from_.size(); }

  // Its origin is that of the tile that holds it.
  Span SpanOf(const Parcel& parcel, int dim) const {
    int tile = parcel.tile;
    for (int d = rank() - 1; d > dim; --d) tile /= from_[d].split().count();
    return Overlap(from_[dim].OfTile(tile % from_[dim].split().count()),
                   to_[dim].Of(parcel.receiver));
  }

  // Says whether there are few enough.
  bool AddParcels(int receiver) {
    const int first = parcels_.size();
    if (!parcels_.push_back({.elements = 1, .receiver = receiver, .tile = manual_(receiver)})) {
      return true;
    }
    // Each dimension in turn replaces every parcel so far by its parts.
    for (int d = 0; d < rank(); ++d) {
      const int last = parcels_.size();
      const int tiles = from_[d].split().count();
      const Span want = to_[d].Of(receiver);
      for (int tile = 0; tile < tiles; ++tile) {
        const Span part = Overlap(from_[d].OfTile(tile), want);
        for (int i = first; i < last && !part.empty(); ++i) {
          Parcel parcel = parcels_[i];
          parcel.elements *= part.end - part.begin;
          parcel.position = parcel.position * sizes_[d] + part.begin - want.origin;
          parcel.tile = parcel.tile * tiles + tile;
          parcels_.push_back(parcel);
        }
        if (parcels_.size() - last > kMaxRounds + 1) return false;
      }
      std::copy(parcels_.begin() + last, parcels_.end(), parcels_.begin() + first);
      parcels_.truncate(parcels_.size() - (last - first));
    }
    most_parcels_ = std::max(most_parcels_, parcels_.size() - first);
    return true;
  }

  bool Schedule() {
    // Bit r: the partition is busy in round r.
    auto* sending = temp_.NewArray<uint32_t>(partitions_);
    auto* receiving = temp_.NewArray<uint32_t>(partitions_);
    int* holders = temp_.NewArray<int>(partitions_);
    if (!b_.ok()) return true;
    const int replicas = replica_.count();
    for (int p = 0; p < partitions_; ++p) holders[held_(p) * replicas + replica_(p)] = p;
    // Parcels that are alike, such as all the left halos, then share a round.
    std::make_heap(parcels_.begin(), parcels_.end(), GoesFirst);
    std::sort_heap(parcels_.begin(), parcels_.end(), GoesFirst);
    for (Parcel& parcel : parcels_) {
      parcel.sender = parcel.receiver;
      if (parcel.tile == held_(parcel.receiver)) continue;
      parcel.round = kMaxRounds;
      for (int i = 0; i < replicas; ++i) {
        const int holder =
            holders[parcel.tile * replicas + (replica_(parcel.receiver) + i) % replicas];
        const int round = std::countr_one(sending[holder] | receiving[parcel.receiver]);
        if (round >= parcel.round) continue;
        parcel.round = round;
        parcel.sender = holder;
      }
      if (parcel.round == kMaxRounds) return false;
      sending[parcel.sender] |= uint32_t{1} << parcel.round;
      receiving[parcel.receiver] |= uint32_t{1} << parcel.round;
      rounds_ = std::max(rounds_, parcel.round + 1);
    }
    return true;
  }

  static bool GoesFirst(const Parcel& a, const Parcel& b) {
    if (a.elements != b.elements) return a.elements > b.elements;
    return a.position != b.position ? a.position < b.position : a.receiver < b.receiver;
  }

  // Indexes a round's parcels by partition, and gives the dimensions that hold any of them.
  DimVector Select(int round) {
    std::fill_n(received_, partitions_, nullptr);
    std::fill_n(sent_, partitions_, nullptr);
    DimVector dims = DimVector::Filled(rank(), 0);
    model_ = nullptr;
    for (const Parcel& parcel : parcels_) {
      if (parcel.round != round) continue;
      received_[parcel.receiver] = sent_[parcel.sender] = &parcel;
      if (model_ == nullptr) model_ = &parcel;
      for (int d = 0; d < rank(); ++d) {
        const Span span = SpanOf(parcel, d);
        dims[d] = std::max(dims[d], span.end - span.begin);
      }
    }
    return dims;
  }

  // Whether one round can hand over whole boxes, with a partition that has its own sending to
  // itself.
  bool IsPermutation() {
    if (rounds_ != 1 || most_parcels_ != 1 || !(Select(0) == sizes_)) return false;
    for (const Parcel& parcel : parcels_) {
      if (parcel.round == Parcel::kLocal && sent_[parcel.sender] != nullptr) return false;
    }
    return true;
  }

  Instruction* Permute(Instruction* x) {
    for (Parcel& parcel : parcels_) parcel.round = 0;
    Select(0);
    return Send(b_.Window(x, sizes_, [&](int p, int d) {
      if (sent_[p] == nullptr) return kAny;
      return to_[d].Of(sent_[p]->receiver).origin - from_[d].Of(p).origin;
    }));
  }

  Instruction* Send(Instruction* message) {
    Vector<int64_t> pairs(temp_);
    for (int p = 0; p < partitions_; ++p) {
      if (sent_[p] != nullptr) pairs.append({p, sent_[p]->receiver, kGroupEnd});
    }
    return b_.Permute(message, pairs);
  }

  int64_t PositionOf(const Parcel& parcel, int d) const {
    return SpanOf(parcel, d).begin - to_[d].Of(parcel.receiver).origin;
  }

  // Where a partition writes the selected round's message of `dims`. One that is sent nothing
  // writes where the others do if that is harmless, and otherwise past the end of its box.
  int64_t Destination(int p, int dim, Dims dims) const {
    if (received_[p] != nullptr) return PositionOf(*received_[p], dim);
    int narrowest = 0;
    for (int d = 0; d < rank(); ++d) {
      const Span want = to_[d].Of(p);
      const int64_t begin = want.origin + PositionOf(*model_, d);
      if (Overlap({0, begin, begin + dims[d]}, want).empty()) return PositionOf(*model_, dim);
      if (sizes_[d] / dims[d] > sizes_[narrowest] / dims[narrowest]) narrowest = d;
    }
    return dim == narrowest ? sizes_[dim] : PositionOf(*model_, dim);
  }

  // The dimensions within which every message is written.
  DimVector Room() {
    DimVector room = sizes_;
    for (int round = 0; round < rounds_; ++round) {
      const DimVector dims = Select(round);
      for (int p = 0; p < partitions_; ++p) {
        for (int d = 0; d < rank(); ++d) {
          room[d] = std::max(room[d], Destination(p, d, dims) + dims[d]);
        }
      }
    }
    return room;
  }

  Instruction* Deliver(Instruction* x, int round, Instruction* buffer) {
    const DimVector dims = Select(round);
    Instruction* message = Send(b_.Window(x, dims, [&](int p, int d) {
      return sent_[p] != nullptr ? SpanOf(*sent_[p], d).begin - from_[d].Of(p).origin : kAny;
    }));
    PerDim<Instruction*> starts;
    for (int d = 0; d < rank(); ++d) {
      starts.push_back(b_.Lookup([&](int p) { return Destination(p, d, dims); }));
    }
    // A parcel that is shorter than the message must not overwrite its neighbour.
    Instruction* old = b_.DynamicSlice(buffer, starts, dims);
    for (int d = 0; d < rank(); ++d) {
      const auto length = [&](int p) {
        if (received_[p] == nullptr) return kAny;
        const Span span = SpanOf(*received_[p], d);
        return span.end == to_[d].Of(p).end ? dims[d] : span.end - span.begin;
      };
      message = b_.KeepRange(
          message, d, [](int) { return kAny; }, length, old);
    }
    return b_.DynamicUpdateSlice(buffer, message, starts);
  }

  ShardBuilder& b_;
  int partitions_;
  List<Cover> from_;
  List<Cover> to_;
  DimVector sizes_;
  Split manual_;
  Split held_;
  Split replica_;
  Arena& temp_;
  Vector<Parcel> parcels_;
  int most_parcels_ = 0;
  int rounds_ = 0;
  // Of the selected round: by partition, and its largest.
  const Parcel** received_;
  const Parcel** sent_;
  const Parcel* model_ = nullptr;
};

}  // namespace

Cover::Cover(Arena& arena, Split split, int64_t length, int64_t size,
             FunctionRef<Span(int)> span_of)
    : split_(split), length_(length), size_(size) {
  Span* spans = arena.NewArray<Span>(split.count());
  for (int tile = 0; spans != nullptr && tile < split.count(); ++tile) {
    const Span span = span_of(tile);
    spans[tile] = Overlap(Overlap(span, {0, span.origin, span.origin + length}), {0, 0, size});
  }
  spans_ = spans;
}

Cover Cover::Tiles(Split split, int64_t size) {
  Cover cover;
  cover.split_ = split;
  cover.length_ = ShardSize(size, split);
  cover.size_ = size;
  return cover;
}

Span Cover::OfTile(int tile) const {
  if (spans_ != nullptr) return spans_[tile];
  return {tile * length_, tile * length_, std::min((tile + 1) * length_, size_)};
}

Instruction* Exchange(ShardBuilder& b, Instruction* x, Split manual, List<Cover> from,
                      List<Cover> to, int64_t element_limit) {
  TempArena temp(b.arena());
  return Exchanger(b, manual, from, to, temp).Run(x, element_limit);
}

Instruction* ExchangeInDim(ShardBuilder& b, Instruction* x, const Tiling& tiling, int dim,
                           const Cover& from, const Cover& to, int64_t element_limit) {
  TempArena temp(b.arena());
  const int rank = tiling.rank();
  Cover* covers = temp.NewArray<Cover>(int64_t{2} * rank);
  if (!b.ok()) return x;
  for (int d = 0; d < rank; ++d) {
    const Cover kept = Cover::Tiles(tiling.dims[d], x->dims()[d] * tiling.dims[d].count());
    covers[d] = d == dim ? from : kept;
    covers[rank + d] = d == dim ? to : kept;
  }
  return Exchange(b, x, tiling.manual, {covers, rank}, {covers + rank, rank}, element_limit);
}

}  // namespace picohlo::spmd
