// The two block functions of Salmon et al., "Parallel random numbers: as easy as 1, 2, 3" (2011).
// Words of 32 bits are paired low first.
#ifndef PICOHLO_INTERP_KERNELS_RANDOM_CIPHERS_H_
#define PICOHLO_INTERP_KERNELS_RANDOM_CIPHERS_H_

#include <bit>
#include <cstdint>

namespace picohlo {

constexpr uint32_t LowWord(uint64_t pair) { return static_cast<uint32_t>(pair); }
constexpr uint32_t HighWord(uint64_t pair) { return static_cast<uint32_t>(pair >> 32); }
constexpr uint64_t JoinWords(uint32_t low, uint32_t high) { return uint64_t{high} << 32 | low; }

// ThreeFry-2x32 with 20 rounds.
constexpr uint64_t ThreeFry(uint64_t key, uint64_t counter) {
  constexpr int kRotations[2][4] = {{13, 15, 26, 6}, {17, 29, 16, 24}};
  const uint32_t keys[3] = {LowWord(key), HighWord(key), LowWord(key) ^ HighWord(key) ^ 0x1BD11BDA};
  uint32_t x = LowWord(counter) + keys[0];
  uint32_t y = HighWord(counter) + keys[1];
#pragma GCC unroll 5
  for (uint32_t group = 0; group < 5; ++group) {
#pragma GCC unroll 4
    for (const int rotation : kRotations[group % 2]) {
      x += y;
      y = std::rotl(y, rotation) ^ x;
    }
    x += keys[(group + 1) % 3];
    y += keys[(group + 2) % 3] + group + 1;
  }
  return JoinWords(x, y);
}

struct Bits128 {
  uint64_t low = 0;
  uint64_t high = 0;
};

// Philox-4x32 with 10 rounds.
constexpr Bits128 Philox(uint64_t key, Bits128 block) {
  uint32_t low_key = LowWord(key);
  uint32_t high_key = HighWord(key);
  for (int round = 0; round < 10; ++round) {
    const uint64_t first = uint64_t{LowWord(block.low)} * 0xD2511F53U;
    const uint64_t second = uint64_t{LowWord(block.high)} * 0xCD9E8D57U;
    block = {JoinWords(HighWord(second) ^ HighWord(block.low) ^ low_key, LowWord(second)),
             JoinWords(HighWord(first) ^ HighWord(block.high) ^ high_key, LowWord(first))};
    low_key += 0x9E3779B9U;
    high_key += 0xBB67AE85U;
  }
  return block;
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_RANDOM_CIPHERS_H_
