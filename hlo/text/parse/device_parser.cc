#include "hlo/text/parse/device_parser.h"

namespace picohlo {
namespace {

GridVector ParseNumbers(Scanner& in, char opener, char closer) {
  GridVector numbers;
  in.Expect(opener);
  for (int i = 0; in.HasItem(i, closer); ++i) {
    if (numbers.full()) in.Fail(in.Position(), {"the rank is above the limit of ", kMaxRank});
    if (in.ok()) numbers.push_back(in.Integer());
  }
  return numbers;
}

bool CheckDeviceCount(Scanner& in, const char* at, Dims sizes) {
  int64_t count = 1;
  for (const int64_t size : sizes) {
    if (size < 1 || size > kMaxPartitions / count) {
      in.Fail(at, {"there must be from 1 to ", kMaxPartitions, " devices in all"});
      return false;
    }
    count *= size;
  }
  return in.ok();
}

Devices ParseDeviceIds(Scanner& in, Arena& arena) {
  const bool square = in.Consume('[');
  if (!square) in.Expect('(');
  const Devices devices =
      in.Peek() == '[' ? ParseIotaDevices(in, arena) : ParseDeviceList(in, arena);
  in.Expect(square ? ']' : ')');
  return devices;
}

// The position of the axis, or 0 after an error.
int FindAxis(Scanner& in, const Mesh& mesh) {
  const char* at = in.Position();
  const std::string_view name = ParseAxisName(in);
  const int position = mesh.names.IndexOf(name);
  if (position < 0) in.Fail(at, {"the mesh has no such axis as '", name, "'"});
  return in.ok() ? position : 0;
}

}  // namespace

int64_t ParseDevice(Scanner& in) {
  if (!IsDigit(in.Peek())) in.FailExpecting("a device's number");
  return in.Integer();
}

GridVector ParseDeviceArraySizes(Scanner& in) {
  const char* at = in.Position();
  const GridVector sizes = ParseNumbers(in, '[', ']');
  return CheckDeviceCount(in, at, sizes) ? sizes : GridVector();
}

Devices ParseIotaDevices(Scanner& in, Arena& arena) {
  const char* at = in.Position();
  const GridVector sizes = ParseDeviceArraySizes(in);
  const Devices devices = IotaDevices(arena, Product(sizes));
  if (!in.Consume('T')) return devices;
  const GridVector order = ParseNumbers(in, '(', ')');
  bool is_permutation = order.size() == sizes.size();
  for (int i = 0; i < sizes.size(); ++i) is_permutation &= order.Contains(i);
  if (!is_permutation) {
    in.Fail(at, {order.list(), " is not a permutation of the dimensions of ", sizes.list()});
  }
  return in.ok() ? TransposeDevices(arena, devices, sizes, order) : Devices();
}

Devices ParseDeviceList(Scanner& in, Arena& arena) {
  const char* at = in.Position();
  Vector<int64_t> devices(arena);
  do {
    devices.push_back(ParseDevice(in));
  } while (CheckDeviceCount(in, at, {devices.size()}) && in.Consume(','));
  return devices;
}

std::string_view ParseAxisName(Scanner& in) {
  const char first = in.Peek();
  return first == '"' || first == '\'' ? in.String() : in.Name("a name");
}

const Mesh* ParseMesh(Scanner& in, Arena& arena) {
  const char* start = in.Position();
  PerDim<std::string_view> names;
  DimVector sizes;
  in.Expect('[');
  for (int i = 0; in.HasItem(i, ']'); ++i) {
    const char* at = in.Position();
    if (i == kMaxRank) in.Fail(at, {"the mesh's rank is above the limit of ", kMaxRank});
    const std::string_view name = ParseAxisName(in);
    if (names.Contains(name)) in.Fail(at, {"the mesh has two axes named '", name, "'"});
    names.push_back(name);
    in.Expect('=');
    sizes.push_back(in.Integer());
  }
  if (!CheckDeviceCount(in, start, sizes)) return nullptr;

  Mesh mesh = {arena.Copy(names.list()), arena.Copy(sizes.list())};
  const char* end = in.Position();
  if (in.Consume(',') && in.ConsumeWord("device_ids")) {
    in.Expect('=');
    mesh.devices = ParseDeviceIds(in, arena);
    if (mesh.devices.size() != Product(sizes)) {
      in.Fail(start, {"this mesh needs ", Product(sizes), " device_ids"});
    }
    if (in.ok()) in.Update(start, CheckTiling(arena, {}, mesh.devices));
  } else {
    in.MoveTo(end);
    if (!sizes.empty()) mesh.devices = IotaDevices(arena, Product(sizes));
  }
  return arena.New<Mesh>(mesh);
}

DimMask ParseWholeAxes(Scanner& in, const Mesh& mesh) {
  DimMask mask = 0;
  in.Expect('{');
  for (int i = 0; in.HasItem(i, '}'); ++i) mask |= DimMask{1} << FindAxis(in, mesh);
  return in.ok() ? mask : 0;
}

MeshAxis NamedShardingParser::ParseAxis() {
  const char* at = in_.Position();
  const int position = FindAxis(in_, *result_.mesh);
  if (!in_.ok()) return {};
  const MeshAxis whole = result_.mesh->axis(position);
  if (!in_.Consume(':')) return whole;
  in_.Expect('(');
  const int64_t before = in_.Integer();
  in_.Expect(')');
  const int64_t size = in_.Integer();
  if (before < 1 || size < 1 || whole.size % before != 0 || whole.size / before % size != 0) {
    in_.Fail(at, {"this is not a factor of an axis of size ", whole.size});
    return {};
  }
  return {size, whole.size / before / size * whole.stride};
}

void NamedShardingParser::Take(const char* at, MeshAxis axis) {
  for (const MeshAxis other : taken_) {
    if (Overlap(axis, other)) return in_.Fail(at, {"these axes overlap"});
  }
  if (axis.size > 1) taken_.push_back(axis);
}

List<MeshAxis> NamedShardingParser::ParseAxes(bool* is_open) {
  const int first = taken_.size();
  in_.Expect('{');
  for (int i = 0; in_.HasItem(i, '}'); ++i) {
    if (is_open != nullptr && in_.Consume('?')) {
      *is_open = true;
      in_.Expect('}');
      break;
    }
    const char* at = in_.Position();
    Take(at, ParseAxis());
  }
  return arena_.Copy(taken_.list().from(first));
}

void NamedShardingParser::ParseDims() {
  PerDim<List<MeshAxis>> dims;
  in_.Expect('[');
  for (int i = 0; in_.HasItem(i, ']'); ++i) {
    if (i == kMaxRank) in_.Fail(in_.Position(), {"the rank is above the limit of ", kMaxRank});
    bool is_open = false;
    dims.push_back(ParseAxes(&is_open));
    if (is_open) result_.open_dims |= DimMask{1} << i;
    if (in_.ConsumeAdjacent('p')) in_.Digits();
  }
  result_.dims = arena_.Copy(dims.list());
}

void NamedShardingParser::ParseOtherAxes() {
  const char* at = in_.Position();
  const std::string_view word = in_.Word();
  in_.Expect('=');
  if (word == "replicated") {
    ParseAxes();
  } else if (word == "unreduced" && result_.unreduced.empty()) {
    result_.unreduced = ParseAxes();
  } else if (word == "manual" && manual_axes_ == 0) {
    manual_axes_ = ParseWholeAxes(in_, *result_.mesh);
    for (const MeshAxis axis : AxesOf(*result_.mesh, manual_axes_)) Take(at, axis);
  } else {
    in_.Fail(at, {"expected replicated, unreduced or manual axes, each once"});
  }
}

}  // namespace picohlo
