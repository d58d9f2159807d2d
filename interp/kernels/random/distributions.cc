#include <bit>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "hlo/types/element.h"
#include "interp/kernels/random/ciphers.h"
#include "interp/kernels/random/generators.h"

namespace picohlo {
namespace {

// Values that do not fit are drawn again; this bounds the time that ill luck may take.
constexpr int kMaxDraws = 64;

class Source {
 public:
  explicit Source(RngStream stream) : stream_(stream) {}

  uint64_t Bits() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return block_.high;
    block_ = Philox(stream_.seed, {blocks_used_++, stream_.call});
    return block_.low;
  }

  // Gives a number in [0, 1).
  double Fraction() { return static_cast<double>(Bits() >> 11) * 0x1p-53; }

  // Gives a number in [0, range), for range > 0.
  uint64_t Below(uint64_t range) {
    const uint64_t biased = (0 - range) % range;
    uint64_t bits = Bits();
    for (int draw = 1; draw < kMaxDraws && bits < biased; ++draw) bits = Bits();
    return bits % range;
  }

 private:
  RngStream stream_;
  uint64_t blocks_used_ = 0;
  Bits128 block_;
  bool has_spare_ = false;
};

// The logarithm of a positive normal number. That of libm differs from one platform to the next.
double Log(double x) {
  constexpr uint64_t kMantissa = (uint64_t{1} << 52) - 1;
  const auto bits = std::bit_cast<uint64_t>(x);
  int exponent = static_cast<int>(bits >> 52) - 1023;
  auto mantissa = std::bit_cast<double>((bits & kMantissa) | std::bit_cast<uint64_t>(1.0));
  if (mantissa > std::numbers::sqrt2) {
    mantissa /= 2;
    ++exponent;
  }
  // log(m) = 2 atanh(z).
  const double z = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (int odd = 23; odd > 0; odd -= 2) series = series * z * z + 1.0 / odd;
  return 2 * z * series + exponent * std::numbers::ln2;
}

// Marsaglia's polar method.
double StandardNormal(Source& source) {
  for (int draw = 0; draw < kMaxDraws; ++draw) {
    const double x = 2 * source.Fraction() - 1;
    const double y = 2 * source.Fraction() - 1;
    const double square = x * x + y * y;
    if (square > 0 && square < 1) return x * std::sqrt(-2 * Log(square) / square);
  }
  return 0;
}

uint64_t UniformFloat(Source& source, ElementType type, const void* low, const void* high) {
  const double from = LoadAsDouble(type, low);
  const double to = LoadAsDouble(type, high);
  for (int draw = 0; draw < kMaxDraws && from < to; ++draw) {
    const double fraction = source.Fraction();
    const uint64_t code = EncodeFloat(type, from * (1 - fraction) + to * fraction);
    const double rounded = DecodeFloat(type, code);
    if (rounded >= from && rounded < to) return code;
  }
  return LoadBits(type, low);
}

uint64_t UniformInteger(Source& source, ElementType type, const void* low, const void* high) {
  const auto from = static_cast<uint64_t>(LoadInteger(type, low));
  const auto to = static_cast<uint64_t>(LoadInteger(type, high));
  const bool ordered =
      IsSigned(type) ? static_cast<int64_t>(from) < static_cast<int64_t>(to) : from < to;
  return ordered ? from + source.Below(to - from) : from;
}

}  // namespace

void RngUniform(RngStream stream, ElementType type, const void* low, const void* high,
                int64_t count, void* output) {
  Source source(stream);
  const auto draw = IsFloat(type) ? UniformFloat : UniformInteger;
  auto* element = static_cast<std::byte*>(output);
  for (int64_t i = 0; i < count; ++i, element += ByteWidth(type)) {
    StoreBits(type, draw(source, type, low, high), element);
  }
}

void RngNormal(RngStream stream, ElementType type, const void* mean, const void* deviation,
               int64_t count, void* output) {
  Source source(stream);
  const double center = LoadAsDouble(type, mean);
  const double scale = LoadAsDouble(type, deviation);
  auto* element = static_cast<std::byte*>(output);
  for (int64_t i = 0; i < count; ++i, element += ByteWidth(type)) {
    StoreBits(type, EncodeFloat(type, center + scale * StandardNormal(source)), element);
  }
}

}  // namespace picohlo
