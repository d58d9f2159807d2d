// What the rule of an op has to work with.
#ifndef PICOHLO_INTERP_REFERENCE_OPS_OP_H_
#define PICOHLO_INTERP_REFERENCE_OPS_OP_H_

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "hlo/ir/computation.h"
#include "hlo/types/literal.h"
#include "interp/reference/interpreter.h"
#include "interp/reference/ops/indices.h"

namespace picohlo::reference {

// An array that is being written.
class Output {
 public:
  Output() = default;
  explicit Output(Literal array) : array_(array) {}

  const Literal& literal() const { return array_; }
  ElementType type() const { return array_.type(); }
  Dims dims() const { return array_.shape().dims(); }
  int rank() const { return array_.shape().rank(); }
  int64_t count() const { return array_.shape().element_count(); }

  std::byte* at(int64_t position) const { return const_cast<std::byte*>(array_.at(position)); }
  std::byte* at(Dims index) const { return at(Position(dims(), index)); }
  void Set(int64_t position, const void* element) const {
    std::memcpy(at(position), element, ByteWidth(type()));
  }
  void Set(Dims index, const void* element) const { Set(Position(dims(), index), element); }
  void Fill(const void* element) const;

 private:
  Literal array_;
};

// One evaluation of an instruction: its operands, room for its result, and scratch.
class Op {
 public:
  Op(Interpreter& interpreter, const Instruction& instruction, List<Literal> operands,
     Literal result)
      : interpreter_(interpreter),
        instruction_(instruction),
        operands_(operands),
        result_(result) {}
  Op(const Op&) = delete;
  Op& operator=(const Op&) = delete;
  ~Op();

  Interpreter& interpreter() const { return interpreter_; }
  const Instruction& instruction() const { return instruction_; }
  template <typename T>
  T Get(AttributeKey<T> key) const {
    return key.id == override_.id ? key.Decode(&override_) : instruction_.Get(key);
  }
  // Get() then gives this in place of the instruction's own attribute.
  void Override(const Attribute& attribute) { override_ = attribute; }

  List<Literal> operands() const { return operands_; }
  const Literal& operand(int64_t i) const { return operands_[i]; }
  Dims operand_dims(int64_t i) const { return operands_[i].shape().dims(); }
  const Literal& result() const { return result_; }
  // The elements of the result if it is a tuple, and otherwise the result itself.
  List<Literal> results() const {
    return result_.shape().is_tuple() ? result_.elements() : List<Literal>(&result_, 1);
  }
  // The result, or an element of it if it is a tuple.
  Output out(int64_t i = 0) const {
    return Output(result_.shape().is_tuple() ? result_.elements()[i] : result_);
  }

  // Uninitialised memory, aligned to 16 bytes, that lasts as long as the Op; or null.
  std::byte* ScratchBytes(uint64_t bytes);
  template <typename T>
  T* Scratch(int64_t count) {
    return reinterpret_cast<T*>(ScratchBytes(static_cast<uint64_t>(count) * sizeof(T[1])));
  }
  // Not OK once scratch has run out.
  Status status() const { return interpreter_.arena().status(); }

 private:
  Interpreter& interpreter_;
  const Instruction& instruction_;
  List<Literal> operands_;
  Literal result_;
  Attribute override_;
  // Each block of scratch starts with the address of the one before.
  std::byte* last_scratch_ = nullptr;
};

// Calls one of an op's computations, which takes and gives scalars, again and again.
class ScalarCall {
 public:
  // Check the op's status() afterwards.
  explicit ScalarCall(Op& op, int callee = 0);
  ScalarCall(const ScalarCall&) = delete;
  ScalarCall& operator=(const ScalarCall&) = delete;
  ~ScalarCall();

  // Copies an element, which stays the argument until it is set again.
  void Set(int parameter, const void* element) { Output(arguments_[parameter]).Set(0, element); }
  std::byte* argument(int parameter) const { return Output(arguments_[parameter]).at(0); }
  Status Run();
  // These last until the next Run().
  const std::byte* result(int i = 0) const { return results_[i].bytes; }
  bool is_true() const { return LoadInteger(ElementType::kPred, result()) != 0; }

 private:
  struct Element {
    std::byte bytes[16];
  };

  Interpreter& interpreter_;
  const Computation& computation_;
  Literal* arguments_;
  Element* results_;
  int argument_count_ = 0;
};

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_OPS_OP_H_
