// Each collective is checked against its definition: a module with no collective, which is given
// the arrays of a whole group.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "hlo/text/parser.h"
#include "interp/api/cancel_flag.h"
#include "interp/collectives/thread_collectives.h"
#include "interp/reference/evaluator.h"
#include "picohlo.hpp"
#include "tools/arrays/compare.h"
#include "tools/arrays/seeded.h"
#include "tools/testing/engines.h"
#include "tools/testing/partitions.h"

namespace picohlo {
namespace {

using arrays::Concat;
using test::Engine;
using Results = std::vector<test::PartitionResult>;

constexpr Engine kEngines[] = {Engine::kReference, Engine::kTiled};
constexpr const char* kGlobal = ", channel_id=1, use_global_device_ids=true";

struct Grouping {
  int partitions;
  std::string attributes;
  std::vector<std::vector<int>> groups;
};

std::vector<Grouping> Groupings() {
  const std::string listed = std::string(kGlobal) + ", replica_groups=";
  return {{1, "", {{0}}},
          {2, ", replica_groups={{0}}", {{0}, {1}}},
          {3, ", channel_id=1, replica_groups={{0}}", {{0, 1, 2}}},
          {2, ", channel_id=1", {{0, 1}}},
          {3, listed + "{{2,0,1}}", {{2, 0, 1}}},
          {6, listed + "[2,3]<=[3,2]T(1,0)", {{0, 2, 4}, {1, 3, 5}}}};
}

class CollectiveTest : public ::testing::Test {
 protected:
  Module& Parse(const std::string& text) {
    const StatusOr<Module*> module = ParseHlo(arena_.CopyText(text), arena_);
    if (!module.ok()) throw std::runtime_error(module.status().message() + ("\n" + text));
    return **module;
  }

  Module& Parse(int partitions, const std::string& rest) {
    return Parse(Concat({"HloModule m, num_partitions=", partitions, "\n"}) + rest);
  }

  Results Run(Module& module, Engine engine) {
    arguments_.clear();
    for (int p = 0; p < module.num_partitions; ++p) {
      arguments_.push_back(*arrays::SeededArguments(module, arrays::Values::kAwkward, p, arena_));
    }
    return test::RunOnPartitions(module, arguments_, engine);
  }

  // Evaluates `body` on x0, x1, ...: operand `operand` of each of `members`.
  Literal Define(const std::string& callees, const std::vector<int>& members, int operand,
                 const std::string& body) {
    std::string text = callees + "ENTRY e {\n";
    std::vector<Literal> values;
    for (const int p : members) {
      const size_t i = values.size();
      values.push_back(arguments_[p][operand]);
      text += Concat({"x", i, " = ", values[i].shape(), " parameter(", i, ")\n"});
    }
    const StatusOr<Literal> value = EvaluateModule(Parse(text + body + "}"), values, arena_);
    EXPECT_TRUE(value.ok()) << value.status().message();
    return *value;
  }

  static void ExpectResult(const test::PartitionResult& got, int index, const Literal& want) {
    ASSERT_EQ(got.code, StatusCode::kOk) << got.message;
    EXPECT_EQ(arrays::Difference(got.arrays[index], want, {.signed_zeros = true}).value_or(""), "");
  }

  // Calls `want(group, place in it)` for each partition, on both engines.
  template <typename Want>
  void Check(const Grouping& grouping, const std::string& text, Want want) {
    SCOPED_TRACE(text);
    for (const Engine engine : kEngines) {
      const Results results = Run(Parse(grouping.partitions, text), engine);
      for (const std::vector<int>& group : grouping.groups) {
        for (int i = 0; i < static_cast<int>(group.size()); ++i) {
          const std::vector<Literal> arrays = want(group, i);
          for (size_t j = 0; j < arrays.size(); ++j) {
            ExpectResult(results[group[i]], static_cast<int>(j), arrays[j]);
          }
        }
      }
    }
  }

