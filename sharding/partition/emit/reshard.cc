#include "sharding/partition/emit/reshard.h"

#include "sharding/partition/emit/exchange.h"

namespace picohlo::spmd {
namespace {

bool IsNestedEverywhere(Mesh& mesh, Dims whole, const Tiling& coarse, const Tiling& fine) {
  for (int d = 0; d < whole.size(); ++d) {
    if (!IsNested(mesh, whole[d], coarse.dims[d], fine.dims[d])) return false;
  }
  return true;
}

Split Held(Mesh& mesh, const Tiling& tiling) {
  return JoinAll(mesh, tiling.manual, tiling.dims).value_or(Split());
}

// What `fine` adds to its prefix `coarse`.
Split Extension(Mesh& mesh, Split coarse, Split fine) {
  return mesh.Minor(fine, fine.count() / coarse.count());
}

// Pads a dimension of a shard, so that it divides into the tiles of `fine` that it holds.
Instruction* PadToDivide(ShardBuilder& b, Instruction* x, int dim, int64_t size, Split coarse,
                         Split fine) {
  return b.WindowInDim(x, dim, ShardSize(size, fine) * (fine.count() / coarse.count()),
                       [](int) { return int64_t{0}; });
}

class Resharder {
 public:
  Resharder(ShardBuilder& b, Instruction* x, Dims whole, const Tiling& from, const Tiling& to)
      : b_(b), mesh_(b.mesh()), whole_(whole), to_(to), now_(from), x_(x) {}

  Instruction* Run() {
    for (SliceWherePossible(); b_.ok() && !(now_.dims == to_.dims); SliceWherePossible()) {
      if (IsNestedEverywhere(mesh_, whole_, to_, now_)) {
        for (int d = 0; d < now_.rank(); ++d) Gather(d, to_.dims[d]);
      } else if (!MoveSplit(/*must_finish=*/true) && !ExchangeAll() && !MoveSplit(false)) {
        GatherAMisfit();
      }
    }
    return x_;
  }

 private:
  bool Fits(const Tiling& tiling, int d) const {
    return IsNested(mesh_, whole_[d], tiling.dims[d], to_.dims[d]);
  }

  void SliceWherePossible() {
    Tiling next = now_;
    for (int d = 0; d < now_.rank(); ++d) {
      if (next.dims[d] == to_.dims[d] || !Fits(next, d)) continue;
      next.dims[d] = to_.dims[d];
      if (!JoinAll(mesh_, next.manual, next.dims)) next.dims[d] = now_.dims[d];
    }
    if (next.dims == now_.dims) return;
    const DimVector before = now_.ShardDims(whole_);
    const DimVector after = next.ShardDims(whole_);
    x_ = b_.Window(x_, after, [&](int p, int d) {
      const int64_t offset = next.dims[d](p) * after[d];
      return offset < whole_[d] ? offset - now_.dims[d](p) * before[d] : ShardBuilder::kAny;
    });
    now_ = next;
  }

  void Gather(int dim, Split coarse) {
    const Split across = Extension(mesh_, coarse, now_.dims[dim]);
    now_.dims[dim] = coarse;
    x_ = b_.Resize(b_.AllGather(x_, dim, across, Held(mesh_, now_)), now_.ShardDims(whole_));
  }

  void GatherAMisfit() {
    for (int d = 0; d < now_.rank(); ++d) {
      if (!Fits(now_, d)) return Gather(d, {});
    }
    b_.Update(Internal(b_, "a tiling's splits are not independent"));
  }

  // Hands the minor part of one dimension's split to another that wants it, by an all-to-all.
  bool MoveSplit(bool must_finish) {
    for (int from = 0; from < now_.rank() && now_.rank() < kMaxRank; ++from) {
      const int tiles = Fits(now_, from) ? 0 : now_.dims[from].count();
      for (int count = tiles; count > 1; --count) {
        for (int to = 0; to < now_.rank() && tiles % count == 0; ++to) {
          if (to != from && TryMove(from, to, count, must_finish)) return true;
        }
      }
    }
    return false;
  }

