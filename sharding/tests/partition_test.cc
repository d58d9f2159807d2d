// Each case is a module, and the collectives that it must become. Its values are checked too.
#include <string>

#include "gtest/gtest.h"
#include "hlo/text/parser.h"
#include "picohlo.hpp"
#include "sharding/cost/cost.h"
#include "sharding/tests/check.h"
#include "sharding/tests/modules.h"
#include "tools/testing/allocation_sweep.h"

namespace picohlo::test {
namespace {

using arrays::Concat;

struct Case {
  const char* name;
  int partitions;
  // In order, each with its result: "all-reduce f32[4]; all-gather f32[8]".
  const char* collectives;
  const char* body;
  // What it computes on one device, if it has a manual region.
  const char* plain = nullptr;
};

constexpr Case kCases[] = {
    {"SlicesLocally", 4, "", R"(
      x = f32[7,6] parameter(0), sharding={devices=[2,1,2]<=[4] last_tile_dim_replicate}
      ROOT y = f32[7,6] copy(x), sharding={devices=[2,2]<=[4]})"},
    {"SplitsThroughIdentityCalls", 2, "", R"(
      x = f32[<=6] parameter(0)
      w = f32[6] parameter(1), sharding={devices=[2]<=[2]}
      a = f32[6] custom-call(w), custom_call_target="annotate_device_placement",
          custom_call_has_side_effect=true
      b = f32[6] custom-call(a), custom_call_target="ShardBarrierTo"
      c = f32[<=6] custom-call(x), custom_call_target="MoveToHost"
      ROOT y = tuple(b, c))",
     "x = f32[<=6] parameter(0) w = f32[6] parameter(1) ROOT y = tuple(w, x)"},
    {"KeepsTheShardingOfAnIdentityCall", 2, "all-gather f32[6]", R"(
      x = f32[6] parameter(0), sharding={devices=[2]<=[2]}
      ROOT y = f32[6] custom-call(x), custom_call_target="MoveToDevice", sharding={replicated})",
     "ROOT x = f32[6] parameter(0)"},
    {"SplitsTheRowsOfARaggedDot", 2, "", R"(
      x = f32[8,3] parameter(0), sharding={devices=[2,1]<=[2]}
      w = f32[2,3,5] parameter(1)
      sizes = s32[2] constant({3, 4})
      ROOT y = f32[8,5] ragged-dot(x, w, sizes), lhs_contracting_dims={1}, rhs_contracting_dims={1},
          lhs_ragged_dims={0}, rhs_group_dims={0}, sharding={devices=[2,1]<=[2]})"},
    {"GathersUnevenAndEmptyShards", 4, "all-gather f32[8,3]", R"(
      x = f32[5,3] parameter(0), sharding={devices=[4,1]3,1,0,2}
      ROOT y = f32[5,3] copy(x), sharding={replicated})"},
    {"MovesASplitByAllToAll", 3, "all-to-all f32[3,6]", R"(
      x = f32[7,5] parameter(0), sharding={devices=[3,1]2,0,1}
      ROOT y = f32[7,5] copy(x), sharding={devices=[1,3]2,0,1})"},
    {"PermutesDevices", 4, "collective-permute f32[2,3]", R"(
      x = f32[4,6] parameter(0), sharding={devices=[2,2]<=[4]}
      ROOT y = f32[4,6] copy(x), sharding={devices=[2,2]<=[2,2]T(1,0)})"},
    {"AvoidsARoundForEachPartition", 19, "all-to-all f32[1,19]; collective-permute f32[19,1]", R"(
      x = f32[19,19] parameter(0), sharding={devices=[19,1]<=[19]}
      ROOT y = f32[19,19] copy(x),
          sharding={devices=[1,19]1,0,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18})"},
    {"ReshardsOnceForTwoUsers", 2, "all-gather f32[4,4]", R"(
      x = f32[4,4] parameter(0), sharding={devices=[2,1]<=[2]}
      a = f32[4,4] copy(x), sharding={replicated}
      b = f32[4,4] copy(x), sharding={replicated}
      ROOT y = f32[4,4] subtract(a, b), sharding={replicated})"},
    {"MaximalValuesAreKeptByAll", 3, "", R"(
      x = f32[6] parameter(0), sharding={maximal device=2}
      ROOT y = f32[6] negate(x), sharding={devices=[3]<=[3]})"},
    {"TensorParallelLayersNeedOneSum", 4, "all-reduce f32[3,8]", R"(
      up = f32[8,14] parameter(0), sharding={devices=[1,4]<=[4]}
      down = f32[14,8] parameter(1)
      x = f32[3,8] parameter(2), sharding={replicated}
      h = f32[3,14] dot(x, up), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      a = f32[3,14] abs(h)
      ROOT y = f32[3,8] dot(a, down), lhs_contracting_dims={1}, rhs_contracting_dims={0})"},
    {"NarrowSumsAreExchangedInF32", 2, "all-reduce f32[3]", R"(
      x = bf16[3,1001] parameter(0), sharding={devices=[1,2]<=[2]}
      a = bf16[3,1001] abs(x)
      one = bf16[] constant(1)
      ROOT y = bf16[3] reduce(a, one), dimensions={1}, to_apply=narrow_sum, sharding={replicated})"},
    {"NarrowScattersAreExchangedInF32", 2, "all-reduce f32[2]", R"(
      x = bf16[2] parameter(0), sharding={replicated}
      i = s32[3001] parameter(1), sharding={devices=[2]<=[2]}
      u = bf16[3001] parameter(2), sharding={devices=[2]<=[2]}
      a = bf16[3001] abs(u)
      ROOT y = bf16[2] scatter(x, i, a), update_window_dims={}, inserted_window_dims={0},
          scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=narrow_sum,
          sharding={replicated})"},
    {"ADotIsConvertedAfterItsSum", 2, "all-reduce f64[]", R"(
      x = f64[64] parameter(0), sharding={devices=[2]<=[2]}
      ROOT y = f32[] dot(x, x), lhs_contracting_dims={0}, rhs_contracting_dims={0})"},
    {"SumsIntoShardsByReduceScatter", 4, "reduce-scatter f32[3,3]; all-reduce f32[3,3]", R"(
      a = f32[5,64] parameter(0), sharding={devices=[1,4]<=[4]}
      b = f32[64,3] parameter(1), sharding={devices=[4,1]<=[4]}
      ROOT y = f32[5,3] dot(a, b), lhs_contracting_dims={1}, rhs_contracting_dims={0},
          sharding={devices=[2,1,2]<=[4] last_tile_dim_replicate})"},
    {"GathersAWeightRatherThanTheBatch", 2, "all-gather f32[4,4]", R"(
      w = f32[4,4] parameter(0), sharding={devices=[2,1]<=[2]}
      x = f32[32,4] parameter(1), sharding={devices=[2,1]<=[2]}
      ROOT y = f32[32,4] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0})"},
    {"NarrowPartialSumsAreRoundedOnce", 2, "all-reduce f32[2,2]", R"(
      a = bf16[2,901] parameter(0), sharding={devices=[1,2]<=[2]}
      p = bf16[2,901] abs(a)
      ROOT y = bf16[2,2] dot(p, p), lhs_contracting_dims={1}, rhs_contracting_dims={1})"},
    {"ConvolutionExchangesHalos", 3, "collective-permute f32[1,1,2]; collective-permute f32[1,1,2]",
     R"(
      k = f32[3,2,2] parameter(0)
      x = f32[1,17,2] parameter(1), sharding={devices=[1,3,1]<=[3]}
      ROOT y = f32[1,17,2] convolution(x, k), window={size=3 pad=1_1}, dim_labels=b0f_0io->b0f)"},
    {"TransposedConvolutionKeepsItsPhase", 2, "collective-permute f32[1,1,2]", R"(
      k = f32[3,2,2] parameter(0)
      x = f32[1,11,2] parameter(1), sharding={devices=[1,2,1]<=[2]}
      ROOT y = f32[1,22,2] convolution(x, k), window={size=3 pad=1_2 lhs_dilate=2},
          dim_labels=b0f_0io->b0f)"},
    {"KernelGradientSplitsItsWindow", 2, "collective-permute f32[2,1,1]; all-reduce f32[2,3,2]", R"(
      x = f32[2,32,1] parameter(0), sharding={devices=[1,2,1]<=[2]}
      g = f32[32,1,2] parameter(1), sharding={devices=[2,1,1]<=[2]}
      ROOT y = f32[2,3,2] convolution(x, g), window={size=32 pad=1_1}, dim_labels=b0f_0io->b0f)"},
    {"DepthwiseConvolutionSplitsUnevenly", 3, "", R"(
      k = f32[3,1,5] parameter(0)
      x = f32[2,6,5] parameter(1), sharding={devices=[1,1,3]<=[3]}
      ROOT y = f32[2,4,5] convolution(x, k), window={size=3}, dim_labels=b0f_0io->b0f,
          feature_group_count=5)"},
    {"SelectAndScatterNeverSelectsPadding", 2,
     "collective-permute f32[2]; collective-permute f32[1]", R"(
      x = f32[24] parameter(0), sharding={devices=[2]<=[2]}
      g = f32[24] parameter(1)
      one = f32[] constant(1)
      ROOT y = f32[24] select-and-scatter(x, g, one), window={size=3 pad=1_1}, select=ge,
          scatter=sum)"},
    {"ReduceCountsItsInitOnce", 4, "all-reduce f32[3]", R"(
      x = f32[9,3] parameter(0), sharding={devices=[4,1]<=[4]}
      init = f32[] constant(5)
      ROOT y = f32[3] reduce(x, init), dimensions={0}, to_apply=sum)"},
    {"VariadicReduceGathersOneResultATile", 4, "all-gather f32[4,3]; all-gather f32[4,3]", R"(
      x = f32[9,3] parameter(0), sharding={devices=[4,1]<=[4]}
      init = f32[] parameter(1)
      ROOT y = (f32[3], f32[3]) reduce(x, x, init, init), dimensions={0}, to_apply=sum_and_max)"},
    {"ACumulativeSumIsMadeWhole", 3, "all-gather f32[30]", R"(
      x = f32[30] parameter(0), sharding={devices=[3]<=[3]}
      zero = f32[] constant(0)
      ROOT y = f32[30] reduce-window(x, zero), window={size=30 pad=29_0}, to_apply=sum,
          sharding={devices=[3]<=[3]})"},
    {"SliceSendsOnlyWhatCrosses", 3, "collective-permute f32[2]", R"(
      x = f32[30] parameter(0), sharding={devices=[3]<=[3]}
      ROOT y = f32[28] slice(x), slice={[2:30]})"},
    {"ReverseSwapsShards", 4, "collective-permute f32[4]", R"(
      x = f32[16] parameter(0), sharding={devices=[4]<=[4]}
      ROOT y = f32[16] reverse(x), dimensions={0})"},
    {"ReshapeMovesAnUnevenEdge", 2, "collective-permute f32[1]", R"(
      x = f32[14] parameter(0), sharding={devices=[2]<=[2]}
      ROOT y = f32[7,2] reshape(x))"},
    {"ReshapeSpreadsASplitOverDimensions", 4, "", R"(
      x = f32[16,3] parameter(0), sharding={devices=[4,1]<=[4]}
      ROOT y = f32[2,1,8,3] reshape(x))"},
    {"IotaAndBroadcastAreMadeInPlace", 4, "", R"(
      i = s32[7,5] iota(), iota_dimension=0
      a = s32[7,5] negate(i), sharding={devices=[4,1]<=[4]}
      b = s32[7,5] abs(i), sharding={devices=[1,4]<=[4]}
      ROOT y = (s32[7,5], s32[7,5]) tuple(a, b))"},
    {"LookupInASplitTable", 3, "all-reduce u32[4,2]", R"(
      table = f32[40,2] parameter(0), sharding={devices=[3,1]<=[3]}
      small = s32[4] parameter(1)
      ids = s32[4] multiply(small, small)
      ROOT y = f32[4,2] gather(table, ids), offset_dims={1}, collapsed_slice_dims={0},
          start_index_map={0}, index_vector_dim=1, slice_sizes={1,2})"},
    {"GatherByAnIotaIsParallel", 3, "", R"(
      x = f32[7,4] parameter(0), sharding={devices=[3,1]<=[3]}
      columns = s32[7,1] parameter(1)
      rows = s32[7,1] iota(), iota_dimension=0
      at = s32[7,2] concatenate(rows, columns), dimensions={1}
      ROOT y = f32[7] gather(x, at), offset_dims={}, collapsed_slice_dims={0,1},
          start_index_map={0,1}, index_vector_dim=1, slice_sizes={1,1})"},
    {"ScatterOfSplitUpdates", 2, "all-reduce f32[3,2]", R"(
      x = f32[3,2] parameter(0), sharding={replicated}
      at = s32[15] parameter(1), sharding={devices=[2]<=[2]}
      u = f32[15,2] parameter(2)
      ROOT y = f32[3,2] scatter(x, at, u), update_window_dims={1}, inserted_window_dims={0},
          scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=sum)"},
    {"UpdateOfASplitCache", 4, "", R"(
      x = f32[9,2] parameter(0), sharding={devices=[4,1]<=[4]}
      u = f32[4,2] parameter(1)
      i = s32[] constant(2)
      ROOT y = f32[9,2] dynamic-update-slice(x, u, i, i))"},
    {"DynamicSliceAcrossTiles", 4, "all-reduce u32[3]", R"(
      x = f32[30] parameter(0), sharding={devices=[4]<=[4]}
      i = u8[] constant(7)
      ROOT y = f32[3] dynamic-slice(x, i), dynamic_slice_sizes={3})"},
    {"SortMovesItsSplitToTheBatch", 4, "all-to-all f32[8,2]; all-to-all f32[2,8]", R"(
      x = f32[8,8] parameter(0), sharding={devices=[1,4]<=[4]}
      ROOT y = f32[8,8] sort(x), dimensions={1}, to_apply=gt, sharding={devices=[1,4]<=[4]})"},
    {"RandomNumbersAreThoseOfOneDevice", 3, "", R"(
      a = f32[] constant(0)
      b = f32[] constant(1)
      ROOT y = f32[7] rng(a, b), distribution=rng_uniform, sharding={devices=[3]<=[3]})"},
    {"MasksAndThenSumsADynamicDimension", 2, "all-reduce f32[3]", R"(
      x = f32[<=7,3] parameter(0), sharding={devices=[2,1]<=[2]}
      c = f32[<=7,3] custom-call(x), custom_call_target="Sharding", sharding={devices=[2,1]<=[2]}
      zero = f32[] constant(0)
      ROOT y = f32[3] reduce(c, zero), dimensions={0}, to_apply=sum)"},
    {"LoopKeepsItsStateSplit", 2, "all-reduce f32[]", R"(
      x = f32[5] parameter(0), sharding={devices=[2]<=[2]}
      ROOT y = f32[5] while(x), condition=is_small, body=grow)"},
    {"ManualRegion", 2, "all-reduce f32[2,4]", R"(
      x = f32[4,4] parameter(0), sharding={devices=[2,1]1,0}
      in = f32[2,4] custom-call(x), custom_call_target="SPMDFullToShardShape", sharding={manual}
      all = f32[2,4] all-reduce(in), channel_id=1, replica_groups={{0,1}},
          use_global_device_ids=true, to_apply=sum
      ROOT y = f32[2,4] custom-call(all), custom_call_target="SPMDShardToFullShape",
          sharding={replicated})",
     kSumOfHalves},
    {"PartlyManualRegionSplitsWithin", 4, "all-reduce f32[2,2]", R"(
      x = f32[4,4] parameter(0), sharding={devices=[2,2]<=[4]}
      in = f32[2,4] custom-call(x), custom_call_target="SPMDFullToShardShape",
          sharding={devices=[1,1,2,2]<=[4] last_tile_dims={manual, replicated}},
          backend_config="unspecified_dims=[0,1]"
      all = f32[2,4] all-reduce(in), channel_id=1, replica_groups={{0,2},{1,3}},
          use_global_device_ids=true, to_apply=sum
      ROOT y = f32[2,4] custom-call(all), custom_call_target="SPMDShardToFullShape",
          sharding={replicated}, backend_config="unspecified_dims=[0,1]")",
     kSumOfHalves},
};

