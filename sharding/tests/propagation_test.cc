#include "sharding/propagation/propagation.h"

#include <string>

#include "gtest/gtest.h"
#include "hlo/shapes/verifier.h"
#include "hlo/sharding/sharding.h"
#include "hlo/text/parser.h"
#include "picohlo.hpp"
#include "sharding/tests/modules.h"
#include "tools/arrays/compare.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {
namespace {

using arrays::Concat;

// Each is for four partitions, and says what sharding the instructions of one name get.
struct Case {
  const char* name;
  const char* instruction;
  const char* shardings;
  const char* body;
};

constexpr Case kCases[] = {
    {"Forwards", "y", "{devices=[1,4]3,1,2,0}", R"(
      x = f32[8,4] parameter(0), sharding={devices=[4,1]3,1,2,0}
      ROOT y = f32[4,8] transpose(x), dimensions={1,0})"},
    {"Backwards", "x", "{devices=[4,1]<=[4]}", R"(
      x = f32[8,4] parameter(0)
      zero = f32[] constant(0)
      ROOT y = f32[8] reduce(x, zero), dimensions={1}, to_apply=sum, sharding={devices=[4]<=[4]})"},
    {"MergesTwoOperands", "y", "{devices=[2,2]<=[4]}", R"(
      a = f32[4,4] parameter(0), sharding={devices=[2,1,2]<=[4] last_tile_dim_replicate}
      b = f32[4,4] parameter(1), sharding={devices=[1,2,2]0,2,1,3 last_tile_dim_replicate}
      ROOT y = f32[4,4] dot(a, b), lhs_contracting_dims={1}, rhs_contracting_dims={0})"},
    {"TheLargerOperandWins", "y", "{devices=[1,4]<=[4]}", R"(
      a = f32[4,4] parameter(0), sharding={devices=[4,1]<=[4]}
      b = f32[4,16] parameter(1), sharding={devices=[1,4]<=[4]}
      ROOT y = f32[4,16] dot(a, b), lhs_contracting_dims={1}, rhs_contracting_dims={0})"},
    {"ThroughAReshape", "y", "{devices=[2,1,2]<=[4]}", R"(
      x = f32[16] parameter(0), sharding={devices=[4]<=[4]}
      ROOT y = f32[2,1,8] reshape(x))"},
    {"StopsAtAConstraint", "y", "{replicated}", R"(
      x = f32[8] parameter(0), sharding={devices=[4]<=[4]}
      c = f32[8] custom-call(x), custom_call_target="Sharding", sharding={replicated}
      ROOT y = f32[8] negate(c))"},
    {"FillsUnspecifiedDimensions", "c", "{devices=[1,2,2]<=[2,2]T(1,0) last_tile_dim_replicate}",
     R"(
      x = f32[4,4] parameter(0), sharding={devices=[2,2]<=[4]}
      ROOT c = f32[4,4] custom-call(x), custom_call_target="Sharding", sharding={replicated},
          backend_config="unspecified_dims=[1]")"},
    {"NotThroughASharedConstant", "b", "{replicated}", R"(
      i = f32[8] iota(), iota_dimension=0
      a = f32[8] negate(i), sharding={devices=[4]<=[4]}
      b = f32[8] abs(i)
      ROOT y = (f32[8], f32[8]) tuple(a, b))"},
    {"BackThroughATuple", "x", "{{replicated}, {devices=[4]<=[4]}}", R"(
      x = (f32[8], f32[8]) parameter(0)
      ROOT y = f32[8] get-tuple-element(x), index=1, sharding={devices=[4]<=[4]})"},
    {"IntoALoopsCondition", "state", "{devices=[4]<=[4]}", R"(
      x = f32[5] parameter(0)
      ROOT y = f32[5] while(x), condition=is_small, body=grow, sharding={devices=[4]<=[4]})"},
    {"OutOfABranch", "y", "{devices=[4]<=[4]}", R"(
      p = pred[] parameter(0)
      x = f32[5] parameter(1), sharding={devices=[4]<=[4]}
      ROOT y = f32[5] conditional(p, x, x), true_computation=grow, false_computation=grow)"},
    {"IntoEachCallApart", "grown", "{devices=[4]<=[4]}{replicated}", R"(
      a = f32[5] parameter(0)
      b = f32[5] parameter(1), sharding={devices=[4]<=[4]}
      c = f32[5] call(a), to_apply=grow
      d = f32[5] call(b), to_apply=grow
      ROOT y = (f32[5], f32[5]) tuple(c, d))"},
    {"ThroughAGroup", "b", "{devices=[4]<=[4]}", R"(
      a = f32[8] parameter(0), sharding={devices=[4]<=[4] shard_as 1}
      b = f32[8] parameter(1), sharding={unknown shard_as 1}
      ROOT y = (f32[8], f32[8]) tuple(a, b))"},
    {"AManualRegionStaysManual", "n", "{manual}", R"(
      x = f32[8] parameter(0), sharding={devices=[4]<=[4]}
      in = f32[2] custom-call(x), custom_call_target="SPMDFullToShardShape", sharding={manual}
      n = f32[2] negate(in)
      ROOT y = f32[8] custom-call(n), custom_call_target="SPMDShardToFullShape",
          sharding={devices=[4]<=[4]})"},
};

StatusOr<Module*> Propagated(const std::string& text, Arena& arena) {
  PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseHlo(text, arena));
  module->num_partitions = 4;
  PICOHLO_RETURN_IF_ERROR(PropagateShardings(*module).status());
  return module;
}

