#include "hlo/stablehlo/text/attributes.h"

#include "hlo/stablehlo/text/elements.h"
#include "hlo/text/sharding_parser.h"
#include "hlo/text/write_text.h"

namespace picohlo::stablehlo {
namespace {

using Kind = Node::Kind;

// Aliases within what aliases stand for.
constexpr int kMaxAliasDepth = 16;

bool StartsNumber(char c) { return IsDigit(c) || c == '-'; }

// An integer in decimal or in hexadecimal, or a boolean.
int64_t ReadInteger(Lexer& in) {
  if (in.Peek() == 't' || in.Peek() == 'f') return in.Bool() ? 1 : 0;
  const std::string_view rest = in.Rest();
  if (!rest.starts_with("0x") && !rest.starts_with("-0x")) return in.Integer();
  int64_t value = 0;
  ReadElement(in, ElementType::kS64, reinterpret_cast<std::byte*>(&value));
  return value;
}

}  // namespace

void TextSource::Release(Mark mark) {
  nodes_.truncate(mark.nodes);
  items_.truncate(mark.items);
  numbers_.truncate(mark.numbers);
}

// A vector that grows leaves its old items where they are, so pointers to them stay good.
Node* TextSource::NodeAt(const char* at) {
  return nodes_.push_back({.at = at}) ? &nodes_.back() : nullptr;
}

Node* TextSource::IntegersNode(const char* at, Dims integers) {
  const int first = numbers_.size();
  Node* node = numbers_.append(integers) ? NodeAt(at) : nullptr;
  if (node == nullptr) return nullptr;
  node->kind = Kind::kIntegers;
  node->integers = numbers_.list().from(first);
  return node;
}

Node* TextSource::ListNode(const char* at, List<Item> items) {
  Node* node = NodeAt(at);
  if (node == nullptr) return nullptr;
  node->kind = Kind::kList;
  node->items = items;
  return node;
}

Node* TextSource::ReadConvolutionLayouts() {
  Node* node = NodeHere();
  if (node != nullptr) DecodeLayouts(*node);
  return node;
}

void TextSource::ReadDictionary(Fields& fields) {
  Node dictionary = {.at = in_.Position()};
  in_.Expect('{');
  DecodeEntries(dictionary, '}');
  fields.AddAll(&dictionary);
}

const Sharding* TextSource::ParseSharding(const char* at, std::string_view text) {
  return Take(at, picohlo::ParseSharding(text, arena()));
}

// What is kept as text leaves the module, where an alias would mean nothing.
void TextSource::ExpandAliases(std::string_view text, int depth, TextWriter& out) {
  if (depth > kMaxAliasDepth)
    Fail(text.data(), {"aliases are nested deeper than the limit of ", kMaxAliasDepth});
  if (!Spend(text.data(), text.size())) return;
  bool is_quoted = false;
  size_t written = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\')
      ++i;
    else if (text[i] == '"')
      is_quoted = !is_quoted;
    if (is_quoted || i >= text.size() || text[i] != '#') continue;
    size_t end = i + 1;
    while (end < text.size() && (IsNameCharacter(text[end]) || text[end] == '$')) ++end;
    const std::string_view* meaning = in_.FindAlias({text.data() + i, end - i});
    if (meaning == nullptr || (end < text.size() && text[end] == '<')) continue;
    out << std::string_view(text.data() + written, i - written);
    ExpandAliases(*meaning, depth + 1, out);
    written = end;
  }
  out << std::string_view(text.data() + written, text.size() - written);
}

std::string_view TextSource::Spell(Node& node) {
  if (node.kind == Kind::kUnit) Fail(node.at, {"this attribute needs a value"});
  const char* resume = in_.Position();
  in_.MoveTo(node.at);
  in_.FollowAlias();
  const std::string_view written = in_.SkipAtom();
  in_.MoveTo(resume);
  if (!ok()) return {};
  std::string_view text = written;
  if (text.find('#', 1) != std::string_view::npos)
    text = WriteText(temp(), [&](TextWriter& out) { ExpandAliases(written, 0, out); });
  if (!text.starts_with('"') && !text.starts_with('{')) return text;
  // The lexer skips brackets without telling their kinds apart, and HLO counts only braces.
  Scanner hlo(text, arena());
  hlo.SkipValue();
  if (!hlo.AtEnd() || !hlo.ok())
    Fail(written.data(), {"this is not one string, or one dictionary whose brackets match"});
  return text;
}

