#ifndef PICOHLO_INTERP_REFERENCE_TESTS_FIXTURE_H_
#define PICOHLO_INTERP_REFERENCE_TESTS_FIXTURE_H_

#include <deque>
#include <string>
#include <string_view>

#include "gtest/gtest.h"
#include "hlo/ir/module.h"
#include "interp/reference/evaluator.h"
#include "tools/arrays/compare.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {

class EvaluatorTest : public testing::Test {
 protected:
  // Aborts on an error, as no test can go on.
  const Module& Parse(std::string hlo);
  // "s32[2] {1, 2}".
  Literal Value(std::string_view text);
  void ExpectValue(const StatusOr<Literal>& got, List<const char*> arrays);

  // Applies an op to constants. The one `$` stands for them:
  //   ExpectOp("pad($), padding=1_0", {"s8[1] {5}", "s8[] 0"}, {"s8[2] {0, 5}"});
  void ExpectOp(std::string_view op, List<const char*> operands, List<const char*> results);

  // Put ahead of the entry by ExpectOp().
  std::string callees;
  arrays::Tolerance tolerance = {.signed_zeros = true};
  test::HeapArena arena;

 private:
  std::deque<std::string> texts_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_REFERENCE_TESTS_FIXTURE_H_
