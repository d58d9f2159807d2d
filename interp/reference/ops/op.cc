#include "interp/reference/ops/op.h"

#include <algorithm>

namespace picohlo::reference {

void Output::Fill(const void* element) const {
  for (int64_t i = 0, n = count(); i < n; ++i) Set(i, element);
}

Op::~Op() {
  while (last_scratch_ != nullptr) {
    const std::byte* block = last_scratch_;
    std::memcpy(&last_scratch_, block, sizeof(last_scratch_));
    interpreter_.pool().Free(block);
  }
}

std::byte* Op::ScratchBytes(uint64_t bytes) {
  constexpr uint64_t kLinkBytes = ValuePool::kAlignment;
  std::byte* block = interpreter_.pool().Allocate(std::max(bytes, bytes + kLinkBytes));
  if (block == nullptr) return nullptr;
  std::memcpy(block, &last_scratch_, sizeof(last_scratch_));
  last_scratch_ = block;
  return block + kLinkBytes;
}

ScalarCall::ScalarCall(Op& op, int callee)
    : interpreter_(op.interpreter()),
      computation_(*op.instruction().callee(callee)),
      arguments_(op.Scratch<Literal>(computation_.parameter_count())),
      results_(op.Scratch<Element>(computation_.root()->shape().leaf_count())) {
  if (arguments_ == nullptr) return;
  for (const Instruction* parameter : computation_.parameters()) {
    const std::byte* element = interpreter_.pool().Allocate(sizeof(Element));
    new (arguments_ + argument_count_++) Literal(parameter->shape(), element);
  }
}

ScalarCall::~ScalarCall() {
  for (int i = 0; i < argument_count_; ++i) interpreter_.pool().Release(arguments_[i]);
}

Status ScalarCall::Run() {
  PICOHLO_ASSIGN_OR_RETURN(const Literal value, interpreter_.CallUnobserved(
                                                    computation_, {arguments_, argument_count_}));
  Element* next = results_;
  ForEachArray(value, [&](const Literal& scalar) {
    std::memcpy(next++, scalar.data(), ByteWidth(scalar.type()));
  });
  interpreter_.pool().Release(value);
  return OkStatus();
}

}  // namespace picohlo::reference