std::string CollectivesOf(const Module& module) {
  std::string text;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (!Info(op->opcode()).Has(OpInfo::kCollective)) continue;
      text += Concat({text.empty() ? "" : "; ", op->opcode(), " ", op->shape()});
    }
  }
  return text;
}

class PartitionTest : public testing::Test {
 protected:
  StatusOr<Partitioning> Split(const std::string& body, int partitions) {
    text_ = ModuleWithEntry(body);
    PICOHLO_ASSIGN_OR_RETURN(module_, ParseHlo(text_, arena_));
    return Partition(*module_, partitions, {.verify_passes = true});
  }

  HeapArena arena_;
  std::string text_;
  Module* module_ = nullptr;
};

TEST_F(PartitionTest, GivesTheExpectedCollectivesAndValues) {
  for (const Case& c : kCases) {
    SCOPED_TRACE(c.name);
    ASSERT_EQ(Concat({Split(c.body, c.partitions).status()}), "OK");
    EXPECT_EQ(CollectivesOf(*module_), c.collectives);
    const std::string plain = ModuleWithEntry(c.plain != nullptr ? c.plain : c.body);
    const EngineOptions options = {.sizes = {5}};
    EXPECT_EQ(FindPartitioningFault(text_, c.partitions, plain, options).value_or(""), "");
  }
}

