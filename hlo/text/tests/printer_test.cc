#include "hlo/text/printer.h"

#include <string>

#include "gtest/gtest.h"
#include "hlo/build/builder.h"
#include "hlo/text/tests/text_test_util.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

class PrinterTest : public testing::Test {
 protected:
  PrinterTest() { module_->set_entry(b_.computation()); }

  static std::string Line(const Instruction* instruction, const PrintOptions& options = {}) {
    char buffer[200];
    TextWriter out(buffer, sizeof(buffer));
    PrintInstruction(*instruction, out, options);
    return std::string(out.text());
  }

  test::HeapArena arena_{1 << 18};
  Module* module_ = *Module::Create(arena_, "jit(f)");
  Builder b_{*module_->AddComputation("add")};
};

TEST_F(PrinterTest, MakesNamesValidAndUnique) {
  const Shape scalar = Shape::Scalar(ElementType::kF32);
  int number = 0;
  for (const char* name : {"x", "x", "x.1", "", "a b", "a_b", "0", "ROOT", "f32"}) {
    b_.Parameter(number++, scalar, name);
  }
  Instruction* x = b_.computation()->parameter(1);
  ASSERT_TRUE(b_.SetRoot(b_.Reduce(x, b_.computation()->parameter(7), {}, Opcode::kAdd)).ok());
  const std::string printed = Printed(*module_);
  EXPECT_EQ(printed, R"(HloModule jit_f_

add {
  parameter = f32[] parameter(0)
  parameter.1 = f32[] parameter(1)
  ROOT add = f32[] add(parameter, parameter.1)
}

ENTRY add.1 {
  x = f32[] parameter(0)
  x.2 = f32[] parameter(1)
  x.1 = f32[] parameter(2)
  parameter = f32[] parameter(3)
  a_b.3 = f32[] parameter(4)
  a_b = f32[] parameter(5)
  _0 = f32[] parameter(6)
  %ROOT = f32[] parameter(7)
  %f32 = f32[] parameter(8)
  ROOT reduce = f32[] reduce(x.2, %ROOT), dimensions={}, to_apply=add
}
)");
  EXPECT_EQ(Reprinted(printed), printed);
}

TEST_F(PrinterTest, PrintsOneInstruction) {
  Instruction* numbers = b_.Integers(ElementType::kS8, {1, 2, 3});
  Instruction* sum = b_.Add(numbers, numbers);
  sum->set_name("sum");
  sum->set_source("f/add");
  EXPECT_EQ(Line(sum), "sum = s8[3] add(constant.1, constant.1), metadata={op_name=\"f/add\"}");
  EXPECT_EQ(Line(sum, {.metadata = false}), "sum = s8[3] add(constant.1, constant.1)");
  EXPECT_EQ(Line(numbers, {.max_constant_elements = 3}), "constant.1 = s8[3] constant({1, 2, 3})");
  EXPECT_EQ(Line(numbers, {.max_constant_elements = 2}), "constant.1 = s8[3] constant({...})");
}

TEST_F(PrinterTest, CountsWhatDoesNotFitAndKeepsNoMemory) {
  ASSERT_TRUE(b_.SetRoot(b_.Scalar(ElementType::kF32, 1)).ok());
  const size_t used = arena_.used_bytes();
  char buffer[9];
  TextWriter out(buffer, sizeof(buffer));
  EXPECT_TRUE(PrintHlo(*module_, out).ok());
  EXPECT_EQ(out.text(), "HloModule");
  EXPECT_EQ(out.needed_bytes(), Printed(*module_).size());
  EXPECT_EQ(arena_.used_bytes(), used);
}

}  // namespace
}  // namespace picohlo
