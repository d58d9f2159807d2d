#include "hlo/stablehlo/tree/source.h"

#include "hlo/text/characters.h"
#include "hlo/types/element.h"

namespace picohlo::stablehlo {
namespace {

using Kind = Node::Kind;

// No op can take a longer list of one number.
constexpr int64_t kMaxSplat = int64_t{2} * kMaxRank;

const char* Describe(Kind kind) {
  if (kind == Kind::kNumber) return "a number";
  if (kind == Kind::kText) return "a string or a name";
  if (kind == Kind::kElements) return "dense<...>";
  return kind == Kind::kList ? "a list" : "a dictionary";
}

}  // namespace

ElementType ScalarTypeNamed(std::string_view name) {
  if (name == "i1") return ElementType::kPred;
  if (name == "index") return ElementType::kS64;
  constexpr int kLongestName = 16;
  if (name.size() > kLongestName) return ElementType::kInvalid;
  InlineVector<char, kLongestName> spelling;
  if (name.starts_with('i') || name.starts_with("si") || name.starts_with("ui")) {
    spelling.push_back(name[0] == 'u' ? 'u' : 's');
    name.remove_prefix(name[0] == 'i' ? 1 : 2);
  } else if (!name.starts_with('f') && name != "bf16") {
    return ElementType::kInvalid;
  }
  for (const char c : name) spelling.push_back(ToLower(c));
  return ElementTypeNamed({spelling.data(), static_cast<size_t>(spelling.size())});
}

void Source::Fail(const char* at, List<Piece> message, StatusCode code) {
  if (status_->ok()) Update(at, arena_->Fail(code, message));
}

bool Source::Spend(const char* at, uint64_t bytes) {
  if (bytes > budget_) {
    Fail(at,
         {"shared attributes make the module over ", kMaxReadingGrowth, " times as long to read"});
  }
  budget_ -= bytes;
  return ok();
}

Kind Source::Fill(Node& node, Arena& arena) {
  if (node.kind == Kind::kUnread && ok()) Decode(node, arena);
  const uint64_t size = node.text.size() + node.items.size() + node.integers.size();
  return Spend(node.at, size) ? node.kind : Kind::kOther;
}

bool Source::Read(Node& node, Kind kind) {
  if (Fill(node, arena()) == kind) return true;
  Fail(node.at, {"expected ", Describe(kind)});
  return false;
}

int64_t Source::Integer(Node& node) {
  const Dims numbers = Integers(node);
  if (numbers.size() == 1) return numbers[0];
  Fail(node.at, {"expected one integer"});
  return 0;
}

double Source::Real(Node& node) {
  return Read(node, Kind::kNumber) ? LoadAsDouble(node.shape.type(), &node.bits) : 0;
}

bool Source::Bool(Node& node) {
  if (Fill(node, temp()) == Kind::kUnit) return true;
  const int64_t value = Integer(node);
  if (value != 0 && value != 1) Fail(node.at, {"expected true or false"});
  return value == 1;
}

std::string_view Source::Text(Node& node) { return Read(node, Kind::kText) ? node.text : ""; }

int Source::Enum(Node& node, std::string_view spellings) {
  const std::string_view word = Text(node);
  std::string_view rest = spellings;
  for (int i = 0; !rest.empty(); ++i) {
    if (SameName(TakeWord(rest), word)) return i;
  }
  Fail(node.at, {"expected one of ", spellings, ", found '", word, "'"});
  return 0;
}

List<Item> Source::Items(Node& node, Kind kind) {
  return Read(node, kind) ? node.items : List<Item>();
}

Dims Source::Integers(Node& node) {
  const Kind kind = Fill(node, temp());
  if (!ok()) return {};
  if (kind == Kind::kIntegers || !node.integers.empty()) return node.integers;
  const int64_t count = kind == Kind::kList ? node.items.size() : node.shape.element_count();
  int64_t* numbers = nullptr;
  bool valid = count <= (node.is_splat ? kMaxSplat : kMaxInstructions);
  if (valid && count > 0) numbers = temp().AllocateArray<int64_t>(count);
  for (int64_t i = 0; numbers != nullptr && i < count && valid; ++i) {
    Node& part = kind == Kind::kList ? *node.items[i].value : node;
    const bool is_number = (&part == &node ? kind : Fill(part, temp())) == Kind::kNumber;
    const ElementType type = part.shape.type();
    valid = (is_number || (kind == Kind::kElements && node.data != nullptr)) &&
            !IsFloat(RealType(type));
    if (!valid) break;
    numbers[i] = is_number
                     ? LoadInteger(type, &part.bits)
                     : LoadInteger(type, node.data + (node.is_splat ? 0 : i * ByteWidth(type)));
  }
  if (!valid) Fail(node.at, {"expected an integer, or a short list of integers"});
  if (!ok()) return {};
  return node.integers = Dims(numbers, static_cast<int>(count));
}

// Elements are little-endian, and a byte each if narrower, but preds may be packed eight to a byte.
void Source::SetElements(Node& node, const std::byte* buffer, uint64_t bytes, Arena& arena) {
  const Shape shape = node.shape;
  const auto count = static_cast<uint64_t>(shape.element_count());
  const bool is_pred = shape.type() == ElementType::kPred;
  const bool packed = is_pred && bytes != count && bytes == (count + 7) / 8;
  node.is_splat = !packed && count != 1 && bytes == static_cast<uint64_t>(ByteWidth(shape.type()));
  if (!packed && !node.is_splat && bytes != static_cast<uint64_t>(shape.byte_size())) {
    return Fail(node.at, {"there are ", bytes, " bytes, but ", shape, " has ", shape.byte_size()});
  }
  const int bits = is_pred ? 1 : BitWidth(shape.type());
  const auto mask = static_cast<std::byte>(bits < 8 ? (1 << bits) - 1 : 0xff);
  std::byte seen{};
  for (size_t i = 0; bits < 8 && i < bytes; ++i) seen |= buffer[i];
  if (!Spend(node.at, bytes)) return;
  if (packed || (seen & ~mask) != std::byte{}) {
    const uint64_t size = packed ? count : bytes;
    auto* copy = static_cast<std::byte*>(arena.Allocate(size, 1));
    if (copy == nullptr) return;
    for (size_t i = 0; i < size; ++i)
      copy[i] = (packed ? buffer[i / 8] >> (i % 8) : buffer[i]) & mask;
    buffer = copy;
  }
  node.kind = Kind::kElements;
  node.data = buffer;
}

}  // namespace picohlo::stablehlo
