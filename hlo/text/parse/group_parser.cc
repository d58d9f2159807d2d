#include "hlo/text/parse/group_parser.h"

#include "hlo/ir/attribute.h"
#include "hlo/text/parse/shape_parser.h"

namespace picohlo {
namespace {

int64_t ParseDevice(Scanner& in) {
  if (!IsDigit(in.Peek())) in.FailExpecting("a device's number");
  return in.Integer();
}

DimVector ParseNumbers(Scanner& in, char opener, char closer) {
  DimVector numbers;
  in.Expect(opener);
  for (int i = 0; in.HasItem(i, closer); ++i) {
    CheckRank(in, i);
    numbers.push_back(in.Integer());
  }
  return numbers;
}

// The product of `sizes`, or 0 after an error.
int64_t CountDevices(Scanner& in, const char* at, Dims sizes) {
  int64_t count = 1;
  for (const int64_t size : sizes) {
    if (size < 1 || size > kMaxPartitions / count) {
      in.Fail(at, {"groups must have from 1 to ", kMaxPartitions, " devices in all"});
      return 0;
    }
    count *= size;
  }
  return count;
}

// [2,4]T(1,0): the numbers from 0 in an array of these sizes, which is then transposed.
class Iota {
 public:
  explicit Iota(Scanner& in) {
    const char* start = in.Position();
    sizes_ = ParseNumbers(in, '[', ']');
    order_ = in.ConsumeAdjacent('T') ? ParseNumbers(in, '(', ')') : Sequence(sizes_.size());
    count_ = CountDevices(in, start, sizes_);
    if (order_.size() != sizes_.size() || !OtherDims(sizes_.size(), order_).empty()) {
      in.Fail(start, {order_, " is not a permutation of the dimensions of ", sizes_});
    }
  }

  int64_t count() const { return count_; }

  int64_t operator[](int64_t position) const {
    int64_t number = 0;
    for (int i = order_.size() - 1; i >= 0; --i) {
      const int dim = static_cast<int>(order_[i]);
      number += position % sizes_[dim] * Product(sizes_.list().from(dim + 1));
      position /= sizes_[dim];
    }
    return number;
  }

