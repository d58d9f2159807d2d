#include "hlo/stablehlo/bytecode/cursor.h"

#include <bit>

namespace picohlo::stablehlo {

std::string_view Cursor::FailShort(uint64_t size) {
  in_->Fail(next_, {"the bytecode is cut short or damaged: this needs ", size, " bytes, and has ",
                    remaining()});
  next_ = end_;
  return Bytes(0);
}

uint64_t Cursor::LongNumber() {
  if (remaining() >= 2 && (*next_ & 2) != 0) {
    next_ += 2;
    return (static_cast<uint8_t>(next_[-1]) << 8 | static_cast<uint8_t>(next_[-2])) >> 2;
  }
  const uint8_t first = Byte();
  const int more = std::countr_zero(first);
  const std::string_view rest = Bytes(more);
  uint64_t value = 0;
  for (size_t i = rest.size(); i > 0; --i) value = value << 8 | static_cast<uint8_t>(rest[i - 1]);
  return more == 8 ? value : (value << 8 | first) >> (more + 1);
}

int64_t Cursor::Signed() {
  const uint64_t number = Number();
  return static_cast<int64_t>((number >> 1) ^ (0 - (number & 1)));
}

int Cursor::FailCount(uint64_t number) {
  in_->Fail(next_, {"the bytecode is damaged: there is no room for a list of ", number});
  return 0;
}

int Cursor::FailIndex(uint64_t number, int size) {
  in_->Fail(next_, {"the bytecode is damaged: this refers to entry ", number, " of ", size});
  return 0;
}

void Cursor::ExpectEnd() {
  if (next_ != end_)
    in_->Fail(next_, {"the bytecode is damaged: bytes are left over: ", remaining()});
}

}  // namespace picohlo::stablehlo
