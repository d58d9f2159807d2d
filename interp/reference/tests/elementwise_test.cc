// The answers here are worked out from the ops' definitions, not by either engine.
#include "interp/reference/tests/fixture.h"

namespace picohlo {
namespace {

using Elementwise = EvaluatorTest;

TEST_F(Elementwise, IntegerDivisionIsDefinedEverywhere) {
  const char* operands[] = {"s8[5] {-7, 7, 5, -128, -5}", "s8[5] {2, -2, 0, -1, 0}"};
  ExpectOp("divide($)", operands, {"s8[5] {-3, -3, -1, -128, -1}"});
  ExpectOp("remainder($)", operands, {"s8[5] {-1, 1, 5, 0, -5}"});
  ExpectOp("divide($)", {"u4[2] {9, 9}", "u4[2] {0, 15}"}, {"u4[2] {15, 0}"});
  ExpectOp("divide($)", {"s64[] -9223372036854775808", "s64[] -1"}, {"s64[] -9223372036854775808"});
}

TEST_F(Elementwise, ShiftCountsAreUnsignedAndMayPassTheWidth) {
  const char* operands[] = {"s4[4] {-6, -6, -6, 5}", "s4[4] {1, 4, -1, 7}"};
  ExpectOp("shift-left($)", operands, {"s4[4] {4, 0, 0, 0}"});
  ExpectOp("shift-right-logical($)", operands, {"s4[4] {5, 0, 0, 0}"});
  ExpectOp("shift-right-arithmetic($)", operands, {"s4[4] {-3, -1, -1, 0}"});
  ExpectOp("shift-right-arithmetic($)", {"u8[] 128", "u8[] 1"}, {"u8[] 192"});
}

TEST_F(Elementwise, IntegersWrapAndCountBitsInTheirOwnWidth) {
  ExpectOp("add($)", {"s2[2] {1, -2}", "s2[2] {1, -1}"}, {"s2[2] {-2, 1}"});
  ExpectOp("count-leading-zeros($)", {"s16[3] {0, 1, -1}"}, {"s16[3] {16, 15, 0}"});
  ExpectOp("popcnt($)", {"s8[2] {-1, 5}"}, {"s8[2] {8, 2}"});
  ExpectOp("power($)", {"s8[5] {2, -1, -1, 0, 3}", "s8[5] {-1, -3, -2, 0, 5}"},
           {"s8[5] {0, -1, 1, 1, -13}"});
  ExpectOp("maximum($)", {"u64[] 18446744073709551615", "u64[] 1"}, {"u64[] 18446744073709551615"});
  ExpectOp("add($)", {"pred[2] {1, 0}", "pred[2] {1, 0}"}, {"pred[2] {1, 0}"});
}

TEST_F(Elementwise, FloatsKeepNanAndSignedZeros) {
  const char* operands[] = {"f32[4] {nan, 1, -0, 0}", "f32[4] {1, nan, 0, -0}"};
  ExpectOp("maximum($)", operands, {"f32[4] {nan, nan, 0, 0}"});
  ExpectOp("minimum($)", operands, {"f32[4] {nan, nan, -0, -0}"});
  ExpectOp("compare($), direction=LE", operands, {"pred[4] {0, 0, 1, 1}"});
  ExpectOp("compare($), direction=LE, type=TOTALORDER", operands, {"pred[4] {0, 1, 1, 0}"});
  ExpectOp("sign($)", {"f16[3] {-0, -3, nan}"}, {"f16[3] {-0, -1, nan}"});
  ExpectOp("round-nearest-even($)", {"f64[3] {-0.5, 1.5, 2.5}"}, {"f64[3] {-0, 2, 2}"});
  ExpectOp("round-nearest-afz($)", {"f64[2] {-0.5, 2.5}"}, {"f64[2] {-1, 3}"});
  ExpectOp("clamp($)", {"f32[] 0", "f32[3] {-1, nan, 7}", "f32[] 6"}, {"f32[3] {0, nan, 6}"});
}

TEST_F(Elementwise, NarrowFloatsRoundAfterTheOp) {
  ExpectOp("add($)", {"bf16[2] {256, 258}", "bf16[2] {1, 1}"}, {"bf16[2] {256, 260}"});
  ExpectOp("multiply($)", {"f8e4m3fn[] 448", "f8e4m3fn[] 2"}, {"f8e4m3fn[] nan"});
  ExpectOp("reduce-precision($), exponent_bits=5, mantissa_bits=1", {"f32[3] {1.25, 1e6, 1e-6}"},
           {"f32[3] {1, inf, 0}"});
}

TEST_F(Elementwise, ComplexNumbers) {
  ExpectOp("multiply($)", {"c64[] (1, 2)", "c64[] (3, 4)"}, {"c64[] (-5, 10)"});
  ExpectOp("abs($)", {"c128[] (3, -4)"}, {"f64[] 5"});
  ExpectOp("maximum($)", {"c64[2] {(1, 2), (9, 0)}", "c64[2] {(1, 3), (0, nan)}"},
           {"c64[2] {(1, 3), (0, nan)}"});
}

TEST_F(Elementwise, ConvertSaturatesAndRoundsOnce) {
  ExpectOp("convert($)", {"f32[5] {nan, 1e10, -1e10, -2.9, 7.9}"}, {"s4[5] {0, 7, -8, -2, 7}"});
  ExpectOp("convert($)", {"f64[2] {-1, 1e30}"}, {"u64[2] {0, 18446744073709551615}"});
  // 2^60 + 2^36 + 1 is just above a tie, which going through a double would lose.
  ExpectOp("convert($)", {"s64[] 1152921573326323713"}, {"f32[] 1152921642045800448"});
  ExpectOp("convert($)", {"s32[2] {256, -1}"}, {"pred[2] {1, 1}"});
  ExpectOp("convert($)", {"s8[] -1"}, {"u16[] 65535"});
}

TEST_F(Elementwise, BitcastPacksTheLowestBitsFirst) {
  ExpectOp("bitcast-convert($)", {"f32[] 1"}, {"u16[2] {0, 16256}"});
  ExpectOp("bitcast-convert($)", {"u8[] 180"}, {"u2[4] {0, 1, 3, 2}"});
  ExpectOp("bitcast-convert($)", {"s4[4] {1, 2, 3, -1}"}, {"u16[] 62241"});
}

}  // namespace
}  // namespace picohlo
