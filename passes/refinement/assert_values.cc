#include "passes/refinement/assert_values.h"

#include "hlo/build/builder.h"
#include "hlo/dynamic/size_calls.h"
#include "hlo/text/write_text.h"

namespace picohlo {
namespace {

void AssertValues(Builder& b, Instruction* input, List<int64_t> values, Arena& arena) {
  Instruction* flat = b.Reshape(input, {values.size()});
  Instruction* holds = b.Scalar(ElementType::kPred, 1);
  for (int i = 0; i < values.size(); ++i) {
    Instruction* given = b.Reshape(b.SliceInDim(flat, 0, i, i + 1), {});
    Instruction* wanted = b.ScalarFromBits(input->type(), static_cast<uint64_t>(values[i]));
    holds = b.And(holds, b.Compare(given, Comparison::kEq, wanted));
  }
  const std::string_view message = WriteText(arena, [&](TextWriter& out) {
    out << "\"sizes depend on parameter " << input->Get(attr::kParameterNumber)
        << ", so it must have the value that it had when compiling:";
    for (const int64_t value : values) out << ' ' << value;
    out << '"';
  });
  b.Op(Shape::Token(), Opcode::kCustomCall, {holds},
       {attr::kCustomCallTarget(kAssertSizes), attr::kHasSideEffect(true),
        attr::kBackendConfig(message)});
}

}  // namespace

Status AssertInputValues(Module& module, List<InputShape> inputs) {
  Computation* entry = module.entry();
  Instruction* root = entry->root();
  Builder b(entry);
  int index = 0;
  for (Instruction* parameter : entry->parameters()) {
    if (parameter->shape().is_array() && index < inputs.size() && !inputs[index].values.empty()) {
      AssertValues(b, parameter, inputs[index].values, module.arena());
    }
    parameter->shape().ForEachLeaf([&](Shape shape) { index += shape.is_array() ? 1 : 0; });
  }
  entry->set_root(root);
  return b.ok() ? module.arena().status() : b.status();
}

}  // namespace picohlo
