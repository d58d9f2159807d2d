// Writes attributes in MLIR's syntax, for those that the IR keeps as text: a custom call's
// configuration, frontend attributes, and Shardy's meshes and shardings.
#include "hlo/stablehlo/bytecode/artifact.h"
#include "hlo/text/characters.h"
#include "hlo/text/write_text.h"
#include "hlo/types/element.h"

namespace picohlo::stablehlo {
namespace {

using Kind = Node::Kind;

constexpr int kMaxAttributeDepth = 32;

// Shardy's attributes, by their code. A capital stands for what is read next: an Attribute, an
// Optional one, a List of them, a String, an Integer, a list of Numbers, whether a dimension is
// Closed, or its Priority. What is between tildes is left out if its list is empty.
constexpr const char* kShardyForms[] = {
    "{L}",
    "S=I",
    "#sdy.mesh<[L]~, device_ids=[N]~>",
    ":(I)I",
    "SO",
    "{LC}P",
    "<A, [L]~, replicated={L}~>",
    "#sdy.sharding_per_value<[L]>",
    // Sharding rules and the parameters of collectives, which no converter needs.
    "",
    "",
    "",
    "",
    "",
    "",
    "",
    "<A, [L]~, replicated={L}~~, unreduced={L}~>",
    "#sdy.sharding_per_value<[L]>",
};

bool IsBareName(std::string_view name) {
  for (const char c : name) {
    if (!IsNameCharacter(c) || c == '-') return false;
  }
  return !name.empty() && !IsDigit(name[0]) && name[0] != '.';
}

}  // namespace

class Speller {
 public:
  Speller(Artifact& in, TextWriter& out) : in_(in), out_(out) {}

  void Write(Node* node, int depth) {
    if (node == nullptr) return;
    if (depth > kMaxAttributeDepth)
      in_.Fail(node->at, {"attributes are nested deeper than the limit of ", kMaxAttributeDepth});
    const Artifact::Entry& entry = in_.entries_[node->index];
    if (!in_.Spend(node->at, entry.bytes.size() + 1)) return;
    if (node->kind == Kind::kUnread) in_.Decode(*node, in_.arena());
    if (!in_.ok()) return;
    switch (node->kind) {
      case Kind::kUnit:
        return out_.Append("unit");
      case Kind::kNumber:
        WriteElement(node->shape.type(), &node->bits);
        if (depth > 0 && node->shape.type() != ElementType::kPred) {
          out_.Append(" : ");
          WriteType(node->shape.type());
        }
        return;
      case Kind::kText:
        if (node->sigil == '@') out_ << '@';
        return WriteName(node->text, node->sigil == '"', node->at);
      case Kind::kElements:
        return WriteElements(*node);
      case Kind::kList:
      case Kind::kDictionary:
        return WriteItems(*node, depth);
      default:
        return entry.is_text ? WriteVerbatim(entry.bytes, depth) : WriteShardy(entry, depth);
    }
  }

 private:
  void WriteHex(uint64_t bits, int digits) {
    while (digits-- > 0) out_ << "0123456789ABCDEF"[bits >> (4 * digits) & 15];
  }

  void WriteName(std::string_view text, bool is_string, const char* at) {
    if (!in_.Spend(at, text.size())) return;
    if (!is_string && IsBareName(text)) return out_.Append(text);
    out_ << '"';
    size_t written = 0;
    for (size_t i = 0; i < text.size(); ++i) {
      const auto c = static_cast<uint8_t>(text[i]);
      if (c >= ' ' && c <= '~' && c != '"' && c != '\\') continue;
      out_ << std::string_view(text.data() + written, i - written) << '\\';
      c == '\\' ? out_.Append("\\") : WriteHex(c, 2);
      written = i + 1;
    }
    out_ << std::string_view(text.data() + written, text.size() - written) << '"';
  }

  void WriteType(ElementType type) {
    if (IsComplex(type)) {
      out_ << "complex<" << RealType(type) << '>';
    } else if (IsFloat(type)) {
      out_ << type;
    } else {
      out_ << (IsUnsigned(type) ? "ui" : "i") << (IsInteger(type) ? BitWidth(type) : 1);
    }
  }

