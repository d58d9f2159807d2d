#include "interp/threads/thread_pool.h"

#include <gtest/gtest.h>

#include <atomic>
#include <chrono>
#include <ctime>
#include <thread>
#include <vector>

namespace picohlo {
namespace {

using std::chrono_literals::operator""ms;

template <typename Body>
void ForEach(ThreadPool& pool, int count, Body body) {
  const ParallelFor threads = pool.parallel_for();
  const auto task = [](void* erased, int index) { (*static_cast<Body*>(erased))(index); };
  threads.run(threads.context, count, task, &body);
}

// The counts are not atomic: under TSan this also shows that a call orders its tasks' writes.
void ExpectEachTaskRunsOnce(ThreadPool& pool, int count) {
  std::vector<int> runs(count);
  ForEach(pool, count, [&](int index) { ++runs[index]; });
  EXPECT_EQ(runs, std::vector<int>(count, 1));
}

TEST(ThreadPoolTest, RunsEachTaskOnce) {
  for (const int threads : {1, 2, 5}) {
    ThreadPool pool(threads);
    EXPECT_EQ(pool.thread_count(), threads);
    for (int call = 0; call < 2000; ++call) ExpectEachTaskRunsOnce(pool, call % 13);
  }
}

TEST(ThreadPoolTest, HasAtLeastTheCallingThread) {
  for (const int threads : {0, -3}) EXPECT_EQ(ThreadPool(threads).thread_count(), 1);
}

TEST(ThreadPoolTest, WakesSleepingWorkersAndASleepingCaller) {
  ThreadPool pool(3);
  for (int call = 0; call < 3; ++call) {
    std::this_thread::sleep_for(10ms);
    std::atomic<int> arrived = 0;
    std::atomic<int> finished = 0;
    ForEach(pool, 3, [&](int index) {
      // This ends only if three threads are here at once.
      for (++arrived; arrived < 3;) std::this_thread::yield();
      if (index != 0) std::this_thread::sleep_for(10ms);
      ++finished;
    });
    EXPECT_EQ(finished, 3);
  }
}

TEST(ThreadPoolTest, IdleWorkersUseNoProcessorTime) {
  ThreadPool pool(3);
  ExpectEachTaskRunsOnce(pool, 8);
  const std::clock_t start = std::clock();
  std::this_thread::sleep_for(200ms);
  EXPECT_LT(std::clock() - start, CLOCKS_PER_SEC / 20);
}

TEST(ThreadPoolTest, TakesConcurrentAndNestedCalls) {
  ThreadPool pool(3);
  const auto work = [&] {
    for (int call = 0; call < 300; ++call) {
      ForEach(pool, 3, [&](int) { ExpectEachTaskRunsOnce(pool, 4); });
    }
  };
  std::thread other(work);
  work();
  other.join();
}

}  // namespace
}  // namespace picohlo
