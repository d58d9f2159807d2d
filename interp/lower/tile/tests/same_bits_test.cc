// f32 results have the same bits on every platform. A checksum here changes only with the function.
#include <gtest/gtest.h>

#include <cmath>
#include <utility>

#include "hlo/types/element.h"
#include "interp/lower/tile/tests/harness.h"
#include "tools/arrays/random.h"

namespace picohlo::test {
namespace {

constexpr ElementType kF32 = ElementType::kF32;

// Any bits at all, and then numbers of the sizes that models have.
Elements Inputs(uint64_t seed) {
  constexpr ptrdiff_t kCount = 8192;
  arrays::Random random(seed);
  Elements values(kF32, kCount);
  for (ptrdiff_t i = 0; i < kCount; ++i) {
    const double moderate = (random.Fraction() - 0.5) * static_cast<double>(1 << (i % 8));
    StoreBits(kF32, i < kCount / 2 ? random.Bits() : EncodeFloat(kF32, moderate), values.at(i));
  }
  return values;
}

uint32_t Checksum(const Elements& values) {
  uint64_t sum = 0;
  for (ptrdiff_t i = 0; i < values.count(); ++i) {
    const bool nan = std::isnan(LoadAsDouble(kF32, values.at(i)));
    sum = arrays::Random(sum + (nan ? UINT32_MAX : LoadBits(kF32, values.at(i)))).Bits();
  }
  return static_cast<uint32_t>(sum);
}

TEST(TileSameBitsTest, F32FunctionsHaveTheRecordedChecksums) {
  constexpr std::pair<Opcode, uint32_t> kChecksums[] = {
      {Opcode::kAcos, 0xff4b007d},  {Opcode::kAcosh, 0x2630afc8},
      {Opcode::kAsin, 0x84d7a892},  {Opcode::kAsinh, 0xe7b6dbc2},
      {Opcode::kAtan2, 0x4846cdec}, {Opcode::kAtanh, 0xa6e4d159},
      {Opcode::kCbrt, 0x8fed2b52},  {Opcode::kCos, 0x42474a94},
      {Opcode::kCosh, 0x4396a966},  {Opcode::kErf, 0xbc99eef6},
      {Opcode::kErfc, 0x74e5bcac},  {Opcode::kExp, 0xcd82efdf},
      {Opcode::kExpm1, 0xd557ef48}, {Opcode::kLog, 0x6c856ae6},
      {Opcode::kLog1p, 0x26858ed9}, {Opcode::kLogistic, 0x522393a1},
      {Opcode::kPower, 0x5b3e2d1f}, {Opcode::kRemainder, 0xed435b69},
      {Opcode::kRsqrt, 0xf7021ff9}, {Opcode::kSin, 0x29f737c2},
      {Opcode::kSinh, 0xceac2421},  {Opcode::kSqrt, 0x806bf513},
      {Opcode::kTan, 0x97bfa8cf},   {Opcode::kTanh, 0xcc7ae029},
  };
  const Elements a = Inputs(1);
  const Elements b = Inputs(2);
  for (const auto& [opcode, checksum] : kChecksums) {
    for (const Isa isa : Isas()) {
      const FoundOp op = {isa, SelectElementwise(*AllTileOps(), {opcode, kF32})};
      const Elements results =
          Info(opcode).arity == 1 ? Apply(op, kF32, {a}) : Apply(op, kF32, {a, b});
      EXPECT_EQ(Checksum(results), checksum) << Name(opcode) << " on ISA " << static_cast<int>(isa);
    }
  }
}

}  // namespace
}  // namespace picohlo::test
