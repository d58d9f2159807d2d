#include "sharding/algebra/devices.h"
#include "sharding/algebra/gather_scatter.h"
#include "sharding/algebra/groups.h"
#include "sharding/algebra/replication.h"
#include "sharding/algebra/specificity.h"
#include "sharding/algebra/tests/fixture.h"
#include "sharding/algebra/transforms.h"
#include "tools/testing/allocation_sweep.h"

namespace picohlo::test {
namespace {

constexpr char kRows[] = "{devices=[2,1,2]<=[4] last_tile_dim_replicate}";
constexpr char kColumns[] = "{devices=[1,2,2]<=[2,2]T(1,0) last_tile_dim_replicate}";
constexpr char kBlocks[] = "{devices=[2,2]<=[4]}";

TEST_F(AlgebraTest, SpecificityIsAnOrder) {
  const char* const rising[] = {"{unknown}", "{replicated}", "{maximal device=1}", kRows, kBlocks};
  for (int i = 0; i < 5; ++i) {
    for (int j = 0; j < 5; ++j) {
      EXPECT_EQ(IsShardingMoreSpecific(Parse(rising[i]), Parse(rising[j])), i > j) << i << j;
    }
    EXPECT_EQ(IsShardingMoreSpecific(Sharding::Manual(), Parse(rising[i])), i == 0);
    EXPECT_FALSE(IsShardingMoreSpecific(Parse(rising[i]), Sharding::Manual()));
  }
  const Sharding* first = Parse("{{maximal device=0}, {replicated}}");
  EXPECT_TRUE(IsShardingMoreSpecific(first, Sharding::Replicated()));
  EXPECT_FALSE(IsShardingMoreSpecific(first, first));
  EXPECT_FALSE(IsShardingMoreSpecific(first, Parse("{{replicated}, {maximal device=0}}")));
}

TEST_F(AlgebraTest, Merges) {
  const auto merge = [&](const char* old, const char* candidate, bool may_combine = true) {
    return Text(MergeSharding(arena_, Parse(old), Parse(candidate), may_combine));
  };
  EXPECT_EQ(merge(kRows, kColumns), kBlocks);
  EXPECT_EQ(merge(kRows, kColumns, false), "null");
  EXPECT_EQ(merge(kRows, kRows), "null");
  EXPECT_EQ(merge(kRows, "{devices=[1,2,2]<=[4] last_tile_dim_replicate}"), "null");
  EXPECT_EQ(merge(kRows, "{devices=[1,4]<=[4]}"), "{devices=[1,4]<=[4]}");
  EXPECT_EQ(merge("{{devices=[2]1,0}, {replicated}}", "{{replicated}, {maximal device=1}}"),
            "{{devices=[2]1,0}, {maximal device=1}}");
  EXPECT_EQ(merge("{{manual}}", "{{replicated}}"), "null");
  EXPECT_EQ(merge("{devices=[2,1,2]0,1,2,3 last_tile_dim_replicate metadata={{a=1}, {b=2}}}",
                  "{devices=[1,2,2]0,2,1,3 last_tile_dim_replicate metadata={b=2}}"),
            "{devices=[2,2]<=[4] metadata={{b=2}, {a=1}}}");
  EXPECT_EQ(Text(MergeShardingIfCompatible(arena_, Parse(kRows), Parse(kColumns), 5)), "null");
  EXPECT_EQ(Text(MergeShardingIfCompatible(arena_, Sharding::Replicated(), Parse(kRows))), kRows);
  EXPECT_EQ(Text(MergeShardingIfCompatible(arena_, Parse(kRows), Sharding::Replicated())), "null");
}

TEST_F(AlgebraTest, CountsAndAssignsDevices) {
  EXPECT_EQ(SelectDominantDevice({0, 3, 1, 3}), 1);
  EXPECT_EQ(SelectDominantDevice({0, 0}), std::nullopt);
  Module& module = ParseModule(R"(ENTRY e {
    a = f32[2] parameter(0), sharding={maximal device=1}
    b = f32[2] negate(a)
    ROOT t = (f32[2], f32[2]) tuple(a, b), sharding={{maximal device=2}, {maximal device=2}} })");
  Computation* entry = module.entry();
  EXPECT_EQ(MostOccurringDevice(arena_, {entry->first(), entry->root()}), 2);
  EXPECT_EQ(MostOccurringDevice(arena_, {entry->first()->next()}), std::nullopt);
  EXPECT_EQ(DominantDevice(arena_, {entry}, 0.5), 2);
  EXPECT_EQ(DominantDevice(arena_, {entry}, 0.51), std::nullopt);
  EXPECT_FALSE(AssignComputationDevice(*entry, kMaxPartitions).ok());
  EXPECT_TRUE(AssignComputationDevice(*entry, 2).ok());
  EXPECT_EQ(DominantDevice(arena_, {entry}, 0.75), 2);
  EXPECT_EQ(entry->first()->sharding()->device(), 1);
  EXPECT_FALSE(ContainsTileSharding(module));
  entry->root()->set_sharding(Parse("{{replicated}, {devices=[2]0,1}}"));
  EXPECT_TRUE(ContainsTileSharding(module));

