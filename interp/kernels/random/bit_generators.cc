#include <algorithm>
#include <cstddef>
#include <cstring>

#include "hlo/types/element.h"
#include "interp/kernels/random/ciphers.h"
#include "interp/kernels/random/generators.h"

namespace picohlo {
namespace {

// A narrow element takes the low bits of a word.
void StoreWord(ElementType type, uint32_t word, int64_t position, void* output) {
  std::byte* element = static_cast<std::byte*>(output) + position * ByteWidth(type);
  if (BitWidth(type) == 32) {
    std::memcpy(element, &word, sizeof(word));
  } else {
    StoreBits(type, type == ElementType::kPred ? word & 1 : word, element);
  }
}

void StorePair(uint64_t pair, int64_t position, void* output) {
  std::memcpy(static_cast<std::byte*>(output) + position * sizeof(pair), &pair, sizeof(pair));
}

// The dimension along which XLA lays a block's two words: the first even one, else the largest.
int PairedDim(Dims dims) {
  int largest = 0;
  for (int i = 0; i < dims.size(); ++i) {
    if (dims[i] % 2 == 0) return i;
    if (dims[i] > dims[largest]) largest = i;
  }
  return largest;
}

// Gives the counter after the last that it used.
uint64_t ThreeFryWords(uint64_t key, uint64_t counter, ElementType type, Dims dims, void* output) {
  if (dims.empty()) {
    StoreWord(type, LowWord(ThreeFry(key, counter)), 0, output);
    return counter + 1;
  }
  if (Product(dims) == 0) return counter;
  const int paired = PairedDim(dims);
  const int64_t outer = Product(dims.first(paired));
  const int64_t size = dims[paired];
  const int64_t inner = Product(dims.from(paired + 1));
  for (int64_t i = 0; i < outer; ++i) {
    for (int64_t j = 0; j < size; j += 2) {
      for (int64_t k = 0; k < inner; ++k) {
        const uint64_t block = ThreeFry(key, counter++);
        const int64_t position = (i * size + j) * inner + k;
        StoreWord(type, LowWord(block), position, output);
        if (j + 1 < size) StoreWord(type, HighWord(block), position + inner, output);
      }
    }
  }
  return counter;
}

}  // namespace

void ThreeFryBits(const void* state, int state_words, ElementType type, Dims dims, void* new_state,
                  void* output) {
  uint64_t words[3] = {};
  std::memcpy(words, state, state_words * sizeof(uint64_t));
  if (BitWidth(type) == 64) {
    const int64_t count = Product(dims);
    for (int64_t i = 0; i < count; ++i) StorePair(ThreeFry(words[0], words[1]++), i, output);
  } else {
    words[1] = ThreeFryWords(words[0], words[1], type, dims, output);
  }
  std::memcpy(new_state, words, state_words * sizeof(uint64_t));
}

void PhiloxBits(const void* state, int state_words, ElementType type, Dims dims, void* new_state,
                void* output) {
  uint64_t words[3] = {};
  std::memcpy(words, state, state_words * sizeof(uint64_t));
  // In a state of two words, the key doubles as the counter's upper half.
  Bits128 counter = {words[1], state_words == 3 ? words[2] : words[0]};
  const int64_t count = Product(dims);
  const int per_block = BitWidth(type) == 64 ? 2 : 4;
  for (int64_t i = 0; i < count; i += per_block) {
    const Bits128 block = Philox(words[0], counter);
    if (++counter.low == 0) ++counter.high;
    const int64_t wanted = std::min<int64_t>(per_block, count - i);
    for (int j = 0; j < wanted; ++j) {
      if (per_block == 2) {
        StorePair(j == 0 ? block.low : block.high, i + j, output);
      } else {
        const uint64_t pair = j < 2 ? block.low : block.high;
        StoreWord(type, j % 2 == 0 ? LowWord(pair) : HighWord(pair), i + j, output);
      }
    }
  }
  words[1] = counter.low;
  words[2] = counter.high;
  std::memcpy(new_state, words, state_words * sizeof(uint64_t));
}

}  // namespace picohlo
