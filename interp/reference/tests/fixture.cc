#include "interp/reference/tests/fixture.h"

#include <cstdlib>
#include <utility>
#include <vector>

#include "hlo/text/parser.h"

namespace picohlo {
namespace {

using arrays::Concat;

std::string_view ShapeOf(std::string_view value) { return value.substr(0, value.find(' ')); }

std::string ConstantOf(std::string_view value) {
  return Concat({ShapeOf(value), " constant(", value.substr(value.find(' ')), ")\n"});
}

}  // namespace

const Module& EvaluatorTest::Parse(std::string hlo) {
  const StatusOr<Module*> module = ParseHlo(texts_.emplace_back(std::move(hlo)), arena);
  if (module.ok()) return **module;
  ADD_FAILURE() << module.status().message() << "\n" << texts_.back();
  std::abort();
}

Literal EvaluatorTest::Value(std::string_view text) {
  return Parse("ENTRY e {\nROOT c = " + ConstantOf(text) + "}").entry()->root()->literal();
}

void EvaluatorTest::ExpectValue(const StatusOr<Literal>& got, List<const char*> arrays) {
  ASSERT_TRUE(got.ok()) << got.status().message();
  std::vector<Literal> leaves;
  ForEachArray(*got, [&](const Literal& array) { leaves.push_back(array); });
  ASSERT_EQ(leaves.size(), arrays.size());
  for (int i = 0; i < arrays.size(); ++i) {
    EXPECT_EQ(arrays::Difference(leaves[i], Value(arrays[i]), tolerance).value_or(""), "")
        << arrays[i];
  }
}

void EvaluatorTest::ExpectOp(std::string_view op, List<const char*> operands,
                             List<const char*> results) {
  SCOPED_TRACE(op);
  std::string hlo = callees + "\nENTRY main {\n";
  std::string names;
  for (int i = 0; i < operands.size(); ++i) {
    hlo += Concat({"c", i, " = "}) + ConstantOf(operands[i]);
    names += Concat({i > 0 ? ", c" : "c", i});
  }
  std::string shape;
  for (const char* result : results) shape += Concat({shape.empty() ? "" : ", ", ShapeOf(result)});
  hlo += "ROOT r = " + (results.size() > 1 ? "(" + shape + ") " : shape + " ");
  hlo += std::string(op).replace(op.find('$'), 1, names) + "\n}";
  ExpectValue(EvaluateModule(Parse(hlo), {}, arena), results);
}

}  // namespace picohlo
