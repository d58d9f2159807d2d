#include "tools/npz/npy.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

namespace picohlo {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr size_t kDataAlignment = 64;

struct NumPyType {
  ElementType type;
  std::string_view code;
  std::string_view name;
};

constexpr NumPyType kNumPyTypes[] = {
    {ElementType::kPred, "b1", "bool"},     {ElementType::kS8, "i1", "int8"},
    {ElementType::kS16, "i2", "int16"},     {ElementType::kS32, "i4", "int32"},
    {ElementType::kS64, "i8", "int64"},     {ElementType::kU8, "u1", "uint8"},
    {ElementType::kU16, "u2", "uint16"},    {ElementType::kU32, "u4", "uint32"},
    {ElementType::kU64, "u8", "uint64"},    {ElementType::kF16, "f2", "float16"},
    {ElementType::kF32, "f4", "float32"},   {ElementType::kF64, "f8", "float64"},
    {ElementType::kC64, "c8", "complex64"}, {ElementType::kC128, "c16", "complex128"},
};

const NumPyType* FindNumPyType(ElementType type) {
  const NumPyType* found = std::ranges::find(kNumPyTypes, type, &NumPyType::type);
  return found != std::end(kNumPyTypes) ? found : nullptr;
}

// The tokens of the Python dict that is a header. Each call consumes what it reports.
class DictReader {
 public:
  explicit DictReader(std::string_view text) : rest_(text) {}

  bool Take(std::string_view token) {
    SkipSpaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::optional<std::string_view> TakeString() {
    for (const std::string_view quote : {"'", "\""}) {
      if (!Take(quote)) continue;
      const size_t length = rest_.find(quote);
      if (length == std::string_view::npos) break;
      const std::string_view text = rest_.substr(0, length);
      rest_.remove_prefix(length + 1);
      return text;
    }
    return std::nullopt;
  }

  std::optional<bool> TakeBool() {
    if (Take("True")) return true;
    return Take("False") ? std::optional(false) : std::nullopt;
  }

  std::optional<DimVector> TakeDims() {
    if (!Take("(")) return std::nullopt;
    DimVector dims;
    while (!Take(")")) {
      int64_t dim = 0;
      const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), dim);
      if (error != std::errc() || dim < 0) return std::nullopt;
      rest_.remove_prefix(end - rest_.data());
      // A full vector is already past the limit of rank, which making the shape reports.
      if (!dims.full()) dims.push_back(dim);
      if (!Take(",")) return Take(")") ? std::optional(dims) : std::nullopt;
    }
    return dims;
  }

 private:
  void SkipSpaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(' '), rest_.size())); }

  std::string_view rest_;
};

StatusOr<ElementType> ParseDescr(std::string_view descr, NpyHeader& header, Arena& arena) {
  std::string_view code = descr;
  header.big_endian = code.starts_with('>');
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  // ml_dtypes saves float8_e5m2 as "f1", and each of its other types as opaque items.
  if (code == "f1") return ElementType::kF8E5M2;
  header.opaque = code == "V1" || code == "V2";
  if (header.opaque) return code == "V2" ? ElementType::kU16 : ElementType::kU8;
  const NumPyType* found = std::ranges::find(kNumPyTypes, code, &NumPyType::code);
  if (found != std::end(kNumPyTypes)) return found->type;
  if (code == "O") return InvalidArgument(arena, "it holds pickled Python objects, not numbers");
  return InvalidArgument(arena, "its dtype '", descr, "' is not an HLO element type");
}