TEST_F(PartitionTest, ReportsRunningOutOfMemoryAnywhere) {
  for (const Case& c : kCases) {
    const std::string text = ModuleWithEntry(c.body);
    const auto attempt = [&](Arena& arena) -> Status {
      PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseHlo(text, arena));
      return Partition(*module, c.partitions).status();
    };
    EXPECT_EQ(SweepAllocations(attempt).value_or(""), "") << c.name;
  }
}

TEST_F(PartitionTest, TellsEachPartitionItsShareOfAnUnannotatedWeight) {
  const StatusOr<Partitioning> split = Split(R"(
      w = f32[5,2] parameter(0)
      x = f32[3,5] parameter(1), sharding={devices=[1,4]3,2,1,0}
      ROOT y = f32[3,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0})",
                                             4);
  ASSERT_TRUE(split.ok());
  const ShardLayout& w = split->parameters[0];
  EXPECT_EQ(Concat({w.whole, w.shard}), "f32[5,2]f32[2,2]");
  EXPECT_TRUE(w.Offsets(1) == Dims({4, 0}));
  EXPECT_TRUE(w.Extents(1) == Dims({1, 2}));
  EXPECT_TRUE(w.Extents(0) == Dims({0, 2}));
  const float whole[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  float shard[] = {-1, -1, -1, -1};
  w.Cut(1, whole, shard);
  EXPECT_TRUE(List<float>(shard) == List<float>({8, 9, 0, 0}));
  EXPECT_TRUE(split->results[0].is_whole());
  EXPECT_TRUE(split->replicated_ops.empty());
}

