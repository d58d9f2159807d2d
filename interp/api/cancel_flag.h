#ifndef PICOHLO_INTERP_API_CANCEL_FLAG_H_
#define PICOHLO_INTERP_API_CANCEL_FLAG_H_

#include <atomic>

namespace picohlo {

// Stops the runs that were given it as RunOptions::cancel. They look at it between steps, within
// fused loops and while they wait for other partitions; any other kernel that has started, such as
// a product, finishes first. Any thread or interrupt handler may set it.
class CancelFlag {
 public:
  void Set() { is_set_.store(true, std::memory_order_relaxed); }
  void Clear() { is_set_.store(false, std::memory_order_relaxed); }
  bool is_set() const { return is_set_.load(std::memory_order_relaxed); }

 private:
  std::atomic<bool> is_set_ = false;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_API_CANCEL_FLAG_H_
