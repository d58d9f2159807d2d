// Checks random shardings against a table of which devices hold each element.
#include <algorithm>
#include <functional>
#include <numeric>

#include "sharding/algebra/gather_scatter.h"
#include "sharding/algebra/groups.h"
#include "sharding/algebra/replication.h"
#include "sharding/algebra/specificity.h"
#include "sharding/algebra/tests/fixture.h"
#include "sharding/algebra/transforms.h"
#include "tools/arrays/random.h"

namespace picohlo::test {
namespace {

using Numbers = std::vector<int64_t>;
// For each element a set of devices: bit d for device d in the first manual subgroup, and 32 + d in
// the second.
using Holders = std::vector<uint64_t>;

constexpr int kRounds = 400;

DimVector IndexOf(Dims dims, int64_t position) {
  DimVector index(dims);
  for (int i = dims.size() - 1; i >= 0; position /= dims[i--]) index[i] = position % dims[i];
  return index;
}

int64_t PositionOf(Dims dims, Dims index) {
  int64_t position = 0;
  for (int i = 0; i < dims.size(); ++i) position = position * dims[i] + index[i];
  return position;
}

Holders HoldersOf(const Sharding* sharding, Dims dims, int device_count) {
  Holders holders(Product(dims), sharding->is_tiled() ? 0 : (uint64_t{1} << device_count) - 1);
  for (int i = 0; i < sharding->devices().size(); ++i) {
    const DimVector cell = IndexOf(sharding->grid(), i);
    for (int64_t element = 0; element < Product(dims); ++element) {
      const DimVector index = IndexOf(dims, element);
      bool holds = true;
      for (int d = 0; d < dims.size(); ++d) {
        holds = holds && index[d] / CeilDiv(dims[d], sharding->tiles(d)) == cell[d];
      }
      holders[element] |= uint64_t{holds} << (32 * cell[dims.size()] + sharding->devices()[i]);
    }
  }
  return holders;
}

class PropertyTest : public AlgebraTest {
 protected:
  void Shuffle(Numbers& numbers) {
    for (size_t i = numbers.size(); i > 1; --i)
      std::swap(numbers[i - 1], numbers[random_.Bits() % i]);
  }

  Numbers Permutation(int64_t size) {
    Numbers numbers(size);
    std::iota(numbers.begin(), numbers.end(), 0);
    Shuffle(numbers);
    return numbers;
  }

  Numbers SomeDims() {
    Numbers dims = Permutation(dims_.size());
    dims.resize(random_.Between(0, dims_.size()));
    return dims;
  }

  // Draws a sharding with some tiles, and an array that they divide evenly or not.
  void Draw(bool even, int rank = 0) {
    if (rank == 0) rank = static_cast<int>(random_.Between(1, 3));
    DimVector tiles;
    int64_t manual = 1;
    do {
      tiles.clear();
      for (int i = 0; i < rank; ++i) tiles.push_back(random_.Choose({1, 1, 2, 2, 3, 4}));
      manual = random_.Choose({1, 1, 2});
      count_ = static_cast<int>(Product(tiles) * manual * random_.Choose({1, 1, 2, 3}));
    } while (count_ > 24 || Product(tiles) == 1);
    dims_.clear();
    for (const int64_t count : tiles) {
      dims_.push_back(even ? count * random_.Between(1, 3) : random_.Between(1, 6));
    }
    sharding_ = Sharding::Tiled(arena_, tiles, Permutation(count_), manual);
    holders_ = Held(sharding_, dims_);
  }

  Holders Held(const Sharding* sharding, Dims dims) { return HoldersOf(sharding, dims, count_); }

  // Each element of an array of `dims` is held by all who hold an element that `map` sends to it.
  Holders Image(Dims dims, const std::function<DimVector(DimVector)>& map) {
    Holders image(Product(dims));
    for (int64_t i = 0; i < Product(dims_); ++i) {
      image[PositionOf(dims, map(IndexOf(dims_, i)))] |= holders_[i];
    }
    return image;
  }