  test::HeapArena arena_{size_t{96} << 20};
  std::vector<std::vector<Literal>> arguments_;
};

std::string ReducerText(const std::string& type, const std::string& body) {
  return "r { a = " + type + "[] parameter(0) b = " + type + "[] parameter(1) " + body + " }\n";
}

// Ends with s, the reduction of x0, x1, ... from the left.
std::string Fold(const std::string& shape, size_t count) {
  std::string text = "s0 = " + shape + " copy(x0)\n";
  for (size_t i = 1; i < count; ++i) {
    text += Concat({"s", i, " = ", shape.c_str(), " map(s", i - 1, ", x", i, "), to_apply=r\n"});
  }
  return text + Concat({"s = ", shape.c_str(), " copy(s", count - 1, ")\n"});
}

TEST_F(CollectiveTest, AllReduceFoldsInTheOrderOfTheGroup) {
  std::vector<Grouping> groupings = Groupings();
  groupings.push_back(
      {4, kGlobal + std::string(", replica_groups={{3},{1,0,2}}"), {{3}, {1, 0, 2}}});
  const std::string reducer = ReducerText("f32", "ROOT c = f32[] subtract(a, b)");
  for (const Grouping& grouping : groupings) {
    const std::string text = reducer + R"(ENTRY e {
      x = f32[3] parameter(0)  y = f32[0] parameter(1)  z = f32[2,515] parameter(2)
      ROOT r = (f32[3], f32[0], f32[2,515]) all-reduce(x, y, z), to_apply=r)" +
                             grouping.attributes + "}";
    Check(grouping, text, [&](const std::vector<int>& group, int) {
      return std::vector{Define(reducer, group, 0, Fold("f32[3]", group.size())),
                         Define(reducer, group, 1, Fold("f32[0]", group.size())),
                         Define(reducer, group, 2, Fold("f32[2,515]", group.size()))};
    });
  }
}

TEST_F(CollectiveTest, AllReduceTakesAnyReducerAndType) {
  const std::pair<std::string, std::string> cases[] = {{"bf16", "subtract(a, b)"},
                                                       {"f16", "divide(a, b)"},
                                                       {"f8e4m3fn", "subtract(b, a)"},
                                                       {"f64", "divide(b, a)"},
                                                       {"s4", "add(a, b)"},
                                                       {"s8", "subtract(b, a)"},
                                                       {"u16", "xor(a, b)"},
                                                       {"s32", "subtract(a, b)"},
                                                       {"u64", "maximum(a, b)"},
                                                       {"pred", "or(a, b)"},
                                                       {"pred", "compare(a, b), direction=LT"},
                                                       {"c128", "subtract(a, b)"},
                                                       {"f32", "minimum(b, b)"},
                                                       {"s16", "copy(b)"}};
  const Grouping grouping = Groupings()[4];
  for (const auto& [type, op] : cases) {
    const std::string reducer = ReducerText(type, "ROOT c = " + type + "[] " + op);
    const std::string shape = type + "[701]";
    const std::string text = reducer + "ENTRY e { x = " + shape +
                             " parameter(0) ROOT r = " + shape + " all-reduce(x), to_apply=r" +
                             grouping.attributes + "}";
    Check(grouping, text, [&](const std::vector<int>& group, int) {
      return std::vector{Define(reducer, group, 0, Fold(shape, 3))};
    });
  }
}

TEST_F(CollectiveTest, NarrowSumsAndProductsAreRoundedOnce) {
  // Partition 0 has the first number and four others the second. The third is the result.
  const char* const cases[][5] = {
      {"bf16", "add", "256", "1", "260"},
      {"f8e4m3fn", "add", "16", "1", "20"},
      {"f16", "multiply", "0.000244140625", "0.5", "0.0000152587890625"},
      {"bf16", "multiply", "1", "1.046875", "1.203125"}};
  for (const auto& [name, op, first, others, want] : cases) {
    const std::string type = name;
    const std::string reducer = ReducerText(type, Concat({"ROOT c = ", op, "(a, b)"}));
    const std::string head =
        reducer +
        Concat({"ENTRY e { id = u32[] partition-id() p = pred[] convert(id)\n a = ", name,
                "[] constant(", first, ") b = ", name, "[] constant(", others,
                ") s = select(p, b, a) x = ", name, "[1500] broadcast(s), dimensions={}\n"});
    for (const bool scatters : {false, true}) {
      const std::string shape = type + (scatters ? "[300]" : "[1500]");
      const std::string collective =
          scatters ? "reduce-scatter(x), dimensions={0}" : "all-reduce(x)";
      Check({5, "", {{0, 1, 2, 3, 4}}},
            head + Concat({"ROOT y = ", shape.c_str(), " ", collective.c_str(),
                           ", to_apply=r, channel_id=1 }"}),
            [&, want = want](const std::vector<int>&, int) {
              return std::vector{
                  Define("", {}, 0,
                         Concat({"w = ", type.c_str(), "[] constant(", want,
                                 ") y = ", shape.c_str(), " broadcast(w), dimensions={}"}))};
            });
    }
  }
}

// s16[6,6,6] with another size along one dimension.
std::string Cube(int dim, size_t size) {
  return Concat(
      {"s16[", dim == 0 ? size : 6, ",", dim == 1 ? size : 6, ",", dim == 2 ? size : 6, "]"});
}

// The `i`th of `count` pieces of a cube.
std::string PieceOf(const std::string& cube, int dim, size_t i, size_t count) {
  std::string text = Cube(dim, 6 / count) + " slice(" + cube + "), slice={";
  for (int d = 0; d < 3; ++d) {
    text += d == dim ? Concat({"[", i * 6 / count, ":", (i + 1) * 6 / count, "]"}) : "[0:6]";
    text += d < 2 ? "," : "}\n";
  }
  return text;
}

std::string Join(const char* prefix, int dim, size_t count, size_t size) {
  std::string text = "j = " + Cube(dim, size) + " concatenate(";
  for (size_t i = 0; i < count; ++i) text += Concat({i > 0 ? ", " : "", prefix, i});
  return text + Concat({"), dimensions={", dim, "}\n"});
}

TEST_F(CollectiveTest, PiecesFollowTheOrderOfTheGroupAlongAnyDimension) {
  const std::string reducer =
      ReducerText("s16", "c = s16[] add(a, a) ROOT d = s16[] subtract(c, b)");
  const std::string head = reducer + "ENTRY e { x = s16[6,6,6] parameter(0) ";
  for (const Grouping& grouping : Groupings()) {
    const size_t n = grouping.groups[0].size();
    for (const int dim : {0, 1, 2}) {
      const std::string tail = Concat({", dimensions={", dim, "}"}) + grouping.attributes + "}";
      const std::string gathered = Cube(dim, 6 * n);
      Check(grouping,
            head + "y = s16[6,6,6] parameter(1) ROOT r = (" + gathered + "," + gathered +
                ") all-gather(x, y)" + tail,
            [&](const std::vector<int>& group, int) {
              return std::vector{Define("", group, 0, Join("x", dim, n, 6 * n)),
                                 Define("", group, 1, Join("x", dim, n, 6 * n))};
            });
      Check(grouping,
            head + "ROOT r = " + Cube(dim, 6 / n) + " reduce-scatter(x), to_apply=r" + tail,
            [&](const std::vector<int>& group, int i) {
              const std::string body = Fold(Cube(0, 6), n) + "p = " + PieceOf("s", dim, i, n);
              return std::vector{Define(reducer, group, 0, body)};
            });
    }
  }
}

TEST_F(CollectiveTest, AllToAllTransposesPieces) {
  const Grouping grouping = {
      6, ", channel_id=1, replica_groups={{5,1,3},{0,2,4}}", {{5, 1, 3}, {0, 2, 4}}};
  for (const int dim : {0, 1, 2}) {
    Check(grouping,
          Concat({"ENTRY e { x = s16[6,6,6] parameter(0) ROOT r = s16[6,6,6] all-to-all(x), ",
                  "dimensions={", dim, "}", grouping.attributes.c_str(), "}"}),
          [&](const std::vector<int>& group, int i) {
            std::string body;
            for (int j = 0; j < 3; ++j) {
              body += Concat({"p", j, " = "}) + PieceOf(Concat({"x", j}), dim, i, 3);
            }
            return std::vector{Define("", group, 0, body + Join("p", dim, 3, 6))};
          });
  }
  Check(grouping,
        R"(ENTRY e {
          x = c64[5] parameter(0)  y = c64[5] parameter(1)  z = c64[5] parameter(2)
          ROOT r = (c64[5], c64[5], c64[5]) all-to-all(x, y, z))" +
            grouping.attributes + "}",
        [&](const std::vector<int>& group, int i) {
          return std::vector{arguments_[group[0]][i], arguments_[group[1]][i],
                             arguments_[group[2]][i]};
        });
}

