// Tests of passes as HLO text in and HLO text out.
//
// A text with no ENTRY is the body of one. Any text may call the f32 reducers `sum` and `max`.
#ifndef PICOHLO_PASSES_TESTS_PASS_TEST_H_
#define PICOHLO_PASSES_TESTS_PASS_TEST_H_

#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "passes/pass.h"
#include "tools/arrays/compare.h"
#include "tools/arrays/seeded.h"
#include "tools/testing/heap_arena.h"

namespace picohlo::test {

class PassTest : public testing::Test {
 protected:
  explicit PassTest(List<Pass> passes) : passes_(passes.begin(), passes.end()) {}

  // The passes give the program `after`, but for names, order and dead code. If that has no ENTRY,
  // it goes on from `before` and may use its instructions. Each step is verified, the values do not
  // change, and running out of memory at any point is reported.
  void ExpectRewrite(const std::string& before, const std::string& after);
  void ExpectUnchanged(const std::string& text);
  // The checks of ExpectRewrite() on all but the form. Gives the result, or null after a failure.
  Module* Rewrite(const std::string& text);

  // Null after a failure. The first `weight_count_` parameters are bound to seeded values.
  Module* Parse(const std::string& text);
  void ExpectSameValues(const Module& before, const Module& after);

  // The program's form: what the roots and side effects need, in a fixed order with no names.
  static std::string Outline(const Module& module);
  static int Count(const Module& module, Opcode opcode);

  HeapArena arena_;
  std::vector<Pass> passes_;
  int weight_count_ = 0;
  arrays::Values values_ = arrays::Values::kAwkward;
  arrays::Tolerance tolerance_ = {.signed_zeros = true};
};

}  // namespace picohlo::test

#endif  // PICOHLO_PASSES_TESTS_PASS_TEST_H_
