// Partitions as the ranks of an MPI job.
//
//   MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
//   {
//     MpiCollectives link;
//     status = link.Leave(CompileAndRun(link));
//   }
//   MPI_Finalize();
#ifndef PICOHLO_INTERP_COLLECTIVES_MPI_COLLECTIVES_H_
#define PICOHLO_INTERP_COLLECTIVES_MPI_COLLECTIVES_H_

#include <mpi.h>

#include <memory>

#include "interp/api/collectives.h"

namespace picohlo {

// Errors are as with ThreadCollectives. An error of MPI's own, or a rank that dies, ends the job.
class MpiCollectives final : public Collectives {
 public:
  // Every rank makes one, after starting MPI. It talks on its own copy of the communicator, and
  // only from the thread that calls Run(). With a thread pool, MPI needs MPI_THREAD_FUNNELED.
  explicit MpiCollectives(MPI_Comm ranks = MPI_COMM_WORLD);
  MpiCollectives(const MpiCollectives&) = delete;
  MpiCollectives& operator=(const MpiCollectives&) = delete;
  // Before MPI_Finalize(). It calls Leave(), if nothing has.
  ~MpiCollectives();

  int partition() const override;
  int partition_count() const override;
  Status Exchange(uint32_t tag, List<Transfer> transfers) override;
  Status Agree(Status own) override;
  bool HasFailed() override;
  // MPI cannot call off a transfer, so with a flag the data goes through buffers of the link's own.
  void Watch(const CancelFlag* cancel) override;

  // The last call, which a rank may make at any point: what others still expect of it then fails.
  // It waits until all have left, and is OK only if every `own` is.
  Status Leave(Status own);

 private:
  class Rank;

  std::unique_ptr<Rank> rank_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_COLLECTIVES_MPI_COLLECTIVES_H_