StatusOr<NpyHeader> ParseDict(std::string_view text, Arena& arena) {
  const Status malformed(StatusCode::kInvalidArgument, "its .npy header is malformed");
  std::optional<std::string_view> descr;
  std::optional<bool> fortran_order;
  std::optional<DimVector> dims;
  DictReader reader(text);
  if (!reader.Take("{")) return malformed;
  while (!reader.Take("}")) {
    const std::optional<std::string_view> key = reader.TakeString();
    if (!reader.Take(":")) return malformed;
    if (key == "descr" && !descr) {
      if (reader.Take("[")) return InvalidArgument(arena, "it is a structured array");
      descr = reader.TakeString();
    } else if (key == "fortran_order" && !fortran_order) {
      fortran_order = reader.TakeBool();
    } else if (key == "shape" && !dims) {
      dims = reader.TakeDims();
    } else {
      return malformed;
    }
    reader.Take(",");
  }
  if (!descr || !fortran_order || !dims) return malformed;

  NpyHeader header{.fortran_order = *fortran_order};
  PICOHLO_ASSIGN_OR_RETURN(const ElementType type, ParseDescr(*descr, header, arena));
  PICOHLO_ASSIGN_OR_RETURN(header.shape, Shape::Array(arena, type, *dims));
  return header;
}

std::string Join(Dims dims, std::string_view separator) {
  std::string text;
  for (const int64_t dim : dims) {
    if (!text.empty()) text += separator;
    text += std::to_string(dim);
  }
  return text;
}

}  // namespace

bool NpyHeader::Holds(ElementType type) const {
  if (!opaque) return type == shape.type();
  return FindNumPyType(type) == nullptr && ByteWidth(type) == ByteWidth(shape.type());
}

std::string NpyHeader::Describe() const {
  const std::string type =
      opaque ? "void" + std::to_string(BitWidth(shape.type())) : NumPyName(shape.type());
  return type + "[" + Join(shape.dims(), ",") + "]";
}

StatusOr<NpyHeader> ParseNpyHeader(std::string_view start, Arena& arena) {
  constexpr size_t kLengthOffset = kMagic.size() + 2;
  if (!start.starts_with(kMagic) || start.size() < kLengthOffset + sizeof(uint32_t)) {
    return InvalidArgument(arena, "it is not a NumPy array");
  }
  const int version = static_cast<uint8_t>(start[kMagic.size()]);
  if (version < 1 || version > 3) return Unimplemented(arena, "it has .npy version ", version);
  const size_t dict_offset = kLengthOffset + (version == 1 ? sizeof(uint16_t) : sizeof(uint32_t));
  size_t length = 0;
  for (size_t i = dict_offset; i-- > kLengthOffset;) {
    length = length << 8 | static_cast<uint8_t>(start[i]);
  }
  if (length > start.size() - dict_offset) {
    return InvalidArgument(arena, "its .npy header is cut short, or longer than ",
                           kMaxNpyHeaderBytes, " bytes");
  }
  PICOHLO_ASSIGN_OR_RETURN(NpyHeader header, ParseDict(start.substr(dict_offset, length), arena));
  header.data_offset = dict_offset + length;
  return header;
}

std::string MakeNpyHeader(Shape shape) {
  const int width = ByteWidth(shape.type());
  const NumPyType* known = FindNumPyType(shape.type());
  std::string dict = "{'descr': '";
  dict += known != nullptr && width > 1 ? '<' : '|';
  dict += known != nullptr ? std::string(known->code) : "V" + std::to_string(width);
  dict += "', 'fortran_order': False, 'shape': (" + Join(shape.dims(), ", ");
  dict += shape.rank() == 1 ? ",), }" : "), }";

  constexpr size_t kDictOffset = kMagic.size() + 4;
  while ((kDictOffset + dict.size() + 1) % kDataAlignment != 0) dict += ' ';
  dict += '\n';
  const std::string version_and_length = {1, 0, static_cast<char>(dict.size()),
                                          static_cast<char>(dict.size() >> 8)};
  return std::string(kMagic) + version_and_length + dict;
}

std::string NumPyName(ElementType type) {
  if (const NumPyType* known = FindNumPyType(type)) return std::string(known->name);
  if (type == ElementType::kBf16) return "bfloat16";
  const std::string bits = std::to_string(BitWidth(type));
  if (IsInteger(type)) return (IsSigned(type) ? "int" : "uint") + bits;
  return "float" + bits + "_" + std::string(Name(type).substr(2));
}

}  // namespace picohlo
