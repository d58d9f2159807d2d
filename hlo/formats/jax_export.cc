// The schema is JAX's jax/_src/export/serialization.fbs. Its versions only ever add fields, so the
// fields that are present count, and the version's number does not.
#include "hlo/formats/jax_export.h"

#include <flatbuffers/string.h>
#include <flatbuffers/table.h>

#include <cstring>

#include "hlo/base/vector.h"
#include "hlo/formats/json.h"

namespace picohlo {
namespace {

using flatbuffers::Table;
template <typename T>
using FlatVector = flatbuffers::Vector<T>;
using Tables = FlatVector<flatbuffers::Offset<Table>>;
using Strings = FlatVector<flatbuffers::Offset<flatbuffers::String>>;

// The numbers of the fields that are read, in the tables Exported, PyTreeDef and AbstractValue.
constexpr int kInTree = 2, kInAvals = 3, kOutTree = 4, kOutAvals = 5, kPlatforms = 9;
constexpr int kDisabledChecks = 12, kModule = 13, kCallingConvention = 14, kKeptArguments = 15;
constexpr int kUniqueAvals = 19, kInAvalIndices = 22, kOutAvalIndices = 23;
constexpr int kKind = 0, kChildren = 1, kChildNames = 2, kCustomName = 3, kCustomData = 4;
constexpr int kAvalShape = 1, kAvalDtype = 2;

enum class Node : uint8_t { kLeaf, kNone, kTuple, kList, kDict, kCustom };
constexpr uint8_t kPlatformCheck = 0;

// By the number of their DType. A float0 is lowered to a pred, and the last three are PRNG keys.
using enum ElementType;
constexpr ElementType kDtypes[] = {kPred,      kS8,         kS16,           kS32,      kS64,
                                   kU8,        kU16,        kU32,           kU64,      kF16,
                                   kF32,       kF64,        kC64,           kC128,     kBf16,
                                   kS4,        kU4,         kF8E4M3B11Fnuz, kF8E4M3Fn, kF8E4M3Fnuz,
                                   kF8E5M2,    kF8E5M2Fnuz, kPred,          kF8E4M3,   kF8E3M4,
                                   kF8E8M0Fnu, kF4E2M1Fn,   kU32,           kU32,      kU32};
constexpr size_t kThreefryKey = 27;

// Verifies each part as it is first read. A part that fails reads as absent, and ok() is then
// false.
class FlatReader {
 public:
  explicit FlatReader(std::string_view bytes)
      : start_(reinterpret_cast<const uint8_t*>(bytes.data())),
        // Tables that are shared many times over then cost no more than those of a sound file.
        verifier_(start_, bytes.size(), {.max_tables = static_cast<uint32_t>(bytes.size())}) {}

  bool ok() const { return ok_; }
  bool Require(bool holds) { return ok_ = ok_ && holds; }

  const Table* Root() {
    return Require(verifier_.VerifyOffset(0) != 0) ? Enter(flatbuffers::GetRoot<Table>(start_))
                                                   : nullptr;
  }

  const Table* Child(const Table* table, int field) { return Enter(Pointer<Table>(table, field)); }
  const Table* Item(const Tables* tables, uint32_t index) { return Enter(Element(tables, index)); }

  template <typename T>
  T Scalar(const Table* table, int field) {
    if (!ok_ || !Require(table->VerifyField<T>(verifier_, Slot(field), sizeof(T)))) return 0;
    return table->GetField<T>(Slot(field), 0);
  }

  template <typename Items>
  const Items* VectorAt(const Table* table, int field) {
    const auto* items = Pointer<Items>(table, field);
    return Require(verifier_.VerifyVector(items)) ? items : nullptr;
  }

  // A string is laid out as a vector of bytes is.
  std::string_view Bytes(const Table* table, int field) {
    return View(Pointer<flatbuffers::String>(table, field));
  }
  std::string_view Text(const Strings* strings, uint32_t index) {
    return View(Element(strings, index));
  }

 private:
  static flatbuffers::voffset_t Slot(int field) {
    return static_cast<flatbuffers::voffset_t>(sizeof(flatbuffers::voffset_t) * (2 + field));
  }