TEST(PropagationTest, GivesTheExpectedShardings) {
  for (const Case& c : kCases) {
    SCOPED_TRACE(c.name);
    HeapArena arena;
    const std::string text = ModuleWithEntry(c.body);
    const StatusOr<Module*> module = Propagated(text, arena);
    ASSERT_EQ(Concat({module.status()}), "OK");
    EXPECT_EQ(Concat({Verify(**module)}), "OK");
    std::string found;
    for (const Computation* computation : (*module)->computations()) {
      for (const Instruction* op : computation->instructions()) {
        if (op->name() == c.instruction && op->sharding() != nullptr)
          found += Concat({*op->sharding()});
      }
    }
    EXPECT_EQ(found, c.shardings);
    EXPECT_FALSE(*PropagateShardings(**module));
  }
}

TEST(PropagationTest, ReportsRunningOutOfMemoryAnywhere) {
  for (const Case& c : kCases) {
    const std::string text = ModuleWithEntry(c.body);
    const auto attempt = [&](Arena& arena) { return Propagated(text, arena).status(); };
    EXPECT_EQ(SweepAllocations(attempt).value_or(""), "") << c.name;
  }
}

// A sweep for each step back would take minutes.
TEST(PropagationTest, CrossesALongChainBackwards) {
  constexpr int kLength = 30000;
  std::string body = "x0 = f32[8] parameter(0)";
  for (int i = 1; i <= kLength; ++i) body += Concat({"\nx", i, " = f32[8] negate(x", i - 1, ")"});
  const std::string text = ModuleWithEntry(body + ", sharding={devices=[4]<=[4]}");
  HeapArena arena(size_t{64} << 20);
  const StatusOr<Module*> module = Propagated(text, arena);
  ASSERT_EQ(Concat({module.status()}), "OK");
  EXPECT_TRUE((*module)->entry()->parameter(0)->sharding()->is_tiled());
}

TEST(UnpartitionedTest, IgnoresAnnotationsButRefusesAShardMap) {
  const auto compile = [](const char* body) {
    HeapArena scratch;
    HeapArena persistent;
    return Compile(ModuleWithEntry(body), {}, scratch, persistent).status().code();
  };
  EXPECT_EQ(compile(R"(
      x = f32[8] parameter(0)
      ROOT y = f32[8] custom-call(x), custom_call_target="Sharding", sharding={devices=[4]<=[4]})"),
            StatusCode::kOk);
  EXPECT_EQ(compile(R"(
      x = f32[8] parameter(0), sharding={devices=[4]<=[4]}
      ROOT y = f32[2] custom-call(x), custom_call_target="SPMDFullToShardShape", sharding={manual})"),
            StatusCode::kInvalidArgument);
}

}  // namespace
}  // namespace picohlo::test
