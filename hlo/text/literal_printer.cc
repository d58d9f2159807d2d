#include "hlo/text/literal_printer.h"

#include <bit>
#include <cmath>

#include "dragonbox/dragonbox.h"
#include "hlo/base/float_environment.h"

namespace picohlo {
namespace {

// significand * 10^exponent, in plain notation unless that needs many zeros.
void PrintDecimal(uint64_t significand, int exponent, TextWriter& out) {
  constexpr std::string_view kZeros = "000000000";
  constexpr int kMostLeadingZeros = 3;
  char buffer[20];
  TextWriter writer(buffer, sizeof(buffer));
  writer << significand;
  const int count = static_cast<int>(writer.text().size());
  const auto digits = [&](int from, int to) { return std::string_view(buffer + from, to - from); };
  const auto zeros = [&](int size) { return std::string_view(kZeros.data(), size); };
  const int point = count + exponent;
  if (point < -kMostLeadingZeros || point > static_cast<int>(kZeros.size())) {
    const int power = point < 1 ? 1 - point : point - 1;
    out << digits(0, 1) << (count > 1 ? "." : "") << digits(1, count) << (point < 1 ? "e-" : "e+")
        << (power < 10 ? "0" : "") << power;
  } else if (point <= 0) {
    out << "0." << zeros(-point) << digits(0, count);
  } else if (point < count) {
    out << digits(0, point) << "." << digits(point, count);
  } else {
    out << digits(0, count) << zeros(point - count);
  }
}

void PrintNan(const ElementTypeInfo& info, uint64_t bits, TextWriter& out) {
  out << "nan";
  if (info.encoding != FloatEncoding::kIeee) return;
  const uint64_t payload = bits & ((uint64_t{1} << info.mantissa_bits) - 1);
  if (payload == uint64_t{1} << (info.mantissa_bits - 1)) return;
  out << "(0x";
  for (int shift = (63 - std::countl_zero(payload)) / 4 * 4; shift >= 0; shift -= 4) {
    out << "0123456789abcdef"[payload >> shift & 15];
  }
  out << ")";
}

void PrintFloat(ElementType type, uint64_t bits, TextWriter& out) {
  namespace dragonbox = jkj::dragonbox;
  const ElementTypeInfo& info = Info(type);
  const double magnitude = std::fabs(DecodeFloat(type, bits));
  const bool has_sign = info.encoding != FloatEncoding::kPowerOfTwo &&
                        !(info.encoding == FloatEncoding::kMinusZeroNan && std::isnan(magnitude));
  if (has_sign && bits >> (info.bits - 1) != 0) out << "-";
  if (std::isnan(magnitude)) {
    PrintNan(info, bits, out);
  } else if (std::isinf(magnitude) || magnitude == 0) {
    out << (magnitude == 0 ? "0" : "inf");
  } else if (type == ElementType::kF64) {
    const auto decimal = dragonbox::to_decimal(magnitude, dragonbox::policy::cache::compact);
    PrintDecimal(decimal.significand, decimal.exponent, out);
  } else {
    // Every value of a narrower type is an f32.
    const auto decimal = dragonbox::to_decimal(static_cast<float>(magnitude));
    PrintDecimal(decimal.significand, decimal.exponent, out);
  }
}

void PrintNumber(ElementType type, const void* element, TextWriter& out) {
  if (IsFloat(type)) {
    PrintFloat(type, LoadBits(type, element), out);
  } else if (IsComplex(type)) {
    const ElementType part = RealType(type);
    out << "(";
    PrintFloat(part, LoadBits(part, element), out);
    out << ", ";
    PrintFloat(part, LoadBits(part, static_cast<const std::byte*>(element) + ByteWidth(part)), out);
    out << ")";
  } else if (IsSigned(type)) {
    out << LoadInteger(type, element);
  } else if (IsUnsigned(type)) {
    out << LoadBits(type, element);
  } else {
    out << (LoadBits(type, element) != 0 ? "true" : "false");
  }
}

void PrintRows(const Literal& array, int dim, int64_t& position, TextWriter& out) {
  if (dim == array.shape().rank()) return PrintNumber(array.type(), array.at(position++), out);
  out << "{";
  for (int64_t i = 0; i < array.shape().dim(dim); ++i) {
    if (i > 0) out << ", ";
    PrintRows(array, dim + 1, position, out);
  }
  out << "}";
}

// XLA wants the braces of every row, even of an empty array, but there can be 2^48 of those.
bool HasManyEmptyRows(Shape shape) {
  constexpr int64_t kMostRows = 1024;
  const int empty_dim = shape.dims().IndexOf(0);
  return empty_dim >= 0 && Product(shape.dims().first(empty_dim)) > kMostRows;
}

void PrintNested(const Literal& literal, int64_t max_elements, TextWriter& out) {
  const Shape shape = literal.shape();
  if (shape.is_tuple()) {
    out << "(";
    for (int i = 0; i < shape.tuple_size(); ++i) {
      if (i > 0) out << ", ";
      PrintNested(literal.elements()[i], max_elements, out);
    }
    out << ")";
  } else if (shape.is_token()) {
    out << "token";
  } else if (HasManyEmptyRows(shape)) {
    out << "{}";
  } else if (shape.rank() > 0 && shape.element_count() > max_elements) {
    out << "{...}";
  } else {
    int64_t position = 0;
    PrintRows(literal, 0, position, out);
  }
}

}  // namespace

void PrintElement(ElementType type, const void* element, TextWriter& out) {
  const ScopedFloatEnvironment environment;
  PrintNumber(type, element, out);
}

void PrintLiteral(const Literal& literal, TextWriter& out, int64_t max_elements) {
  const ScopedFloatEnvironment environment;
  PrintNested(literal, max_elements, out);
}

}  // namespace picohlo