  const Table* Enter(const Table* table) {
    Require(table != nullptr && table->VerifyTableStart(verifier_) && verifier_.EndTable());
    return table;
  }

  template <typename T>
  const T* Follow(const uint8_t* offset) {
    const uint32_t distance = verifier_.VerifyOffset(offset, 0);
    if (!Require(distance != 0 && distance % sizeof(distance) == 0)) return nullptr;
    return reinterpret_cast<const T*>(offset + distance);
  }

  template <typename T>
  const T* Pointer(const Table* table, int field) {
    if (!ok_ || !table->CheckField(Slot(field))) return nullptr;
    if (!Require(table->VerifyOffset(verifier_, Slot(field)))) return nullptr;
    return Follow<T>(table->GetAddressOf(Slot(field)));
  }

  template <typename T>
  const T* Element(const FlatVector<flatbuffers::Offset<T>>* items, uint32_t index) {
    if (!Require(index < flatbuffers::VectorLength(items))) return nullptr;
    return Follow<T>(items->Data() + sizeof(uint32_t) * index);
  }

  std::string_view View(const FlatVector<char>* text) {
    if (text == nullptr || !Require(verifier_.VerifyVector(text))) return {};
    return {text->data(), text->size()};
  }

  const uint8_t* start_;
  flatbuffers::Verifier verifier_;
  bool ok_ = true;
};

// A number, or else kUnbounded.
int64_t SizeOf(std::string_view text) {
  constexpr size_t kMaxDigits = 18;
  if (text.empty() || text.size() > kMaxDigits) return kUnbounded;
  int64_t size = 0;
  for (const char digit : text) {
    if (digit < '0' || digit > '9') return kUnbounded;
    size = size * 10 + (digit - '0');
  }
  return size;
}

class ArtifactReader {
 public:
  ArtifactReader(std::string_view bytes, Arena& arena)
      : in_(bytes), arena_(arena), temp_(arena), leaves_(temp_), custom_bytes_left_(bytes.size()) {}

  StatusOr<JaxExport> Read() {
    path_ = temp_.AllocateArray<char>(kMaxKeyPathBytes);
    PICOHLO_RETURN_IF_ERROR(arena_.status());
    root_ = in_.Root();
    JaxExport result = {.module = in_.Bytes(root_, kModule),
                        .calling_convention = in_.Scalar<uint16_t>(root_, kCallingConvention)};
    PICOHLO_RETURN_IF_ERROR(Check("module"));
    PICOHLO_RETURN_IF_ERROR(ReadPlatforms(result));
    PICOHLO_RETURN_IF_ERROR(ReadArguments());
    result.arguments = arena_.Copy(leaves_.list());
    leaves_.clear();
    PICOHLO_RETURN_IF_ERROR(Walk(in_.Child(root_, kOutTree), Extend(0, {"result"}), 0, 0));
    PICOHLO_RETURN_IF_ERROR(ReadShapes(kOutAvals, kOutAvalIndices));
    result.results = arena_.Copy(leaves_.list());
    PICOHLO_RETURN_IF_ERROR(arena_.status());
    return result;
  }

 private:
  Status Check(const char* part) const {
    if (in_.ok()) return arena_.status();
    return InvalidArgument(arena_, "the jax.export artifact is cut short or damaged, in its ",
                           part);
  }

  Status ReadPlatforms(JaxExport& result) {
    const auto* names = in_.VectorAt<Strings>(root_, kPlatforms);
    const auto count = static_cast<int>(flatbuffers::VectorLength(names));
    auto* platforms = arena_.NewArray<std::string_view>(count);
    PICOHLO_RETURN_IF_ERROR(arena_.status());
    for (int i = 0; i < count; ++i) platforms[i] = in_.Text(names, i);
    result.platforms = {platforms, count};
    const auto* checks = in_.VectorAt<Tables>(root_, kDisabledChecks);
    for (uint32_t i = 0; i < flatbuffers::VectorLength(checks); ++i) {
      result.any_platform |= in_.Scalar<uint8_t>(in_.Item(checks, i), kKind) == kPlatformCheck;
    }
    in_.Require(count > 0);
    return Check("platforms");
  }

