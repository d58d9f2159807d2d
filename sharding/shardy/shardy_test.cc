#include "sharding/shardy/shardy.h"

#include <string>

#include "gtest/gtest.h"
#include "hlo/shapes/verifier.h"
#include "hlo/sharding/sdy.h"
#include "hlo/text/parser.h"
#include "hlo/text/printer.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

std::string ToText(const Piece& piece) {
  char buffer[512];
  TextWriter out(buffer, sizeof(buffer));
  return std::string((out << piece).text());
}

void ReplaceAll(std::string& text, const std::string& from, const std::string& to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
}

// Spells out the shorthand of these tests, in which a single quote is an escaped double one.
std::string Expand(std::string text) {
  ReplaceAll(text, "'", "\\\"");
  ReplaceAll(text, " ENTER ",
             R"(, custom_call_target="xla.sdy.GlobalToLocalShape", SDY in_shardings=)");
  ReplaceAll(text, " LEAVE ",
             R"(, custom_call_target="xla.sdy.LocalToGlobalShape", SDY out_shardings=)");
  ReplaceAll(text, " CONSTRAIN ", R"(, custom_call_target="Sharding", SDY sharding=)");
  ReplaceAll(text, " AXES ", ",xla.sdy.manual_axes=");
  ReplaceAll(text, "SDY ", "frontend_attributes={xla.sdy.");
  return R"(HloModule m, frontend_attributes={xla.sdy.meshes={mesh = #sdy.mesh<["a"=2, "b"=2]>,
                                              other = #sdy.mesh<["c"=4]>}} )" +
         text;
}

// The printed module, or the error. It also runs out of memory at each point.
std::string Import(const std::string& shorthand) {
  const std::string text = Expand(shorthand);
  const auto import = [&](Arena& arena) -> StatusOr<Module*> {
    PICOHLO_ASSIGN_OR_RETURN(Module* const module, ParseHlo(text, arena));
    PICOHLO_RETURN_IF_ERROR(ImportShardy(*module).status());
    return module;
  };
  test::HeapArena arena(1 << 20);
  const StatusOr<Module*> module = import(arena);
  if (!module.ok()) return ToText(module.status());
  EXPECT_EQ(ToText(Verify(**module)), "OK");
  EXPECT_FALSE(*ImportShardy(**module));
  EXPECT_EQ(test::SweepAllocations([&](Arena& other) { return import(other).status(); }, 1 << 18),
            std::nullopt);
  std::string printed(1 << 14, '\0');
  TextWriter out(printed.data(), printed.size());
  EXPECT_TRUE(PrintHlo(**module, out).ok());
  return std::string(out.text());
}

void ExpectInOrder(const std::string& text, List<std::string> parts) {
  size_t at = 0;
  for (const std::string& part : parts) {
    at = text.find(part, at);
    ASSERT_NE(at, std::string::npos) << part << "\nis not next in\n" << text;
    at += part.size();
  }
}

std::string Plain(std::string_view mesh, std::string_view sharding, DimMask manual = 0) {
  test::HeapArena arena(1 << 16);
  SdyMeshes meshes(arena);
  if (const Status status = meshes.Add("m", mesh); !status.ok()) return status.message();
  const StatusOr<List<NamedSharding>> named = ParseSdyShardings(sharding, meshes, arena);
  return named.ok() ? ToText(*ToSharding(arena, named->back(), manual)) : named.status().message();
}

TEST(SdyTextTest, GivesPlainShardings) {
  const char* const mesh = R"(#sdy.mesh<["a"=2, "b"=4]>)";
  EXPECT_EQ(Plain(mesh, R"(#sdy.sharding<@m, [{"b"}, {"a"}]>)"), "{devices=[4,2]<=[2,4]T(1,0)}");
  EXPECT_EQ(Plain(mesh, R"(<@m, [{"b", "a", ?}p2, {?}]>)"), "{devices=[8,1]<=[2,4]T(1,0)}");
  EXPECT_EQ(Plain(mesh, R"(<@m, [{"b":(2)2}], replicated={"a"}, unreduced={"b":(1)2}>)"),
            "{devices=[2,4]<=[4,2]T(1,0) last_tile_dim_replicate}");
  EXPECT_EQ(Plain(mesh, R"(#sdy.sharding_per_value<[<@m, [{"a"}]>, <@m, [{}]>]>)"), "{replicated}");
  EXPECT_EQ(Plain(mesh, "#sdy.sharding_per_value<[#sdy.sharding<@m, [{}]>]>"), "{replicated}");
  EXPECT_EQ(Plain(mesh, R"([<mesh<["x"=3], device_ids=[2, 0, 1]>, [{"x"}]>])"),
            "{devices=[3]2,0,1}");
  EXPECT_EQ(Plain("<[], device_ids=[3]>", "<@m, []>"), "{maximal device=3}");
  EXPECT_EQ(Plain("<[]>", "<@m, [{}]>"), "{replicated}");
  EXPECT_EQ(Plain(mesh, R"(<@m, [{"a", "b":(1)2}]>)", 1),
            "{devices=[2,2,2]<=[2,2,2]T(1,0,2) last_tile_dims={manual, replicated}}");
  EXPECT_EQ(Plain(mesh, R"(<@m, [{"a"}]>)", 3), "{manual}");
}

