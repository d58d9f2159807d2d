#ifndef PICOHLO_INTERP_THREADS_WAITING_ROOM_H_
#define PICOHLO_INTERP_THREADS_WAITING_ROOM_H_

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace picohlo {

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

  // For a condition that may also become true with no Notify(), as when a signal handler sets it.
  template <typename Condition>
  void PollUntil(const Condition& ready) {
    if (SpinUntil(ready)) return;
    std::unique_lock lock(mutex_);
    ++sleepers_;
    while (!wake_.wait_for(lock, kPollTime, ready)) {
    }
    --sleepers_;
  }

  // After making the condition true. Either this sees a sleeper, or the sleeper sees the condition.
  void Notify() {
    if (sleepers_ == 0) return;
    { const std::lock_guard until_it_sleeps(mutex_); }
    wake_.notify_all();
  }

 private:
  static constexpr std::chrono::microseconds kSpinTime{300};
  static constexpr std::chrono::milliseconds kPollTime{1};
  static constexpr int kSpinsBetweenYields = 64;

  static void RelaxCpu() {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
  }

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

}  // namespace picohlo

#endif  // PICOHLO_INTERP_THREADS_WAITING_ROOM_H_
