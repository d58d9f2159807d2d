// The helpers must notice faults, or every test that uses them passes for nothing.
#include <atomic>
#include <cmath>
#include <cstring>
#include <string>

#include "gtest/gtest.h"
#include "tools/arrays/compare.h"
#include "tools/testing/allocation_sweep.h"
#include "tools/testing/differential.h"

namespace picohlo::test {
namespace {

bool Agree(float got, float want, const Tolerance& tolerance = {}) {
  constexpr Shape kScalar = Shape::Scalar(ElementType::kF32);
  return !arrays::Difference({kScalar, &got}, {kScalar, &want}, tolerance);
}

void ExpectFault(const std::optional<std::string>& fault, const char* part) {
  EXPECT_NE(fault.value_or("").find(part), std::string::npos) << fault.value_or("no fault");
}

TEST(Difference, IsExactByDefault) {
  EXPECT_FALSE(Agree(1, std::nextafter(1.0F, 2.0F)));
  EXPECT_TRUE(Agree(NAN, -NAN));
  EXPECT_TRUE(Agree(0.0F, -0.0F));
  EXPECT_FALSE(Agree(0.0F, -0.0F, {.signed_zeros = true}));
}

TEST(Difference, ToleratesOnlyFiniteErrors) {
  EXPECT_TRUE(Agree(11, 10, {.absolute = 0.5, .relative = 0.05}));
  EXPECT_FALSE(Agree(11.5, 10, {.absolute = 0.5, .relative = 0.05}));
  EXPECT_FALSE(Agree(1, INFINITY, {.relative = 1}));
  EXPECT_FALSE(Agree(NAN, 1, {.absolute = INFINITY}));
}

TEST(SweepAllocations, FindsAnIgnoredFailure) {
  const auto careless = [](Arena& arena) {
    if (arena.New<int>() == nullptr) return arena.status();
    arena.New<int>();
    return OkStatus();
  };
  ExpectFault(SweepAllocations(careless), "allocation 1 of 2");
}

// The reference evaluator makes call 0, and the runs of the tiled engine the next six.
std::optional<std::string> WithAFaultInCall(int faulty_call, bool writes_input) {
  struct Fault {
    std::atomic<int> calls_to_go;
    bool writes_input;
  } fault = {faulty_call, writes_input};
  const auto run = [](const CustomCallSite&, List<const void*> operands, List<void*> results,
                      std::span<std::byte>, void* context) {
    auto& fault = *static_cast<Fault*>(context);
    std::memset(results[0], 0, 1);
    if (fault.calls_to_go-- == 0) {
      std::memset(fault.writes_input ? const_cast<void*>(operands[0]) : results[0], 99, 1);
    }
    return OkStatus();
  };
  const CustomCall calls[] = {{"f", nullptr, run, &fault}};
  return FindDisagreement(R"(ENTRY main {
    x = u8[] parameter(0)
    ROOT y = u8[] custom-call(x), custom_call_target="f"
  })",
                          {.custom_calls = calls});
}

TEST(FindDisagreement, NamesTheRunThatGoesWrong) {
  EXPECT_FALSE(WithAFaultInCall(7, false));
  ExpectFault(WithAFaultInCall(5, false), "unrolled");
  ExpectFault(WithAFaultInCall(1, false), "it is 99, not 0");
  ExpectFault(WithAFaultInCall(2, false), "3 threads");
  ExpectFault(WithAFaultInCall(3, false), "a run beside it");
  ExpectFault(WithAFaultInCall(4, false), "baseline");
  ExpectFault(WithAFaultInCall(1, true), "wrote to input 0");
}

TEST(FindDisagreement, ChecksTheKernelsThatRan) {
  const char* hlo = "ENTRY main { x = f32[3] parameter(0)  ROOT y = f32[3] negate(x) }";
  ExpectFault(FindDisagreement(hlo, {.kernels = {"sort"}}), "no sort");
}

}  // namespace
}  // namespace picohlo::test