  arrays::Random random_{5};
  int count_ = 0;
  DimVector dims_;
  const Sharding* sharding_ = nullptr;
  Holders holders_;
};

TEST_F(PropertyTest, TextComesBack) {
  for (int round = 0; round < kRounds; ++round) {
    Draw(false);
    ASSERT_TRUE(*Parse(Text(sharding_)) == *sharding_) << Text(sharding_);
    // A transposed iota is printed as one.
    const Devices iota = TransposeDevices(arena_, IotaDevices(arena_, Product(dims_)), dims_,
                                          Permutation(dims_.size()));
    const Sharding* regular = Sharding::Tiled(arena_, {iota.size()}, iota);
    ASSERT_NE(Text(regular).find("<="), std::string::npos) << Text(regular);
    ASSERT_TRUE(Parse(Text(regular))->devices() == iota) << Text(regular);
  }
}

TEST_F(PropertyTest, TransposeAndReverseMoveNoData) {
  for (int round = 0; round < kRounds; ++round) {
    Draw(false);
    const Numbers order = Permutation(dims_.size());
    const DimVector dims = Pick(dims_, order);
    ASSERT_EQ(Held(TransposeSharding(arena_, sharding_, order), dims),
              Image(dims, [&](DimVector index) { return Pick(index, order); }));

    Draw(true);
    const Numbers reversed = SomeDims();
    ASSERT_EQ(Held(ReverseSharding(arena_, sharding_, reversed), dims_),
              Image(dims_, [&](DimVector index) {
                for (const int64_t dim : reversed) index[dim] = dims_[dim] - 1 - index[dim];
                return index;
              }));
  }
}

TEST_F(PropertyTest, DroppedTilesBecomeReplicas) {
  for (int round = 0; round < kRounds; ++round) {
    Draw(true);
    const Numbers kept = SomeDims();
    const DimVector dropped = OtherDims(dims_.size(), kept);
    const DimVector dims = Pick(dims_, kept);
    const Holders expected = Image(dims, [&](DimVector index) { return Pick(index, kept); });
    const Sharding* mapped = MapSharding(arena_, sharding_, kept);
    ASSERT_EQ(Held(mapped, dims), expected);
    const Sharding* collapsed = TransposeShardingWithCollapsedDims(arena_, sharding_, kept);
    ASSERT_EQ(collapsed != nullptr, Product(Pick(sharding_->tile_dims(), dropped)) == 1);

    const Sharding* replicated = ReplicateOnDims(arena_, sharding_, dropped);
    ASSERT_TRUE(*replicated == *ReplicateOnAllDimsExcept(arena_, sharding_, kept));
    const Holders holders = Held(replicated, dims_);
    for (int64_t i = 0; i < Product(dims_); ++i) {
      ASSERT_EQ(holders[i], expected[PositionOf(dims, Pick(IndexOf(dims_, i), kept))]);
    }
  }
}

// Whether any tiling of `dims` into as many tiles puts together just the elements that `holders`
// does, in which case only the order of its devices remains to be chosen.
bool SomeTilingFits(const Holders& holders, Dims dims, int64_t tile_count, DimVector tiles = {}) {
  if (tiles.size() < dims.size()) {
    const int64_t size = dims[tiles.size()];
    tiles.push_back(0);
    while (++tiles.back() <= size) {
      if (size % tiles.back() != 0 || tile_count % tiles.back() != 0) continue;
      if (SomeTilingFits(holders, dims, tile_count / tiles.back(), tiles)) return true;
    }
    return false;
  }
  for (int64_t i = 0; i < Product(dims); ++i) {
    DimVector corner = IndexOf(dims, i);
    for (int d = 0; d < dims.size(); ++d) corner[d] -= corner[d] % (dims[d] / tiles[d]);
    if (holders[i] != holders[PositionOf(dims, corner)]) return false;
  }
  return tile_count == 1;
}

TEST_F(PropertyTest, ReshapeMovesNoDataAndMissesNoEvenTiling) {
  int found = 0;
  for (int round = 0; round < 4 * kRounds; ++round) {
    const bool even = round % 2 == 0;
    Draw(even);
    DimVector to = DimVector::Filled(static_cast<int>(random_.Between(1, 4)), 1);
    int64_t rest = Product(dims_);
    for (int64_t factor = 2; rest > 1; ++factor) {
      for (; rest % factor == 0; rest /= factor) to[random_.Between(0, to.size() - 1)] *= factor;
    }
    SCOPED_TRACE(Text(sharding_) + Text(dims_) + Text(to));
    const Sharding* reshaped = ReshapeSharding(arena_, sharding_, dims_, to);
    if (even) {
      ASSERT_EQ(reshaped != nullptr, SomeTilingFits(holders_, to, sharding_->tile_count()));
    }
    if (reshaped == nullptr) continue;
    ++found;
    const Holders holders = Held(reshaped, to);
    // Devices whose tile of a dimension of size 1 was empty may have become replicas.
    const bool same_tiles = reshaped->tile_count() == sharding_->tile_count();
    ASSERT_TRUE(same_tiles || dims_.Contains(1));
    for (size_t i = 0; i < holders.size(); ++i) {
      ASSERT_EQ(same_tiles ? holders[i] : holders[i] & holders_[i], holders_[i]);
    }
  }
  EXPECT_GT(found, kRounds);
}

TEST_F(PropertyTest, OneTileDimensionKeepsEachDeviceWithinItsSlab) {
  for (int round = 0; round < kRounds; ++round) {
    Draw(true);
    Numbers gathered = SomeDims();
    if (gathered.empty()) continue;
    const int64_t dim = gathered[0];
    const Sharding* result = ReshapeToTileDimension(arena_, sharding_, dim, gathered);
    ASSERT_EQ(result->tiles(dim), Product(Pick(sharding_->tile_dims(), gathered)));
    dims_[dim] = result->tiles(dim);
    gathered.erase(gathered.begin());
    const Holders slabs = Held(ReplicateOnDims(arena_, sharding_, gathered), dims_);
    const Holders holders = Held(result, dims_);
    for (size_t i = 0; i < holders.size(); ++i) ASSERT_EQ(holders[i] & slabs[i], holders[i]);
  }
}

TEST_F(PropertyTest, SplittingPutsTheMajorPartSecondAndMergingUndoesIt) {
  for (int round = 0; round < kRounds; ++round) {
    Draw(true);
    const int dim = static_cast<int>(random_.Between(0, dims_.size() - 1));
    const int64_t major = std::gcd(sharding_->tiles(dim), random_.Between(1, 4));
    const Sharding* split = SplitShardingDimension(arena_, sharding_, dim, major);
    const int64_t minor = dims_[dim] / major;
    DimVector dims = dims_;
    dims[dim] = major;
    dims.insert(dim, minor);
    ASSERT_EQ(Held(split, dims), Image(dims, [&](DimVector index) {
                index.insert(dim, index[dim] % minor);
                index[dim + 1] /= minor;
                return index;
              }));
    ASSERT_TRUE(*MergeShardingDimension(arena_, split, dim) == *sharding_);
  }
}

TEST_F(PropertyTest, AMergerHoldsWhatBothHold) {
  int merged_count = 0;
  for (int round = 0; round < 2 * kRounds; ++round) {
    Draw(true);
    const Sharding* a = ReplicateOnDims(arena_, sharding_, SomeDims());
    const Sharding* b = ReplicateOnDims(arena_, sharding_, SomeDims());
    if (!a->is_partially_replicated() || !b->is_tiled()) continue;
    const bool related = random_.OneIn(2);
    if (!related)
      b = Sharding::Tiled(arena_, b->tile_dims(), Permutation(count_), b->manual_count());
    const Sharding* merged = MergeShardingIfCompatible(arena_, a, b);
    ASSERT_TRUE(merged != nullptr || !related) << Text(a) << Text(b);
    if (merged == nullptr) continue;
    ++merged_count;
    Holders both = Held(a, dims_);
    const Holders of_b = Held(b, dims_);
    for (size_t i = 0; i < both.size(); ++i) both[i] &= of_b[i];
    ASSERT_EQ(Held(merged, dims_), both) << Text(a) << Text(b);
  }
  EXPECT_GT(merged_count, kRounds / 8);
}

TEST_F(PropertyTest, GroupsShardTheirPartsAndUngroupingUndoesIt) {
  for (int round = 0; round < kRounds; ++round) {
    Draw(true);
    Numbers along = SomeDims();
    Numbers kept;
    for (const int64_t dim : along)
      kept.push_back(std::gcd(sharding_->tiles(dim), random_.Between(1, 2)));
    const GroupedSharding grouped = *GroupShardingOnDims(arena_, sharding_, along, kept);
    ASSERT_TRUE(*UngroupSharding(arena_, grouped) == *sharding_) << Text(grouped);
    const GroupedSharding by_subgroups =
        *GroupShardingOnDims(arena_, sharding_, {kReplicaDim, kManualDim});
    ASSERT_TRUE(*UngroupSharding(arena_, by_subgroups) == *sharding_) << Text(by_subgroups);
    if (sharding_->has_manual_subgroups()) continue;

    DimVector part = dims_;
    for (size_t i = 0; i < along.size(); ++i) part[along[i]] /= grouped.group_dim_sizes[i];
    const Holders members = HoldersOf(grouped.sharding, part, grouped.group_size());
    for (int64_t element = 0; element < Product(dims_); ++element) {
      DimVector index = IndexOf(dims_, element);
      DimVector group_index;
      for (const int64_t dim : along) {
        group_index.push_back(index[dim] / part[dim]);
        index[dim] %= part[dim];
      }
      const Devices group = grouped.group(PositionOf(grouped.group_dim_sizes, group_index));
      uint64_t holders = 0;
      for (int i = 0; i < group.size(); ++i)
        holders |= (members[PositionOf(part, index)] >> i & 1) << group[i];
      ASSERT_EQ(holders, holders_[element]) << Text(grouped);
    }
  }
}

// Element (a, b, c) of the output is x[b, i[c, 0, a], c].
TEST_F(PropertyTest, WhoHoldsAGatheredElementHoldsWhatItIsMadeFrom) {
  for (int round = 0; round < kRounds / 2; ++round) {
    Draw(false, 3);
    const DimVector operand_dims = {dims_[1], 2, dims_[2]};
    const DimVector indices_dims = {dims_[2], 1, dims_[0]};
    const auto shape = [](Dims dims) { return "[" + Text(dims).substr(1, 5) + "] "; };
    const Instruction& gather =
        *ParseModule(
             "ENTRY e { x = f32" + shape(operand_dims) + "parameter(0) i = s32" +
             shape(indices_dims) +
             "parameter(1) ROOT g = gather(x, i), offset_dims={1}, collapsed_slice_dims={1}, "
             "start_index_map={1}, operand_batching_dims={2}, start_indices_batching_dims={0}, "
             "index_vector_dim=1, slice_sizes={" +
             Text(dims_[1]) + ",1,1} }")
             .entry()
             ->root();
    // The batch dimensions of the output are those of the indices in order: c comes first.
    const Sharding* output = TransposeSharding(arena_, sharding_, {2, 1, 0});
    const Sharding* operand = OperandShardingFromWindows(arena_, gather, output);
    const Sharding* indices = IndicesShardingFromWindows(arena_, gather, output);
    const Holders of_operand = Held(operand, operand_dims);
    const Holders of_indices = Held(indices, indices_dims);
    for (int64_t element = 0; element < Product(dims_); ++element) {
      const DimVector at = IndexOf(dims_, element);
      const uint64_t able = of_operand[PositionOf(operand_dims, {at[1], 1, at[2]})] &
                            of_indices[PositionOf(indices_dims, {at[2], 0, at[0]})];
      ASSERT_EQ(able, holders_[element]) << Text(sharding_);
    }
    ASSERT_TRUE(*WindowsShardingFromOperand(arena_, gather, operand) ==
                *ReplicateOnDims(arena_, output, {2}));
    ASSERT_TRUE(*WindowsShardingFromIndices(arena_, gather, indices) ==
                *ReplicateOnDims(arena_, output, {1}));
  }
}

}  // namespace
}  // namespace picohlo::test