TEST(SdyTextTest, RefusesWhatIsWrong) {
  const char* const cases[][3] = {
      {R"(<["a"=2, "a"=2]>)", "", "two axes named 'a'"},
      {R"(<["a"=0]>)", "", "from 1 to 1024 devices"},
      {R"(<["a"=32, "b"=33]>)", "", "from 1 to 1024 devices"},
      {R"(<["a"=2], device_ids=[0]>)", "", "needs 2 device_ids"},
      {R"(<["a"=2], device_ids=[1, 1]>)", "", "device 1 twice"},
      {R"(<["a"=4]>)", R"(<@n, []>)", "no mesh @n"},
      {R"(<["a"=4]>)", R"(<@m, [{"b"}]>)", "no such axis"},
      {R"(<["a"=4]>)", R"(<@m, [{"a"}, {"a":(1)2}]>)", "overlap"},
      {R"(<["a"=4]>)", R"(<@m, [{"a":(1)3}]>)", "not a factor"},
      {R"(<["a"=4]>)", R"(<@m, [{?, "a"}]>)", "expected '}'"},
      {R"(<["a"=4]>)", R"(<@m, []> x)", "expected the end"},
  };
  for (const auto& [mesh, sharding, message] : cases)
    ExpectInOrder(Plain(mesh, sharding), {message});
}

TEST(ShardyTest, ConvertsShardingsAndConstraints) {
  const std::string text = Import(R"(ENTRY e {
    x = f32[4,4] parameter(0), frontend_attributes={k="v",xla.sdy.sharding="<@mesh, [{'a'}, {}]>"}
    y = f32[4,4] parameter(1), sharding={replicated}, SDY sharding="<@mesh, [{?}, {?}]>"}
    t = (f32[4,4], f32[4,4]) tuple(x, y), SDY sharding="[<@mesh, [{}, {}]>, <@mesh, [{?}, {?}]>]"}
    g = f32[4,4] get-tuple-element(t), index=1, SDY sharding="[<@mesh, [{}, {}]>, <@mesh, [{?}, {?}]>]"}
    open = f32[4,4] custom-call(g) CONSTRAIN "[<@mesh, [{?}, {?}]>]"}
    part = f32[4,4] custom-call(open) CONSTRAIN "[<@mesh, [{?}, {'a', 'b'}]>]"}
    wall = f32[4,4] custom-call(part), custom_call_target="xla.sdy.PropagationBarrier"
    ROOT r = f32[4,4] custom-call(wall), custom_call_target="xla.sdy.FuncResultSharding",
        custom_call_has_side_effect=true, SDY sharding="[<@other, [{'c'}, {}]>]"}
  })");
  ExpectInOrder(
      text,
      {R"(sharding={devices=[2,1,2]<=[4] last_tile_dim_replicate}, frontend_attributes={k="v"})",
       "parameter(1)\n", "sharding={{replicated}, {unknown}}\n", "index=1\n",
       "part = f32[4,4] custom-call(g)", "unspecified_dims=[0]", "{devices=[1,4]<=[4]}",
       R"(custom-call(part), custom_call_target="Sharding", sharding={devices=[4,1]<=[4]})"});
}

TEST(ShardyTest, NestedManualComputationsAddUpTheirAxes) {
  const std::string text = Import(R"(
    inner { ROOT p = f32[2,2] parameter(0) }
    outer {
      p = f32[2,4] parameter(0)
      c = f32[2,4] custom-call(p) CONSTRAIN "<@mesh, [{'b'}, {}]>"}
      l = f32[2,2] custom-call(c) ENTER "[<@mesh, [{?}, {'b'}]>]" AXES "#sdy<manual_axes{'b'}>"}
      v = f32[2,2] call(l), to_apply=inner
      ROOT g = f32[2,4] custom-call(v) LEAVE "[<@mesh, [{?}, {'b'}]>]" AXES "{'b'}"}
    }
    ENTRY e {
      x = f32[4,4] parameter(0)
      l = f32[2,4] custom-call(x) ENTER "[<@mesh, [{'a'}, {?}]>]" AXES "{'a'}"}
      v = f32[2,4] call(l), to_apply=outer
      ROOT g = f32[4,4] custom-call(v) LEAVE "[<@mesh, [{'a'}, {}]>]" AXES "{'a'}"}
    })");
  const std::string by_a = "{devices=[2,1,2]<=[4] last_tile_dim_replicate}";
  const std::string within_a = "{devices=[1,1,2,2]<=[4] last_tile_dims={manual, replicated}}";
  const std::string by_b_within_a = "{devices=[1,2,2]<=[2,2]T(1,0) last_tile_dims={manual}}";
  ExpectInOrder(
      text,
      {"{devices=[2,1,2]<=[2,2]T(1,0) last_tile_dims={manual}}", by_b_within_a,
       "FullToShardShape\", sharding={manual}", "call(", "Sharding\", sharding={manual}",
       "ShardToFullShape\", sharding=" + by_b_within_a, "ENTRY", "unspecified_dims=[1]", by_a,
       "FullToShardShape", within_a, "call(", within_a, "ShardToFullShape\", sharding=" + by_a});
}

