#include "hlo/sharding/sdy.h"

#include "hlo/text/parse/device_parser.h"

namespace picohlo {
namespace {

constexpr Mesh kOversizedMesh;

// Looks ahead at `<["a"=2, "b"=4], device_ids=[...]>`. Whatever is malformed is left to
// ParseMesh().
bool IsPastLimits(Scanner in) {
  in.Expect('<');
  in.Expect('[');
  int64_t count = 1;
  int rank = 0;
  for (; in.HasItem(rank, ']'); ++rank) {
    ParseAxisName(in);
    in.Expect('=');
    const int64_t size = in.Integer();
    if (size < 1) return false;
    count = size > kMaxPartitions / count ? kMaxPartitions + 1 : count * size;
  }
  bool is_past = count > kMaxPartitions || rank > kMaxRank;
  if (in.Consume(',') && in.ConsumeWord("device_ids") && in.Consume('=') && in.Consume('[')) {
    for (; IsDigit(in.Peek()); in.Consume(',')) is_past |= in.Integer() >= kMaxPartitions;
  }
  return is_past && in.ok();
}

const Mesh* ParseSdyMesh(Scanner& in) {
  if (!in.Consume("#sdy.mesh")) in.ConsumeWord("mesh");
  if (IsPastLimits(in)) {
    in.SkipNested('<', '>');
    return &kOversizedMesh;
  }
  in.Expect('<');
  const Mesh* mesh = ParseMesh(in, in.arena());
  in.Expect('>');
  return mesh;
}

NamedSharding ParseOne(Scanner& in, const SdyMeshes& meshes) {
  in.Consume("#sdy.sharding");
  const char* start = in.Position();
  in.Expect('<');
  const char* at = in.Position();
  const Mesh* mesh = nullptr;
  if (in.Consume('@')) {
    const std::string_view name = ParseAxisName(in);
    mesh = meshes.Find(name);
    if (mesh == nullptr) in.Fail(at, {"there is no mesh @", name});
  } else {
    mesh = ParseSdyMesh(in);
  }
  if (!in.ok()) return {};
  if (IsOversized(*mesh)) {
    in.MoveTo(start);
    in.SkipNested('<', '>');
    return {mesh};
  }
  in.Expect(',');
  NamedShardingParser parser(in, *mesh, in.arena());
  parser.ParseDims();
  while (in.Consume(',')) parser.ParseOtherAxes();
  if (parser.manual_axes() != 0) in.Fail(at, {"a sharding of Shardy's has no manual axes"});
  in.Expect('>');
  return parser.result();
}

Status Finish(Scanner& in) {
  if (!in.AtEnd()) in.FailExpecting("the end of the attribute");
  return in.status();
}

}  // namespace

bool IsOversized(const Mesh& mesh) { return &mesh == &kOversizedMesh; }

Status SdyMeshes::Add(std::string_view name, std::string_view text) {
  Scanner in(text, arena_);
  const Mesh* mesh = ParseSdyMesh(in);
  PICOHLO_RETURN_IF_ERROR(Finish(in));
  return Insert(name, mesh);
}

Status SdyMeshes::AddAll(std::string_view text) {
  Scanner in(text, arena_);
  in.Expect('{');
  for (int i = 0; in.HasItem(i, '}'); ++i) {
    const char* at = in.Position();
    const std::string_view name = ParseAxisName(in);
    in.Expect('=');
    const Mesh* mesh = ParseSdyMesh(in);
    if (in.ok()) in.Update(at, Insert(name, mesh));
  }
  return Finish(in);
}

Status SdyMeshes::Insert(std::string_view name, const Mesh* mesh) {
  if (Find(name) != nullptr) return InvalidArgument(arena_, "mesh @", name, " is defined twice");
  if (table_.size() == kMaxMeshes) {
    return InvalidArgument(arena_, "the module is above the limit of ", kMaxMeshes, " meshes");
  }
  table_.Insert(HashText(name), {name, mesh});
  return arena_.status();
}

const Mesh* SdyMeshes::Find(std::string_view name) const {
  const Entry* found =
      table_.Find(HashText(name), [&](const Entry& entry) { return entry.name == name; });
  return found != nullptr ? found->mesh : nullptr;
}

StatusOr<List<NamedSharding>> ParseSdyShardings(std::string_view text, const SdyMeshes& meshes,
                                                Arena& arena) {
  Scanner in(text, arena);
  Vector<NamedSharding> shardings(arena);
  const bool wrapped = in.Consume("#sdy.sharding_per_value");
  if (wrapped) in.Expect('<');
  if (in.Consume('[')) {
    for (int i = 0; in.HasItem(i, ']'); ++i) shardings.push_back(ParseOne(in, meshes));
  } else {
    shardings.push_back(ParseOne(in, meshes));
  }
  if (wrapped) in.Expect('>');
  PICOHLO_RETURN_IF_ERROR(Finish(in));
  return shardings.list();
}

StatusOr<DimMask> ParseSdyManualAxes(std::string_view text, const Mesh& mesh, Arena& arena) {
  Scanner in(text, arena);
  const bool wrapped = in.Consume("#sdy<manual_axes");
  const DimMask axes = ParseWholeAxes(in, mesh);
  if (wrapped) in.Expect('>');
  PICOHLO_RETURN_IF_ERROR(Finish(in));
  return axes;
}

}  // namespace picohlo
