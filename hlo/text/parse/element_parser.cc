#include "hlo/text/parse/element_parser.h"

#include <cmath>
#include <limits>

#if defined(__OPTIMIZE_SIZE__)
// Its forced inlining costs a firmware 2 KiB.
#include "fast_float/float_common.h"
#undef fastfloat_really_inline
#define fastfloat_really_inline inline
#endif

#include "fast_float/fast_float.h"
#include "hlo/types/element.h"

namespace picohlo {
namespace {

void FailRange(Scanner& in, const char* at, ElementType type) {
  in.Fail(at, {"this value is outside the range of ", type});
}

// Otherwise "1.5" would be the integer 1, and "1-2" two numbers.
void CheckNumberEnds(Scanner& in, const char* start, const char* stop, ElementType type) {
  in.MoveTo(stop);
  if (in.Position() != stop || !IsNameCharacter(in.Peek())) return;
  in.MoveTo(start);
  in.FailExpecting(IsFloat(type) ? "a number" : "an integer");
}

uint64_t ParseIntegerBits(Scanner& in, ElementType type) {
  const std::string_view rest = in.Rest();
  const bool negative = in.ConsumeAdjacent('-');
  if (!negative) in.ConsumeAdjacent('+');
  const uint64_t magnitude = in.Digits();
  if (!in.ok()) return 0;
  size_t size = 1;
  while (size < rest.size() && IsDigit(rest[size])) ++size;
  CheckNumberEnds(in, rest.data(), rest.data() + size, type);
  if (magnitude > (negative ? LowestBits(type) : HighestBits(type))) {
    FailRange(in, rest.data(), type);
  }
  return negative ? 0 - magnitude : magnitude;
}

// What follows "nan": perhaps the mantissa, as in "(0x1f)".
uint64_t ParseNanBits(Scanner& in, const char* start, ElementType type, bool negative) {
  const ElementTypeInfo& info = Info(type);
  if (info.encoding == FloatEncoding::kFiniteOnly) in.Fail(start, {type, " has no NaN"});
  const double nan = std::numeric_limits<double>::quiet_NaN();
  const uint64_t quiet = EncodeFloat(type, negative ? -nan : nan);
  if (!in.ConsumeAdjacent('(')) return quiet;
  in.Expect("0x");
  const uint64_t mask = (uint64_t{1} << info.mantissa_bits) - 1;
  uint64_t payload = 0;
  bool valid = true;
  for (const char digit : in.Word()) {
    valid = valid && HexValue(digit) >= 0 && payload <= mask;
    if (valid) payload = payload << 4 | static_cast<uint64_t>(HexValue(digit));
  }
  in.Expect(')');
  const uint64_t bits = (quiet & ~mask) | payload;
  if (!valid || payload > mask || !std::isnan(DecodeFloat(type, bits))) {
    in.Fail(start, {"this is not the payload of a NaN of ", type});
  }
  return bits;
}

template <typename Float>
Float ParseDecimal(Scanner& in, const char* start, ElementType type) {
  const std::string_view rest = in.Rest();
  Float value = 0;
  const char* stop = fast_float::from_chars(rest.data(), rest.data() + rest.size(), value).ptr;
  if (stop == rest.data()) in.FailExpecting("a number");
  CheckNumberEnds(in, start, stop, type);
  return value;
}

uint64_t ParseFloatBits(Scanner& in, ElementType type) {
  const char* start = in.Position();
  const bool negative = in.ConsumeAdjacent('-');
  if (!negative) in.ConsumeAdjacent('+');
  if (const char first = in.Peek(); !IsDigit(first) && first != '.') {
    if (in.ConsumeWord("nan")) return ParseNanBits(in, start, type, negative);
    if (!in.ConsumeWord("inf")) in.FailExpecting("a number");
    if (Info(type).encoding != FloatEncoding::kIeee) in.Fail(start, {type, " has no infinity"});
    return negative ? LowestBits(type) : HighestBits(type);
  }
  // By way of a double, an f32 would be rounded twice.
  const double magnitude = type == ElementType::kF32 ? ParseDecimal<float>(in, start, type)
                                                     : ParseDecimal<double>(in, start, type);
  const uint64_t bits = EncodeFloat(type, negative ? -magnitude : magnitude);
  const bool saturated = Info(type).encoding == FloatEncoding::kFiniteOnly &&
                         magnitude > DecodeFloat(type, HighestBits(type));
  if (saturated || !std::isfinite(DecodeFloat(type, bits))) FailRange(in, start, type);
  return bits;
}

}  // namespace

void ParseElement(Scanner& in, ElementType type, void* element) {
  if (IsFloat(type)) return StoreBits(type, ParseFloatBits(in, type), element);
  if (IsInteger(type)) return StoreBits(type, ParseIntegerBits(in, type), element);
  if (!IsComplex(type)) return StoreBits(type, in.Bool() ? 1 : 0, element);
  const ElementType part = RealType(type);
  const bool paired = in.Consume('(');
  StoreBits(part, ParseFloatBits(in, part), element);
  if (paired) in.Expect(',');
  StoreBits(part, paired ? ParseFloatBits(in, part) : 0,
            static_cast<std::byte*>(element) + ByteWidth(part));
  if (paired) in.Expect(')');
}

}  // namespace picohlo
