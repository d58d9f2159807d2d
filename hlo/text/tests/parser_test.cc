#include "hlo/text/parser.h"

#include <string>

#include "gtest/gtest.h"
#include "hlo/text/tests/samples.h"
#include "hlo/text/tests/text_test_util.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

using namespace std::string_literals;

TEST(ParserTest, KeepsEveryKindOfAttribute) {
  EXPECT_EQ(Reprinted(kPrintedSample), kPrintedSample);
}

TEST(ParserTest, ReadsDumpsAndLooseText) {
  EXPECT_TRUE(
      Gives(kForeignSample, "HloModule dump, input_output_alias={ {}: (0, {}, may-alias) }"));
  EXPECT_TRUE(Gives(kForeignSample, "ROOT n = f32[2,3] negate(p)"));
  EXPECT_TRUE(Gives(kForeignSample, "old = (s32[], s32[1]) constant((1, {2}))"));
  EXPECT_TRUE(Gives(kForeignSample, "ROOT y = f32[2,3] fusion(b), kind=kLoop, calls=fused\n"));
}

TEST(ParserTest, RecordsNamesSourcesAndLines) {
  const std::string_view text = kForeignSample;
  test::HeapArena arena;
  const StatusOr<Module*> module = ParseHlo(text, arena);
  ASSERT_TRUE(module.ok()) << module.status().message();
  const Instruction* root = (*module)->entry()->root();
  EXPECT_EQ(root->name().data(), text.data() + text.find("y = f32[2,3]{1,0} fusion"));
  EXPECT_EQ(root->line(), 23);
  EXPECT_EQ(root->callee()->root()->line(), 28);
  const Instruction* first_of_bitcast = (*module)->entry()->parameter(1)->next();
  EXPECT_EQ(first_of_bitcast->source(), "jit(f)/view");
  EXPECT_EQ(first_of_bitcast->line(), 18);
}

TEST(ParserTest, SpacingCommentsAndEncodingChangeNothing) {
  const std::string plain = Reprinted("main { x = f32[2,<=3] parameter(0) y = negate(x) }");
  ASSERT_TRUE(plain.starts_with("HloModule")) << plain;
  for (const std::string& text : {
           "\xef\xbb\xbfmain {\r\n\tx = f32[2,<=3] parameter(0) // }\r\n y = negate(x)\r\n}\r\n"s,
           "main{x=f32[2,<=3]{1,0}parameter(0)y=negate(x)}\0"s,
           "/***/ENTRY % main ( ) -> f32 [ 2 , <= 3 ] { 1 , 0 } { x = f32 [ 2 , <= 3 ] parameter ( "
           "0 ) ROOT y = negate ( /* ) */ f32[2,3] x ) } //"s,
           "x = f32[2,<=3] parameter(0)\nROOT y = negate(x)"s,
           "ENTRY { x = f32[2,<=3] parameter(0) y = negate(x) }"s,
       }) {
    EXPECT_EQ(Reprinted(text), plain) << text;
  }
}

TEST(ParserTest, StringsMayHaveEitherQuote) {
  EXPECT_TRUE(Gives(R"(f (p f32[]) -> f32[] {
    x = f32[] parameter(0), metadata={op_name='a"b\'c' op_type='}'}, backend_config='{'
    y = f32[] custom-call(x), custom_call_target='mine', frontend_attributes={k='}'}
  }, execution_thread='main')",
                    R"(custom_call_target="mine", frontend_attributes={k='}'})"));
  EXPECT_TRUE(Gives("x = f32[] constant(1), metadata={op_name='a\"}", "never closed"));
}

