#include "interp/threads/thread_pool.h"

#include <pthread.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

namespace picohlo {
namespace {

using Task = void (*)(void* argument, int index);

constexpr std::chrono::microseconds kSpinTime{300};
constexpr int kSpinsBetweenYields = 64;
constexpr int kCacheLineBytes = 64;

void RelaxCpu() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

// Where threads wait for a condition on sequentially consistent atomics.
class WaitingRoom {
 public:
  template <typename Condition>
  void WaitUntil(const Condition& ready) {
    if (SpinUntil(ready)) return;
    std::unique_lock lock(mutex_);
    ++sleepers_;
    wake_.wait(lock, ready);
    --sleepers_;
  }

  // After making the condition true. Either this sees a sleeper, or the sleeper sees the condition.
  void Notify() {
    if (sleepers_ == 0) return;
    { const std::lock_guard until_it_sleeps(mutex_); }
    wake_.notify_all();
  }

 private:
  template <typename Condition>
  static bool SpinUntil(const Condition& ready) {
    if (ready()) return true;
    const auto deadline = std::chrono::steady_clock::now() + kSpinTime;
    do {
      for (int i = 0; i < kSpinsBetweenYields; ++i) {
        RelaxCpu();
        if (ready()) return true;
      }
      // With more threads than cores, the one that is awaited may need this core.
      std::this_thread::yield();
    } while (std::chrono::steady_clock::now() < deadline);
    return false;
  }

  std::atomic<int> sleepers_ = 0;
  std::mutex mutex_;
  std::condition_variable wake_;
};

}  // namespace

// Tasks are claimed one by one, so a call never waits for a worker that is slow to wake.
class ThreadPool::Workers {
 public:
  explicit Workers(int count) {
    threads_.reserve(count);
    // Not std::thread, which can report a refusal only by throwing.
    const auto serve = [](void* self) -> void* {
      static_cast<Workers*>(self)->Serve();
      return nullptr;
    };
    pthread_t thread{};
    while (size() < count && pthread_create(&thread, nullptr, serve, this) == 0) {
      threads_.push_back(thread);
    }
  }

  ~Workers() {
    stopping_ = true;
    idle_.Notify();
    for (const pthread_t thread : threads_) pthread_join(thread, nullptr);
  }

  int size() const { return static_cast<int>(threads_.size()); }

  void Run(int task_count, Task task, void* argument) {
    if (task_count <= 1 || threads_.empty() || busy_.exchange(true, std::memory_order_acquire)) {
      for (int i = 0; i < task_count; ++i) task(argument, i);
      return;
    }
    task_ = task;
    argument_ = argument;
    task_count_ = task_count;
    unfinished_.store(task_count, std::memory_order_relaxed);
    // The caller keeps task 0, so that its share of the data tends to stay in its core's cache.
    unclaimed_ = task_count - 1;
    idle_.Notify();
    RunTask(0);
    RunUnclaimedTasks();
    caller_.WaitUntil([this] { return unfinished_ == 0; });
    busy_.store(false, std::memory_order_release);
  }

 private:
  void Serve() {
    while (!stopping_) {
      RunUnclaimedTasks();
      idle_.WaitUntil([this] { return unclaimed_ > 0 || stopping_; });
    }
  }

  // The job is read only after a claim, which keeps it from ending.
  void RunUnclaimedTasks() {
    int left = unclaimed_;
    while (left > 0) {
      if (!unclaimed_.compare_exchange_weak(left, left - 1)) continue;
      RunTask(task_count_ - left);
      left = unclaimed_;
    }
  }

  void RunTask(int index) {
    task_(argument_, index);
    if (--unfinished_ == 0) caller_.Notify();
  }

  // What idle workers poll, and what they need next, share a cache line.
  alignas(kCacheLineBytes) std::atomic<int> unclaimed_ = 0;
  std::atomic<bool> stopping_ = false;
  int task_count_ = 0;
  Task task_ = nullptr;
  void* argument_ = nullptr;
  std::vector<pthread_t> threads_;

  alignas(kCacheLineBytes) std::atomic<int> unfinished_ = 0;
  std::atomic<bool> busy_ = false;
  WaitingRoom idle_;
  WaitingRoom caller_;
};

ThreadPool::ThreadPool(int thread_count)
    : workers_(std::make_unique<Workers>(thread_count > 1 ? thread_count - 1 : 0)) {}

ThreadPool::~ThreadPool() = default;

int ThreadPool::thread_count() const { return workers_->size() + 1; }

ParallelFor ThreadPool::parallel_for() {
  const auto run = [](void* workers, int task_count, Task task, void* argument) {
    static_cast<Workers*>(workers)->Run(task_count, task, argument);
  };
  return {.run = run, .context = workers_.get()};
}

}  // namespace picohlo
