// What the caller lends to a run, on either engine.
#ifndef PICOHLO_INTERP_API_RUN_OPTIONS_H_
#define PICOHLO_INTERP_API_RUN_OPTIONS_H_

#include <cstddef>
#include <cstdint>

#include "hlo/base/list.h"
#include "hlo/base/status.h"
#include "hlo/types/shape.h"

namespace picohlo {

// A dense row-major array in the caller's memory, aligned as its element type is.
struct InputArray {
  const void* data = nullptr;
  size_t bytes = 0;
  // The actual dimensions, for an array whose shape is not static.
  Dims dims = {};
};

struct OutputArray {
  void* data = nullptr;
  size_t bytes = 0;
  // If not null, it gets the actual dimensions. An array whose shape is not static needs it.
  DimVector* dims = nullptr;
};

// The caller's threads. `run` calls `task(argument, i)` once for each i below `task_count`, on any
// threads and in any order, and returns when all have returned. Tasks never wait for one another.
struct ParallelFor {
  void (*run)(void* context, int task_count, void (*task)(void* argument, int index),
              void* argument) = nullptr;
  void* context = nullptr;
};

// `infeed` fills, and `outfeed` takes, one array of a value; a tuple's come one by one, in order.
// An error ends the run. So does an op whose callback is null.
struct Feeds {
  Status (*infeed)(void* context, Shape shape, OutputArray array) = nullptr;
  Status (*outfeed)(void* context, Shape shape, InputArray array) = nullptr;
  void* context = nullptr;
};

class CancelFlag;
class Collectives;

struct RunOptions {
  // Without it, or for a program compiled for one thread, all work is on the calling thread.
  ParallelFor parallel_for;
  Feeds feeds;
  // The `rng` op's numbers depend on this and on how many `rng` ops ran before, and on nothing
  // else.
  uint64_t rng_seed = 0;
  // For a partitioned module: this partition's link to the others.
  Collectives* collectives = nullptr;
  // If not 0, the run ends with DEADLINE_EXCEEDED after this many iterations of all `while` loops.
  uint64_t max_loop_iterations = 0;
  // Once it is set, from any thread or an interrupt, the run ends with CANCELLED.
  const CancelFlag* cancel = nullptr;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_API_RUN_OPTIONS_H_