TEST(ParserTest, DoesAnAsynchronousOpAtItsStart) {
  const auto module = [](const std::string& start, const std::string& done) {
    return "sum { a = f32[] parameter(0) b = f32[] parameter(1) c = add(a, b) }\n"
           "wrapped { a = f32[4] parameter(0) b = abs(a) }\n"
           "ENTRY e { x = f32[4] parameter(0) s = " +
           start + " r = f32[4] " + done + " }";
  };
  const char* const cases[][3] = {
      {"(f32[4], f32[4], u32[]) copy-start(x), cross_program_prefetch_index=0",
       "copy-done((f32[4], f32[4], u32[]) %s)", "f32[4] copy(x)"},
      {"f32[4] all-reduce-start(x), mode=cross_replica, to_apply=sum", "all-reduce-done(f32[4] s)",
       "f32[4] all-reduce(x)"},
      {"(f32[4], f32[4]) all-gather-start(x), dimensions={0}", "all-gather-done(s)",
       "f32[4] all-gather(x)"},
      {"((f32[4]), f32[4], s32[]) negate-start(x)", "negate-done(s)", "f32[4] negate(x)"},
      {"((f32[4]), f32[4]) async-start(x), async_execution_thread=\"host\", calls=wrapped",
       "async-done(s)", "f32[4] fusion(x), kind=kLoop, calls=wrapped"},
  };
  for (const auto& [start, done, op] : cases) {
    EXPECT_TRUE(Gives(module(start, done), op));
    EXPECT_TRUE(Gives(module(start, done), "r = f32[4] get-tuple-element(s), index=1"));
  }
  EXPECT_TRUE(Gives(module(cases[2][0], "get-tuple-element(s), index=0"), "INVALID_ARGUMENT"));
  EXPECT_TRUE(Gives(module("f32[4] dance-start(x)", "dance-done(s)"), "'dance-start' is not"));
}

TEST(ParserTest, ADomainIsACopy) {
  EXPECT_TRUE(Gives(R"(x = f32[4] parameter(0)
    y = f32[4] domain(x), domain={kind="sharding", entry={maximal device=0}, exit={replicated}})",
                    "y = f32[4] copy(x)\n"));
}

TEST(ParserTest, TheLastComputationIsTheDefaultEntry) {
  EXPECT_TRUE(
      Gives("f { a = call(), to_apply=g } g { b = s8[] constant(1) } "
            "h { c = call(), to_apply=f }",
            "ENTRY h {"));
}

TEST(ParserTest, ASideEffectOfALaterCalleeReachesItsCaller) {
  test::HeapArena arena;
  const StatusOr<Module*> module = ParseHlo(R"(
    ENTRY e { a = call(), to_apply=f }
    f { b = call(), to_apply=g }
    g { z = f32[] constant(0) r = f32[] rng(z, z), distribution=RNG_UNIFORM })",
                                            arena);
  ASSERT_TRUE(module.ok()) << module.status().message();
  EXPECT_TRUE((*module)->entry()->has_side_effect());
}

TEST(ParserTest, ReadsOlderSpellings) {
  const std::string x = "x = s32[2] parameter(0) ";
  EXPECT_TRUE(Gives(x + "c = less-than-or-equal-to(x, x)", "compare(x, x), direction=LE\n"));
  EXPECT_TRUE(Gives(x + "c = greater-than(x, x)", "compare(x, x), direction=GT\n"));
  EXPECT_TRUE(Gives(x + "c = compare(x, x), direction=NE, type=SIGNED", "direction=NE\n"));
  EXPECT_TRUE(Gives("t = token[] generate-token()", "after-all()"));
  EXPECT_TRUE(Gives(x + "g = gather(x, x), output_window_dims={}, elided_window_dims={0}, "
                        "gather_dims_to_operand_dims={0}, index_vector_dim=1, window_bounds={1}",
                    "offset_dims={}, collapsed_slice_dims={0}, start_index_map={0}"));
  EXPECT_TRUE(Gives(x + "m = f32[3,3] parameter(1) u = dynamic-update-slice(m, m, x)",
                    "dynamic-update-slice(m, m, reshape, reshape.2)"));
}

TEST(ParserTest, TheOptimisersTopKCallBecomesTheOp) {
  const std::string call = "x = f32[2,9] parameter(0) y = (f32[2,3], s32[2,3]) custom-call(x), ";
  EXPECT_TRUE(Gives(call + "custom_call_target=\"TopK\"", "topk(x), k=3\n"));
  EXPECT_TRUE(Gives(call + "custom_call_target=\"MyTopK\"", "custom-call(x)"));
}

