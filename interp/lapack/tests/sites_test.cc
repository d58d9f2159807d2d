// A model may declare any shapes and options for a target.
#include "gtest/gtest.h"
#include "interp/lapack/lapack.h"
#include "interp/lapack/tests/harness.h"

namespace picohlo::test {
namespace {

TEST(SiteTest, NamesTheArrayThatIsWrong) {
  const Lapack lapack(ElementType::kF32);
  const Slot a = lapack.Scalars({2, 3, 4});
  const Slot info = Lapack::Integers({2});
  EXPECT_EQ(lapack.Refusal("getrf", "", {a}, {a, Lapack::Integers({2, 3}), info}), "OK");
  EXPECT_EQ(lapack.Refusal("getrf", "", {a}, {a, Lapack::Integers({1, 3}), info}),
            "INVALID_ARGUMENT: lapack_sgetrf_ffi: result 1 is s32[1,3], expected s32 of dimensions "
            "{2,3}");
  EXPECT_EQ(lapack.Refusal("getrf", "", {a}, {a, info}),
            "INVALID_ARGUMENT: lapack_sgetrf_ffi: it has 2 results, expected 3");
  EXPECT_EQ(lapack.Refusal("getrf", "", {lapack.Complexes({3, 3})}, {}),
            "INVALID_ARGUMENT: lapack_sgetrf_ffi: operand 0 is c64[3,3], expected matrices of f32");
}

TEST(SiteTest, NamesTheOptionThatIsWrong) {
  const Lapack lapack(ElementType::kF64);
  const Slot a = lapack.Scalars({3, 3});
  for (const char* config :
       {"", "{uplo = 65 : ui8}", "{my_uplo = 76}", "{uplo = 332}", "{uplo = -76}", "{uplo = 76.5}",
        "{uplo = 99999999999999999999976}", "{uplo ="}) {
    EXPECT_EQ(lapack.Refusal("potrf", config, {a}, {a, Lapack::Integers({})}),
              "INVALID_ARGUMENT: lapack_dpotrf_ffi: backend_config needs `uplo`, the ASCII code of "
              "one of \"LU\"");
  }
  EXPECT_EQ(lapack.Refusal("gehrd", "{low = 1, high = 4}", {a},
                           {a, lapack.Scalars({2}), Lapack::Integers({})}),
            "INVALID_ARGUMENT: lapack_dgehrd_ffi: backend_config needs `high`, from 1 to 3");
}

TEST(SiteTest, RefusesMoreReflectorsThanColumns) {
  const Lapack lapack(ElementType::kF64);
  const Slot a = lapack.Scalars({4, 2});
  const Slot taus = lapack.Scalars({3});
  EXPECT_NE(lapack.Refusal("orgqr", "", {a, taus}, {a}), "OK");
  EXPECT_NE(lapack.Refusal("ormqr", "{left = true, transpose = false}", {a, taus, a}, {a}), "OK");
}

TEST(SiteTest, EveryTargetRefusesMissingFlatAndHugeArrays) {
  ForEachType([](const Lapack& lapack) {
    const Slot huge = lapack.Scalars({int64_t{1} << 47, 2});
    const std::vector<Slot> operand_lists[] = {
        {}, {lapack.Scalars({})}, {lapack.Scalars({3})}, {huge, huge}};
    for (const CustomCall& call : LapackCustomCalls()) {
      for (const std::vector<Slot>& operands : operand_lists) {
        EXPECT_TRUE(lapack.Refusal(std::string(call.target), "{}", operands, {huge})
                        .starts_with("INVALID_ARGUMENT"));
      }
    }
  });
}

}  // namespace
}  // namespace picohlo::test
