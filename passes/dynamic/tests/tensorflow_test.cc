// The modules have the structure of TensorFlow's, at a small bound.
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "interp/reference/evaluator.h"
#include "passes/dynamic/tensorflow_idioms.h"
#include "picohlo.hpp"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {
namespace {

using Numbers = std::vector<int32_t>;

constexpr char kReducers[] = R"(
sum { a = s32[] parameter(0)  b = s32[] parameter(1)  ROOT c = s32[] add(a, b) }
last { a = s32[] parameter(0)  ROOT b = s32[] parameter(1) }
any { a = pred[] parameter(0)  b = pred[] parameter(1)  ROOT c = pred[] or(a, b) }
less { a = s32[] parameter(0)  b = s32[] parameter(1)  c = s32[] parameter(2)  d = s32[] parameter(3)
       ROOT e = pred[] compare(a, b), direction=LT }
)";

// The positions of the elements that are not 0. Their running count goes by pairs.
constexpr char kWhere[] = R"(ENTRY main {
  x = s32[<=4] parameter(0)
  zero = s32[] constant(0)
  zeros = s32[4] broadcast(zero), dimensions={}
  set = pred[<=4] compare(x, zeros), direction=NE
  flags = s32[<=4] convert(set)
  padded = s32[<=4] pad(flags, zero), padding=0_0
  even = s32[<=2] slice(padded), slice={[0:4:2]}
  odd = s32[<=2] slice(padded), slice={[1:4:2]}
  pairs = s32[<=2] add(even, odd)
  at_odd = s32[<=2] reduce-window(pairs, zero), window={size=2 pad=1_0}, to_apply=sum
  at_even = s32[<=2] subtract(at_odd, odd)
  spread_even = s32[<=4] pad(at_even, zero), padding=0_1_1
  spread_odd = s32[<=4] pad(at_odd, zero), padding=1_0_1
  counts = s32[<=4] add(spread_even, spread_odd)
  longer = s32[<=5] pad(counts, zero), padding=1_0
  before = s32[<=4] slice(longer), slice={[0:4]}
  rose = pred[<=4] compare(counts, before), direction=NE
  nowhere = s32[4] constant({4, 4, 4, 4})
  places = s32[<=4] select(rose, before, nowhere)
  positions = s32[4] iota(), iota_dimension=0
  packed = s32[4] scatter(zeros, places, positions), update_window_dims={}, inserted_window_dims={0},
      scatter_dims_to_operand_dims={0}, index_vector_dim=1, to_apply=last
  again = s32[<=4] convert(flags)
  total = s32[] reduce(again, zero), dimensions={0}, to_apply=sum
  ROOT found = s32[<=4] set-dimension-size(packed, total), dimensions={0}
})";

// For each element in sorted order, the position of the first that is equal to it.
constexpr char kUnique[] = R"(
more { s = (s32[], s32[4], s32[4], s32[4]) parameter(0)  i = s32[] get-tuple-element(s), index=0
       end = s32[] constant(4)  ROOT go = pred[] compare(i, end), direction=LT }
step {
  s = (s32[], s32[4], s32[4], s32[4]) parameter(0)
  i = s32[] get-tuple-element(s), index=0
  order = s32[4] get-tuple-element(s), index=1
  flags = s32[4] get-tuple-element(s), index=2
  firsts = s32[4] get-tuple-element(s), index=3
  one = s32[] constant(1)
  back = s32[] subtract(i, one)
  flag = s32[1] dynamic-slice(flags, i), dynamic_slice_sizes={1}
  is_new = pred[1] convert(flag)
  own = s32[1] dynamic-slice(order, i), dynamic_slice_sizes={1}
  previous = s32[1] dynamic-slice(firsts, back), dynamic_slice_sizes={1}
  first = s32[1] select(is_new, own, previous)
  updated = s32[4] dynamic-update-slice(firsts, first, i)
  next = s32[] add(i, one)
  ROOT t = (s32[], s32[4], s32[4], s32[4]) tuple(next, order, flags, updated)
}
ENTRY main {
  x = s32[<=4] parameter(0)
  positions = s32[4] iota(), iota_dimension=0
  sorted = (s32[<=4], s32[4]) sort(x, positions), dimensions={0}, is_stable=true, to_apply=less
  order = s32[4] get-tuple-element(sorted), index=1
  rows = s32[4,1] gather(x, order), offset_dims={1}, collapsed_slice_dims={}, start_index_map={0},
      index_vector_dim=1, slice_sizes={1}
  later = s32[3,1] slice(rows), slice={[1:4], [0:1]}
  earlier = s32[3,1] slice(rows), slice={[0:3], [0:1]}
  differ = pred[3,1] compare(later, earlier), direction=NE
  no = pred[] constant(false)
  is_new = pred[3] reduce(differ, no), dimensions={1}, to_apply=any
  numbers = s32[3] convert(is_new)
  zero = s32[] constant(0)
  one = s32[] constant(1)
  flags = s32[4] pad(numbers, one), padding=1_0
  state = (s32[], s32[4], s32[4], s32[4]) tuple(zero, order, flags, positions)
  loop = (s32[], s32[4], s32[4], s32[4]) while(state), condition=more, body=step
  firsts = s32[4] get-tuple-element(loop), index=3
  n = s32[] get-dimension-size(x), dimensions={0}
  ROOT result = s32[<=4] set-dimension-size(firsts, n), dimensions={0}
})";