 private:
  DimVector sizes_;
  DimVector order_;
  int64_t count_ = 0;
};

void ParseIotaGroups(Scanner& in, Vector<int64_t>& groups) {
  const char* start = in.Position();
  const DimVector table = ParseNumbers(in, '[', ']');
  in.Expect("<=");
  const Iota devices(in);
  if (table.size() != 2 || CountDevices(in, start, table) != devices.count()) {
    in.Fail(start, {"expected [groups,size]<=[...] with as many devices on each side"});
  }
  for (int64_t i = 0; in.ok() && i < devices.count(); ++i) {
    groups.push_back(devices[i]);
    if ((i + 1) % table[1] == 0) groups.push_back(kGroupEnd);
  }
}

struct Mesh {
  PerDim<std::string_view> names;
  DimVector sizes;
  List<int64_t> devices;  // In row-major order.
};

// An axis of a mesh, or a factor of one.
struct Axis {
  int64_t size = 1;
  int64_t stride = 1;
};

std::string_view ParseAxisName(Scanner& in) {
  if (in.Peek() == '"') return in.String();
  if (!in.Consume('\'')) return in.Name("an axis's name");
  const std::string_view rest = in.Rest();
  const size_t size = rest.find('\'');
  if (size == std::string_view::npos) {
    in.FailExpecting("an axis's name and its closing quote");
    return {};
  }
  in.MoveTo(rest.data() + size + 1);
  return {rest.data(), size};
}

// (3,2,1,0) or ([2,2]T(1,0))
void ParseDeviceIds(Scanner& in, Vector<int64_t>& devices) {
  in.Expect('(');
  if (in.Peek() != '[') {
    for (int i = 0; in.HasItem(i, ')'); ++i) devices.push_back(ParseDevice(in));
    return;
  }
  const Iota iota(in);
  for (int64_t i = 0; in.ok() && i < iota.count(); ++i) devices.push_back(iota[i]);
  in.Expect(')');
}

// ['x'=2,'y'=2], device_ids=(...)
Mesh ParseMesh(Scanner& in, Arena& temp) {
  const char* start = in.Position();
  Mesh mesh;
  in.Expect('[');
  for (int i = 0; in.HasItem(i, ']'); ++i) {
    CheckRank(in, i);
    mesh.names.push_back(ParseAxisName(in));
    in.Expect('=');
    mesh.sizes.push_back(in.Integer());
  }
  const int64_t count = CountDevices(in, start, mesh.sizes);
  Vector<int64_t> devices(temp);
  if (in.Consume(',')) {
    in.Expect("device_ids");
    in.Expect('=');
    ParseDeviceIds(in, devices);
  } else {
    for (int64_t i = 0; i < count; ++i) devices.push_back(i);
  }
  if (devices.size() != count) in.Fail(start, {"this mesh needs ", count, " device_ids"});
  mesh.devices = devices;
  return mesh;
}

// 'x', or 'x':(2)4 for the factor of size 4 that follows factors whose sizes multiply to 2.
Axis ParseAxis(Scanner& in, const Mesh& mesh) {
  const char* start = in.Position();
  const int dim = mesh.names.list().IndexOf(ParseAxisName(in));
  if (dim < 0) {
    in.Fail(start, {"the mesh has no such axis"});
    return {};
  }
  const Axis whole = {mesh.sizes[dim], Product(mesh.sizes.list().from(dim + 1))};
  if (!in.Consume(':')) return whole;
  in.Expect('(');
  const int64_t before = in.Integer();
  in.Expect(')');
  const int64_t size = in.Integer();
  if (before < 1 || size < 1 || whole.size % before != 0 || whole.size / before % size != 0) {
    in.Fail(start, {"this is not a factor of an axis of size ", whole.size});
    return {};
  }
  return {size, whole.size / before / size * whole.stride};
}

bool IsOuterTo(Axis outer, Axis inner) { return outer.stride % (inner.stride * inner.size) == 0; }

// Appends the group that starts at `first`, if one does.
void AppendGroup(const Mesh& mesh, List<Axis> axes, int64_t first, Vector<int64_t>& groups) {
  int64_t size = 1;
  for (const Axis& axis : axes) {
    if (first / axis.stride % axis.size != 0) return;
    size *= axis.size;
  }
  for (int64_t member = 0; member < size; ++member) {
    int64_t position = first;
    int64_t rest = member;
    for (int i = axes.size() - 1; i >= 0; rest /= axes[i--].size) {
      position += rest % axes[i].size * axes[i].stride;
    }
    groups.push_back(mesh.devices[position]);
  }
  groups.push_back(kGroupEnd);
}

void ParseMeshGroups(Scanner& in, Vector<int64_t>& groups) {
  TempArena temp(in.arena());
  const Mesh mesh = ParseMesh(in, temp);
  PerDim<Axis> axes;
  in.Expect('{');
  for (int i = 0; in.HasItem(i, '}'); ++i) {
    CheckRank(in, i);
    const char* at = in.Position();
    const Axis axis = ParseAxis(in, mesh);
    for (const Axis& other : axes) {
      if (!IsOuterTo(axis, other) && !IsOuterTo(other, axis)) in.Fail(at, {"these axes overlap"});
    }
    axes.push_back(axis);
  }
  for (int i = 0; in.ok() && i < mesh.devices.size(); ++i) AppendGroup(mesh, axes, i, groups);
}

}  // namespace

void ParseGroups(Scanner& in, Vector<int64_t>& groups) {
  if (in.Peek() == '[') return ParseIotaGroups(in, groups);
  if (in.ConsumeWord("mesh")) return ParseMeshGroups(in, groups);
  in.Expect('{');
  for (int group = 0; in.HasItem(group, '}'); ++group) {
    in.Expect('{');
    for (int i = 0; in.HasItem(i, '}'); ++i) groups.push_back(ParseDevice(in));
    groups.push_back(kGroupEnd);
  }
}

}  // namespace picohlo