TEST_F(CollectiveTest, PermuteGivesZerosWhereNothingComes) {
  const Grouping all = {7, "", {{0, 1, 2, 3, 4, 5, 6}}};
  const int sources[] = {1, 0, 2, -1, 3, 4, -1};
  const int32_t zeros[3] = {};
  const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6};
  const Shape id = Shape::Scalar(ElementType::kU32);
  Check(all, R"(ENTRY e {
          x = s32[3] parameter(0)
          y = s32[3] collective-permute(x), channel_id=1,
              source_target_pairs={{0,1},{1,0},{2,2},{3,4},{4,5}}
          same = s32[3] collective-permute(x), source_target_pairs={{0,0}}
          p = u32[] partition-id()  r = u32[] replica-id()
          ROOT t = (s32[3], s32[3], u32[], u32[]) tuple(y, same, p, r) })",
        [&](const std::vector<int>&, int p) {
          const Literal own = arguments_[p][0];
          return std::vector{
              sources[p] < 0 ? Literal(own.shape(), zeros) : arguments_[sources[p]][0], own,
              Literal(id, numbers + p), Literal(id, numbers)};
        });
}

TEST_F(CollectiveTest, AllReduceKeepsADynamicSize) {
  const std::string reducer = ReducerText("s32", "ROOT c = s32[] add(a, b)");
  Check(Groupings()[3], reducer + R"(ENTRY e {
          x = s32[4] parameter(0)  n = s32[] constant(3)
          d = s32[<=4] set-dimension-size(x, n), dimensions={0}
          ROOT y = s32[<=4] all-reduce(d), to_apply=r, channel_id=1 })",
        [&](const std::vector<int>& group, int) {
          const std::string body = Fold("s32[4]", 2) + "y = s32[3] slice(s), slice={[0:3]}";
          return std::vector{Define(reducer, group, 0, body)};
        });
}