  const Sharding* some = Parse("{{maximal device=3}, {devices=[2]0,2}}");
  EXPECT_EQ(Text(DevicesOfSharding(arena_, some, {3, 2, 1, 0})), "{3,2,0}");
  EXPECT_EQ(Text(DevicesOfSharding(arena_, Sharding::Replicated(), {5, 1})), "{5,1}");
}

TEST_F(AlgebraTest, Reshapes) {
  const auto reshape = [&](const char* text, Dims from, Dims to) {
    return Text(ReshapeSharding(arena_, Parse(text), from, to));
  };
  EXPECT_EQ(reshape("{devices=[4]<=[4]}", {12}, {2, 6}), kBlocks);
  EXPECT_EQ(reshape(kBlocks, {2, 6}, {12}), "{devices=[4]<=[4]}");
  EXPECT_EQ(reshape(kBlocks, {4, 6}, {24}), "null");
  EXPECT_EQ(reshape("{devices=[2,1]0,1}", {5, 6}, {1, 5, 2, 3}), "{devices=[1,2,1,1]<=[2]}");
  EXPECT_EQ(reshape("{devices=[2,1]0,1}", {5, 6}, {30}), "null");
  EXPECT_EQ(reshape(kBlocks, {1, 6}, {6}), "{devices=[2,2]<=[2,2]T(1,0) last_tile_dim_replicate}");
  EXPECT_EQ(reshape(kBlocks, {0, 6}, {6, 0}), "null");
  EXPECT_EQ(reshape("{maximal device=1}", {6}, {2, 3}), "{maximal device=1}");
}

TEST_F(AlgebraTest, RearrangesDimensions) {
  const Sharding* blocks = Parse(kBlocks);
  EXPECT_EQ(Text(ReshapeToTileDimension(arena_, blocks, 0, {0, 1})), "{devices=[4,1]<=[4]}");
  EXPECT_EQ(Text(ReshapeToTileDimension(arena_, blocks, 1, {0, 1})),
            "{devices=[1,4]<=[2,2]T(1,0)}");
  EXPECT_EQ(Text(RemoveShardingDims(arena_, Parse(kRows), {1})),
            "{devices=[2,2]<=[4] last_tile_dim_replicate}");
  EXPECT_EQ(Text(RemoveShardingDims(arena_, Parse(kRows), {0})), "null");
  EXPECT_EQ(Text(TransposeShardingWithCollapsedDims(arena_, blocks, {1, -1, 0})),
            "{devices=[2,1,2]<=[2,2]T(1,0)}");
  EXPECT_EQ(Text(SplitShardingDimension(arena_, Parse("{devices=[6]<=[6]}"), 0, 2)),
            "{devices=[3,2]<=[2,3]T(1,0)}");
  EXPECT_EQ(Text(SplitShardingDimension(arena_, blocks, 0, 3)), "null");
  EXPECT_EQ(Text(ReverseSharding(arena_, Parse("{devices=[2]0,1 shard_as 1 metadata={a=1}}"), {0})),
            "{devices=[2]1,0 metadata={a=1}}");
}

TEST_F(AlgebraTest, Replicates) {
  EXPECT_EQ(Text(ReplicateOnDims(arena_, Parse(kBlocks), {0})), kColumns);
  EXPECT_EQ(Text(ReplicateOnAllDimsExcept(arena_, Parse(kBlocks), {0})), kRows);
  EXPECT_EQ(Text(ReplicateOnDims(arena_, Parse(kRows), {0})), "{replicated}");
  EXPECT_EQ(Text(ReplicateAllDataDims(arena_, Parse("{maximal device=1}"), 2)), "{replicated}");
  EXPECT_EQ(Text(ReplicateAllDataDims(arena_, Sharding::Manual(), 2)), "{manual}");
  EXPECT_EQ(
      Text(ReplicateAllDataDims(arena_, Parse("{devices=[2,2]<=[4] last_tile_dims={manual}}"), 2)),
      "{devices=[1,1,2,2]<=[2,2]T(1,0) last_tile_dims={manual, replicated}}");
}

TEST_F(AlgebraTest, Groups) {
  const auto group = [&](const char* text, Dims dims, Dims kept = {}) {
    return *GroupShardingOnDims(arena_, Parse(text), dims, kept);
  };
  EXPECT_EQ(Text(group(kBlocks, {1})),
            "groups {0,2} {1,3} along {1} of rank 2, each {devices=[2,1]<=[2]}");
  EXPECT_EQ(Text(group("{devices=[4]3,2,1,0}", {0}, {2})),
            "groups {3,2} {1,0} along {0} of rank 1, each {devices=[2]<=[2]}");
  EXPECT_FALSE(GroupShardingOnDims(arena_, Parse(kBlocks), {0}, {3}));
  EXPECT_FALSE(GroupShardingOnDims(arena_, Sharding::Replicated(), {}));
  EXPECT_FALSE(GroupManualSubgroups(arena_, Parse(kBlocks)));
  EXPECT_EQ(
      Text(*GroupManualSubgroups(arena_, Parse("{devices=[2,2]<=[4] last_tile_dims={manual}}"))),
      "groups {0,2} {1,3} along {-2} of rank 1, each {devices=[2]<=[2]}");

  GroupedSharding rows = group(kRows, {0});
  rows.sharding = Parse("{devices=[1,2]1,0}");
  EXPECT_EQ(Text(UngroupSharding(arena_, rows)), "{devices=[2,2]1,0,3,2}");

  const GroupedSharding reversed = group("{devices=[2,2]3,2,1,0}", {0});
  EXPECT_TRUE(DeviceGroupsMatch(arena_, rows, reversed));
  EXPECT_FALSE(DeviceGroupsMatch(arena_, rows, reversed, /*ignore_group_order=*/false));
  EXPECT_TRUE(DeviceGroupsMatch(arena_, rows, group(kColumns, {kReplicaDim}), false));
  EXPECT_FALSE(DeviceGroupsMatch(arena_, rows, group(kBlocks, {1})));
  EXPECT_FALSE(DeviceGroupsMatch(arena_, rows, group(kBlocks, {0, 1})));
}

// Part 0 of each index picks a row of the operand; part 1 is `second` and picks along dimension 0.
std::string Indexed(bool gathers, const std::string& second) {
  return R"(add { a = f32[] parameter(0) b = f32[] parameter(1) ROOT c = f32[] add(a, b) }
    ENTRY e {
      x = f32[4,9,6,8] parameter(0)
      rows = s32[1,5,4] parameter(1)
      u = f32[5,6,4,3] parameter(2)
      line = s32[4] constant({0, 1, 2, 3})
      second = s32[1,5,4] )" +
         second + R"(
      i = s32[2,5,4] concatenate(rows, second), dimensions={0}
      ROOT r = )" +
         (gathers ? R"(f32[5,6,4,3] gather(x, i), offset_dims={1,3}, collapsed_slice_dims={0,1},
                       start_index_map={1,0}, slice_sizes={1,1,6,3})"
                  : R"(f32[4,9,6,8] scatter(x, i, u), update_window_dims={1,3}, to_apply=add,
                       inserted_window_dims={0,1}, scatter_dims_to_operand_dims={1,0})") +
         ", index_vector_dim=0 }";
}

