// The random programs of //tools/testing also run unrolled. These cover what they seldom reach.
#include <string>
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "interp/api/cancel_flag.h"
#include "tools/testing/compiled.h"
#include "tools/testing/engines.h"

namespace picohlo::test {
namespace {

std::string Replaced(std::string text, std::string_view from, std::string_view to) {
  for (size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

void ExpectUnrolled(std::string_view hlo, EngineOptions options = {}) {
  options.kernels.emplace_back("small arrays");
  for (options.seed = 1; options.seed <= 4; ++options.seed) ExpectEnginesAgree(hlo, options);
}

void ExpectOneStep(std::string_view hlo, const EngineOptions& options = {}) {
  ExpectUnrolled(hlo, options);
  const Compiled program(hlo, {}, true);
  EXPECT_EQ(program->step_count() - program.CountSteps("copy"), 1) << hlo;
}

TEST(SmallArraysTest, EveryOpOfItsOwnKeepsSpecialValues) {
  const std::string floats = R"(ENTRY main {
    a = T[N] parameter(0)  b = T[N] parameter(1)
    sum = add(a, b)  difference = subtract(a, b)  product = multiply(a, b)  ratio = divide(a, b)
    most = maximum(a, b)  least = minimum(a, b)  size = abs(a)  minus = negate(b)  root = sqrt(a)
    finite = is-finite(a)  ne = compare(a, b), direction=NE  ge = compare(a, b), direction=GE
    total = compare(a, b), direction=LT, type=TOTALORDER
    both = and(ne, total)  chosen = select(both, a, minus)  count = s32[N] convert(ge)
    nonzero = pred[N] convert(a)  down = floor(b)  square = multiply(b, b)  less = subtract(a, square)
    single = f32[N] convert(a)  double = f64[N] convert(b)
    ROOT all = tuple(sum, difference, product, ratio, most, least, size, root, finite, chosen,
                     count, nonzero, down, less, single, double) })";
  const std::string integers = R"(ENTRY main {
    a = T[N] parameter(0)  b = T[N] parameter(1)  five = T[] constant(5)
    fives = T[N] broadcast(five), dimensions={}
    sum = add(a, b)  product = multiply(a, b)  ratio = divide(a, b)  minus = negate(a)
    most = maximum(a, b)  inverse = not(a)  mixed = xor(sum, inverse)  left = shift-left(a, fives)
    right = shift-right-logical(a, fives)  far = shift-left(a, b)
    le = compare(a, b), direction=LE  gt = compare(a, fives), direction=GT
    order = compare(le, gt), direction=LT  low = u32[N] convert(a)  real = f64[N] convert(b)
    single = f32[N] convert(a)
    ROOT all = tuple(product, ratio, minus, most, mixed, left, right, far, order, low, real,
                     single) })";
  for (const char* count : {"1", "2", "3", "5"}) {
    for (const std::string type : {"f32", "f64", "s32", "u32", "s64", "u64"}) {
      const std::string& hlo = type[0] == 'f' ? floats : integers;
      ExpectOneStep(Replaced(Replaced(hlo, "N]", count + std::string("]")), "T[", type + "["),
                    {.values = Values::kAwkward, .tolerance = {.signed_zeros = true}});
    }
  }
}

TEST(SmallArraysTest, ProductsOfAnyLayout) {
  for (const std::string type : {"f32", "f64", "s32"}) {
    ExpectOneStep(Replaced(R"(ENTRY main {
      a = T[3,5] parameter(0)  b = T[2,5] parameter(1)  v = T[2] parameter(2)
      ab = dot(a, b), lhs_contracting_dims={1}, rhs_contracting_dims={1}
      abv = dot(ab, v), lhs_contracting_dims={1}, rhs_contracting_dims={0}
      back = dot(abv, a), lhs_contracting_dims={0}, rhs_contracting_dims={0}
      rows = dot(ab, ab), lhs_batch_dims={0}, rhs_batch_dims={0}, lhs_contracting_dims={1},
                          rhs_contracting_dims={1}
      ROOT all = tuple(back, rows) })",
                           "T[", type + "["));
  }
}

