#ifndef PICOHLO_HLO_IR_INSTRUCTION_H_
#define PICOHLO_HLO_IR_INSTRUCTION_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/assert.h"
#include "hlo/base/list.h"
#include "hlo/base/status.h"
#include "hlo/ir/attribute.h"
#include "hlo/ir/intrusive_list.h"
#include "hlo/ir/opcode.h"
#include "hlo/types/shape.h"

namespace picohlo {

class Computation;
class Instruction;
class Sharding;

// One operand of one instruction, and a link in the list of that value's uses.
class Use {
 public:
  Instruction* user() const { return user_; }
  int operand_index() const;

 private:
  friend class Instruction;

  Instruction* user_ = nullptr;
  Use* next_ = nullptr;
  Use** link_to_this_ = nullptr;
};

// What makes an instruction. Its lists are copied.
struct InstructionSpec {
  Opcode opcode = Opcode::kTuple;
  Shape shape;
  List<Instruction*> operands;
  List<Attribute> attributes;
  List<Computation*> callees;
};

// An op and the value that it gives. Make one with a Builder.
class Instruction {
 public:
  Opcode opcode() const { return opcode_; }
  bool Is(Opcode opcode) const { return opcode_ == opcode; }
  // Unique in the module and below its id_limit(): the index for side tables.
  int id() const { return id_; }
  // Null once it is removed.
  Computation* parent() const { return parent_; }
  Instruction* previous() const { return previous_; }
  Instruction* next() const { return next_; }
  bool is_root() const;

  Shape shape() const { return shape_; }
  ElementType type() const { return shape_.type(); }
  Dims dims() const { return shape_.dims(); }
  int rank() const { return shape_.rank(); }
  void set_shape(Shape shape) { shape_ = shape; }

  int operand_count() const { return operand_count_; }
  Instruction* operand(int64_t i) const {
    PICOHLO_ASSERT_INDEX(i, operand_count_);
    return operands_[i];
  }
  List<Instruction*> operands() const { return {operands_, operand_count_}; }
  void SetOperand(int64_t i, Instruction* value);

  // Being the root is not a use. The order is deterministic, but has no meaning.
  auto uses() const { return IntrusiveList<Use, &Use::next_>(first_use_); }
  bool has_uses() const { return first_use_ != nullptr; }
  // The user, if there is exactly one use and this is not the root; else null.
  Instruction* sole_user() const;
  // Every use but those by `value` itself, and being the root, pass to `value`.
  void ReplaceAllUsesWith(Instruction* value);

  // Those that are not at their default, ordered by id.
  List<Attribute> attributes() const { return {attributes_, attribute_count_}; }
  const Attribute* Find(AttributeId id) const;
  template <typename T>
  T Get(AttributeKey<T> key) const {
    return key.Decode(Find(key.id));
  }
  Status Set(const Attribute& attribute);
  Dims dimensions() const { return Get(attr::kDimensions); }
  // The value of a constant.
  const Literal& literal() const {
    PICOHLO_ASSERT(Is(Opcode::kConstant), "only a constant has a literal");
    return *Get(attr::kLiteral);
  }

  List<Computation*> callees() const { return {callees_, callee_count_}; }
  Computation* callee(int64_t i = 0) const {
    PICOHLO_ASSERT_INDEX(i, callee_count_);
    return callees_[i];
  }
  void set_callee(int64_t i, Computation* callee) {
    PICOHLO_ASSERT_INDEX(i, callee_count_);
    callees_[i] = callee;
  }

  // It must run even if nothing uses it: by its own nature, or that of what it calls.
  bool has_side_effect() const;

  // Null if there is none. See hlo/sharding.
  const Sharding* sharding() const { return sharding_; }
  void set_sharding(const Sharding* sharding) { sharding_ = sharding; }

  // For people: none of these affects a result, and the setters keep the views that they are given.
  // A name may be empty, and need not be unique.
  std::string_view name() const { return name_; }
  void set_name(std::string_view name) { name_ = name; }
  // The `op_name` of the metadata, such as "jit(f)/Dense_0/dot_general".
  std::string_view source() const { return source_; }
  void set_source(std::string_view source) { source_ = source; }
  // In the text that it came from, or 0.
  int line() const { return line_; }
  void set_line(int line) { line_ = line; }

 private:
  friend class Computation;
  friend class Module;
  friend class Use;

  bool Initialize(Arena& arena, const InstructionSpec& spec);
  bool CopyAttributes(Arena& arena, List<Attribute> kept, List<Attribute> added);
  // They follow the operands in memory.
  Use* operand_uses() const { return reinterpret_cast<Use*>(operands_ + operand_count_); }

  Opcode opcode_ = Opcode::kConstant;
  uint8_t attribute_count_ = 0;
  int id_ = 0;
  int operand_count_ = 0;
  int callee_count_ = 0;
  int line_ = 0;
  Instruction* previous_ = nullptr;
  Instruction* next_ = nullptr;
  Use* first_use_ = nullptr;
  Computation* parent_ = nullptr;
  Shape shape_;
  Instruction** operands_ = nullptr;
  const Attribute* attributes_ = nullptr;
  Computation** callees_ = nullptr;
  const Sharding* sharding_ = nullptr;
  std::string_view name_;
  std::string_view source_;
};

// For messages: "reshape %flat (line 14)".
void AppendTo(TextWriter& out, const Instruction& instruction);

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_INSTRUCTION_H_
