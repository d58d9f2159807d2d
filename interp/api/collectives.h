// How the partitions of a module reach one another. //interp/collectives has implementations for
// threads and for MPI.
#ifndef PICOHLO_INTERP_API_COLLECTIVES_H_
#define PICOHLO_INTERP_API_COLLECTIVES_H_

#include <cstddef>
#include <cstdint>
#include <span>

#include "hlo/base/list.h"
#include "hlo/base/status.h"

namespace picohlo {

class CancelFlag;

// What passes between this partition and another. One of the two spans may be empty.
struct Transfer {
  int peer = 0;
  std::span<const std::byte> send;
  std::span<std::byte> receive;
};

// One partition's link to the others, given to its run as RunOptions::collectives. It only moves
// bytes: the engines do all the arithmetic, so every implementation gives the same bits.
//
// Calls come from the thread that called Run(). The text of an error lasts until the next one.
class Collectives {
 public:
  // From 0 to partition_count() - 1.
  virtual int partition() const = 0;
  virtual int partition_count() const = 0;

  // Does all the transfers, in any order, and returns when their memory is no longer in use. The
  // peers are distinct, and none is this partition. The next call of each peer that names this
  // partition has the same `tag` and the same sizes, mirrored. If it does not, or never comes, or
  // some partition has failed, the result should be an error and not a wait without end.
  virtual Status Exchange(uint32_t tag, List<Transfer> transfers) = 0;

  // Waits until every partition has called it, and is OK only if every `own` is and no Exchange()
  // has failed since the last call. An `own` that is an error comes back as it is. Afterwards the
  // link is as new.
  //
  // Each run ends with it, however it ends. Call it yourself after anything else that may fail on
  // some partitions only, such as compiling.
  virtual Status Agree(Status own) = 0;

  // Whether some partition is known to have failed. Each iteration of a loop asks, so that one with
  // no collective in it ends too.
  virtual bool HasFailed() { return false; }

  // Each run starts with it. Until the next Agree() returns, a wait for other partitions should end
  // with CANCELLED once `cancel` is set, and they should fail when they come. It may be null.
  virtual void Watch(const CancelFlag* /*cancel*/) {}

 protected:
  ~Collectives() = default;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_API_COLLECTIVES_H_