TEST_F(PartitionTest, KeepsBarriersAndPrecision) {
  const char* body = R"(
      x = f32[4,3] parameter(0), sharding={devices=[2,1]<=[2]}
      one = f32[] constant(1)
      w = f32[3,2] broadcast(one), dimensions={}
      both = tuple(x, w)
      held = opt-barrier(both)
      a = get-tuple-element(held), index=0
      b = get-tuple-element(held), index=1
      ROOT y = f32[4,2] dot(a, b), lhs_contracting_dims={1}, rhs_contracting_dims={0},
          operand_precision={highest,highest})";
  ASSERT_TRUE(Split(body, 2).ok());
  const Instruction* dot = module_->entry()->root();
  EXPECT_EQ(dot->Get(attr::kPrecision), Precision::kHighest);
  for (const Instruction* x : dot->operands()) EXPECT_TRUE(x->Is(Opcode::kOptimizationBarrier));
  EXPECT_EQ(CollectivesOf(*module_), "");
  EXPECT_EQ(FindPartitioningFault(text_, 2, text_).value_or(""), "");
}

TEST_F(PartitionTest, ASumBesideAnotherResultDoesNotDrift) {
  const std::string text = ModuleWithEntry(R"(
      x = f32[40001] parameter(0), sharding={devices=[2]<=[2]}
      c = f32[] constant(0.8)
      terms = f32[40001] clamp(c, x, c)
      one = f32[] constant(1)
      ROOT y = (f32[], f32[]) reduce(terms, x, one, one), dimensions={0}, to_apply=sum_and_max)");
  EXPECT_EQ(FindPartitioningFault(text, 2, text, {.tolerance = {.relative = 4e-6}}).value_or(""),
            "");
}