TEST_F(CollectiveTest, DynamicSizesThatDifferAreAnError) {
  for (const char* op :
       {"all-reduce(d), to_apply=r", "collective-permute(d), source_target_pairs={{0,1},{1,0}}"}) {
    const std::string text = ReducerText("s32", "ROOT c = s32[] add(a, b)") + R"(ENTRY e {
      x = s32[4] iota(), iota_dimension=0  p = u32[] partition-id()  i = s32[] convert(p)
      two = s32[] constant(2)  n = s32[] add(i, two)
      d = s32[<=4] set-dimension-size(x, n), dimensions={0}
      ROOT y = s32[<=4] )" + op +
                             ", channel_id=1 }";
    test::HeapArena arena;
    Module& module = **ParseHlo(text, arena);
    module.num_partitions = 2;
    for (const test::Engine engine : {test::Engine::kReference, test::Engine::kTiled}) {
      const std::vector<test::PartitionResult> results =
          test::RunOnPartitions(module, {{}, {}}, engine);
      for (const test::PartitionResult& result : results) {
        EXPECT_NE(result.code, StatusCode::kOk) << op;
        if (engine == test::Engine::kReference) continue;
        EXPECT_NE(result.message.find("one size on all partitions"), std::string::npos) << op;
      }
    }
  }
}

TEST_F(CollectiveTest, GroupsMayLoopForDifferentCounts) {
  const std::string text = ReducerText("u32", "ROOT c = u32[] add(a, b)") + R"(
    more { x = u32[] parameter(0)  n = u32[] constant(100)
           ROOT c = pred[] compare(x, n), direction=LT }
    twice { x = u32[] parameter(0)
            ROOT y = u32[] all-reduce(x), to_apply=r, replica_groups={{0,1},{2,3}})" +
                           kGlobal + R"(}
    ENTRY e { p = u32[] partition-id()  ROOT w = u32[] while(p), condition=more, body=twice })";
  const uint32_t ends[] = {128, 160};
  Check({4, "", {{0, 1}, {2, 3}}}, text, [&](const std::vector<int>& group, int) {
    return std::vector{Literal(Shape::Scalar(ElementType::kU32), ends + group[0] / 2)};
  });
}

TEST_F(CollectiveTest, RefusesGroupsThatDoNotFitThePartitions) {
  const std::string global = kGlobal;
  const std::pair<std::string, std::string> cases[] = {
      {global + ", replica_groups={{0,1},{2,3}}", "names partition 3"},
      {global + ", replica_groups={{0,1}}", "2 of the 3 partitions"},
      {", replica_groups={{0,1,2}}", "names replica 1"},
      {", use_global_device_ids=true", "needs a channel_id"}};
  for (const auto& [attributes, message] : cases) {
    const std::string text = ReducerText("f32", "ROOT c = f32[] add(a, b)") +
                             "ENTRY e { x = f32[2] parameter(0) " +
                             "ROOT y = f32[2] all-reduce(x), to_apply=r" + attributes + "}";
    for (const Engine engine : kEngines) {
      for (const test::PartitionResult& result : Run(Parse(3, text), engine)) {
        EXPECT_EQ(result.code, StatusCode::kInvalidArgument);
        EXPECT_NE(result.message.find(message), std::string::npos) << result.message;
      }
    }
  }
}

