// One compiled program on arrays of every rank.
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/base/hash_table.h"
#include "hlo/text/parser.h"
#include "hlo/text/printer.h"
#include "hlo/types/broadcast.h"
#include "interp/kernels/unranked/dispatch.h"
#include "interp/kernels/unranked/minimum_broadcast.h"
#include "interp/reference/evaluator.h"
#include "passes/pipeline.h"
#include "passes/unranked/clustering.h"
#include "passes/unranked/specialization.h"
#include "tools/arrays/seeded.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/compiled.h"

namespace picohlo::test {
namespace {

using Sizes = std::vector<int64_t>;

constexpr char kWhere[] = R"(ENTRY main {
  x = f32[*] parameter(0)
  y = f32[*] parameter(1)
  z = s8[*] parameter(2)
  two = f32[] constant(2)
  wide = f32[*] convert(z)
  doubled = f32[*] multiply(x, two)
  less = pred[*] compare(doubled, y), direction=LT
  chosen = f32[*] select(less, wide, y)
  sum = f32[*] add(doubled, y)
  ROOT r = (f32[*], f32[*], pred[*], f32[*], s8[*]) tuple(chosen, sum, less, sum, z)
})";

class Runner {
 public:
  explicit Runner(const std::string& hlo, int max_target_rank = 8)
      : hlo_(hlo),
        program_(hlo_, {.max_target_rank = max_target_rank,
                        .lower = {.threads = 3, .max_elements = 1 << 18}}),
        module_(*ParseHlo(hlo_, arena_)) {}

  const Compiled& program() const { return program_; }

  // Gives the tiled engine's error, or else compares its results with the reference's.
  std::string Run(const std::vector<Sizes>& shapes) {
    HeapArena arena;
    std::vector<Literal> arguments;
    std::vector<InputArray> inputs;
    for (int i = 0; i < program_->inputs().size(); ++i) {
      const Shape shape = *Shape::Array(arena, program_->inputs()[i].shape.type(), shapes[i]);
      std::byte* data = AllocateElements(arena, shape);
      arrays::FillSeeded(shape, arrays::Values::kSmallIntegers, random_, data);
      arguments.emplace_back(shape, data);
      inputs.push_back({data, static_cast<size_t>(shape.byte_size()), shape.dims()});
    }
    std::vector<DimVector> dims(program_->outputs().size());
    std::vector<OutputArray> outputs;
    for (int i = 0; i < program_->outputs().size(); ++i) {
      const size_t bytes = Product(*program_->OutputDims(i, inputs)) *
                           ByteWidth(program_->outputs()[i].shape.type());
      outputs.push_back({arena.Allocate(bytes, 8), bytes, &dims[i]});
    }
    std::vector<std::byte> workspace(program_->workspace_bytes());
    if (const Status status = program_->Run(inputs, outputs, workspace); !status.ok()) {
      EXPECT_EQ(status.code(), StatusCode::kInvalidArgument);
      return status.message();
    }
    const StatusOr<Literal> want = EvaluateModule(*module_, arguments, arena);
    EXPECT_TRUE(want.ok()) << want.status().message();
    int i = 0;
    ForEachArray(*want, [&](const Literal& array) {
      EXPECT_TRUE(dims[i] == array.shape().dims()) << "result " << i;
      EXPECT_TRUE(*program_->OutputDims(i, inputs) == dims[i]) << "result " << i;
      EXPECT_TRUE(Literal(array.shape(), outputs[i].data) == array) << "result " << i;
      ++i;
    });
    return "";
  }

 private:
  std::string hlo_;
  HeapArena arena_;
  Compiled program_;
  Module* module_;
  arrays::Random random_{1};
};

// Shapes of about this rank that broadcast.
std::vector<Sizes> RandomShapes(int count, int rank, uint64_t& state) {
  const auto below = [&state](int limit) {
    state = HashCombine(state, 1);
    return static_cast<int>(state % limit);
  };
  Sizes full;
  for (int d = 0; d < rank; ++d) full.push_back(1 + below(rank < 3 ? 40 : 3));
  std::vector<Sizes> shapes;
  for (int i = 0; i < count; ++i) {
    shapes.emplace_back(full.begin() + (below(3) == 0 ? below(rank + 1) : 0), full.end());
    for (int64_t& size : shapes.back()) size = below(3) == 0 ? 1 : size;
  }
  return shapes;
}

