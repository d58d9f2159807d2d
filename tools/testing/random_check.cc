#include "tools/testing/random_check.h"

#include <algorithm>
#include <vector>

#include "hlo/build/builder.h"
#include "hlo/shapes/verifier.h"
#include "hlo/text/parser.h"
#include "hlo/text/printer.h"
#include "passes/dce.h"
#include "tools/testing/differential.h"
#include "tools/testing/generator/generator.h"

namespace picohlo::test {
namespace {

using arrays::Concat;
using Fault = std::optional<std::string>;

bool SameInstruction(const Instruction& a, const Instruction& b, const std::vector<int>& partner) {
  const auto same_operand = [&](auto* x, auto* y) { return partner[x->id()] == y->id(); };
  const auto same_callee = [&](auto* x, auto* y) { return same_operand(x->root(), y->root()); };
  return a.opcode() == b.opcode() && a.shape() == b.shape() && a.is_root() == b.is_root() &&
         a.attributes() == b.attributes() &&
         std::ranges::equal(a.operands(), b.operands(), same_operand) &&
         std::ranges::equal(a.callees(), b.callees(), same_callee);
}

std::vector<Instruction*> AllInstructions(const Module& module) {
  std::vector<Instruction*> all;
  for (const Computation* computation : module.computations()) {
    for (Instruction* instruction : computation->instructions()) all.push_back(instruction);
  }
  return all;
}

// The text must parse to the very module that it was printed from.
Fault FindRoundTripFault(const Module& module, const std::string& text) {
  const StatusOr<Module*> parsed = ParseHlo(text, module.arena());
  if (!parsed.ok()) return Concat({"parsing: ", parsed.status()});
  const std::vector<Instruction*> before = AllInstructions(module);
  const std::vector<Instruction*> after = AllInstructions(**parsed);
  if (before.size() != after.size()) return "printing and parsing changed the instruction count";
  std::vector<int> partner(module.id_limit());
  for (size_t i = 0; i < before.size(); ++i) {
    if (!SameInstruction(*before[i], *after[i], partner)) {
      return Concat({"printing and parsing changed ", *after[i]});
    }
    partner[before[i]->id()] = after[i]->id();
  }
  const auto same_alias = [](Alias a, Alias b) {
    return a.result_leaf == b.result_leaf && a.parameter_leaf == b.parameter_leaf;
  };
  if (std::ranges::is_permutation(module.aliases, (*parsed)->aliases, same_alias)) return {};
  return "printing and parsing changed the aliases";
}

bool IsApproximate(const Instruction& x) {
  using enum Opcode;
  if (x.Is(kGetTupleElement)) return IsApproximate(*x.operand(0));
  return List<Opcode>({kAttention, kBatchNormGrad, kBatchNormInference, kBatchNormTraining,
                       kCholesky, kFft, kGelu, kTriangularSolve})
      .Contains(x.opcode());
}

// A module on which the engines disagree, which is cut down while they still do.
class Shrinker {
 public:
  Shrinker(std::string text, const EngineOptions& options, std::string fault)
      : text_(std::move(text)), options_(options), fault_(std::move(fault)) {}

  std::string Report() {
    Shrink();
    return Concat({fault_.c_str(), "\n.weights = ", options_.weights, ", .weights_in_place = ",
                   options_.weights_in_place ? "true" : "false", ", .values = Values::",
                   options_.values == Values::kAwkward ? "kAwkward" : "kSmallIntegers",
                   ", .seed = ", options_.seed, "\n", text_.c_str()});
  }

 private:
  using Edit = FunctionRef<bool(Builder&, Instruction*)>;

  void Shrink() {
    TryOptions([](EngineOptions& options) { options.weights = 0; });
    TryOptions([](EngineOptions& options) { options.values = Values::kSmallIntegers; });
    const EngineOptions stated = options_;
    const size_t size = text_.size();
    options_.result_tolerances.clear();
    TryEverywhere([](Builder& b, Instruction* x) {
      b.computation()->module().aliases.clear();
      return !x->is_root() && !IsApproximate(*x) && b.SetRoot(x).ok();
    });
    if (text_.size() == size) options_ = stated;
    // A parameter keeps sums exact only if it is small.
    if (options_.values != Values::kSmallIntegers) return;
    TryEverywhere([](Builder& b, Instruction* x) {
      if (!x->shape().is_array() || x->operands().empty() || !x->has_uses()) return false;
      return b.Replace(x, b.Parameter(b.computation()->parameter_count(), x->shape())).ok();
    });
  }

  void TryOptions(FunctionRef<void(EngineOptions&)> change) {
    EngineOptions options = options_;
    change(options);
    if (const Fault fault = FindDisagreement(text_, options)) {
      options_ = options;
      fault_ = *fault;
    }
  }

  // Tries an edit at each instruction of the entry, and starts again when one is kept.
  void TryEverywhere(Edit edit) {
    for (int position = 0;; ++position) {
      HeapArena arena;
      const StatusOr<Module*> module = ParseHlo(text_, arena);
      if (!module.ok() || position >= (*module)->entry()->instruction_count()) return;
      Instruction* x = (*module)->entry()->first();
      for (int i = 0; i < position; ++i) x = x->next();
      Builder b = Builder::Before(x);
      if (!edit(b, x) || !EliminateDeadCode(**module).ok()) continue;
      std::string text = ModuleText(**module);
      const Fault fault = text.size() < text_.size() ? FindDisagreement(text, options_) : Fault();
      if (!fault) continue;
      text_ = std::move(text);
      fault_ = *fault;
      position = -1;
    }
  }

  std::string text_;
  EngineOptions options_;
  std::string fault_;
};

}  // namespace

std::string ModuleText(const Module& module) {
  std::string text(size_t{1} << 14, '\0');
  while (true) {
    TextWriter writer(text.data(), text.size());
    if (const Status status = PrintHlo(module, writer); !status.ok()) return Concat({status});
    text.resize(writer.needed_bytes());
    if (!writer.truncated()) return text;
  }
}

std::optional<std::string> CheckRandomProgram(uint64_t seed) {
  HeapArena arena(size_t{1} << 20);
  const StatusOr<RandomProgram> program = GenerateProgram(seed, arena);
  if (!program.ok()) return Concat({"generating: ", program.status()});
  const Status verified = Verify(*program->module);
  if (!verified.ok()) return Concat({"verifying: ", verified});
  const std::string text = ModuleText(*program->module);
  if (const Fault fault = FindRoundTripFault(*program->module, text)) return *fault + "\n" + text;
  const Fault fault = FindDisagreement(text, program->options);
  return fault ? Fault(Shrinker(text, program->options, *fault).Report()) : std::nullopt;
}

}  // namespace picohlo::test