  bool TryMove(int from, int to, int count, bool must_finish) {
    const Split moved = mesh_.Minor(now_.dims[from], count);
    Tiling next = now_;
    next.dims[from] = mesh_.Major(now_.dims[from], now_.dims[from].count() / count);
    const Split within = Held(mesh_, next);
    next.dims[to] = mesh_.Join(now_.dims[to], moved).value_or(Split());
    // Once the numbers of tiles are right, one permutation puts them in their places.
    const bool helps = must_finish ? IsNestedEverywhere(mesh_, whole_, next, to_)
                                   : to_.dims[to].count() % next.dims[to].count() == 0 &&
                                         next.dims[from].count() % to_.dims[from].count() == 0;
    if (!b_.ok() || !helps || !IsNested(mesh_, whole_[to], now_.dims[to], next.dims[to]) ||
        !IsNested(mesh_, whole_[from], next.dims[from], now_.dims[from])) {
      return false;
    }
    Instruction* mixed = b_.AllToAll(
        PadToDivide(b_, x_, to, whole_[to], now_.dims[to], next.dims[to]), to, moved, within);
    // The senders' blocks lie along `to`, and belong along `from`.
    DimVector block = now_.ShardDims(whole_);
    block[to] = ShardSize(whole_[to], next.dims[to]);
    DimVector blocks = block;
    blocks.insert(to, count);
    DimVector order = OtherDims(blocks.size(), {to});
    order.insert(from, to);
    block[from] *= count;
    mixed = b_.Reshape(b_.Transpose(b_.Reshape(mixed, blocks), order), block);
    now_ = next;
    x_ = b_.Resize(mixed, now_.ShardDims(whole_));
    return true;
  }

  bool ExchangeAll() {
    TempArena temp(b_.arena());
    const int rank = now_.rank();
    Cover* covers = temp.NewArray<Cover>(int64_t{2} * rank);
    if (covers == nullptr) return true;
    int64_t gathered = 1;
    for (int d = 0; d < rank; ++d) {
      covers[d] = Cover::Tiles(now_.dims[d], whole_[d]);
      covers[rank + d] = Cover::Tiles(to_.dims[d], whole_[d]);
      gathered *= covers[d].length() * (Fits(now_, d) ? 1 : now_.dims[d].count());
    }
    Instruction* done =
        Exchange(b_, x_, now_.manual, {covers, rank}, {covers + rank, rank}, gathered);
    if (done == nullptr) return false;
    x_ = done;
    now_.dims = to_.dims;
    return true;
  }

  ShardBuilder& b_;
  Mesh& mesh_;
  Dims whole_;
  const Tiling& to_;
  Tiling now_;
  Instruction* x_;
};

}  // namespace

Instruction* Reshard(ShardBuilder& b, Instruction* x, Dims whole, const Tiling& from,
                     const Tiling& to) {
  if (from.dims == to.dims) return x;
  if (Product(whole) == 0) return b.Reshape(x, to.ShardDims(whole));
  return Resharder(b, x, whole, from, to).Run();
}

int64_t ReshardCost(Mesh& mesh, Dims whole, const Tiling& from, const Tiling& to) {
  return IsNestedEverywhere(mesh, whole, from, to) ? 0 : Product(to.ShardDims(whole));
}

Tiling Scattered(Mesh& mesh, Dims whole, Split across, const Tiling& wanted, Tiling tiling) {
  for (int d = 0; d < tiling.rank(); ++d) {
    const Split now = tiling.dims[d];
    if (!mesh.IsPrefix(now, wanted.dims[d])) continue;
    for (int tiles = wanted.dims[d].count(); tiles > now.count(); tiles -= now.count()) {
      if (wanted.dims[d].count() % tiles != 0) continue;
      const Split next = mesh.Major(wanted.dims[d], tiles);
      const Split added = Extension(mesh, now, next);
      if (!mesh.Determines(across, added) || !IsNested(mesh, whole[d], now, next) ||
          !IsNested(mesh, whole[d], next, wanted.dims[d])) {
        continue;
      }
      across = mesh.Rest(across, added);
      tiling.dims[d] = next;
      break;
    }
  }
  return tiling;
}

Instruction* CombinePartials(ShardBuilder& b, Instruction* x, Dims whole, Opcode combiner,
                             Split across, const Tiling& wanted, Tiling& tiling) {
  Mesh& mesh = b.mesh();
  const Tiling scattered = Scattered(mesh, whole, across, wanted, tiling);
  for (int d = 0; d < tiling.rank(); ++d) {
    if (scattered.dims[d] == tiling.dims[d]) continue;
    const Split added = Extension(mesh, tiling.dims[d], scattered.dims[d]);
    across = mesh.Rest(across, added);
    x = b.ReduceScatter(PadToDivide(b, x, d, whole[d], tiling.dims[d], scattered.dims[d]), combiner,
                        d, added, mesh.Join(Held(mesh, tiling), across).value_or(Split()));
    tiling.dims[d] = scattered.dims[d];
  }
  return b.AllReduce(x, combiner, across, Held(mesh, tiling));
}

}  // namespace picohlo::spmd