TEST(ShardyTest, CopiesAComputationThatIsCalledInAndOutsideARegion) {
  const std::string text = Import(R"(
    f {
      p = f32[2] parameter(0)
      ROOT c = f32[2] custom-call(p) CONSTRAIN "<@mesh, [{}]>"}
    }
    body {
      c = f32[2] constant({1, 2})
      v = f32[2] call(c), to_apply=f
      ROOT t = (f32[2], f32[2]) tuple(v, c)
    }
    ENTRY e {
      v = (f32[2], f32[2]) call(), to_apply=body
      v0 = f32[2] get-tuple-element(v), index=0
      v1 = f32[2] get-tuple-element(v), index=1
      g = (f32[2], f32[4]) custom-call(v0, v1) LEAVE "[<@mesh, [{}]>, <@mesh, [{'a'}]>]" AXES "{'a', 'b'}"}
      g0 = f32[2] get-tuple-element(g), index=0
      ROOT r = f32[2] call(g0), to_apply=f
    })");
  ExpectInOrder(text, {"f {", "sharding={manual}", "sharding={replicated}", "body {",
                       "to_apply=f\n", "ENTRY", "g = (f32[2], f32[4]) tuple("});
}

TEST(ShardyTest, UnreducedValuesAreSplitIntoTermsAndSummed) {
  const std::string text = Import(R"(
    body { ROOT p = f32[2] parameter(0) }
    ENTRY e {
      x = f32[2] parameter(0)
      l = f32[2] custom-call(x) ENTER "[<@mesh, [{}], unreduced={'a'}>]" AXES "{'a', 'b'}"}
      v = f32[2] call(l), to_apply=body
      ROOT g = f32[2] custom-call(v) LEAVE "[<@mesh, [{}], unreduced={'a'}>]" AXES "{'a', 'b'}"}
    })");
  ExpectInOrder(text, {"FullToShardShape", "constant({0, 1})", "partition-id()", "select(", "call(",
                       "all-reduce(v)", "replica_groups={{0,2},{1,3}}", "ShardToFullShape"});
}

TEST(ShardyTest, GroupsBecomeTiesOnEveryUse) {
  const std::string text = Import(R"(ENTRY e {
    x = f32[2] parameter(0)
    early = f32[2] negate(x)
    g = () custom-call(x), custom_call_target="xla.sdy.ShardingGroup", SDY sharding_group_id="7 : i64"}
    h = () custom-call(x), custom_call_target="xla.sdy.ShardingGroup", SDY sharding_group_id="8 : i64"}
    ROOT r = f32[2] add(early, x)
  })");
  ExpectInOrder(text, {"custom-call(x)", "{unknown shard_as 8}", "{unknown shard_as 7}",
                       "negate(custom-call"});
  EXPECT_EQ(text.find("ShardingGroup"), std::string::npos);
}

TEST(ShardyTest, RefusesWhatIsWrong) {
  const char* const cases[][2] = {
      {R"(f32[4] custom-call(x) CONSTRAIN "<@mesh, [{}, {}]>"})", "has rank 2"},
      {R"(f32[2] custom-call(x) CONSTRAIN "<@mesh, [{}]>"})", "of its own shape"},
      {R"(f32[4] negate(x), SDY sharding="[]"})", "0 shardings for f32[4]"},
      {R"(f32[4] negate(x), SDY sharding="<@lost, [{}]>"})",
       "negate %r (line 2): 1:2: there is no mesh @lost"},
      {R"(f32[2] custom-call(x) ENTER "[<@mesh, [{'a'}]>]"})", "needs the frontend attribute"},
      {R"(f32[2] custom-call(x, x) ENTER "[<@mesh, [{'a'}]>]" AXES "{'a'}"})",
       "2 operands, 1 results"},
      {R"(f32[2] custom-call(x) ENTER "[<@mesh, [{'b', 'a'}]>]" AXES "{'a'}"})",
       "follows a free one"},
      {R"(f32[2] custom-call(x) LEAVE "[<@mesh, [{}]>]" AXES "{'c'}"})", "no such axis"},
      {R"(f32[] custom-call(), custom_call_target="xla.sdy.LocalToGlobalShape")", "must be ()"},
      {R"(f32[4] custom-call(x), custom_call_target="xla.sdy.ShardingGroup")", "and no result"},
  };
  for (const auto& [op, message] : cases) {
    ExpectInOrder(Import(std::string("ENTRY e { x = f32[4] parameter(0) ROOT r = ") + op + "}"),
                  {"INVALID_ARGUMENT", message});
  }
}

}  // namespace
}  // namespace picohlo
