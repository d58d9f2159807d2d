#include "hlo/ir/instruction.h"

#include <cstring>

#include "hlo/ir/module.h"

namespace picohlo {

int Use::operand_index() const { return static_cast<int>(this - user_->operand_uses()); }

bool Instruction::Initialize(Arena& arena, const InstructionSpec& spec) {
  const uint64_t operand_bytes = uint64_t{sizeof(void*) + sizeof(Use)} * spec.operands.size();
  const uint64_t callee_bytes = uint64_t{sizeof(void*)} * spec.callees.size();
  operands_ =
      static_cast<Instruction**>(arena.Allocate(operand_bytes + callee_bytes, alignof(Use)));
  if (operands_ == nullptr || !CopyAttributes(arena, {}, spec.attributes)) return false;
  opcode_ = spec.opcode;
  shape_ = spec.shape;
  operand_count_ = spec.operands.size();
  for (int i = 0; i < spec.operands.size(); ++i) {
    operands_[i] = nullptr;
    (new (operand_uses() + i) Use())->user_ = this;
    SetOperand(i, spec.operands[i]);
  }
  callee_count_ = spec.callees.size();
  callees_ = reinterpret_cast<Computation**>(operand_uses() + spec.operands.size());
  for (int i = 0; i < spec.callees.size(); ++i) callees_[i] = spec.callees[i];
  return true;
}

bool Instruction::CopyAttributes(Arena& arena, List<Attribute> kept, List<Attribute> added) {
  if (added.empty()) return true;
  auto* sorted = arena.AllocateArray<Attribute>(kept.size() + added.size());
  if (sorted == nullptr) return false;
  int count = 0;
  for (const Attribute& attribute : kept) sorted[count++] = attribute;
  for (Attribute attribute : added) {
    int others = 0;
    for (int i = 0; i < count; ++i) {
      if (sorted[i].id != attribute.id) sorted[others++] = sorted[i];
    }
    count = others;
    if (attribute.is_default()) continue;
    if (!attribute.is_number()) {
      void* copy = arena.Allocate(attribute.bytes, alignof(int64_t));
      if (copy == nullptr) return false;
      attribute.data = std::memcpy(copy, attribute.data, attribute.bytes);
    }
    int position = count++;
    for (; position > 0 && sorted[position - 1].id > attribute.id; --position) {
      sorted[position] = sorted[position - 1];
    }
    sorted[position] = attribute;
  }
  attributes_ = sorted;
  attribute_count_ = static_cast<uint8_t>(count);
  return true;
}

bool Instruction::is_root() const { return parent_ != nullptr && parent_->root() == this; }

void Instruction::SetOperand(int64_t i, Instruction* value) {
  PICOHLO_ASSERT_INDEX(i, operand_count_);
  Use& use = operand_uses()[i];
  if (operands_[i] != nullptr) {
    *use.link_to_this_ = use.next_;
    if (use.next_ != nullptr) use.next_->link_to_this_ = use.link_to_this_;
  }
  operands_[i] = value;
  if (value == nullptr) return;
  use.next_ = value->first_use_;
  if (use.next_ != nullptr) use.next_->link_to_this_ = &use.next_;
  use.link_to_this_ = &value->first_use_;
  value->first_use_ = &use;
}

Instruction* Instruction::sole_user() const {
  const bool one_use = first_use_ != nullptr && first_use_->next_ == nullptr;
  return one_use && !is_root() ? first_use_->user_ : nullptr;
}

void Instruction::ReplaceAllUsesWith(Instruction* value) {
  if (value == this) return;
  for (Use* use : uses()) {
    if (use->user_ != value) use->user_->SetOperand(use->operand_index(), value);
  }
  if (is_root()) parent_->set_root(value);
}

const Attribute* Instruction::Find(AttributeId id) const {
  for (const Attribute& attribute : attributes()) {
    if (attribute.id == id) return &attribute;
  }
  return nullptr;
}

Status Instruction::Set(const Attribute& attribute) {
  if (parent_ == nullptr) return {StatusCode::kInternal, "changed a removed instruction"};
  CopyAttributes(parent_->arena(), attributes(), {attribute});
  return parent_->arena().status();
}

bool Instruction::has_side_effect() const {
  // Another partition may need a collective whose result this one's constants make dead.
  if (Info(opcode_).Has(OpInfo::kSideEffect) || Info(opcode_).Has(OpInfo::kCollective)) return true;
  for (const Computation* computation : callees()) {
    if (computation->has_side_effect()) return true;
  }
  return Is(Opcode::kCustomCall) && Get(attr::kHasSideEffect);
}

void AppendTo(TextWriter& out, const Instruction& instruction) {
  out << instruction.opcode();
  if (!instruction.name().empty()) out << " %" << instruction.name();
  if (instruction.line() > 0) out << " (line " << instruction.line() << ")";
}

}  // namespace picohlo