TEST_F(AlgebraTest, PassesBetweenIndicesAndWindows) {
  for (const bool gathers : {true, false}) {
    const Instruction& op = *ParseModule(Indexed(gathers, "negate(rows)")).entry()->root();
    EXPECT_EQ(Text(WindowSizes(op)), "{1,1,6,3}");
    EXPECT_EQ(Text(WindowsShardingFromIndices(arena_, op, Parse("{devices=[1,2,2]<=[4]}"))),
              "{devices=[2,1,2,1]<=[4]}");
    EXPECT_EQ(Text(WindowsShardingFromIndices(arena_, op, Parse("{devices=[2,1,1]<=[2]}"))),
              "{replicated}");
    const Sharding* mixed = Parse("{devices=[2,2,1,1]<=[4]}");
    EXPECT_EQ(Text(IndicesShardingFromWindows(arena_, op, mixed)),
              "{devices=[1,2,1,2]<=[4] last_tile_dim_replicate}");
    EXPECT_EQ(Text(EffectiveWindowsSharding(arena_, op, mixed)), "{devices=[2,1,1,1]0,2}");
    EXPECT_EQ(Text(EffectiveWindowsSharding(arena_, op, Parse("{devices=[1,2,1,1]1,0}"))),
              "{maximal device=1}");
    EXPECT_EQ(Text(EffectiveIndicesSharding(arena_, op, Parse("{devices=[2,1,2]<=[4]}"))),
              "{devices=[1,1,2]<=[2]}");
    EXPECT_EQ(Text(EffectiveIndicesSharding(arena_, op, Parse("{devices=[1,2,2]<=[4]}"))),
              "{devices=[1,2,2]<=[4]}");
  }
}