std::string Grouped(const std::string& groups) {
  return "HloModule m, num_partitions=8 e { x = f32[] parameter(0) y = f32[] "
         "collective-permute(x), "
         "source_target_pairs={} z = f32[] all-reduce(x), to_apply=s, channel_id=1, "
         "use_global_device_ids=true, replica_groups=" +
         groups +
         " } s { a = f32[] parameter(0) b = f32[] parameter(1) } ENTRY n { k = s8[] constant(0) }";
}

TEST(ParserTest, ExpandsReplicaGroups) {
  const char* const cases[][2] = {
      {"[2,4]<=[8]", "={{0,1,2,3},{4,5,6,7}},"},
      {"[4,2]<=[2,4]T(1,0)", "={{0,4},{1,5},{2,6},{3,7}},"},
      {"[1,8]<=[2,2,2]T(1,2,0)", "={{0,4,1,5,2,6,3,7}},"},
      {"mesh['a'=2,'b'=2,'c'=2] {'c','a'}", "={{0,4,1,5},{2,6,3,7}},"},
      {"mesh[a=8] {a:(4)2,a:(1)2}", "={{0,4,1,5},{2,6,3,7}},"},
      {"mesh['a'=4,'b'=2], device_ids=([2,2,2]T(0,2,1)) {'a'}", "={{0,1,4,5},{2,3,6,7}},"},
      {"mesh[\"a\"=8], device_ids=(7,6,5,4,3,2,1,0) {\"a\"}", "={{7,6,5,4,3,2,1,0}},"},
      {"[2,3]<=[8]", "as many devices"},
      {"[2,4]<=[2,4]T(1,1)", "not a permutation"},
      {"[1,4294967296]<=[4294967296]", "from 1 to 1024 devices"},
      {"mesh['a'=8] {'a','a':(1)2}", "overlap"},
      {"mesh['a'=8] {'a':(3)2}", "not a factor"},
      {"mesh['a'=8] {'b'}", "no such axis"},
      {"mesh['a'=8], device_ids=(0) {'a'}", "needs 8 device_ids"},
      {"{{0,-1}}", "expected a device's number"},
  };
  for (const auto& [groups, expected] : cases) EXPECT_TRUE(Gives(Grouped(groups), expected));
}

std::string Aliased(const std::string& attributes) {
  return "HloModule m, " + attributes + R"( e {
    a = (f32[2], (), (s32[], f32[2])) parameter(0)
    b = f32[2] parameter(1)
    c = s8[] parameter(2)
    inner = tuple(b, b)
    out = tuple(b, inner) })";
}

TEST(ParserTest, ResolvesAliasesAndDonorsToLeaves) {
  EXPECT_TRUE(Gives(Aliased("buffer_donor={(2, {}), (1, {}), (0, {0})}, "
                            "input_output_alias={ {1,0}: (0, {2,1}, must-alias) }"),
                    "={ {1,0}: (0, {2,1}, may-alias), {0}: (1, {}, may-alias), "
                    "{1,1}: (0, {0}, may-alias) }"));
  EXPECT_TRUE(Gives(Aliased("input_output_alias={ {2}: (1, {}) }"),
                    "1:36: (f32[2], (f32[2], f32[2])) has no element 2"));
  EXPECT_TRUE(Gives(Aliased("buffer_donor={(3, {})}"), "has no parameter 3"));
  EXPECT_TRUE(Gives(Aliased("input_output_alias={ {0}: (2, {}) }"),
                    "INVALID_ARGUMENT: input_output_alias"));
}

