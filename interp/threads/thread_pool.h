// A ready ParallelFor, for hosts that have no thread pool of their own.
//
//   ThreadPool pool(4);
//   Compile(text, {.lower = {.threads = pool.thread_count()}}, scratch, persistent);
//   program->Run(inputs, outputs, workspace, {.parallel_for = pool.parallel_for()});
#ifndef PICOHLO_INTERP_THREADS_THREAD_POOL_H_
#define PICOHLO_INTERP_THREADS_THREAD_POOL_H_

#include <memory>

#include "interp/api/run_options.h"

namespace picohlo {

// A program's steps are microseconds apart, less than it takes to wake a thread, so idle workers
// spin briefly before they sleep. Only the constructor allocates.
class ThreadPool {
 public:
  // The thread that calls parallel_for() is one of the `thread_count`. If the system refuses to
  // start that many, the pool makes do with fewer.
  explicit ThreadPool(int thread_count);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int thread_count() const;

  // Valid while the pool lives. Any thread may use it: a call that finds the pool busy runs its
  // tasks on its own thread.
  ParallelFor parallel_for();

 private:
  class Workers;

  std::unique_ptr<Workers> workers_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_THREADS_THREAD_POOL_H_