TEST_F(PartitionTest, CountsCostsPerPartition) {
  ASSERT_TRUE(Split(R"(
      w = f32[8,2] parameter(0)
      x = f32[3,8] parameter(1), sharding={devices=[1,2]<=[2]}
      d = f32[3,2] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      ROOT y = f32[3,2] tanh(d))",
                    2)
                  .ok());
  const PartitionCost cost = *CostOf(*module_, 1);
  EXPECT_EQ(cost.flops, 2 * 3 * 4 * 2 + 3 * 2);
  EXPECT_EQ(cost.collective_bytes, 3 * 2 * 4);
  EXPECT_EQ(cost.weight_bytes, 4 * 2 * 4);
}

TEST_F(PartitionTest, NamesTheOpsThatItReplicates) {
  const StatusOr<Partitioning> split = Split(R"(
      x = f32[8] parameter(0), sharding={devices=[2]<=[2]}
      n = f32[8] negate(x)
      ROOT y = f32[8] custom-call(n), custom_call_target="Mine")",
                                             2);
  ASSERT_TRUE(split.ok());
  ASSERT_EQ(split->replicated_ops.size(), 1);
  EXPECT_TRUE(split->replicated_ops[0].starts_with("custom-call %y (line "));
}

TEST_F(PartitionTest, NeverRunsALoopOnPadding) {
  const StatusOr<Module*> module = ParseHlo(R"(HloModule m
      is_not_one { x = s32[] parameter(0) one = s32[] constant(1)
                   ROOT r = pred[] compare(x, one), direction=NE }
      halve { x = s32[] parameter(0) two = s32[] constant(2) ROOT r = s32[] divide(x, two) }
      f { x = s32[] parameter(0) ROOT w = s32[] while(x), condition=is_not_one, body=halve }
      ENTRY main {
        x = s32[3] parameter(0), sharding={devices=[2]<=[2]}
        ROOT y = s32[3] map(x), dimensions={0}, to_apply=f
      })",
                                            arena_);
  ASSERT_TRUE(module.ok());
  const StatusOr<Partitioning> split = Partition(**module, 2);
  ASSERT_TRUE(split.ok());
  EXPECT_EQ(split->replicated_ops.size(), 1);
}

