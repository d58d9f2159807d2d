// Random numbers. The two ciphers are those of Salmon et al., "Parallel random numbers: as easy as
// 1, 2, 3" (2011), and their words are laid out as XLA:CPU lays them.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numbers>

#include "interp/reference/ops/number.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

// Up to four words, lowest first.
using Block = std::array<uint32_t, 4>;

Block Words(uint64_t low, uint64_t high = 0) { return std::bit_cast<Block>(std::array{low, high}); }

uint64_t Pair(const Block& block, int64_t i) {
  return std::bit_cast<std::array<uint64_t, 2>>(block)[i];
}

// ThreeFry-2x32-20.
Block ThreeFry(Block key, Block x) {
  static constexpr uint8_t kRotations[] = {13, 15, 26, 6, 17, 29, 16, 24};
  key[2] = 0x1BD11BDA ^ key[0] ^ key[1];
  for (uint32_t round = 0;; ++round) {
    if (round % 4 == 0) {
      const uint32_t injection = round / 4;
      x[0] += key[injection % 3];
      x[1] += key[(injection + 1) % 3] + injection;
    }
    if (round == 20) return x;
    x[0] += x[1];
    x[1] = std::rotl(x[1], kRotations[round % 8]) ^ x[0];
  }
}

// Philox-4x32-10.
Block Philox(Block key, Block x) {
  for (int round = 0; round < 10; ++round) {
    const Block products = Words(x[0] * uint64_t{0xD2511F53}, x[2] * uint64_t{0xCD9E8D57});
    x = {products[3] ^ x[1] ^ key[0], products[2], products[1] ^ x[3] ^ key[1], products[0]};
    key[0] += 0x9E3779B9;
    key[1] += 0xBB67AE85;
  }
  return x;
}

// Which block of the stream an element comes from, and which of that block's words or pairs.
struct Origin {
  int64_t block;
  int64_t lane;
};

// ThreeFry's two words go to neighbours along the first even dimension, or else along the longest.
Origin ThreeFryOrigin(Dims dims, Dims index) {
  if (dims.empty()) return {0, 0};
  const int64_t* paired =
      std::find_if(dims.begin(), dims.end(), [](int64_t size) { return size % 2 == 0; });
  if (paired == dims.end()) paired = std::max_element(dims.begin(), dims.end());
  const int64_t d = paired - dims.begin();
  DimVector block_dims = dims;
  DimVector block_index = index;
  block_dims[d] = CeilDiv(dims[d], 2);
  block_index[d] /= 2;
  return {Position(block_dims, block_index), index[d] % 2};
}

// The numbers that one `rng` op draws. They are Philox's, with the run's seed as the key, and the
// number of `rng` ops that ran before as the upper half of the counter.
class Stream {
 public:
  Stream(uint64_t seed, uint64_t op_number) : key_(Words(seed)), op_number_(op_number) {}

  uint64_t NextBits() {
    const uint64_t n = drawn_++;
    return Pair(Philox(key_, Words(n / 2, op_number_)), static_cast<int64_t>(n % 2));
  }
  // A multiple of 2^-53 in [0, 1).
  double NextFraction() { return static_cast<double>(NextBits() >> 11) / 0x1p53; }

 private:
  Block key_;
  uint64_t op_number_;
  uint64_t drawn_ = 0;
};

// Each distribution rejects some draws, and settles for a fixed value after this many.
constexpr int kTries = 64;

void DrawInteger(Stream& stream, ElementType type, const void* low, const void* high, void* out) {
  if (TotalOrderKey(type, low) >= TotalOrderKey(type, high)) {
    return ConvertElement(type, low, type, out);
  }
  const uint64_t range = TotalOrderKey(type, high) - TotalOrderKey(type, low);
  // Without the lowest 2^64 mod range values, every remainder is as likely as any other.
  const uint64_t surplus = (UINT64_MAX - range + 1) % range;
  uint64_t bits = 0;
  for (int i = 0; i < kTries; ++i) {
    bits = stream.NextBits();
    if (bits >= surplus) break;
  }
  StoreBits(type, LoadBits(type, low) + bits % range, out);
}

void DrawFloat(Stream& stream, ElementType type, const void* low, const void* high, void* out) {
  const double a = LoadAsDouble(type, low);
  const double b = LoadAsDouble(type, high);
  for (int i = 0; i < kTries && a < b; ++i) {
    const double t = stream.NextFraction();
    StoreDouble(type, a * (1 - t) + b * t, out);
    if (const double x = LoadAsDouble(type, out); a <= x && x < b) return;
  }
  ConvertElement(type, low, type, out);
}