void TextSource::Decode(Node& node, Arena& arena) {
  const char* resume = in_.Position();
  in_.MoveTo(node.at);
  in_.FollowAlias();
  node.kind = Kind::kOther;
  DecodeHere(node, arena);
  in_.MoveTo(resume);
}

void TextSource::DecodeHere(Node& node, Arena& arena) {
  const char first = in_.Peek();
  if (first == '"' || first == '@') {
    node.kind = Kind::kText;
    node.text = first == '"' ? in_.Unquoted() : in_.Symbol();
  } else if (in_.Consume('{')) {
    DecodeEntries(node, '}');
  } else if (in_.Consume('[')) {
    DecodeList(node);
  } else if (first == '#' || first == '<') {
    DecodeDialectAttribute(node);
  } else if (StartsNumber(first)) {
    DecodeNumber(node);
  } else {
    DecodeWord(node, arena);
  }
}

void TextSource::DecodeWord(Node& node, Arena& arena) {
  const std::string_view word = in_.Identifier();
  if (word == "true" || word == "false") {
    node.kind = Kind::kNumber;
    node.shape = Shape::Scalar(ElementType::kPred);
    node.bits = word == "true" ? 1 : 0;
  } else if (word == "unit") {
    node.kind = Kind::kUnit;
  } else if (word == "array" && in_.Consume('<')) {
    if (IsFloat(ScalarTypeNamed(in_.Word()))) return;
    in_.Consume(':');
    const int first = numbers_.size();
    ReadIntegers('>', 2);
    node.kind = Kind::kIntegers;
    node.integers = numbers_.list().from(first);
  } else if (in_.Peek() == '<') {
    in_.MoveTo(word.data());
    ReadElements(in_, *this, node, arena);
  } else if (!word.empty()) {
    node.kind = Kind::kText;
    node.text = word;
  }
}

// `1`, `1.5 : f32` or `0x3FC00000 : f32`. In a pretty form the op's own type may follow instead.
void TextSource::DecodeNumber(Node& node) {
  const char* start = in_.Position();
  const std::string_view digits = in_.SkipAtom();
  ElementType type = in_.Consume(':') ? ScalarTypeNamed(in_.Word()) : ElementType::kInvalid;
  if (type == ElementType::kInvalid)
    type = digits.find('.') != std::string_view::npos ? ElementType::kF64 : ElementType::kS64;
  in_.MoveTo(start);
  ReadElement(in_, type, reinterpret_cast<std::byte*>(&node.bits));
  if (in_.Position() < start + digits.size()) in_.Fail(start, {"expected a number of ", type});
  node.kind = Kind::kNumber;
  node.shape = Shape::Scalar(type);
}

void TextSource::ReadIntegers(char closer, int depth) {
  for (int i = 0; in_.HasItem(i, closer); ++i) {
    if (depth < 2 && in_.Consume('[')) {
      ReadIntegers(']', depth + 1);
    } else {
      numbers_.push_back(ReadInteger(in_));
      if (in_.Consume(':')) in_.Word();
    }
  }
}

// A converter asks for a list of numbers only if it wants integers.
void TextSource::DecodeList(Node& node) {
  const std::string_view rest = in_.Rest();
  if (StartsNumber(in_.Peek()) || rest.starts_with('[') || rest.starts_with("true") ||
      rest.starts_with("false")) {
    const int first = numbers_.size();
    ReadIntegers(']', 1);
    node.kind = Kind::kIntegers;
    node.integers = numbers_.list().from(first);
    return;
  }
  const int first = items_.size();
  for (int i = 0; in_.HasItem(i, ']'); ++i) {
    items_.push_back({{}, NodeHere()});
    in_.SkipAttribute();
  }
  node.kind = Kind::kList;
  node.items = items_.list().from(first);
}

