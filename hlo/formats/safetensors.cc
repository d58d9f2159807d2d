#include "hlo/formats/safetensors.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "hlo/base/hash_table.h"
#include "hlo/base/vector.h"
#include "hlo/formats/file_kinds.h"
#include "hlo/formats/json.h"
#include "hlo/types/broadcast.h"

namespace picohlo {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr size_t kLengthBytes = sizeof(uint64_t);

struct Dtype {
  char name[12];
  ElementType type;
};

using enum ElementType;
constexpr Dtype kDtypes[] = {
    {"F32", kF32},
    {"BF16", kBf16},
    {"F16", kF16},
    {"F64", kF64},
    {"C64", kC64},
    {"BOOL", kPred},
    {"I8", kS8},
    {"I16", kS16},
    {"I32", kS32},
    {"I64", kS64},
    {"U8", kU8},
    {"U16", kU16},
    {"U32", kU32},
    {"U64", kU64},
    {"F4", kF4E2M1Fn},
    {"F6_E2M3", kF6E2M3Fn},
    {"F6_E3M2", kF6E3M2Fn},
    {"F8_E4M3", kF8E4M3Fn},
    {"F8_E4M3FNUZ", kF8E4M3Fnuz},
    {"F8_E5M2", kF8E5M2},
    {"F8_E5M2FNUZ", kF8E5M2Fnuz},
    {"F8_E8M0", kF8E8M0Fnu},
};

class HeaderReader {
 public:
  HeaderReader(std::string_view header, std::string_view data, Arena& arena)
      : in_(header, arena),
        data_(data),
        arena_(arena),
        temp_(arena),
        arrays_(temp_),
        keys_(temp_) {}

  StatusOr<List<NamedArray>> Read() {
    in_.Expect("{");
    for (int i = 0; in_.HasItem(i, "}"); ++i) {
      const std::string_view key = in_.Key();
      PICOHLO_RETURN_IF_ERROR(Claim(key, keys_));
      PICOHLO_RETURN_IF_ERROR(key == "__metadata__" ? ReadMetadata() : ReadArray(key));
    }
    in_.ExpectEnd();
    PICOHLO_RETURN_IF_ERROR(SyntaxStatus());
    PICOHLO_RETURN_IF_ERROR(CheckCoverage());
    const List<NamedArray> arrays = arena_.Copy(arrays_.list());
    PICOHLO_RETURN_IF_ERROR(arena_.status());
    return arrays;
  }

 private:
  Status SyntaxStatus() const {
    if (in_.ok()) return arena_.status();
    return InvalidArgument(arena_, "the safetensors header is malformed: expected ", in_.wanted(),
                           " at byte ", kLengthBytes + in_.position());
  }

  Status Claim(std::string_view key, HashTable<std::string_view>& keys) {
    PICOHLO_RETURN_IF_ERROR(SyntaxStatus());
    const uint64_t hash = HashText(key);
    if (keys.Find(hash, [&](std::string_view other) { return other == key; }) != nullptr) {
      return InvalidArgument(arena_, "the safetensors header has the key ", CutName(key), " twice");
    }
    keys.Insert(hash, key);
    return arena_.status();
  }

  // It maps strings to strings.
  Status ReadMetadata() {
    if (in_.Take("null")) return OkStatus();
    HashTable<std::string_view> keys(temp_);
    in_.Expect("{");
    for (int i = 0; in_.HasItem(i, "}"); ++i) {
      PICOHLO_RETURN_IF_ERROR(Claim(in_.Key(), keys));
      in_.String();
    }
    return OkStatus();
  }

  // It stops adding once the list is full, which is one more than any valid one has.
  void ReadCounts(DimVector& counts) {
    in_.Expect("[");
    for (int i = 0; in_.HasItem(i, "]"); ++i) {
      const int64_t count = in_.Count();
      if (!counts.full()) counts.push_back(count);
    }
  }