// The same slices, but not in either idiom.
constexpr char kMismatch[] = R"(ENTRY main {
  x = s32[<=4] parameter(0)
  even = s32[<=2] slice(x), slice={[0:4:2]}
  odd = s32[<=2] slice(x), slice={[1:4:2]}
  pairs = s32[<=2] clamp(even, odd, odd)
  n = s32[] get-dimension-size(pairs), dimensions={0}
  ROOT result = s32[<=2] set-dimension-size(pairs, n), dimensions={0}
})";

// Both engines give `want`, or fail if that is null.
void ExpectResult(const char* entry, const Numbers& x, const Numbers* want) {
  const std::string text = std::string(kReducers) + entry;
  const int64_t n = std::ssize(x);
  HeapArena arena;
  HeapArena scratch;
  const StatusOr<const Program*> program = Compile(text, {.verify_passes = true}, scratch, arena);
  ASSERT_TRUE(program.ok()) << program.status().message();
  Numbers got(4);
  DimVector dims;
  const Status status =
      (*program)->Run({{x.data(), x.size() * sizeof(int32_t), {n}}},
                      {{got.data(), 4 * sizeof(int32_t), &dims}}, scratch.Release());
  Module& module = **ParseModule(text, arena);
  ASSERT_TRUE(ExtendTensorFlowIdioms(module).ok());
  const StatusOr<Literal> evaluated =
      EvaluateModule(module, {{*Shape::Array(arena, ElementType::kS32, {n}), x.data()}}, arena);
  const StatusCode code = want != nullptr ? StatusCode::kOk : StatusCode::kInvalidArgument;
  ASSERT_EQ(status.code(), code) << status.message();
  ASSERT_EQ(evaluated.status().code(), code) << evaluated.status().message();
  if (want == nullptr) return;
  got.resize(dims[0]);
  EXPECT_EQ(got, *want);
  const auto* data = reinterpret_cast<const int32_t*>(evaluated->data());
  EXPECT_EQ(Numbers(data, data + evaluated->shape().element_count()), *want);
}

void ExpectResult(const char* entry, const Numbers& x, const Numbers& want) {
  ExpectResult(entry, x, &want);
}

TEST(TensorFlowIdioms, WhereTakesADynamicArray) {
  ExpectResult(kWhere, {}, Numbers());
  ExpectResult(kWhere, {7}, Numbers{0});
  ExpectResult(kWhere, {0, 7}, Numbers{1});
  ExpectResult(kWhere, {7, 0, 7}, Numbers{0, 2});
  ExpectResult(kWhere, {0, 7, 7, 7}, Numbers{1, 2, 3});
}

TEST(TensorFlowIdioms, UniqueTakesADynamicArray) {
  ExpectResult(kUnique, {}, Numbers());
  ExpectResult(kUnique, {5}, Numbers{0});
  ExpectResult(kUnique, {5, 0}, Numbers{1, 0});
  ExpectResult(kUnique, {5, 3, 5}, Numbers{1, 0, 0});
  ExpectResult(kUnique, {5, 3, 5, 3}, Numbers{1, 1, 0, 0});
}

TEST(TensorFlowIdioms, OtherSlicesOfUnequalSizesStayAnError) {
  ExpectResult(kMismatch, {1, 2, 3}, nullptr);
}

}  // namespace
}  // namespace picohlo::test
