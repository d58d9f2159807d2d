// Sums and products that are kept in about twice the precision of a double, and rounded once.
#ifndef PICOHLO_INTERP_REFERENCE_OPS_WIDE_H_
#define PICOHLO_INTERP_REFERENCE_OPS_WIDE_H_

#include "hlo/types/element_type.h"

namespace picohlo::reference {

// A real number, as the sum of two doubles. `plain` is what double arithmetic alone would give, so
// it has IEEE's infinities, NaN and signed zeros. `lost` gathers what its roundings dropped, and
// counts only while both are finite.
struct Wide {
  void Add(double term);
  void AddProduct(Wide a, double b);
  // The nearest double.
  double value() const;
  // Rounds to a float type, or converts value() to any other type.
  void Store(ElementType type, void* element) const;

  double plain = 0;
  double lost = 0;
};

// A float has one part, and a complex number has a real and an imaginary part.
inline int PartCount(ElementType type) { return IsComplex(type) ? 2 : 1; }

// total += a * b, for real or complex numbers of `parts` parts.
void AddProduct(int parts, const Wide* a, const double* b, Wide* total);

// Converts a number of `parts` parts as HLO's convert does.
void StoreParts(int parts, const Wide* number, ElementType type, void* element);

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_OPS_WIDE_H_