TEST(UnrankedTest, OneProgramRunsRanksZeroToEight) {
  Runner runner(kWhere);
  uint64_t state = 7;
  for (int rank = 0; rank <= 8; ++rank) {
    for (int round = 0; round < 12; ++round)
      EXPECT_EQ(runner.Run(RandomShapes(3, rank, state)), "");
  }
}

TEST(UnrankedTest, EachBranchOfTheDispatchIsTakenAndRight) {
  Runner runner(kWhere);
  std::vector<std::vector<Sizes>> cases = {
      {{1100}, {}, {1, 1}},           {{1}, {3, 400}, {}}, {{}, {}, {5, 0}},
      {{9, 70}, {9, 70}, {1, 9, 70}}, {{600}, {600}, {}},
  };
  for (Sizes x = {3}, y = {1}; x.size() < 8;) {
    x.push_back(y.back() == 1 ? 1 : 2);
    y.push_back(y.back() == 1 ? 2 : 1);
    cases.push_back({x, y, x});
  }
  ASSERT_EQ(cases.size(), 3 + 1 + 8U);
  for (int expected = 0; const std::vector<Sizes>& shapes : cases) {
    DimVector result;
    for (const Sizes& shape : shapes) ASSERT_TRUE(BroadcastWith(result, shape));
    EXPECT_EQ(ChooseCase({shapes[0], shapes[1], shapes[2]}, result), expected++);
    EXPECT_EQ(runner.Run(shapes), "");
  }
}

TEST(UnrankedTest, LargeArraysAreSharedAmongTasks) {
  Runner runner(kWhere);
  EXPECT_EQ(runner.Run({{101, 1303}, {1303}, {101, 1}}), "");
  EXPECT_EQ(runner.Run({{7, 6001, 3}, {7, 1, 3}, {6001, 1}}), "");
}

TEST(UnrankedTest, RefusalsGiveTheShapes) {
  Runner runner(kWhere, 2);
  EXPECT_EQ(runner.Run({{2, 3}, {4}, {}}), "shapes {2,3}, {4} do not broadcast");
  EXPECT_TRUE(runner.Run({{2, 1, 2}, {2, 1}, {}}).ends_with("above max_target_rank, 2"));
  EXPECT_TRUE(runner.Run({{1024, 1}, {1024}, {}}).ends_with("above max_elements, 262144"));
}

TEST(UnrankedTest, OperandsThatNeverMeetNeedNotBroadcast) {
  Runner runner(R"(ENTRY main {
    x = s32[*] parameter(0)  y = s32[*] parameter(1)  z = s32[*] parameter(2)
    a = add(x, y)  b = subtract(x, z)  ROOT r = tuple(a, b) })");
  EXPECT_EQ(runner.Run({{4, 1}, {3}, {5}}), "");
}

TEST(UnrankedTest, UnboundedDimensionsMeetRankedArrays) {
  Runner runner(R"(ENTRY main {
    x = f32[?,?] parameter(0)  row = f32[3] parameter(1)  y = f32[?] parameter(2)
    twice = f32[3] add(row, row)
    a = f32[?,3] multiply(x, twice)
    b = f32[3] add(y, twice)
    flipped = f32[3] reverse(b), dimensions={0}
    ROOT r = f32[?,3] add(a, flipped) })");
  EXPECT_EQ(runner.Run({{5, 3}, {3}, {1}}), "");
  EXPECT_EQ(runner.Run({{5, 1}, {3}, {3}}), "");
  EXPECT_NE(runner.Run({{5}, {3}, {3}}), "");
}