TEST_F(PartitionTest, DropsADonationWhoseShardsDiffer) {
  const StatusOr<Module*> module = ParseHlo(R"(
      HloModule m, input_output_alias={ {}: (0, {}, may-alias) }
      ENTRY main {
        x = f32[4,6] parameter(0), sharding={devices=[4,1]<=[4]}
        ROOT y = f32[6,4] transpose(x), dimensions={1,0}, sharding={devices=[4,1]<=[4]}
      })",
                                            arena_);
  ASSERT_TRUE(module.ok());
  ASSERT_TRUE(Partition(**module, 4, {.verify_passes = true}).ok());
  EXPECT_TRUE((*module)->aliases.empty());
}

TEST_F(PartitionTest, KeepsMinusZeroInASplitComplexSlice) {
  const std::string text = ModuleWithEntry(R"(
      x = f32[64] parameter(0), sharding={devices=[2]<=[2]}
      zero = f32[] constant(-0)
      zeros = f32[64] broadcast(zero), dimensions={}
      z = c64[64] complex(x, zeros)
      i = s32[] parameter(1)
      ROOT y = c64[1] dynamic-slice(z, i), dynamic_slice_sizes={1})");
  const EngineOptions options = {.tolerance = {.signed_zeros = true}};
  EXPECT_EQ(FindPartitioningFault(text, 2, text, options).value_or(""), "");
}