  void WriteElement(ElementType type, const void* element) {
    if (type == ElementType::kPred) {
      out_ << (LoadBits(type, element) != 0 ? "true" : "false");
    } else if (IsInteger(type)) {
      IsSigned(type) ? out_ << LoadInteger(type, element) : out_ << LoadBits(type, element);
    } else if (in_.options().print_float != nullptr) {
      in_.options().print_float(type, element, out_);
    } else {
      out_.Append("0x");
      WriteHex(LoadBits(type, element), 2 * ByteWidth(type));
    }
  }

  void WriteElements(const Node& node) {
    const ElementType type = node.shape.type();
    const int64_t count = node.is_splat ? 1 : node.shape.element_count();
    if (!in_.Spend(node.at, count)) return;
    out_.Append("dense<");
    if (IsComplex(type) || (node.shape.rank() > 1 && count > 1)) {
      out_.Append("\"0x");
      for (int64_t i = 0; i < count * ByteWidth(type); ++i)
        WriteHex(static_cast<uint8_t>(node.data[i]), 2);
      out_ << '"';
    } else {
      for (int64_t i = 0; i < count; ++i) {
        if (count > 1) out_.Append(i == 0 ? "[" : ", ");
        WriteElement(type, node.data + i * ByteWidth(type));
      }
      if (count > 1) out_ << ']';
    }
    out_.Append("> : tensor<");
    for (const int64_t size : node.shape.dims()) out_ << size << 'x';
    WriteType(type);
    out_ << '>';
  }

  void WriteItems(const Node& node, int depth) {
    const bool has_names = node.kind == Kind::kDictionary;
    out_ << (has_names ? '{' : '[');
    for (int i = 0; i < node.items.size() && in_.ok(); ++i) {
      if (i > 0) out_.Append(", ");
      if (has_names) {
        WriteName(node.items[i].name, false, node.at);
        out_.Append(" = ");
      }
      Write(node.items[i].value, depth + 1);
    }
    out_ << (has_names ? '}' : ']');
  }

  // Within a dictionary, a quote or a brace could end it early for whoever reads the text.
  void WriteVerbatim(std::string_view text, int depth) {
    if (!text.empty()) text.remove_suffix(1);
    const bool is_safe =
        depth == 0 ? text.starts_with('#') : text.find_first_of("\"{}/") == std::string_view::npos;
    if (!is_safe) in_.FailUnknown(text.data(), {"this attribute"});
    out_.Append(text);
  }

  void WriteShardy(const Artifact::Entry& entry, int depth) {
    Cursor cursor(in_, entry.bytes);
    const uint64_t code = cursor.Number();
    const bool is_known = entry.dialect == Dialect::kSdy && code < std::size(kShardyForms);
    const char* form = is_known ? kShardyForms[code] : "";
    if (*form == '\0') in_.FailUnknown(entry.bytes.data(), {"the attribute with code ", code});
    int count = 0;
    for (bool in_option = false; *form != '\0' && in_.ok(); ++form) {
      switch (*form) {
        case '~':
          in_option = !in_option;
          if (!in_option || Cursor(cursor).Number() != 0) break;
          cursor.Number();
          while (*++form != '~') {
          }
          in_option = false;
          break;
        case 'A':
          Write(in_.ReadAttribute(cursor), depth + 1);
          break;
        case 'O':
          Write(in_.ReadOptionalAttribute(cursor), depth + 1);
          break;
        case 'L':
        case 'N':
          count = cursor.Count();
          for (int i = 0; i < count && in_.ok(); ++i) {
            if (i > 0) out_.Append(", ");
            if (*form == 'N') out_ << cursor.Signed();
            if (*form == 'L') Write(in_.ReadAttribute(cursor), depth + 1);
          }
          break;
        case 'S':
          WriteName(in_.ReadString(cursor), true, cursor.position());
          break;
        case 'I':
          out_ << cursor.Signed();
          break;
        case 'C':
          if (cursor.Byte() == 0) out_.Append(count > 0 ? ", ?" : "?");
          break;
        case 'P':
          if (const uint64_t number = cursor.Number(); (number & 1) != 0) out_ << 'p' << number / 2;
          break;
        default:
          out_ << *form;
      }
    }
    cursor.ExpectEnd();
  }

  Artifact& in_;
  TextWriter& out_;
};

std::string_view Artifact::Spell(Node& node) {
  if (node.spelling.empty()) {
    node.spelling =
        WriteText(temp(), [&](TextWriter& out) { Speller(*this, out).Write(&node, 0); });
  }
  return Spend(node.at, node.spelling.size()) ? node.spelling : "";
}

}  // namespace picohlo::stablehlo