  Status ReadArray(std::string_view name) {
    std::string_view dtype;
    DimVector dims;
    DimVector offsets;
    int seen[3] = {};
    in_.Expect("{");
    for (int i = 0; in_.HasItem(i, "}"); ++i) {
      const std::string_view field = in_.Key();
      if (field == "dtype" && ++seen[0] == 1) {
        dtype = in_.String();
      } else if (field == "shape" && ++seen[1] == 1) {
        ReadCounts(dims);
      } else if (field == "data_offsets" && ++seen[2] == 1) {
        ReadCounts(offsets);
      } else {
        in_.SkipValue();
      }
    }
    PICOHLO_RETURN_IF_ERROR(SyntaxStatus());
    Status status =
        seen[0] == 1 && seen[1] == 1 && seen[2] == 1 && offsets.size() == 2
            ? Add(name, dtype, dims, offsets[0], offsets[1])
            : InvalidArgument(arena_, "it needs one dtype, one shape and a pair of data_offsets");
    return status.ok() ? status : Prefixed(arena_, status, "array ", CutName(name), ": ");
  }

  Status Add(std::string_view name, std::string_view dtype, Dims dims, int64_t begin, int64_t end) {
    ElementType type = kInvalid;
    for (const Dtype& known : kDtypes) type = known.name == dtype ? known.type : type;
    if (type == kInvalid) return Unimplemented(arena_, "its dtype is unknown: ", CutName(dtype));
    const int64_t count = CheckedCount(dims);
    if (dims.size() > kMaxRank || count < 0) {
      return InvalidArgument(arena_, "it is above the limit of ", kMaxRank, " dimensions or ",
                             kMaxElements, " elements");
    }
    const int64_t bits = count * BitWidth(type);
    if (bits % 8 != 0 || end - begin != bits / 8) {
      return InvalidArgument(arena_, type, dims, " does not fill the bytes from ", begin, " to ",
                             end);
    }
    if (static_cast<uint64_t>(end) > data_.size()) {
      return InvalidArgument(arena_, "the file is cut short: the array ends at byte ", end,
                             " of the data, which has ", data_.size());
    }
    arrays_.push_back(
        {name, data_.data() + begin, static_cast<size_t>(end - begin), type, arena_.Copy(dims)});
    return arena_.status();
  }

  // The format allows no holes, so that a file cannot also be something else.
  Status CheckCoverage() {
    std::sort(arrays_.begin(), arrays_.end(), [](const NamedArray& a, const NamedArray& b) {
      if (a.data != b.data) return a.data < b.data;
      return a.bytes != b.bytes ? a.bytes < b.bytes : a.name < b.name;
    });
    size_t covered = 0;
    for (const NamedArray& array : arrays_) {
      if (array.data != data_.data() + covered) {
        return InvalidArgument(
            arena_, "array ", CutName(array.name),
            array.data < data_.data() + covered ? " overlaps another" : " has a hole before it");
      }
      covered += array.bytes;
    }
    if (covered == data_.size()) return OkStatus();
    return InvalidArgument(arena_, data_.size() - covered, " bytes follow the last array");
  }

  JsonReader in_;
  std::string_view data_;
  Arena& arena_;
  TempArena temp_;
  Vector<NamedArray> arrays_;
  HashTable<std::string_view> keys_;
};

std::string_view AsText(std::span<const std::byte> file) {
  return {reinterpret_cast<const char*>(file.data()), file.size()};
}

}  // namespace

StatusOr<List<NamedArray>> ReadSafetensors(std::span<const std::byte> file, Arena& arena) {
  std::string_view rest = AsText(file);
  if (const FileKind kind = KindOfFile(rest); kind != FileKind::kSafetensors) {
    return Status(StatusCode::kInvalidArgument, WhyNotArrays(kind));
  }
  uint64_t length = 0;
  std::memcpy(&length, rest.data(), kLengthBytes);
  rest.remove_prefix(kLengthBytes);
  if (length > kMaxSafetensorsHeaderBytes) {
    return InvalidArgument(arena, "the safetensors header has ", length,
                           " bytes, above the limit of ", kMaxSafetensorsHeaderBytes);
  }
  if (length > rest.size()) {
    return InvalidArgument(arena, "the file is cut short within its safetensors header");
  }
  const std::string_view header(rest.data(), static_cast<size_t>(length));
  rest.remove_prefix(header.size());
  return HeaderReader(header, rest, arena).Read();
}

std::string_view SafetensorsName(ElementType type) {
  for (const Dtype& known : kDtypes) {
    if (known.type == type) return known.name;
  }
  return {};
}

}  // namespace picohlo
