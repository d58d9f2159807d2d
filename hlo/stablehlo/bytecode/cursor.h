#ifndef PICOHLO_HLO_STABLEHLO_BYTECODE_CURSOR_H_
#define PICOHLO_HLO_STABLEHLO_BYTECODE_CURSOR_H_

#include <cstdint>
#include <string_view>

#include "hlo/stablehlo/tree/source.h"

namespace picohlo::stablehlo {

// A position in a part of the bytecode. Past its end, reads fail the source and give 0.
class Cursor {
 public:
  Cursor(Source& in, std::string_view bytes)
      : in_(&in), next_(bytes.data()), end_(next_ + bytes.size()) {}

  const char* position() const { return next_; }
  size_t remaining() const { return end_ - next_; }

  uint8_t Byte() { return next_ != end_ ? *next_++ : FailShort(1).size(); }
  std::string_view Bytes(uint64_t size) {
    if (size > remaining()) return FailShort(size);
    next_ += size;
    return {next_ - size, static_cast<size_t>(size)};
  }
  // An unsigned integer. The zeros at the low end of its first byte count the bytes that follow.
  uint64_t Number() {
    if (next_ == end_ || (*next_ & 1) == 0) return LongNumber();
    return static_cast<uint8_t>(*next_++) >> 1;
  }
  // The lowest bit is the sign.
  int64_t Signed();
  // A size, and that many bytes.
  std::string_view Blob() { return Bytes(Number()); }
  // The length of a list whose items follow, and take a byte or more each.
  int Count() { return Count(Number()); }
  int Count(uint64_t number) {
    const bool fits = number <= remaining() && number <= kMaxTextBytes;
    return fits ? static_cast<int>(number) : FailCount(number);
  }
  // Checks a position in a table that was just read.
  int Index(uint64_t number, int size) {
    return number < static_cast<uint64_t>(size) ? static_cast<int>(number)
                                                : FailIndex(number, size);
  }
  int Index(int size) { return Index(Number(), size); }
  void ExpectEnd();

 private:
  uint64_t LongNumber();
  std::string_view FailShort(uint64_t size);
  int FailCount(uint64_t number);
  int FailIndex(uint64_t number, int size);

  Source* in_;
  const char* next_;
  const char* end_;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_BYTECODE_CURSOR_H_
