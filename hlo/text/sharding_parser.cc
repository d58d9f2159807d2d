#include "hlo/text/sharding_parser.h"

#include "hlo/base/vector.h"
#include "hlo/text/parse/device_parser.h"

namespace picohlo {
namespace {

using Kind = Sharding::Kind;

// Reads what is between the braces of a sharding that is no tuple. Its words come in any order.
class LeafParser {
 public:
  LeafParser(Scanner& in, Arena& temp) : in_(in), temp_(temp), metadata_(temp) {}

  const Sharding* Parse() {
    const char* start = in_.Position();
    while (in_.ok() && !in_.Consume('}')) {
      ParseWord();
      in_.Consume(',');
    }
    if (!in_.ok()) return Sharding::Replicated();
    notes_.metadata = metadata_;
    return Make(start)->WithNotes(in_.arena(), notes_);
  }

 private:
  void ParseWord() {
    const char* at = in_.Position();
    const std::string_view word = in_.Word();
    if (word == "replicated" || word == "unreduced") return SetKind(at, Kind::kReplicated);
    if (word == "maximal") return SetKind(at, Kind::kMaximal);
    if (word == "manual") return SetKind(at, Kind::kManual);
    if (word == "unknown") return SetKind(at, Kind::kUnknown);
    if (word == "device") return ParseOnlyDevice(at);
    if (word == "devices") return ParseGrid(at);
    if (word == "last_tile_dim_replicate") return AddSubgroup(at, /*manual=*/false);
    if (word == "last_tile_dims") return ParseSubgroups();
    if (word == "metadata") return ParseMetadata();
    if (word == "shard_as") return ParseTie(Sharding::Tie::kAs);
    if (word == "shard_like") return ParseTie(Sharding::Tie::kLike);
    if (word == "mesh") return ParseNamed(at);
    if (word == "maximal_mesh") return ParseMaximalMesh(at);
    if (!word.empty() && !has_kind_ && in_.Peek() == '[') return SkipTileShape();
    in_.MoveTo(at);
    in_.FailExpecting("a sharding");
  }

  // Old text has the shape of a tile in front, which the rest implies.
  void SkipTileShape() {
    in_.SkipNested('[', ']');
    if (in_.Peek() == '{') in_.SkipNested();
  }

  void SetKind(const char* at, Kind kind) {
    if (has_kind_) in_.Fail(at, {"a sharding can be of only one kind"});
    has_kind_ = true;
    kind_ = kind;
  }

  void ParseOnlyDevice(const char* at) {
    if (device_ >= 0) in_.Fail(at, {"device is given twice"});
    in_.Expect('=');
    device_ = in_.Integer();
    if (in_.ok()) in_.Update(at, CheckTiling(temp_, {}, {device_}));
  }

  void ParseGrid(const char* at) {
    SetKind(at, Kind::kTiled);
    in_.Expect('=');
    grid_ = ParseDeviceArraySizes(in_);
    devices_ = in_.Consume("<=") ? ParseIotaDevices(in_, temp_) : ParseDeviceList(in_, temp_);
    if (devices_.size() != Product(grid_)) {
      in_.Fail(at, {"a sharding of ", grid_.list(), " needs ", Product(grid_), " devices, not ",
                    devices_.size()});
    }
  }

  // mesh['a'=2,'b'=2], [{'a'}, {}], manual={'b'}
  void ParseNamed(const char* at) {
    const Mesh* mesh = ParseMesh(in_, temp_);
    if (!in_.ok()) return;
    in_.Expect(',');
    // A word for the whole mesh follows, which is read as if there were no mesh.
    if (in_.Peek() != '[') return;
    SetKind(at, Kind::kTiled);
    NamedShardingParser parser(in_, *mesh, temp_);
    parser.ParseDims();
    while (in_.Consume(',') && !in_.Rest().starts_with("metadata")) parser.ParseOtherAxes();
    if (in_.ok()) named_ = ToSharding(in_.arena(), parser.result(), parser.manual_axes());
  }

  // maximal_mesh[device_id=3]
  void ParseMaximalMesh(const char* at) {
    SetKind(at, Kind::kMaximal);
    in_.Expect('[');
    in_.Expect("device_id");
    ParseOnlyDevice(at);
    in_.Expect(']');
  }

  void AddSubgroup(const char* at, bool manual) {
    if (is_manual_.full()) return in_.Fail(at, {"the sharding has too many subgroups"});
    is_manual_.push_back(manual ? 1 : 0);
  }

