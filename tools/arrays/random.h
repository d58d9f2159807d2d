#ifndef PICOHLO_TOOLS_ARRAYS_RANDOM_H_
#define PICOHLO_TOOLS_ARRAYS_RANDOM_H_

#include <cstdint>
#include <initializer_list>
#include <iterator>

namespace picohlo::arrays {

// SplitMix64. Unlike <random>'s distributions, it gives the same numbers with every C++ library.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Bits() {
    uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  // Both ends are included.
  int64_t Between(int64_t low, int64_t high) {
    return low + static_cast<int64_t>(Bits() % static_cast<uint64_t>(high - low + 1));
  }
  bool OneIn(int64_t n) { return Between(1, n) == 1; }
  // In [0, 1).
  double Fraction() { return static_cast<double>(Bits() >> 11) * 0x1p-53; }

  template <typename Items>
  auto Choose(const Items& items) {
    return std::begin(items)[Between(0, static_cast<int64_t>(std::size(items)) - 1)];
  }
  template <typename T>
  T Choose(std::initializer_list<T> items) {
    return Choose<std::initializer_list<T>>(items);
  }

 private:
  uint64_t state_;
};

}  // namespace picohlo::arrays

#endif  // PICOHLO_TOOLS_ARRAYS_RANDOM_H_