TEST_F(CollectiveTest, BranchesThatDivergeFailEverywhere) {
  const std::string head = ReducerText("u32", "ROOT c = u32[] add(a, b)") + R"(
    sum { x = u32[] parameter(0)  ROOT y = u32[] all-reduce(x), to_apply=r, channel_id=1 }
    other { x = u32[] parameter(0)
    )";
  for (const char* other :
       {"ROOT y = u32[] negate(x)", "ROOT y = u32[] all-reduce(x), to_apply=r, channel_id=2"}) {
    const std::string text = head + other + R"(}
      ENTRY e { p = u32[] partition-id()  c = pred[] convert(p)
        ROOT y = u32[] conditional(c, p, p), true_computation=sum, false_computation=other })";
    for (const Engine engine : kEngines) {
      for (const test::PartitionResult& result : Run(Parse(3, text), engine)) {
        EXPECT_NE(result.code, StatusCode::kOk);
        EXPECT_NE(result.message.find("collectives"), std::string::npos) << result.message;
      }
    }
  }
}

TEST_F(CollectiveTest, CancellingOnePartitionEndsAnEndlessLoopInAnother) {
  Module& module = Parse(2, R"(
    forever { x = u32[] parameter(0)  ROOT c = pred[] compare(x, x), direction=EQ }
    step { x = u32[] parameter(0)  ROOT y = u32[] not(x) }
    ENTRY e { p = u32[] partition-id()  ROOT w = u32[] while(p), condition=forever, body=step })");
  CancelFlag cancel;
  cancel.Set();
  test::HeapArena persistent;
  const Program* program = nullptr;
  for (const Engine engine : kEngines) {
    if (engine == Engine::kTiled) program = *Compile(module, {}, persistent);
    ThreadCollectives partitions(2);
    const Status first = partitions.Run([&](Collectives& link) {
      const bool is_cancelled = link.partition() == 1;
      const RunOptions options = {.collectives = &link, .cancel = is_cancelled ? &cancel : nullptr};
      test::HeapArena arena(1 << 16);
      uint32_t out = 0;
      const Status status = program != nullptr
                                ? program->Run({}, {{&out, sizeof(out)}}, arena.Release(), options)
                                : EvaluateModule(module, {}, arena, {options}).status();
      EXPECT_EQ(status.code(), is_cancelled ? StatusCode::kCancelled : StatusCode::kAborted);
      return Status(status.code(), "ended");
    });
    EXPECT_STREQ(first.message(), "partition 1: the run was cancelled");
  }
}

TEST_F(CollectiveTest, KeepsACollectiveThatOnePartitionDoesNotNeed) {
  test::HeapArena persistent;
  const std::string text = ReducerText("s32", "ROOT c = s32[] add(a, b)") + R"(ENTRY e {
    w = s32[] parameter(0)  x = s32[] parameter(1)
    s = s32[] all-reduce(x), to_apply=r, channel_id=1  ROOT y = s32[] multiply(s, w) })";
  const int32_t weights[] = {0, 3};
  const Program* programs[2];
  for (const int p : {0, 1}) {
    programs[p] = *Compile(Parse(2, text), {.weights = {{weights + p, 4}}}, persistent);
  }
  ThreadCollectives partitions(2);
  const int32_t x = 5;
  int32_t y[2] = {-1, -1};
  const auto run = [&](int p, Collectives* link) {
    std::vector<std::byte> workspace(programs[p]->workspace_bytes());
    return programs[p]->Run({{&x, 4}}, {{y + p, 4}}, workspace, {.collectives = link}).code();
  };
  EXPECT_TRUE(
      partitions.Run([&](Collectives& link) { return Status(run(link.partition(), &link), ""); })
          .ok());
  EXPECT_EQ(y[0], 0);
  EXPECT_EQ(y[1], 30);
  EXPECT_EQ(run(0, nullptr), StatusCode::kFailedPrecondition);
  EXPECT_EQ(run(0, &ThreadCollectives(1).link(0)), StatusCode::kFailedPrecondition);
}