  // The tree is the pair (args, kwargs).
  Status ReadArguments() {
    const auto* pair = in_.VectorAt<Tables>(in_.Child(root_, kInTree), kChildren);
    in_.Require(flatbuffers::VectorLength(pair) == 2);
    PICOHLO_RETURN_IF_ERROR(Walk(in_.Item(pair, 0), Extend(0, {"args"}), 0, -1));
    PICOHLO_RETURN_IF_ERROR(Walk(in_.Item(pair, 1), Extend(0, {"kwargs"}), 0, -1));
    PICOHLO_RETURN_IF_ERROR(ReadShapes(kInAvals, kInAvalIndices));
    const auto* kept = in_.VectorAt<FlatVector<uint16_t>>(root_, kKeptArguments);
    for (uint32_t i = 0; i < flatbuffers::VectorLength(kept); ++i) {
      const int index = kept->Get(i);
      if (!in_.Require(index < leaves_.size() && (i == 0 || index > kept->Get(i - 1)))) break;
      leaves_[index].is_kept = true;
    }
    return Check("list of kept arguments");
  }

  // Writes after the first `length` bytes of the path, and gives the length that it would need.
  size_t Extend(size_t length, List<Piece> pieces) {
    TextWriter out(path_ + length, kMaxKeyPathBytes - length);
    for (const Piece& piece : pieces) out << piece;
    return length + out.needed_bytes();
  }

  size_t ExtendByKey(size_t length, std::string_view key) {
    if (key.size() > kMaxKeyPathBytes) return key.size();
    // Python's repr() chooses so.
    const char quote = key.find('\'') != std::string_view::npos ? '"' : '\'';
    return Extend(length, {'[', quote, key, quote, ']'});
  }

  // JAX stores the keys of a namedtuple or an OrderedDict as a list in JSON. The data of any other
  // custom node is its author's secret, and gives no keys.
  List<std::string_view> CustomKeys(const Table* node, uint32_t count, Arena& temp) {
    const std::string_view data = in_.Bytes(node, kCustomData);
    if (!in_.Require(data.size() <= custom_bytes_left_)) return {};
    custom_bytes_left_ -= data.size();
    JsonReader json(data, temp);
    Vector<std::string_view> keys(temp);
    json.Expect("[");
    for (int i = 0; json.HasItem(i, "]"); ++i) keys.push_back(json.String());
    json.ExpectEnd();
    return json.ok() && static_cast<uint32_t>(keys.size()) == count ? keys.list()
                                                                    : List<std::string_view>();
  }

  // The node's path has `length` bytes. That of its argument, whose depth is 0, has `outer`.
  Status Walk(const Table* node, size_t length, size_t outer, int depth) {
    const auto kind = static_cast<Node>(in_.Scalar<uint8_t>(node, kKind));
    const auto* children = in_.VectorAt<Tables>(node, kChildren);
    const auto* names = in_.VectorAt<Strings>(node, kChildNames);
    const uint32_t count = flatbuffers::VectorLength(children);
    in_.Require(kind > Node::kNone || count == 0);
    PICOHLO_RETURN_IF_ERROR(Check("trees"));
    if (kind > Node::kCustom) return Unimplemented(arena_, "a tree has a new kind of node");
    if (depth > kMaxPytreeDepth || length > kMaxKeyPathBytes ||
        (kind == Node::kLeaf && leaves_.size() == kMaxTupleNodes)) {
      return InvalidArgument(arena_, "a tree is above the limit of ", kMaxPytreeDepth, " levels, ",
                             kMaxTupleNodes, " leaves or ", kMaxKeyPathBytes, " bytes of key path");
    }
    if (depth == 0) outer = length;
    if (kind == Node::kLeaf) {
      const std::string_view path = arena_.CopyText({path_, length});
      PICOHLO_RETURN_IF_ERROR(arena_.status());
      leaves_.push_back({path, {path.data() + outer, length - outer}});
      return arena_.status();
    }
    const List<std::string_view> keys =
        kind == Node::kCustom ? CustomKeys(node, count, temp_) : List<std::string_view>();
    const bool has_fields =
        !keys.empty() && in_.Bytes(node, kCustomName) != "collections.OrderedDict";
    for (uint32_t i = 0; i < count; ++i) {
      size_t longer = 0;
      if (has_fields) {
        longer = Extend(length, {'.', keys[i]});
      } else if (kind == Node::kDict || !keys.empty()) {
        longer = ExtendByKey(length, keys.empty() ? in_.Text(names, i) : keys[i]);
      } else {
        longer = Extend(length, {'[', i, ']'});
      }
      PICOHLO_RETURN_IF_ERROR(Walk(in_.Item(children, i), longer, outer, depth + 1));
    }
    return Check("trees");
  }

