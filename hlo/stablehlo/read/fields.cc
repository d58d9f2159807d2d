#include "hlo/stablehlo/read/fields.h"

#include "hlo/stablehlo/read/elements.h"

namespace picohlo::stablehlo {
namespace {

// No op can take a longer list of one number.
constexpr int64_t kMaxSplat = int64_t{2} * kMaxRank;

}  // namespace

void Fields::Clear() {
  fields_.clear();
  numbers_.clear();
}

bool Fields::HasDialectAttributes() const {
  for (const Field& field : fields_) {
    if (field.name.starts_with("mhlo.") || field.name.starts_with("sdy.")) return true;
  }
  return false;
}

void Fields::AddHere(std::string_view name, Unknown unknown) {
  fields_.push_back({name, in_->Position(), unknown == Unknown::kRefused});
}

void Fields::ReadDictionary(Unknown unknown) {
  const char closer = in_->Consume('<') ? '>' : '}';
  if (closer == '}') in_->Expect('{');
  for (int i = 0; in_->HasItem(i, closer); ++i) {
    const std::string_view name = in_->Peek() == '"' ? in_->Quoted() : in_->Identifier();
    if (name.empty()) return in_->FailExpecting("an attribute's name");
    if (in_->Consume('=')) {
      AddHere(name, unknown);
      in_->SkipAttribute();
    } else {
      fields_.push_back({name, nullptr, unknown == Unknown::kRefused});
    }
  }
}

void Fields::Unfold(std::string_view names, Unknown unknown) {
  if (!Seek(names)) return;
  if (in_->Peek() == '#') in_->NameAfter('#');
  ReadDictionary(unknown);
}

void Fields::CheckAllKnown(std::string_view op) const {
  for (const Field& field : fields_) {
    if (!field.must_be_read) continue;
    const char* at = field.value != nullptr ? field.value : field.name.data();
    return in_->Fail(at, {op, " does not take this ", field.name});
  }
}

Fields::Field* Fields::Find(std::string_view names) {
  if (fields_.empty()) return nullptr;
  while (!names.empty()) {
    const std::string_view name = TakeWord(names);
    for (Field& field : fields_) {
      if (!SameName(field.name, name)) continue;
      field.must_be_read = false;
      return &field;
    }
  }
  return nullptr;
}

bool Fields::Seek(std::string_view names) {
  const Field* field = Find(names);
  if (field == nullptr || !in_->ok()) return false;
  if (field->value == nullptr) in_->Fail(field->name.data(), {field->name, " needs a value"});
  in_->MoveTo(field->value);
  in_->FollowAlias();
  return in_->ok();
}

int64_t Fields::Integer(std::string_view names, int64_t otherwise) {
  if (!Seek(names)) return otherwise;
  const int64_t value = in_->Integer();
  if (in_->ConsumeAdjacent('.') || in_->ConsumeAdjacent('x')) {
    in_->Fail(in_->Position(), {"expected a decimal integer"});
  }
  return value;
}

bool Fields::Bool(std::string_view names, bool otherwise) {
  const Field* field = Find(names);
  if (field == nullptr) return otherwise;
  return field->value == nullptr || (Seek(names) && (in_->ConsumeWord("unit") || in_->Bool()));
}

void Fields::ReadList(char closer, int depth) {
  for (int i = 0; in_->HasItem(i, closer); ++i) {
    if (depth < 2 && in_->Consume('[')) {
      ReadList(']', depth + 1);
    } else {
      const bool is_bool = in_->Peek() == 't' || in_->Peek() == 'f';
      numbers_.push_back(is_bool ? int64_t{in_->Bool()} : in_->Integer());
      if (in_->Consume(':')) in_->Word();
    }
  }
}

Dims Fields::ReadIntegers(int64_t* row_size) {
  const int first = numbers_.size();
  const char* at = in_->Position();
  if (in_->Consume('[')) {
    ReadList(']', 1);
  } else if (in_->Consume("array<")) {
    in_->Word();
    in_->Consume(':');
    ReadList('>', 2);
  } else if (in_->Peek() == 'd') {
    const Elements list = ReadElements(*in_, in_->temp());
    const Shape shape = list.shape;
    if (list.data == nullptr || IsFloat(RealType(shape.type())) ||
        (list.is_splat && shape.element_count() > kMaxSplat)) {
      in_->Fail(at, {"expected a short list of integers"});
      return {};
    }
    if (row_size != nullptr && shape.rank() > 0) *row_size = shape.dims().back();
    for (int64_t i = 0; i < shape.element_count(); ++i) {
      numbers_.push_back(Literal(shape, list.data).GetInteger(list.is_splat ? 0 : i));
    }
  } else {
    numbers_.push_back(in_->Integer());
  }
  return in_->ok() ? numbers_.list().from(first) : Dims();
}

int Fields::ReadEnum(std::string_view spellings) {
  if (in_->Peek() == '#') {
    in_->NameAfter('#');
    in_->Expect('<');
    in_->Consume('"');
    const char* first = in_->Position();
    in_->Word();
    if (in_->Peek() == '>') in_->MoveTo(first);  // As in `#mhlo.rng_algorithm<DEFAULT>`.
  }
  in_->Consume('"');
  const char* at = in_->Position();
  const std::string_view word = in_->Word();
  std::string_view rest = spellings;
  for (int i = 0; !rest.empty(); ++i) {
    if (TakeWord(rest) == word) return i;
  }
  in_->Fail(at, {"expected one of ", spellings, ", found '", word, "'"});
  return 0;
}

}  // namespace picohlo::stablehlo