// A device that leaves this family out then gets the same bits from a softmax.
TEST(SmallArraysTest, SumsRowsInTheOrderOfTheFusedLoop) {
  for (const int length : {3, 12, 37}) {
    const std::string hlo = Replaced(R"(
      sum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = add(a, b) }
      ENTRY main { x = f32[N] parameter(0)  zero = f32[] constant(0)  square = multiply(x, x)
        odd = multiply(square, x)  ROOT r = reduce(odd, zero), dimensions={0}, to_apply=sum })",
                                     "N]", std::to_string(length) + "]");
    std::vector<float> x(length);
    for (int i = 0; i < length; ++i) x[i] = 1.0F / static_cast<float>(3 + i * 7 % 11);
    float sums[2] = {};
    for (const bool unroll : {false, true}) {
      const Compiled program(hlo, {}, unroll);
      ASSERT_EQ(program.CountSteps("small arrays"), unroll ? 1 : 0);
      std::vector<std::byte> workspace(program->workspace_bytes());
      ASSERT_TRUE(program->Run({{x.data(), x.size() * 4}}, {{&sums[unroll], 4}}, workspace).ok());
    }
    EXPECT_EQ(sums[0], sums[1]);
  }
}

TEST(SmallArraysTest, AnEpilogueReadsItsBiasThroughAView) {
  ExpectUnrolled(R"(ENTRY main {
    x = f32[2,300] parameter(0)  w = f32[300,3] parameter(1)  a = f32[3] parameter(2)
    product = dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}
    b = multiply(a, a)  c = subtract(b, a)  d = abs(c)  bias = f32[2,3] broadcast(d), dimensions={1}
    ROOT r = add(product, bias) })");
}

TEST(SmallArraysTest, IndicesThatComeAtRunTime) {
  for (const std::string type : {"s32", "u32", "s64", "u64"}) {
    const std::string hlo = Replaced(R"(
      sum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = add(a, b) }
      ENTRY main {
        x = f32[3,2] parameter(0)  i = T[] parameter(1)  j = T[2,1] parameter(2)
        table = f32[300,2] parameter(3)
        y = add(x, x)
        cell = dynamic-slice(y, i, i), dynamic_slice_sizes={1,1}
        z = dynamic-update-slice(y, cell, i, i)
        rows = gather(table, j), offset_dims={1}, collapsed_slice_dims={0}, start_index_map={0},
                                 index_vector_dim=1, slice_sizes={1,2}
        ROOT r = scatter(z, j, rows), update_window_dims={1}, inserted_window_dims={0},
                 scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=sum })",
                                     "T[", type + "[");
    ExpectOneStep(hlo);
    ExpectUnrolled(hlo, {.values = Values::kAwkward});
  }
}

constexpr char kScan[] = R"(
  more { s = (s32[], f64[3], f64[3], f64[N,3], f64[N,3]) parameter(0)
    i = get-tuple-element(s), index=0  n = s32[] constant(N)  ROOT r = compare(i, n), direction=LT }
  up { x = f64[3] parameter(0)  ROOT r = abs(x) }
  down { x = f64[3] parameter(0)  ROOT r = reverse(x), dimensions={0} }
  step { s = (s32[], f64[3], f64[3], f64[N,3], f64[N,3]) parameter(0)
    i = get-tuple-element(s), index=0  a = get-tuple-element(s), index=1
    b = get-tuple-element(s), index=2  xs = get-tuple-element(s), index=3
    ys = get-tuple-element(s), index=4  zero = s32[] constant(0)  one = s32[] constant(1)
    row = dynamic-slice(xs, i, zero), dynamic_slice_sizes={1,3}  x = f64[3] reshape(row)
    first = slice(row), slice={[0:1], [0:1]}  scalar = f64[] reshape(first)
    branch = s32[] convert(scalar)
    c = f64[3] conditional(branch, a, b, x), branch_computations={up, down, down}
    d = add(c, x)  y = f64[1,3] reshape(d)  updated = dynamic-update-slice(ys, y, i, zero)
    next = add(i, one)  ROOT r = tuple(next, d, a, xs, updated) }
  ENTRY main { a = f64[3] parameter(0)  xs = f64[N,3] parameter(1)  zero = s32[] constant(0)
    init = tuple(zero, a, a, xs, xs)  ROOT w = while(init), condition=more, body=step })";

// Unrolled; with its results in registers; and with them in memory, beside the input they began as.
TEST(SmallArraysTest, AScanWithBranchesIsOneStep) {
  for (const std::string trips : {"2", "5", "30", "200"}) {
    ExpectOneStep(Replaced(Replaced(kScan, "[N", "[" + trips), "(N", "(" + trips));
  }
}

