// Partitions as the threads of one process.
//
//   ThreadCollectives partitions(4);
//   const Status status = partitions.Run([&](Collectives& link) {
//     const int p = link.partition();
//     return programs[p]->Run(inputs[p], outputs[p], workspaces[p], {.collectives = &link});
//   });
#ifndef PICOHLO_INTERP_COLLECTIVES_THREAD_COLLECTIVES_H_
#define PICOHLO_INTERP_COLLECTIVES_THREAD_COLLECTIVES_H_

#include <memory>

#include "hlo/base/function_ref.h"
#include "interp/api/collectives.h"

namespace picohlo {

// A partition whose peer failed gets ABORTED. Collectives that do not match, or that wait for one
// another, are FAILED_PRECONDITION for the partition that finds it out. No verdict depends on a
// timer.
class ThreadCollectives {
 public:
  // At least one.
  explicit ThreadCollectives(int partition_count);
  ThreadCollectives(const ThreadCollectives&) = delete;
  ThreadCollectives& operator=(const ThreadCollectives&) = delete;
  ~ThreadCollectives();

  // For threads of your own: one for each partition, all running at once.
  Collectives& link(int partition);

  // Calls `body` for every partition at once, the first on this thread and the others on new ones.
  // It may do any number of runs, and may return at any point: no other partition goes on waiting
  // for it. The result is the first failure, "partition 2: ...", whose text lasts until the next.
  Status Run(FunctionRef<Status(Collectives&)> body);

 private:
  class Hub;

  std::unique_ptr<Hub> hub_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_COLLECTIVES_THREAD_COLLECTIVES_H_
