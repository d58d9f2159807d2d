#include "passes/raising/narrow/refolding.h"

#include <cmath>

namespace picohlo::raising {
namespace {

// A product of three such numbers and a weight is still a normal f32.
bool IsModerate(double number) { return std::abs(number) >= 0x1p-36 && std::abs(number) <= 0x1p36; }

// The elements of a float constant, or of one layer of a stack. It has no data if they are unknown.
Literal ElementsOf(const Instruction* value) {
  const Instruction* constant = value->Is(Opcode::kSlice) ? value->operand(0) : value;
  if (!constant->Is(Opcode::kConstant) || !IsFloat(value->type())) return {};
  if (constant == value) return value->literal();
  if (value->rank() == 0 || value->dims()[0] != 1 ||
      value->dims().from(1) != constant->dims().from(1))
    return {};
  return {value->shape(), constant->literal().data() +
                              value->Get(attr::kSlice)[0].start * value->shape().byte_size()};
}

template <typename Function>
Instruction* Tabulate(Builder& b, Shape like, Function element) {
  const Shape shape = like.WithType(ElementType::kF32);
  std::byte* elements = AllocateElements(b.arena(), shape);
  for (int64_t i = 0; elements != nullptr && i < shape.element_count(); ++i)
    StoreDouble(ElementType::kF32, element(i), elements + i * sizeof(float));
  return b.Constant({shape, elements});
}

}  // namespace

bool Refold(Builder& b, Dequantized& x) {
  const Literal scales = ElementsOf(x.scales.source);
  const Literal biases = x.biases ? ElementsOf(x.biases.source) : scales;
  if (scales.data() == nullptr || biases.data() == nullptr || !IsModerate(x.factor) ||
      biases.shape().element_count() != scales.shape().element_count() ||
      (x.biases && x.biases.segments != x.scales.segments)) {
    return false;
  }
  for (int64_t i = 0; i < scales.shape().element_count(); ++i) {
    const bool has_bias = biases.GetDouble(i) != 0;
    const bool is_blank = scales.GetDouble(i) == 0 && !has_bias && !x.divides;
    if (!is_blank &&
        (!IsModerate(scales.GetDouble(i)) || (has_bias && !IsModerate(biases.GetDouble(i)))))
      return false;
  }
  const auto scale = [&](int64_t i) {
    return x.divides ? x.factor / scales.GetDouble(i) : x.factor * scales.GetDouble(i);
  };
  if (x.biases) {
    x.zero_points = x.biases;
    x.zero_points.source = Tabulate(b, biases.shape(), [&](int64_t i) {
      return biases.GetDouble(i) == 0 ? 0 : -x.bias_sign * biases.GetDouble(i) / scale(i);
    });
  }
  if (x.divides || x.factor != 1) x.scales.source = Tabulate(b, scales.shape(), scale);
  return b.ok();
}

}  // namespace picohlo::raising
