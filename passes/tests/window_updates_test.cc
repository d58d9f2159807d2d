#include "passes/window_updates.h"

#include <string>

#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

class WindowUpdatesTest : public PassTest {
 protected:
  WindowUpdatesTest() : PassTest({kWindowUpdates}) {}

  // How many ops of this kind give more than a window.
  int CountWhole(const std::string& text, Opcode opcode) {
    const Module* module = Rewrite(text);
    if (module == nullptr) return -1;
    int count = 0;
    for (const Computation* computation : module->computations()) {
      for (const Instruction* op : computation->instructions())
        count += op->Is(opcode) && op->shape().element_count() > 100;
    }
    return count;
  }
};

const std::string kArrays = R"(
  x = f32[9,40] parameter(0)
  row = f32[1,40] parameter(1)
  at = s32[] parameter(2)
  p = pred[] parameter(3)
  ps = pred[9,40] broadcast(p), dimensions={}
  zero = s32[] constant(0)
  three = s32[1] constant({3})
)";
const std::string kScatterRow =
    ", update_window_dims={0,1}, inserted_window_dims={}, scatter_dims_to_operand_dims={0}, "
    "index_vector_dim=0, to_apply=sum\n";

TEST_F(WindowUpdatesTest, SelectsTheWindowAndNotTheArray) {
  for (const std::string& update : {std::string("dynamic-update-slice(x, row, at, zero)\n"),
                                    "scatter(x, three, row)" + kScatterRow}) {
    const std::string text = kArrays + "new = " + update;
    for (const char* select : {"ROOT y = select(ps, new, x)", "ROOT y = select(p, x, new)",
                               "q = not(p)  ROOT y = select(q, new, x)"}) {
      EXPECT_EQ(CountWhole(text + select, Opcode::kSelect), 0) << update << select;
    }
    EXPECT_EQ(CountWhole(text + "mask = pred[9,40] parameter(4)  ROOT y = select(mask, new, x)",
                         Opcode::kSelect),
              1);
  }
}

TEST_F(WindowUpdatesTest, ComputesOnlyTheWindowThatIsRead) {
  const std::string text = kArrays + R"(
    rows = s32[9,40] iota(), iota_dimension=0
    columns = s32[9,40] iota(), iota_dimension=1
    below = compare(rows, columns), direction=GE
    negative = negate(x)
    masked = select(below, x, negative)
    window = dynamic-slice(masked, at, at), dynamic_slice_sizes={2,40}
  )";
  for (const Opcode opcode : {Opcode::kIota, Opcode::kCompare, Opcode::kSelect})
    EXPECT_EQ(CountWhole(text + "ROOT y = abs(window)", opcode), 0);
  EXPECT_EQ(CountWhole(text + "ROOT y = tuple(window, masked)", Opcode::kSelect), 1);
}

// Each trip adds an array of zeros with one row in it to a total.
std::string SparseSum(const std::string& start, const std::string& update) {
  const std::string state = "t = (s32[], f32[9,40], f32[1,40]) parameter(0)\n";
  return "more {" + state + R"(i = get-tuple-element(t), index=0  n = s32[] constant(12)
      ROOT more = compare(i, n), direction=LT }
    body {)" +
         state + R"(i = get-tuple-element(t), index=0  total = get-tuple-element(t), index=1
      row = get-tuple-element(t), index=2  one = s32[] constant(1)  j = add(i, one)
      none = f32[] constant(0)  zeros = f32[9,40] broadcast(none), dimensions={}  js = s32[1] reshape(j)
      term = )" +
         update + R"(
      next = add(term, total)  ROOT r = tuple(j, next, row) }
    ENTRY main { row = f32[1,40] parameter(0)  zero = s32[] constant(0)
      first = f32[] constant()" +
         start + R"()  total = f32[9,40] broadcast(first), dimensions={}
      start = tuple(zero, total, row)  ROOT end = while(start), condition=more, body=body })";
}

TEST_F(WindowUpdatesTest, AddsASparseTermInPlace) {
  for (const std::string& update : {std::string("dynamic-update-slice(zeros, row, j, j)"),
                                    "scatter(zeros, js, row)" + kScatterRow}) {
    EXPECT_EQ(CountWhole(SparseSum("0", update), Opcode::kAdd), 0) << update;
    EXPECT_EQ(CountWhole(SparseSum("-0", update), Opcode::kAdd), 1) << update;
  }
}

TEST_F(WindowUpdatesTest, ReadsBeforeOverwriting) {
  const Module* module = Rewrite(kArrays + R"(
    new = dynamic-update-slice(x, row, at, zero)
    larger = add(new, new)
    old = dynamic-slice(x, at, zero), dynamic_slice_sizes={1,40}
    ROOT y = tuple(larger, old))");
  ASSERT_NE(module, nullptr);
  const Instruction* root = module->entry()->root();
  EXPECT_EQ(root->operand(1)->next(), root->operand(0)->operand(0));
}

}  // namespace
}  // namespace picohlo::test