// `#stablehlo.dot<a = [1]>`, `#stablehlo<precision HIGH>`, `#mhlo.rng_algorithm<DEFAULT>`, and the
// same with the name inside, as in `#stablehlo<dot<a = [1]>>`, or with none.
void TextSource::DecodeDialectAttribute(Node& node) {
  if (in_.Peek() == '#') in_.NameAfter('#');
  for (int depth = 0; depth < 2 && in_.Consume('<'); ++depth) {
    if (in_.Peek() == '[') return DecodeLayouts(node);
    in_.ConsumeWord("raw");
    in_.Consume('"');
    const char* start = in_.Position();
    const std::string_view word = in_.Word();
    if (word.empty() || in_.Peek() == '=') {
      in_.MoveTo(start);
      return DecodeEntries(node, '>');
    }
    if (in_.Peek() == '<') continue;
    node.kind = Kind::kText;
    node.text = IsNameCharacter(in_.Peek()) ? in_.Word() : word;
    return;
  }
}

// A bare name is a unit attribute. A struct may end in a comma.
void TextSource::DecodeEntries(Node& node, char closer) {
  const int first = items_.size();
  for (int i = 0; in_.HasItem(i, closer) && !(closer == '>' && in_.Consume('>')); ++i) {
    const char* at = in_.Position();
    const std::string_view name = in_.Peek() == '"' ? in_.Unquoted() : in_.Identifier();
    if (name.empty()) return in_.FailExpecting("an attribute's name");
    const bool has_value = in_.Consume('=');
    Node* value = NodeAt(has_value ? in_.Position() : at);
    if (value == nullptr) return;
    if (has_value) {
      in_.SkipAttribute();
    } else {
      value->kind = Kind::kUnit;
    }
    items_.push_back({name, value});
  }
  node.kind = Kind::kDictionary;
  node.items = items_.list().from(first);
}

// `[b, 0, 1, f]`: adds where the two letters are, and where the numbers are. Gives the rank.
int TextSource::ReadLayout(std::string_view letters, List<const char*> names) {
  const char* at = in_.Position();
  DimVector roles;
  in_.Expect('[');
  for (int i = 0; in_.HasItem(i, ']'); ++i) {
    if (i == kMaxRank) in_.Fail(at, {"rank is above the limit of ", kMaxRank});
    if (!in_.ok()) break;
    const int64_t role = in_.Consume(letters[0])   ? -2
                         : in_.Consume(letters[1]) ? -1
                                                   : static_cast<int64_t>(in_.Digits() & INT64_MAX);
    roles.push_back(role);
  }
  DimVector positions;
  for (int role = -2; role < roles.size() - 2 || role < 0; ++role) {
    positions.push_back(roles.list().IndexOf(role));
    if (positions.back() >= 0) continue;
    in_.Fail(at, {"expected ", letters[0], ", ", letters[1], " and the numbers from 0, once each"});
  }
  for (int i = 0; i < 3; ++i) {
    const Dims rest = positions.list().from(i);
    items_.push_back({names[i], IntegersNode(at, i < 2 ? rest.first(1) : rest)});
  }
  return roles.size();
}

void TextSource::DecodeLayouts(Node& node) {
  const int first = items_.size();
  const int rank = ReadLayout(
      "bf", {"input_batch_dimension", "input_feature_dimension", "input_spatial_dimensions"});
  in_.Expect('x');
  const int kernel_rank =
      ReadLayout("io", {"kernel_input_feature_dimension", "kernel_output_feature_dimension",
                        "kernel_spatial_dimensions"});
  in_.Expect("->");
  const int output_rank = ReadLayout(
      "bf", {"output_batch_dimension", "output_feature_dimension", "output_spatial_dimensions"});
  if (kernel_rank != rank || output_rank != rank)
    in_.Fail(node.at, {"each of these lists must be as long as the operands' rank"});
  node.kind = Kind::kDictionary;
  node.items = items_.list().from(first);
}

}  // namespace picohlo::stablehlo
