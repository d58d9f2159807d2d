#include "interp/reference/ops/number.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {

Status Convert(Op& op) {
  const Literal& x = op.operand(0);
  const Output out = op.out();
  for (int64_t i = 0, n = out.count(); i < n; ++i) {
    ConvertElement(x.type(), x.at(i), out.type(), out.at(i));
  }
  return OkStatus();
}

// Both arrays are one string of bits, lowest first.
Status BitcastConvert(Op& op) {
  const Literal& x = op.operand(0);
  const Output out = op.out();
  const int from_width = BitWidth(x.type());
  const int to_width = BitWidth(out.type());
  if (out.count() == 0) return OkStatus();
  if (from_width % 8 == 0 && to_width % 8 == 0) {
    std::memcpy(out.at(0), x.data(), x.shape().byte_size());
    return OkStatus();
  }
  std::memset(out.at(0), 0, op.result().shape().byte_size());
  for (int64_t bit = 0; bit < out.count() * to_width; ++bit) {
    const int64_t from = bit % from_width;
    const int64_t to = bit % to_width;
    const std::byte value = x.at(bit / from_width)[from / 8] >> from % 8 & std::byte{1};
    out.at(bit / to_width)[to / 8] |= value << to % 8;
  }
  return OkStatus();
}

Status Iota(Op& op) {
  const Output out = op.out();
  const int64_t dimension = op.Get(attr::kIotaDimension);
  for (const Dims index : Indices(out.dims())) {
    ConvertElement(ElementType::kS64, &index[dimension], out.type(), out.at(index));
  }
  return OkStatus();
}

}  // namespace picohlo::reference
