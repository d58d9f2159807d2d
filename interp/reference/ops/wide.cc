#include "interp/reference/ops/wide.h"

#include <bit>
#include <cmath>
#include <cstddef>

#include "interp/reference/ops/number.h"

namespace picohlo::reference {

// Knuth's TwoSum finds the exact error of an addition.
void Wide::Add(double term) {
  const double sum = plain + term;
  const double taken = sum - plain;
  lost += (plain - (sum - taken)) + (term - taken);
  plain = sum;
}

void Wide::AddProduct(Wide a, double b) {
  const double product = a.plain * b;
  Add(product);
  lost += std::fma(a.plain, b, -product) + a.lost * b;
}

double Wide::value() const { return lost != 0 && std::isfinite(lost) ? plain + lost : plain; }

void Wide::Store(ElementType type, void* element) const {
  double rounded = value();
  if (IsFloat(type) && type != ElementType::kF64 && std::isfinite(rounded) && std::isfinite(lost)) {
    // An inexact double gets an odd last bit, so that it cannot pass for a tie of a narrower type.
    Wide exact = {plain};
    exact.Add(lost);
    const auto bits = std::bit_cast<uint64_t>(rounded);
    if (exact.lost != 0 && bits % 2 == 0) {
      rounded = std::bit_cast<double>((exact.lost > 0) == (rounded > 0) ? bits + 1 : bits - 1);
    }
  }
  ConvertElement(ElementType::kF64, &rounded, type, element);
}

void AddProduct(int parts, const Wide* a, const double* b, Wide* total) {
  total[0].AddProduct(a[0], b[0]);
  if (parts == 1) return;
  total[0].AddProduct(a[1], -b[1]);
  total[1].AddProduct(a[0], b[1]);
  total[1].AddProduct(a[1], b[0]);
}

void StoreParts(int parts, const Wide* number, ElementType type, void* element) {
  const ElementType part = RealType(type);
  number[0].Store(part, element);
  if (!IsComplex(type)) return;
  (parts == 2 ? number[1] : Wide()).Store(part, static_cast<std::byte*>(element) + ByteWidth(part));
}

}  // namespace picohlo::reference
