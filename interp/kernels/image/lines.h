// Shares the lines of a result among tasks.
#ifndef PICOHLO_INTERP_KERNELS_IMAGE_LINES_H_
#define PICOHLO_INTERP_KERNELS_IMAGE_LINES_H_

#include "interp/kernels/contraction/output.h"
#include "interp/kernels/image/kernels.h"

namespace picohlo::PICOHLO_ISA {

// Cuts an axis down to some of its outputs, and moves the offsets to where it then starts.
inline void Restrict(ImageAxis& axis, Share outputs, ptrdiff_t& in, ptrdiff_t& out) {
  const ptrdiff_t start = outputs.begin * axis.stride - axis.pad_low;
  const ptrdiff_t first = start < 0 ? 0 : start;
  axis.output_size = outputs.end - outputs.begin;
  axis.input_size =
      Least(axis.input_size, start + (axis.output_size - 1) * axis.stride + axis.taps) - first;
  axis.pad_low = first - start;
  in += first * axis.in_stride;
  out += outputs.begin * axis.out_stride;
}

// The parameters are a copy, whose window is cut to what this run needs.
inline void RunInBands(BandKernel run, const void* params, ImageWindow& window, int tasks,
                       const Frame& frame) {
  for (ImageAxis* axis : {&window.lines, &window.pixels}) {
    const auto needed = static_cast<ptrdiff_t>(axis->needed.Of(axis->output_size, frame));
    ptrdiff_t unmoved = 0;
    if (needed == 0) return;
    if (needed < axis->output_size) Restrict(*axis, {0, needed}, unmoved, unmoved);
  }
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

#endif  // PICOHLO_INTERP_KERNELS_IMAGE_LINES_H_
