// A Fourier transform along one axis of a dense array, as a step.
#ifndef PICOHLO_INTERP_KERNELS_LINALG_FFT_KERNEL_H_
#define PICOHLO_INTERP_KERNELS_LINALG_FFT_KERNEL_H_

#include <cstdint>

#include "interp/kernels/linalg/fourier.h"
#include "interp/runtime/frame.h"

namespace picohlo {

// The arrays are seen as [outer, axis, inner]. The output of a complex transform may be its input.
template <typename R>
struct FftParams {
  int64_t outer = 0;
  int64_t length = 0;
  int64_t inner = 0;
  bool inverse = false;
  // One side is real, and the other holds length / 2 + 1 numbers of the spectrum; `inner` is 1.
  // An inverse transform ignores the imaginary parts that a real signal cannot have.
  bool real = false;
  // A real signal of even length is transformed as half as many complex numbers. Then these are the
  // first length / 2 roots of unity of its length, and `plan` is for half of it.
  const linalg::Complex<R>* pairing_roots = nullptr;
  linalg::FourierPlan<R> plan;
  int tasks = 1;
  Address input;
  Address output;
  // A buffer of the plan's for each task.
  Address scratch;
};

template <typename R>
void RunFft(const FftParams<R>& params, Frame& frame);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_LINALG_FFT_KERNEL_H_
