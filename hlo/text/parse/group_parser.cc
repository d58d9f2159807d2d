#include "hlo/text/parse/group_parser.h"

#include "hlo/ir/attribute.h"
#include "hlo/text/parse/device_parser.h"

namespace picohlo {
namespace {

void AppendInGroupsOf(int64_t size, Devices devices, Vector<int64_t>& groups) {
  for (int i = 0; i < devices.size(); ++i) {
    groups.push_back(devices[i]);
    if ((i + 1) % size == 0) groups.push_back(kGroupEnd);
  }
}

void ParseIotaGroups(Scanner& in, Vector<int64_t>& groups) {
  TempArena temp(in.arena());
  const char* start = in.Position();
  const GridVector table = ParseDeviceArraySizes(in);
  in.Expect("<=");
  const Devices devices = ParseIotaDevices(in, temp);
  if (table.size() != 2 || Product(table) != devices.size()) {
    in.Fail(start, {"expected [groups,size]<=[...] with as many devices on each side"});
  }
  if (in.ok()) AppendInGroupsOf(table[1], devices, groups);
}

void ParseMeshGroups(Scanner& in, Vector<int64_t>& groups) {
  TempArena temp(in.arena());
  const Mesh* mesh = ParseMesh(in, temp);
  if (!in.ok()) return;
  const List<MeshAxis> axes = NamedShardingParser(in, *mesh, temp).ParseAxes();
  if (!in.ok()) return;
  int64_t size = 1;
  for (const MeshAxis axis : axes) size *= axis.size;
  Vector<int64_t> devices(temp);
  AppendGroups(*mesh, axes, devices);
  AppendInGroupsOf(size, devices, groups);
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
