// Shares the lines of a result among tasks.
#ifndef PICOHLO_INTERP_KERNELS_IMAGE_COMPUTE_LINES_H_
#define PICOHLO_INTERP_KERNELS_IMAGE_COMPUTE_LINES_H_

#include "interp/kernels/contraction/compute/output.h"
#include "interp/kernels/image/compute/kernels.h"

namespace picohlo::PICOHLO_ISA {

inline void RunInBands(BandKernel run, const void* params, const ImageWindow& window, int tasks,
                       const Frame& frame) {
  const ptrdiff_t lines = window.lines.output_size;
  const auto images = static_cast<ptrdiff_t>(window.needed_images.Of(window.images.count, frame));
  RunTasks(frame, tasks, [&](int task) {
    const Share share(images * lines, task, tasks);
    for (ptrdiff_t at = share.begin; at < share.end;) {
      const ptrdiff_t begin = at % lines;
      const ptrdiff_t count = Least(lines - begin, share.end - at);
      run(params, frame, {.image = at / lines, .begin = begin, .end = begin + count});
      at += count;
    }
  });
}

}  // namespace picohlo::PICOHLO_ISA

#endif  // PICOHLO_INTERP_KERNELS_IMAGE_COMPUTE_LINES_H_
