#ifndef PICOHLO_EXAMPLES_TENSOR_PARALLEL_BLOCK_H_
#define PICOHLO_EXAMPLES_TENSOR_PARALLEL_BLOCK_H_

#include <cstddef>
#include <vector>

#include "hlo/base/arena.h"
#include "interp/api/collectives.h"

namespace picohlo::example {

// One partition of the transformer block in block.hlo. It knows nothing of threads or MPI.
class Block {
 public:
  // Every partition calls it. The text of an error lasts as long as the Block.
  Status CompileAndRun(Collectives& link);

  // Every partition gets all of it.
  const std::vector<float>& result() const { return result_; }
  // One line: this partition's share of the weights, and a hash of the result's bits.
  void Print() const;

 private:
  std::vector<std::byte> scratch_bytes_ = std::vector<std::byte>(size_t{2} << 20);
  std::vector<std::byte> program_bytes_ = std::vector<std::byte>(size_t{8} << 20);
  Arena scratch_{scratch_bytes_};
  Arena persistent_{program_bytes_};
  int partition_ = 0;
  size_t model_weight_bytes_ = 0;
  size_t loaded_weight_bytes_ = 0;
  std::vector<float> result_;
};

}  // namespace picohlo::example

#endif  // PICOHLO_EXAMPLES_TENSOR_PARALLEL_BLOCK_H_
