// The discrete Fourier transform of one line of any length, in n log n time, for float and double.
//
// A length with only small prime factors takes Stockham's passes. Any other becomes a convolution
// of such a length, by Bluestein's method.
#ifndef PICOHLO_INTERP_KERNELS_LINALG_FOURIER_H_
#define PICOHLO_INTERP_KERNELS_LINALG_FOURIER_H_

#include <cstdint>

#include "hlo/base/arena.h"
#include "interp/kernels/linalg/scalar.h"

namespace picohlo::linalg {

// exp(-2 pi i k / n) for each k below `count`, with the same bits on every platform; or null.
template <typename R>
const Complex<R>* NewRootsOfUnity(int64_t n, int64_t count, Arena& arena);

template <typename R>
class FourierPlan {
 public:
  // The length is positive. It is of no use if either arena runs out.
  static FourierPlan Create(int64_t length, Arena& tables, Arena& temp);

  int64_t length() const { return length_; }
  int64_t buffer_size() const { return 2 * smooth_length_; }

  // Transforms the line at the start of `buffer`, and gives where in the buffer the result is.
  Complex<R>* Transform(Complex<R>* buffer) const;

 private:
  Complex<R>* TransformSmooth(Complex<R>* data, Complex<R>* spare) const;

  int64_t length_ = 0;
  int64_t smooth_length_ = 0;
  const Complex<R>* roots_ = nullptr;
  // For Bluestein's method: exp(-pi i k^2 / n), and the scaled transform of its conjugate.
  const Complex<R>* chirp_ = nullptr;
  const Complex<R>* filter_ = nullptr;
};

}  // namespace picohlo::linalg

#endif  // PICOHLO_INTERP_KERNELS_LINALG_FOURIER_H_