  // Since version 10 equal shapes are stored once, and each leaf has an index.
  Status ReadShapes(int avals_field, int indices_field) {
    const auto* indices = in_.VectorAt<FlatVector<uint32_t>>(root_, indices_field);
    const bool is_indexed = flatbuffers::VectorLength(indices) > 0;
    const auto* avals = in_.VectorAt<Tables>(root_, is_indexed ? kUniqueAvals : avals_field);
    const uint32_t count = is_indexed ? indices->size() : flatbuffers::VectorLength(avals);
    in_.Require(count == static_cast<uint32_t>(leaves_.size()));
    for (uint32_t i = 0; i < count && in_.ok(); ++i) {
      const Status status =
          ReadShape(in_.Item(avals, is_indexed ? indices->Get(i) : i), leaves_[i]);
      if (!status.ok()) return Prefixed(arena_, status, CutName(leaves_[i].path), ": ");
    }
    return Check("shapes");
  }

  Status ReadShape(const Table* aval, ExportedArray& array) {
    const size_t dtype = in_.Scalar<uint8_t>(aval, kAvalDtype);
    const auto* texts = in_.VectorAt<Strings>(aval, kAvalShape);
    const uint32_t rank = flatbuffers::VectorLength(texts);
    if (dtype >= std::size(kDtypes)) {
      return Unimplemented(arena_, "its dtype, number ", dtype, ", is newer than this picohlo");
    }
    if (rank > kMaxRank)
      return InvalidArgument(arena_, "its rank is above the limit of ", kMaxRank);
    PerDim<std::string_view> sizes;
    DimVector dims;
    DimMask symbolic = 0;
    for (uint32_t i = 0; i < rank; ++i) {
      sizes.push_back(in_.Text(texts, i));
      dims.push_back(SizeOf(sizes.back()));
      symbolic |= dims.back() == kUnbounded ? DimMask{1} << i : 0;
    }
    if (dtype >= kThreefryKey) dims.push_back(dtype == kThreefryKey ? 2 : 4);
    array.sizes = arena_.Copy(sizes.list());
    PICOHLO_ASSIGN_OR_RETURN(array.shape, Shape::Array(arena_, kDtypes[dtype], dims, symbolic));
    return arena_.status();
  }

  FlatReader in_;
  Arena& arena_;
  TempArena temp_;
  const Table* root_ = nullptr;
  Vector<ExportedArray> leaves_;
  char* path_ = nullptr;
  // JAX shares no node's data with another, so a sound file never spends it all.
  size_t custom_bytes_left_;
};

}  // namespace

StatusOr<JaxExport> ReadJaxExport(std::string_view bytes, Arena& arena) {
  if (bytes.size() > kMaxTextBytes) {
    return InvalidArgument(arena, "the artifact is above the limit of ", kMaxTextBytes, " bytes");
  }
  if (reinterpret_cast<uintptr_t>(bytes.data()) % sizeof(uint32_t) != 0) {
    void* copy = arena.Allocate(bytes.size(), sizeof(uint64_t));
    if (copy == nullptr) return arena.status();
    bytes = {static_cast<char*>(std::memcpy(copy, bytes.data(), bytes.size())), bytes.size()};
  }
  return ArtifactReader(bytes, arena).Read();
}

}  // namespace picohlo
