#include "hlo/text/parse/attribute_parser.h"

#include <algorithm>
#include <string_view>

#include "hlo/text/parse/element_parser.h"
#include "hlo/text/parse/group_parser.h"
#include "hlo/text/parse/literal_parser.h"
#include "hlo/text/window_fields.h"

namespace picohlo {
namespace {

// Slices, paddings and windows are gathered as plain numbers.
static_assert(sizeof(SliceDim) == 3 * sizeof(int64_t) && sizeof(PadDim) == 3 * sizeof(int64_t));

bool SameIgnoringCase(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); ++i) {
    if (ToLower(a[i]) != ToLower(b[i])) return false;
  }
  return true;
}

}  // namespace

Attribute AttributeParser::Parse(AttributeId id) {
  const int first = numbers_.size();
  const AttributeKey<int64_t> number{id, 0};
  const AttributeKey<std::string_view> text{id, 0};
  switch (Info(id).kind) {
    case AttributeKind::kInteger:
      return number(in_.Integer());
    case AttributeKind::kBool:
      return number(in_.Bool() ? 1 : 0);
    case AttributeKind::kEnum:
      return number(id == AttributeId::kPrecision ? ParsePrecision() : ParseEnum(Info(id)));
    case AttributeKind::kFloat: {
      uint32_t bits = 0;
      ParseElement(in_, ElementType::kF32, &bits);
      return number(bits);
    }
    case AttributeKind::kString:
      return text(in_.String());
    case AttributeKind::kRaw:
      return text(in_.Peek() == '{' ? in_.SkipNested() : in_.SkipString());
    case AttributeKind::kLiteral:
      literal_ = ParseLiteral(in_, shapes_, Shape());
      return attr::kLiteral(&literal_);
    case AttributeKind::kDims:
      in_.Expect('{');
      for (int i = 0; in_.HasItem(i, '}'); ++i) {
        CheckRank(in_, i);
        numbers_.push_back(in_.Integer());
      }
      break;
    case AttributeKind::kDimLabels:
      ParseDimLabels();
      break;
    case AttributeKind::kGroups:
      ParseGroups(in_, numbers_);
      break;
    case AttributeKind::kSlice:
      ParseSlice();
      break;
    case AttributeKind::kPadding:
      ParsePadding();
      break;
    case AttributeKind::kWindow:
      ParseWindow();
      break;
  }
  return AttributeKey<Dims>{id, 0}(numbers_.list().from(first));
}

int64_t AttributeParser::ParseEnum(const AttributeInfo& info) {
  const std::string_view word = in_.Word();
  std::string_view spellings = info.enum_spellings;
  for (int i = 0; !spellings.empty(); ++i) {
    if (SameIgnoringCase(TakeWord(spellings), word)) return i;
  }
  in_.Fail(word.data(), {info.name, " is '", word, "', not one of: ", info.enum_spellings});
  return 0;
}

// {default,highest}
int64_t AttributeParser::ParsePrecision() {
  int64_t highest = 0;
  in_.Expect('{');
  for (int i = 0; in_.HasItem(i, '}'); ++i) {
    highest = std::max(highest, ParseEnum(Info(AttributeId::kPrecision)));
  }
  return highest;
}

// b01f_01io->b01f
void AttributeParser::ParseDimLabels() {
  const std::string_view text = in_.Rest();
  size_t rank = 0;
  while (rank < text.size() && rank <= kMaxRank && text[rank] != '_') ++rank;
  const size_t starts[] = {0, rank + 1, 2 * rank + 3};
  bool valid = rank >= 2 && rank <= kMaxRank && text.size() >= starts[2] + rank &&
               std::string_view(text.data() + starts[2] - 2, 2) == "->";
  for (int part = 0; valid && part < 3; ++part) {
    const std::string_view labels(text.data() + starts[part], rank);
    for (size_t i = 0; valid && i < rank; ++i) {
      const size_t position = labels.find(kDimLabelLetters[part][i]);
      valid = position != std::string_view::npos;
      numbers_.push_back(static_cast<int64_t>(position));
    }
  }
  const size_t size = starts[2] + rank;
  if (!valid || (text.size() > size && IsNameCharacter(text[size]))) {
    return in_.Fail(text.data(), {"dim_labels must label each dimension of the input, kernel and "
                                  "output once, as b01f_01io->b01f does"});
  }
  in_.MoveTo(text.data() + size);
}

// {[0:4], [1:9:2]}
void AttributeParser::ParseSlice() {
  in_.Expect('{');
  for (int i = 0; in_.HasItem(i, '}'); ++i) {
    CheckRank(in_, i);
    in_.Expect('[');
    numbers_.push_back(in_.Integer());
    in_.Expect(':');
    numbers_.push_back(in_.Integer());
    numbers_.push_back(in_.Consume(':') ? in_.Integer() : 1);
    in_.Expect(']');
  }
}

// 0_0x1_-1_2, or nothing for a scalar.
void AttributeParser::ParsePadding() {
  if (!IsDigit(in_.Peek()) && in_.Peek() != '-') return;
  int rank = 0;
  do {
    CheckRank(in_, rank++);
    numbers_.push_back(in_.Integer());
    in_.Expect('_');
    numbers_.push_back(in_.Integer());
    numbers_.push_back(in_.ConsumeAdjacent('_') ? in_.Integer() : 0);
  } while (in_.ConsumeAdjacent('x'));
}

// {size=3x3 stride=2x2 pad=0_1x0_1}
void AttributeParser::ParseWindow() {
  const char* start = in_.Position();
  in_.Expect('{');
  const int first = numbers_.size();
  int rank = 0;
  InlineVector<std::string_view, kWindowFieldCount> seen;
  while (in_.ok() && !in_.Consume('}')) {
    const std::string_view name = in_.Name("a field of the window");
    if (seen.Contains(name)) in_.Fail(name.data(), {name, " is given twice"});
    in_.Expect('=');
    ParseWindowField(name, first, rank);
    if (in_.ok()) seen.push_back(name);
    in_.Consume(',');
  }
  if (rank > 0 && !seen.Contains("size")) in_.Fail(start, {"this window has no size"});
}

// The first field sets `rank`, and makes that many default dimensions from numbers_[first] on.
void AttributeParser::ParseWindowField(std::string_view name, int first, int& rank) {
  const WindowField* field = nullptr;
  for (const WindowField& candidate : kWindowFields) {
    if (name == candidate.name) field = &candidate;
  }
  if (field == nullptr) return in_.Fail(name.data(), {"a window has no field '", name, "'"});
  int count = 0;
  do {
    CheckRank(in_, count);
    if (rank == 0) numbers_.append(kDefaultWindowNumbers);
    if (!in_.ok()) return;
    if (rank > 0 && count == rank) return in_.Fail(name.data(), {name, " has too many dimensions"});
    int64_t* values = &numbers_[first + count++ * kWindowNumbers + field->first];
    for (int i = 0; i < field->count; ++i) {
      if (i > 0) in_.Expect('_');
      values[i] = in_.Integer();
    }
  } while (in_.ConsumeAdjacent('x'));
  if (count < rank) in_.Fail(name.data(), {name, " has too few dimensions"});
  rank = count;
}

}  // namespace picohlo