TEST_F(PartitionTest, OnlyItsDeviceDoesAMaximalOutfeed) {
  ASSERT_TRUE(Split(R"(
      x = f32[8] parameter(0), sharding={devices=[2]<=[2]}
      t = token[] after-all()
      ROOT y = token[] outfeed(x, t), outfeed_shape=f32[8], sharding={maximal device=1})",
                    2)
                  .ok());
  const Instruction* root = module_->entry()->root();
  ASSERT_TRUE(root->Is(Opcode::kConditional));
  EXPECT_TRUE(root->callee(0)->has_side_effect());
  EXPECT_FALSE(root->callee(1)->has_side_effect());
}

TEST_F(PartitionTest, RefusesWhatDoesNotFit) {
  const struct {
    int partitions;
    const char* body;
    const char* message;
  } refusals[] = {
      {0, "ROOT x = f32[] parameter(0)", "must be from 1 to 1024"},
      {4, "ROOT x = f32[8] parameter(0), sharding={devices=[2]<=[2]}", "%x"},
      {2, "ROOT x = f32[8] parameter(0), sharding={maximal device=2}", "%x"},
      {2, R"(x = f32[8] parameter(0)
             ROOT y = f32[4] custom-call(x), custom_call_target="Sharding")",
       "cannot make f32[4] of f32[8]"},
      {2, R"(x = f32[8] parameter(0), sharding={devices=[2]<=[2]}
             ROOT y = f32[3] custom-call(x), custom_call_target="SPMDFullToShardShape",
                 sharding={manual})",
       "is not a shard of"},
      {2, R"(x = f32[8] parameter(0), sharding={manual}
             ROOT y = f32[8] negate(x), sharding={devices=[2]<=[2]})",
       "does not fit its manual region"},
  };
  for (const auto& [partitions, body, message] : refusals) {
    const Status status = Split(body, partitions).status();
    EXPECT_EQ(status.code(), StatusCode::kInvalidArgument) << body;
    EXPECT_NE(std::string(status.message()).find(message), std::string::npos) << status.message();
  }
}

TEST(RandomShardedProgramsTest, EqualTheirUnshardedResults) {
  for (uint64_t seed = 0; seed < 250; ++seed) {
    EXPECT_EQ(CheckRandomShardedProgram(seed).value_or(""), "") << "program " << seed;
  }
}

}  // namespace
}  // namespace picohlo::test