// The logarithm of a number in (0, 1). It is twelve terms of the series of 2 atanh((x-1)/(x+1)),
// so that its bits do not depend on the platform's libm.
double PortableLog(double x) {
  int exponent = 0;
  for (; x <= std::numbers::sqrt2 / 2; x *= 2) --exponent;
  const double z = (x - 1) / (x + 1);
  double sum = 0;
  for (int k = 11; k >= 0; --k) sum = sum * z * z + 1.0 / (2 * k + 1);
  return 2 * z * sum + exponent * std::numbers::ln2;
}

// Marsaglia's polar method, of whose two numbers only the first is used.
void DrawNormal(Stream& stream, ElementType type, const void* mean, const void* sigma, void* out) {
  double normal = 0;
  for (int i = 0; i < kTries; ++i) {
    const double u = 2 * stream.NextFraction() - 1;
    const double v = 2 * stream.NextFraction() - 1;
    const double s = u * u + v * v;
    if (s == 0 || s >= 1) continue;
    normal = u * std::sqrt(-2 * PortableLog(s) / s);
    break;
  }
  StoreDouble(type, LoadAsDouble(type, mean) + LoadAsDouble(type, sigma) * normal, out);
}

}  // namespace

Status Rng(Op& op) {
  const Output out = op.out();
  Stream stream(op.interpreter().options().run.rng_seed, op.interpreter().NextRngCount());
  auto* draw = IsFloat(out.type()) ? DrawFloat : DrawInteger;
  if (op.Get(attr::kDistribution) != Distribution::kUniform) draw = DrawNormal;
  for (int64_t i = 0, n = out.count(); i < n; ++i) {
    draw(stream, out.type(), op.operand(0).data(), op.operand(1).data(), out.at(i));
  }
  return OkStatus();
}

// The state is the key, the counter and perhaps the counter's upper half. Philox takes the key for
// that half where the state has none.
Status RngBitGenerator(Op& op) {
  const Literal& state = op.operand(0);
  const Output out = op.out(1);
  const bool is_three_fry = op.Get(attr::kAlgorithm) == RngAlgorithm::kThreeFry;
  const bool has_upper_half = state.shape().element_count() == 3;
  const bool takes_pairs = BitWidth(out.type()) == 64;
  const int64_t lanes = (is_three_fry ? 2 : 4) / (takes_pairs ? 2 : 1);
  const Block key = Words(Load<uint64_t>(state.at(0)));
  const auto lower = Load<uint64_t>(state.at(1));
  const auto upper = Load<uint64_t>(state.at(has_upper_half ? 2 : 0));
  const auto counter = [&](int64_t block) {
    const uint64_t sum = lower + static_cast<uint64_t>(block);
    return Words(sum, upper + (sum < lower && !is_three_fry ? 1 : 0));
  };

  int64_t blocks = 0;
  int64_t position = 0;
  for (const Dims index : Indices(out.dims())) {
    const Origin origin = is_three_fry && !takes_pairs ? ThreeFryOrigin(out.dims(), index)
                                                       : Origin{position / lanes, position % lanes};
    const Block block = (is_three_fry ? ThreeFry : Philox)(key, counter(origin.block));
    const uint64_t bits = takes_pairs ? Pair(block, origin.lane) : block[origin.lane];
    StoreBits(out.type(), out.type() == ElementType::kPred ? bits & 1 : bits, out.at(position++));
    blocks = std::max(blocks, origin.block + 1);
  }
  op.out(0).Set(0, state.at(0));
  std::memcpy(op.out(0).at(1), counter(blocks).data(), has_upper_half ? 16 : 8);
  return OkStatus();
}

// The 128 bits of seed * 2^64 + XLA's first state + delta * (the times that this op ran before).
Status RngGetAndUpdateState(Op& op) {
  uint64_t state[] = {0x7012395, op.interpreter().options().run.rng_seed};
  const int64_t delta = op.Get(attr::kDelta);
  uint64_t term[] = {static_cast<uint64_t>(delta), delta < 0 ? UINT64_MAX : 0};
  for (uint64_t times = op.interpreter().NextVisitCount(); times != 0; times /= 2) {
    if (times % 2 == 1) {
      state[0] += term[0];
      state[1] += term[1] + (state[0] < term[0] ? 1 : 0);
    }
    term[1] = term[1] << 1 | term[0] >> 63;
    term[0] <<= 1;
  }
  std::memcpy(op.out().at(0), state, sizeof(state));
  return OkStatus();
}

}  // namespace picohlo::reference