TEST_F(AlgebraTest, PassesBetweenOperandAndWindows) {
  for (const bool gathers : {true, false}) {
    const Instruction* op = ParseModule(Indexed(gathers, "negate(rows)")).entry()->root();
    const auto forth = [&](const char* text) {
      return Text(WindowsShardingFromOperand(arena_, *op, Parse(text)));
    };
    const auto back = [&](const char* text) {
      return Text(OperandShardingFromWindows(arena_, *op, Parse(text)));
    };
    EXPECT_EQ(forth("{devices=[1,1,2,1]1,0}"), "{devices=[1,2,1,1]1,0}");
    EXPECT_EQ(forth("{devices=[1,1,1,2]1,0}"), "null");
    EXPECT_EQ(forth("{devices=[2,1,2,1]<=[4]}"), "null");
    EXPECT_EQ(back("{devices=[1,2,2,1]<=[4]}"),
              "{devices=[1,1,2,1,2]<=[4] last_tile_dim_replicate}");
    EXPECT_EQ(back("{devices=[1,1,2,2]<=[4]}"), "null");

    op = ParseModule(Indexed(gathers, "iota(), iota_dimension=2")).entry()->root();
    EXPECT_EQ(forth("{devices=[2,1,2,1]<=[4]}"), "{devices=[1,2,2,1]<=[2,2]T(1,0)}");
    EXPECT_EQ(back("{devices=[1,2,2,1]<=[4]}"), "{devices=[2,1,2,1]<=[2,2]T(1,0)}");
    EXPECT_EQ(back("{devices=[1,1,2,2]<=[4]}"),
              "{devices=[2,1,1,1,2]<=[4] last_tile_dim_replicate}");
  }
}

TEST_F(AlgebraTest, FindsParallelDimensions) {
  const auto find = [&](const std::string& text) {
    const ParallelDims dims = FindParallelDims(*ParseModule(text).entry()->root());
    return Text(dims.indices) + Text(dims.operand) + Text(dims.windows);
  };
  EXPECT_EQ(find(Indexed(true, "iota(), iota_dimension=2")), "{2}{0}{2}");
  EXPECT_EQ(find(Indexed(false, "broadcast(line), dimensions={2}")), "{2}{0}{2}");
  // It counts to 5 along a dimension of 4.
  EXPECT_EQ(find(Indexed(true, "iota(), iota_dimension=1")), "{}{}{}");
  EXPECT_EQ(find(Indexed(true, "iota(), iota_dimension=0")), "{}{}{}");
  EXPECT_EQ(find(R"(ENTRY e { x = f32[7,3,4] parameter(0) i = s32[4,3] iota(), iota_dimension=0
      ROOT g = f32[7,4,3] gather(x, i), offset_dims={0}, collapsed_slice_dims={2}, start_index_map={2},
          operand_batching_dims={1}, start_indices_batching_dims={1}, index_vector_dim=2, slice_sizes={7,1,1} })"),
            "{0,1}{2,1}{1,2}");

  const auto iota = [&](const std::string& op) {
    return IotaDimension(*ParseModule("ENTRY e { ROOT x = " + op + " }").entry()->root());
  };
  EXPECT_EQ(iota("u8[2,2] constant({{0, 0}, {1, 1}})"), 0);
  EXPECT_EQ(iota("s32[2,2] constant({{0, 1}, {1, 1}})"), std::nullopt);
  EXPECT_EQ(iota("s8[128] iota(), iota_dimension=0"), 0);
  EXPECT_EQ(iota("s8[129] iota(), iota_dimension=0"), std::nullopt);
  EXPECT_EQ(iota("f32[2] iota(), iota_dimension=0"), std::nullopt);
}

