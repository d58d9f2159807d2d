// For ThreadSanitizer, under which a build is slow: so it links few kernels and no passes.
#include <thread>
#include <vector>

#include "gtest/gtest.h"
#include "hlo/text/parser.h"
#include "interp/api/cancel_flag.h"
#include "interp/kernels/families.h"
#include "interp/lower/lower.h"
#include "interp/threads/thread_pool.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

constexpr int kRunners = 4;
constexpr int kElements = 256 * 256;

// Steps large enough to be split into tasks, in a loop that runs as often as it is told.
constexpr char kModel[] = R"(
  sum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = add(a, b) }
  more {
    state = (f32[], f32[256,256]) parameter(0)
    left = get-tuple-element(state), index=0
    zero = f32[] constant(0)
    ROOT go = compare(left, zero), direction=NE
  }
  step {
    state = (f32[], f32[256,256]) parameter(0)
    left = get-tuple-element(state), index=0
    x = get-tuple-element(state), index=1
    one = f32[] constant(1)
    square = dot(x, x), lhs_contracting_dims={1}, rhs_contracting_dims={1}
    totals = reduce(square, one), dimensions={1}, to_apply=sum
    spread = f32[256,256] broadcast(totals), dimensions={0}
    next = divide(square, spread)
    fewer = subtract(left, one)
    ROOT result = tuple(fewer, next)
  }
  ENTRY main {
    count = f32[] parameter(0)
    x = f32[256,256] parameter(1)
    start = tuple(count, x)
    loop = while(start), condition=more, body=step
    ROOT y = get-tuple-element(loop), index=1
  })";

class ThreadsTest : public testing::Test {
 protected:
  void SetUp() override {
    test::HeapArena scratch;
    const StatusOr<Module*> module = ParseHlo(kModel, scratch);
    ASSERT_TRUE(module.ok()) << module.status().message();
    const StatusOr<const Program*> program =
        Lower(**module, {&kF32Kernels, &kInt32Kernels, &kConvertKernels, &kF32ProductsKernels},
              {.threads = 2}, persistent_);
    ASSERT_TRUE(program.ok()) << program.status().message();
    program_ = *program;
  }

  // Each runner has inputs of its own.
  std::vector<float> Run(int runner, float count, const RunOptions& options,
                         StatusCode code = StatusCode::kOk) const {
    std::vector<float> x(kElements);
    for (int i = 0; i < kElements; ++i) x[i] = static_cast<float>(i % (runner + 3));
    std::vector<float> y(kElements);
    std::vector<std::byte> workspace(program_->workspace_bytes());
    const Status status =
        program_->Run({{&count, sizeof(count)}, {x.data(), kElements * sizeof(float)}},
                      {{y.data(), kElements * sizeof(float)}}, workspace, options);
    EXPECT_EQ(status.code(), code) << status.message();
    return y;
  }

  test::HeapArena persistent_;
  const Program* program_ = nullptr;
};

TEST_F(ThreadsTest, RunsAtOnceGiveWhatEachGivesAlone) {
  ThreadPool pool(2);
  std::vector<float> results[kRunners];
  {
    std::vector<std::jthread> runners;
    runners.reserve(kRunners);
    for (int i = 0; i < kRunners; ++i) {
      const RunOptions options = {.parallel_for = i % 2 == 0 ? pool.parallel_for() : ParallelFor()};
      runners.emplace_back([&, i, options] { results[i] = Run(i, 2, options); });
    }
  }
  for (int i = 0; i < kRunners; ++i) EXPECT_TRUE(results[i] == Run(i, 2, {})) << i;
  EXPECT_FALSE(results[0] == results[1]);
}

TEST_F(ThreadsTest, EachRunEndsWithItsOwnError) {
  CancelFlag cancel;
  const std::jthread endless([&] { Run(0, -1, {.cancel = &cancel}, StatusCode::kCancelled); });
  const std::jthread bounded(
      [&] { Run(1, -1, {.max_loop_iterations = 2}, StatusCode::kDeadlineExceeded); });
  Run(2, 1, {});
  cancel.Set();
}

}  // namespace
}  // namespace picohlo