TEST(ParserTest, ErrorsSayWhereAndWhat) {
  const char* const cases[][2] = {
      {"", "INVALID_ARGUMENT: 1:1: expected a computation, found the end of the text"},
      {"e {\r\n  y = negate(x)\r\n}", "2:14: %x is not defined above"},
      {"e { x = f32[] parameter(0)", "1:27: expected an instruction's name or '}', found the end"},
      {"e { }", "1:1: %e has no instructions"},
      {"x = f32[] send-later()", "UNIMPLEMENTED: 1:11: the opcode 'send-later' is not supported"},
      {"x = f33[] parameter(0)", "UNIMPLEMENTED: 1:5: unknown element type 'f33'"},
      {"x = f32[-1] parameter(0)", "1:9: expected a dimension's size"},
      {"x = f32[2 3] parameter(0)", "1:11: expected ',' or ']', found '3'"},
      {"x = f32[2,3]{0,0} parameter(0)", "1:13: a layout must name each dimension"},
      {"x = token[2] parameter(0)", "no arrays of token"},
      {"x = parameter(0)", "parameter needs a shape"},
      {"x = f32[] parameter(1)", "has no parameter 0"},
      {"x = f32[] parameter(0) /* ", "1:24: this comment is never closed"},
      {"x = f32[] parameter(0), metadata={op_name=\"a}", "1:43: this string is never closed"},
      {"x = f32[] parameter(0), metadata={op_name=\"\\q\"}", "1:44: unknown escape"},
      {"x = f32[] constant(0), weight_index=1", "constant has no attribute 'weight_index'"},
      {"HloModule m, speed=9", "1:14: a module has no attribute 'speed'"},
      {"HloModule m, replica_count=2", "UNIMPLEMENTED"},
      {"e { x = f32[] call(), to_apply=f }", "1:32: there is no computation %f"},
      {"f { x = f32[] call(), to_apply=g } g { x = f32[] call(), to_apply=f }", "recursion"},
      {"e { x = s8[] constant(1) } e { x = s8[] constant(1) }", "1:28: %e is already defined"},
      {"ENTRY e { x = s8[] constant(1) } ENTRY f {}", "%e is already the ENTRY"},
      {"e () -> s16[] { x = s8[] constant(1) }", "gives s8[], but its signature says s16[]"},
  };
  for (const auto& [text, expected] : cases) EXPECT_TRUE(Gives(text, expected));
}

TEST(ParserTest, RefusesBadInstructions) {
  const char* const cases[][2] = {
      {"x = negate(x)", "2:1: the name is taken by parameter %x (line 1)"},
      {"ROOT y = negate(x)", "2:1: parameter %x (line 1) is already the ROOT"},
      {"y = add(x)", "2:5: add takes 2 operands, not 1"},
      {"y = negate(f32[3] x)", "2:12: %x is f32[2], not f32[3]"},
      {"y = negate(x), twice=true", "2:16: negate has no attribute 'twice'"},
      {"y = reverse(x)", "reverse needs the attribute dimensions"},
      {"y = reverse(x), dimensions={0}, dimensions={}", "2:33: dimensions is given twice"},
      {"y = reverse(x), dimensions={1}", "2:5: reverse %y: "},
      {"y = f32[3] negate(x)", "negate %y (line 2): "},
      {"y = while(x), body=b", "while needs the attribute condition"},
      {"y = compare(x, x), direction=UP", "direction is 'UP', not one of: EQ NE"},
      {"y = compare(x, x), direction=EQ, type=SIGNED", "of f32 cannot have the type 'SIGNED'"},
      {"y = convolution(x, x), dim_labels=bb_io->bf", "dim_labels must label each dimension"},
      {"y = convolution(x, x), dim_labels=bf_io->bf0", "dim_labels must label each dimension"},
      {"y = convolution(x, x), window={stride=1}", "this window has no size"},
      {"y = convolution(x, x), window={size=1 stride=1x1}", "stride has too many dimensions"},
      {"y = convolution(x, x), window={size=1x1 pad=0_0}", "pad has too few dimensions"},
      {"y = get-tuple-element(x), index=9223372036854775808", "does not fit in 64 bits"},
      {"y = add(x, f32[2] negate(x))", "UNIMPLEMENTED: 2:12: an instruction inside"},
      {"y = call(x), to_apply={", "UNIMPLEMENTED: 2:23: a computation inside"},
  };
  for (const auto& [line, expected] : cases) {
    EXPECT_TRUE(Gives("ROOT x = f32[2] parameter(0)\n"s + line, expected));
  }
}

TEST(ParserTest, AComputationMayBeNamedModule) {
  EXPECT_TRUE(Gives("module { x = s8[] constant(1) }", "ENTRY module {"));
}

}  // namespace
}  // namespace picohlo