TEST_F(AlgebraTest, FindsTheIdentityOfAScatter) {
  const auto bits = [&](const std::string& type, const std::string& op) -> std::optional<uint64_t> {
    const Module& module = ParseModule(
        "f { a = " + type + "[] parameter(0) b = " + type + "[] parameter(1) ROOT c = " + op +
        " } ENTRY e { x = " + type + R"([2] parameter(0) i = s32[2] parameter(1)
        ROOT s = scatter(x, i, x), update_window_dims={}, inserted_window_dims={0},
            scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=f })");
    const Instruction& scatter = *module.entry()->root();
    const StatusOr<ScatterReduction> reduction = FindScatterReduction(arena_, scatter);
    if (!reduction.ok()) return std::nullopt;
    EXPECT_EQ(reduction->opcode, scatter.callee()->root()->opcode());
    return LoadBits(scatter.type(), reduction->identity.data());
  };
  EXPECT_EQ(bits("f32", "add(b, a)"), 0x80000000U);
  EXPECT_EQ(bits("f8e4m3fnuz", "add(a, b)"), 0U);
  EXPECT_EQ(bits("f32", "maximum(a, b)"), 0xff800000U);
  EXPECT_EQ(bits("s8", "minimum(a, b)"), 127U);
  EXPECT_EQ(bits("s32", "multiply(a, b)"), 1U);
  EXPECT_EQ(bits("u16", "and(a, b)"), 0xffffU);
  EXPECT_EQ(bits("pred", "and(a, b)"), 1U);
  EXPECT_EQ(bits("pred", "or(a, b)"), 0U);
  EXPECT_EQ(bits("f32", "add(a, a)"), std::nullopt);
  EXPECT_EQ(bits("f32", "subtract(a, b)"), std::nullopt);
}

TEST_F(AlgebraTest, RunningOutOfMemoryIsSticky) {
  const Module& module = ParseModule(Indexed(false, "iota(), iota_dimension=2"));
  const Instruction& op = *module.entry()->root();
  const Sharding* rows = Parse("{devices=[2,1,2]<=[4] last_tile_dim_replicate metadata={a=1}}");
  const Sharding* columns = Parse(kColumns);
  const Sharding* windows = Parse("{devices=[2,2,1,1]<=[4]}");
  const auto attempt = [&](Arena& arena) {
    const Sharding* merged = MergeSharding(arena, Sharding::Tuple(arena, {rows}), columns, true);
    const Sharding* s = merged != nullptr ? merged->leaf(0) : rows;
    s = ReshapeToTileDimension(arena, ReverseSharding(arena, s, {0}), 0, {0, 1});
    s = MergeShardingDimension(arena, SplitShardingDimension(arena, s, 0, 1), 0);
    s = ReshapeSharding(arena, ReplicateOnDims(arena, s, {1}), {8, 3}, {2, 12});
    if (const auto grouped = GroupShardingOnDims(arena, s, {0})) {
      DeviceGroupsMatch(arena, *grouped, *grouped);
      DevicesOfSharding(arena, UngroupSharding(arena, *grouped), {0, 1});
    }
    EffectiveWindowsSharding(arena, op, windows);
    return FindScatterReduction(arena, op).status();
  };
  EXPECT_EQ(SweepAllocations(attempt, 1 << 16), std::nullopt);
}

}  // namespace
}  // namespace picohlo::test