TEST(UnrankedTest, AChainPastOneClustersLimitIsSeveralDispatches) {
  std::string hlo = "ENTRY main {\n v0 = s32[*] parameter(0)\n y = s32[*] parameter(1)\n";
  for (int i = 1; i <= 200; ++i) {
    hlo += " v" + std::to_string(i) + (i % 2 == 0 ? " = xor(v" : " = add(v") +
           std::to_string(i - 1) + (i % 7 == 0 ? ", y)\n" : ", v" + std::to_string(i / 2) + ")\n");
  }
  Runner runner(hlo + "}");
  EXPECT_GT(runner.program().CountSteps("rank-dispatch"), 1);
  EXPECT_EQ(runner.Run({{6, 1}, {11}}), "");
}

// The element of an operand that each element of the result takes.
Sizes Pairing(const Sizes& extents, FunctionRef<bool(int)> stretches) {
  Sizes taken = {0};
  for (int d = 0; d < static_cast<int>(extents.size()); ++d) {
    Sizes next;
    for (const int64_t outer : taken) {
      for (int64_t i = 0; i < extents[d]; ++i) {
        next.push_back(stretches(d) ? outer : outer * extents[d] + i);
      }
    }
    taken = next;
  }
  return taken;
}

TEST(UnrankedTest, MinimumBroadcastPairsTheSameElementsAndCannotBeShorter) {
  uint64_t state = 3;
  for (int round = 0; round < 500; ++round) {
    const std::vector<Sizes> shapes = RandomShapes(3, round % 7, state);
    DimVector result;
    for (const Sizes& shape : shapes) ASSERT_TRUE(BroadcastWith(result, shape));
    const MinimumBroadcast minimum({shapes[0], shapes[1], shapes[2]}, result);
    const Sizes extents(minimum.extents.begin(), minimum.extents.end());
    for (int i = 0; i < 3; ++i) {
      Sizes own = shapes[i];
      own.insert(own.begin(), result.size() - own.size(), 1);
      EXPECT_EQ(Pairing(extents, [&](int d) { return minimum.Stretches(i, d); }),
                Pairing({result.begin(), result.end()}, [&](int d) { return own[d] == 1; }));
    }
    for (int d = 0; d < minimum.rank(); ++d) {
      EXPECT_GT(extents[d], 1);
      EXPECT_TRUE(d == 0 || minimum.stretched[d] != minimum.stretched[d - 1]);
    }
  }
}

std::string Printed(const Module& module) {
  std::string text(1 << 16, '\0');
  TextWriter out(text.data(), text.size());
  EXPECT_TRUE(PrintHlo(module, out).ok());
  return std::string(out.text());
}

int Count(const std::string& text, const std::string& word) {
  int count = 0;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++count;
  return count;
}

TEST(UnrankedTest, ThePassesShowOneClusterAndADispatchForEachSetOfOperands) {
  HeapArena arena;
  Module* module = *ParseHlo(kWhere, arena);
  ASSERT_TRUE(RunPasses(*module, {kRankClustering}, true).ok());
  EXPECT_EQ(Count(Printed(*module), " fusion("), 1);
  ASSERT_TRUE(RunPasses(*module, {RankSpecializationPass()}, true).ok());
  const std::string text = Printed(*module);
  EXPECT_EQ(Count(text, kRankDispatch), 2);
  EXPECT_GT(Count(text, "f32[?,?,?,?,?,?,?,?] select("), 0);
  const Compiled again(text, {.lower = {.max_elements = 10}});
  EXPECT_EQ(again.CountSteps("rank-dispatch"), 2);
}

TEST(UnrankedTest, SurvivesAllocationFailures) {
  const CompileOptions options = {.max_target_rank = 2, .lower = {.max_elements = 10}};
  for (const bool in_scratch : {true, false}) {
    const auto fault = SweepAllocations([&](Arena& failing) {
      HeapArena other;
      Arena& spare = other;
      return Compile(kWhere, options, in_scratch ? failing : spare, in_scratch ? spare : failing)
          .status();
    });
    EXPECT_FALSE(fault) << *fault;
  }
}

}  // namespace
}  // namespace picohlo::test