TEST_F(CollectiveTest, AProgramForOnePartitionRefusesTheLinkOfAnother) {
  test::HeapArena persistent;
  const Program* program =
      *Compile(Parse(2, "ENTRY e { ROOT p = u32[] partition-id() }"), {.partition = 0}, persistent);
  const Status status = ThreadCollectives(2).Run([&](Collectives& link) {
    std::vector<std::byte> workspace(program->workspace_bytes());
    uint32_t id = 0;
    const Status own = program->Run({}, {{&id, 4}}, workspace, {.collectives = &link});
    EXPECT_EQ(own.code(),
              link.partition() == 1 ? StatusCode::kInvalidArgument : StatusCode::kAborted);
    return Status(own.code(), "");
  });
  EXPECT_FALSE(status.ok());
}

// Counts what one of many partitions would send.
class Meter final : public Collectives {
 public:
  int partition() const override { return 5; }
  int partition_count() const override { return 64; }
  Status Exchange(uint32_t /*tag*/, List<Transfer> transfers) override {
    for (const Transfer& transfer : transfers) sent_bytes += transfer.send.size();
    return OkStatus();
  }
  Status Agree(Status own) override { return own; }

  size_t sent_bytes = 0;
};

TEST_F(CollectiveTest, ALargeAllReduceCostsNoMoreForALargeGroup) {
  test::HeapArena persistent;
  Module& module = Parse(64, ReducerText("f32", "ROOT c = f32[] add(a, b)") + R"(ENTRY e {
    x = f32[65536] parameter(0)  ROOT s = f32[65536] all-reduce(x), to_apply=r, channel_id=1 })");
  const Program* program = *Compile(module, {}, persistent);
  constexpr size_t kBytes = size_t{65536} * 4;
  std::vector<std::byte> x(kBytes);
  std::vector<std::byte> y(kBytes);
  std::vector<std::byte> workspace(program->workspace_bytes());
  Meter meter;
  ASSERT_TRUE(
      program->Run({{x.data(), kBytes}}, {{y.data(), kBytes}}, workspace, {.collectives = &meter})
          .ok());
  EXPECT_EQ(meter.sent_bytes, 2 * kBytes / 64 * 63);
  EXPECT_LT(workspace.size(), kBytes * 11 / 10);
}

// The first of the most partitions that there may be. Each of the others sends it 0.8.
class Crowd final : public Collectives {
 public:
  static constexpr float kTerm = 0.8F;

  int partition() const override { return 0; }
  int partition_count() const override { return kMaxPartitions; }
  Status Exchange(uint32_t /*tag*/, List<Transfer> transfers) override {
    for (const Transfer& transfer : transfers) {
      std::memcpy(transfer.receive.data(), &kTerm, sizeof(kTerm));
    }
    return OkStatus();
  }
  Status Agree(Status own) override { return own; }
};

TEST_F(CollectiveTest, ASumOverManyPartitionsIsBlocked) {
  test::HeapArena persistent;
  Module& module = Parse(kMaxPartitions, ReducerText("f32", "ROOT c = f32[] add(a, b)") + R"(
    ENTRY e { x = f32[] parameter(0)  ROOT s = f32[] all-reduce(x), to_apply=r, channel_id=1 })");
  const Program* program = *Compile(module, {}, persistent);
  std::vector<std::byte> workspace(program->workspace_bytes());
  Crowd crowd;
  float sum = 0;
  ASSERT_TRUE(
      program->Run({{&Crowd::kTerm, 4}}, {{&sum, 4}}, workspace, {.collectives = &crowd}).ok());
  float half = 0;
  for (int i = 0; i < kMaxPartitions / 2; ++i) half += Crowd::kTerm;
  EXPECT_EQ(sum, half + half);
}

TEST_F(CollectiveTest, SurvivesAllocationFailures) {
  test::ExpectSurvivesAllocationFailures(
      ReducerText("f32", "c = f32[] negate(a) ROOT d = f32[] add(c, b)") + R"(ENTRY e {
    x = f32[2,3] parameter(0)
    s = f32[2,3] all-reduce(x), to_apply=r, replica_groups={{0}})" +
      kGlobal + R"(
    ROOT g = f32[2,3] all-gather(s), dimensions={1} })");
}

}  // namespace
}  // namespace picohlo
