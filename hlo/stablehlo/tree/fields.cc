#include "hlo/stablehlo/tree/fields.h"

namespace picohlo::stablehlo {

void Fields::AddAll(Node* dictionary, Unknown unknown) {
  if (dictionary == nullptr) return;
  for (const Item& item : in_->Items(*dictionary, Node::Kind::kDictionary))
    Add(item.name, item.value, unknown);
}

void Fields::CheckAllKnown(std::string_view op) const {
  for (const Field& field : fields_) {
    if (field.must_be_read)
      return in_->Fail(field.value->at, {op, " does not take this ", field.name});
  }
}

bool Fields::HasDialectAttributes() const {
  for (const Field& field : fields_) {
    if (field.name.starts_with("mhlo.") || field.name.starts_with("sdy.")) return true;
  }
  return false;
}

Node* Fields::Find(std::string_view names) {
  if (fields_.empty() || !in_->ok()) return nullptr;
  for (size_t start = 0, end = 0; start < names.size(); start = end + 1) {
    end = names.find(' ', start);
    if (end == std::string_view::npos) end = names.size();
    const std::string_view name(names.data() + start, end - start);
    for (Field& field : fields_) {
      if (!SameName(field.name, name)) continue;
      field.must_be_read = false;
      return field.value;
    }
  }
  return nullptr;
}

int64_t Fields::Integer(std::string_view names, int64_t otherwise) {
  Node* node = Find(names);
  return node != nullptr ? in_->Integer(*node) : otherwise;
}

bool Fields::Bool(std::string_view names, bool otherwise) {
  Node* node = Find(names);
  return node != nullptr ? in_->Bool(*node) : otherwise;
}

Dims Fields::Integers(std::string_view names) {
  Node* node = Find(names);
  return node != nullptr ? in_->Integers(*node) : Dims();
}

std::string_view Fields::Text(std::string_view names) {
  Node* node = Find(names);
  return node != nullptr ? in_->Text(*node) : "";
}

List<Item> Fields::Items(std::string_view names) {
  Node* node = Find(names);
  return node != nullptr ? in_->Items(*node) : List<Item>();
}

std::string_view Fields::Spelling(std::string_view names) {
  Node* node = Find(names);
  return node != nullptr ? in_->Spell(*node) : "";
}

}  // namespace picohlo::stablehlo