  void ParseSubgroups() {
    in_.Expect('=');
    in_.Expect('{');
    for (int i = 0; in_.HasItem(i, '}'); ++i) {
      const char* at = in_.Position();
      const bool manual = in_.ConsumeWord("manual");
      if (!manual && !in_.ConsumeWord("replicated") && !in_.ConsumeWord("unreduced")) {
        in_.FailExpecting("manual, replicated or unreduced");
      }
      AddSubgroup(at, manual);
    }
  }

  // {op_name="a"} or {{op_name="a"}, {op_name="b"}}
  void ParseMetadata() {
    in_.Expect('=');
    const char* start = in_.Position();
    in_.Expect('{');
    if (in_.Peek() == '{') {
      for (int i = 0; in_.HasItem(i, '}'); ++i) AddMetadata();
    } else {
      in_.MoveTo(start);
      AddMetadata();
    }
  }

  void AddMetadata() {
    const char* start = in_.Position();
    in_.Expect('{');
    if (in_.Peek() == '{') in_.FailExpecting("a field of the metadata");
    in_.MoveTo(start);
    metadata_.push_back(in_.SkipNested());
  }

  void ParseTie(Sharding::Tie tie) {
    notes_.tie = tie;
    notes_.tie_group = in_.Integer();
  }

  const Sharding* Make(const char* at) {
    if (!has_kind_) {
      in_.Fail(at, {"expected replicated, maximal, devices, manual or unknown"});
    } else if ((kind_ == Kind::kMaximal) != (device_ >= 0)) {
      in_.Fail(at, {"a maximal sharding, and no other, has a device"});
    } else if (is_manual_.size() > grid_.size()) {
      in_.Fail(at, {"the sharding has more subgroups than dimensions"});
    } else if (kind_ == Kind::kTiled) {
      return named_ != nullptr ? named_ : MakeTiled(at);
    } else if (kind_ == Kind::kMaximal) {
      return Sharding::Maximal(in_.arena(), device_);
    } else if (kind_ != Kind::kReplicated) {
      return kind_ == Kind::kManual ? Sharding::Manual() : Sharding::Unknown();
    }
    return Sharding::Replicated();
  }

  // Gathers the manual subgroups after the tiles, and the replicas after those.
  const Sharding* MakeTiled(const char* at) {
    const int rank = grid_.size() - is_manual_.size();
    GridVector order;
    int64_t manual_count = 1;
    for (int i = 0; i < grid_.size(); ++i) {
      if (i < rank || is_manual_[i - rank] != 0) order.push_back(i);
      if (i >= rank && is_manual_[i - rank] != 0) manual_count *= grid_[i];
    }
    for (int i = rank; i < grid_.size(); ++i) {
      if (is_manual_[i - rank] == 0) order.push_back(i);
    }
    const Dims tile_dims = grid_.list().first(rank);
    in_.Update(at, CheckTiling(temp_, tile_dims, devices_, manual_count));
    if (!in_.ok()) return Sharding::Replicated();
    return Sharding::Tiled(in_.arena(), tile_dims, TransposeDevices(temp_, devices_, grid_, order),
                           manual_count);
  }

  Scanner& in_;
  Arena& temp_;
  bool has_kind_ = false;
  Kind kind_ = Kind::kReplicated;
  int64_t device_ = -1;
  GridVector grid_;
  GridVector is_manual_;  // For each subgroup.
  Devices devices_;
  const Sharding* named_ = nullptr;
  Vector<std::string_view> metadata_;
  Sharding::Notes notes_;
};

const Sharding* ParseLeaf(Scanner& in) {
  TempArena temp(in.arena());
  return LeafParser(in, temp).Parse();
}

}  // namespace

const Sharding* ParseSharding(Scanner& in) {
  in.Expect('{');
  if (in.Peek() != '{' && in.Peek() != '}') return ParseLeaf(in);
  TempArena temp(in.arena());
  Vector<const Sharding*> leaves(temp);
  for (int i = 0; in.HasItem(i, '}'); ++i) {
    if (i == kMaxTupleNodes) {
      in.Fail(in.Position(), {"the sharding is above the limit of ", kMaxTupleNodes, " leaves"});
    }
    in.Expect('{');
    leaves.push_back(ParseLeaf(in));
  }
  return Sharding::Tuple(in.arena(), leaves);
}

StatusOr<const Sharding*> ParseSharding(std::string_view text, Arena& arena) {
  Scanner in(text, arena);
  const Sharding* sharding = ParseSharding(in);
  if (!in.AtEnd()) in.FailExpecting("the end of the sharding");
  PICOHLO_RETURN_IF_ERROR(in.status());
  return sharding;
}

}  // namespace picohlo
