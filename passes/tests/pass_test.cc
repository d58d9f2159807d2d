#include "passes/tests/pass_test.h"

#include <map>

#include "hlo/clone/clone.h"
#include "hlo/text/parser.h"
#include "interp/reference/evaluator.h"
#include "passes/bind_weights.h"
#include "passes/pipeline.h"
#include "tools/testing/allocation_sweep.h"

namespace picohlo::test {
namespace {

using arrays::Concat;

constexpr char kReducers[] = R"(
sum { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = f32[] add(a, b) }
max { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = f32[] maximum(a, b) }
)";

bool HasEntry(const std::string& text) { return text.find("ENTRY") != std::string::npos; }

std::string Describe(const Literal& literal) {
  if (!literal.shape().is_array() || literal.shape().element_count() > 16) return "...";
  std::string text;
  for (int64_t i = 0; i < literal.shape().element_count(); ++i) {
    text += testing::PrintToString(literal.GetDouble(i)) + " ";
  }
  return text;
}

std::string Describe(const Attribute& attribute) {
  if (attribute.id == AttributeId::kWeightIndex) return "";
  const std::string name = std::string(" ") + Info(attribute.id).name + "=";
  if (attribute.is_number()) return name + std::to_string(attribute.number);
  if (attribute.id == AttributeId::kLiteral) {
    return name + Describe(*attr::kLiteral.Decode(&attribute));
  }
  if (Info(attribute.id).kind >= AttributeKind::kString) {
    return name + std::string(static_cast<const char*>(attribute.data), attribute.bytes);
  }
  return name + Concat({attr::kDimensions.Decode(&attribute)});
}

// Callees and constants are written out at each use, so that sharing them makes no difference.
class Outliner {
 public:
  Outliner(const Computation& computation, std::string indent) : indent_(std::move(indent)) {
    for (const Instruction* op : computation.instructions()) {
      if (op->has_side_effect()) Name(op);
    }
    const std::string root = Name(computation.root());
    text_ += indent_ + "ROOT " + root + "\n";
  }

  const std::string& text() const { return text_; }

 private:
  std::string Name(const Instruction* op) {
    if (const auto found = names_.find(op); found != names_.end()) return found->second;
    std::string line = Concat({op->shape(), " ", op->opcode(), "("});
    for (const Instruction* operand : op->operands()) line += Name(operand) + ",";
    line += ")";
    for (const Attribute& attribute : op->attributes()) line += Describe(attribute);
    if (op->Is(Opcode::kConstant)) return line;
    const std::string name = "%" + std::to_string(names_.size());
    text_ += indent_ + name + " = " + line + "\n";
    for (const Computation* callee : op->callees())
      text_ += Outliner(*callee, indent_ + "  ").text();
    return names_[op] = name;
  }

  std::string indent_;
  std::string text_;
  std::map<const Instruction*, std::string> names_;
};

std::vector<Literal> Arrays(const Literal& value) {
  std::vector<Literal> result;
  ForEachArray(value, [&result](const Literal& array) { result.push_back(array); });
  return result;
}

bool Succeeded(Status status) {
  EXPECT_TRUE(status.ok()) << Concat({status});
  return status.ok();
}

}  // namespace

std::string PassTest::Outline(const Module& module) { return Outliner(*module.entry(), "").text(); }

int PassTest::Count(const Module& module, Opcode opcode) {
  int count = 0;
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) count += op->Is(opcode) ? 1 : 0;
  }
  return count;
}

Module* PassTest::Parse(const std::string& text) {
  const std::string whole = std::string("HloModule test") + kReducers +
                            (HasEntry(text) ? text : "ENTRY main {\n" + text + "\n}");
  const StatusOr<Module*> module = ParseHlo(arena_.CopyText(whole), arena_);
  if (!Succeeded(module.status())) return nullptr;
  if (weight_count_ == 0) return *module;
  const auto weights = arrays::SeededArguments(**module, values_, 1, arena_);
  if (!Succeeded(weights.status())) return nullptr;
  return Succeeded(BindWeights(**module, {weights->data(), weight_count_})) ? *module : nullptr;
}

void PassTest::ExpectSameValues(const Module& before, const Module& after) {
  constexpr uint64_t kSeeds = 8;
  for (uint64_t seed = 0; seed < kSeeds; ++seed) {
    TempArena temp(arena_);
    const auto arguments = arrays::SeededArguments(before, values_, seed, temp);
    ASSERT_TRUE(Succeeded(arguments.status()));
    const StatusOr<Literal> want = EvaluateModule(before, *arguments, temp);
    ASSERT_TRUE(Succeeded(want.status()));
    const StatusOr<Literal> got = EvaluateModule(after, *arguments, temp);
    ASSERT_TRUE(Succeeded(got.status()));
    ASSERT_TRUE(got->shape() == want->shape());
    const std::vector<Literal> wanted = Arrays(*want);
    const std::vector<Literal> gotten = Arrays(*got);
    for (size_t i = 0; i < wanted.size(); ++i) {
      ASSERT_EQ(arrays::Difference(gotten[i], wanted[i], tolerance_).value_or(""), "");
    }
  }
}

Module* PassTest::Rewrite(const std::string& text) {
  const Module* before = Parse(text);
  if (before == nullptr) return nullptr;
  Module* after = *CloneModule(*before, arena_);
  if (!Succeeded(RunPasses(*after, passes_, /*verify=*/true))) return nullptr;
  ExpectSameValues(*before, *after);
  const auto fault = SweepAllocations([&](Arena& arena) -> Status {
    PICOHLO_ASSIGN_OR_RETURN(Module* const copy, CloneModule(*before, arena));
    for (const Pass& pass : passes_) PICOHLO_RETURN_IF_ERROR(pass.Run(*copy).status());
    return OkStatus();
  });
  EXPECT_EQ(fault.value_or(""), "");
  return after;
}

void PassTest::ExpectRewrite(const std::string& before, const std::string& after) {
  SCOPED_TRACE(before);
  std::string expected = after;
  if (!HasEntry(after)) {
    expected = before + "\n" + after;
    expected.erase(expected.find("ROOT"), 4);
  }
  const Module* got = Rewrite(before);
  const Module* want = Parse(expected);
  if (got != nullptr && want != nullptr) {
    EXPECT_EQ(Outline(*got), Outline(*want));
  }
}

void PassTest::ExpectUnchanged(const std::string& text) {
  SCOPED_TRACE(text);
  Module* module = Parse(text);
  if (module == nullptr) return;
  const std::string before = Outline(*module);
  for (const Pass& pass : passes_) {
    const StatusOr<bool> changed = pass.Run(*module);
    ASSERT_TRUE(Succeeded(changed.status()));
    EXPECT_FALSE(*changed) << pass.name;
  }
  EXPECT_EQ(Outline(*module), before);
}

}  // namespace picohlo::test