TEST(SmallArraysTest, LoopStateChangesAllAtOnce) {
  ExpectOneStep(R"(
    more { s = (s32[], s32[], s32[], s32[], pred[]) parameter(0)
      i = get-tuple-element(s), index=0  n = s32[] constant(2000)  j = add(i, i)
      ROOT r = compare(j, n), direction=LT }
    step { s = (s32[], s32[], s32[], s32[], pred[]) parameter(0)
      i = get-tuple-element(s), index=0  a = get-tuple-element(s), index=1
      b = get-tuple-element(s), index=2  c = get-tuple-element(s), index=3
      p = get-tuple-element(s), index=4  one = s32[] constant(1)
      twice = add(i, i)  next = add(i, one)  late = add(c, i)  q = not(p)
      picked = select(p, twice, late)  ROOT r = tuple(next, b, a, picked, q) }
    ENTRY main { s = (s32[], s32[], s32[], s32[], pred[]) parameter(0)
      ROOT w = while(s), condition=more, body=step })");
}

constexpr char kSortInLoop[] = R"(
  less { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT r = compare(a, b), direction=LT }
  more { s = (s32[], f32[5]) parameter(0)  i = get-tuple-element(s), index=0
    n = s32[] constant(100)  ROOT r = compare(i, n), direction=LT }
  step { s = (s32[], f32[5]) parameter(0)  i = get-tuple-element(s), index=0
    x = get-tuple-element(s), index=1  one = s32[] constant(1)  next = add(i, one)
    sorted = sort(x), dimensions={0}, to_apply=less  y = subtract(x, sorted)  z = abs(y)
    ROOT r = tuple(next, z) }
  ENTRY main { s = (s32[], f32[5]) parameter(0)  ROOT w = while(s), condition=more, body=step })";

TEST(SmallArraysTest, ALoopCallsOtherKernels) { ExpectOneStep(kSortInLoop); }

TEST(SmallArraysTest, LeavesALoopThatStillNeedsWhatItUpdated) {
  const std::string hlo = Replaced(
      Replaced(Replaced(kScan, "[N", "[200"), "(N", "(200"), "ROOT r = tuple(next, d, a,",
      "new = dynamic-slice(updated, i, i), dynamic_slice_sizes={1,1}  f = f64[] reshape(new)"
      "  at = s32[] convert(f)  old = dynamic-slice(ys, at, zero), dynamic_slice_sizes={1,3}"
      "  e = f64[3] reshape(old)  ROOT r = tuple(next, d, e,");
  ExpectEnginesAgree(hlo);
  EXPECT_EQ(Compiled(hlo, {}, true).CountSteps("while"), 1);
  // A read that does not wait for the update goes before it.
  ExpectOneStep(Replaced(hlo, "(ys, at,", "(ys, i,"));
}

TEST(SmallArraysTest, AnEndlessLoopCanBeStopped) {
  const Compiled program(R"(
    positive { x = f32[] parameter(0)  z = f32[] constant(0)  ROOT r = compare(x, z), direction=GT }
    grow { x = f32[] parameter(0)  ROOT r = add(x, x) }
    ENTRY main { x = f32[] parameter(0)  ROOT w = while(x), condition=positive, body=grow })",
                         {}, true);
  ASSERT_EQ(program.CountSteps("small arrays"), 1);
  std::vector<std::byte> workspace(program->workspace_bytes());
  const float x = 1;
  float out = 0;
  EXPECT_EQ(program->Run({{&x, 4}}, {{&out, 4}}, workspace, {.max_loop_iterations = 9}).code(),
            StatusCode::kDeadlineExceeded);
  CancelFlag cancel;
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    cancel.Set();
  });
  EXPECT_EQ(program->Run({{&x, 4}}, {{&out, 4}}, workspace, {.cancel = &cancel}).code(),
            StatusCode::kCancelled);
}

TEST(SmallArraysTest, SurvivesAllocationFailures) {
  const EngineOptions options = {.kernels = {"small arrays"}};
  ExpectSurvivesAllocationFailures(Replaced(Replaced(kScan, "[N", "[30"), "(N", "(30"), options);
  ExpectSurvivesAllocationFailures(Replaced(Replaced(kScan, "[N", "[2"), "(N", "(2"), options);
  ExpectSurvivesAllocationFailures(kSortInLoop, options);
}

}  // namespace
}  // namespace picohlo::test
