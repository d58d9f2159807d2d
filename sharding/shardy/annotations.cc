#include "sharding/shardy/annotations.h"

namespace picohlo::shardy {
namespace {

Instruction* Annotate(Builder& b, std::string_view target, Instruction* x, Shape shape,
                      const Sharding* sharding, DimMask open_dims) {
  char buffer[sizeof("'unspecified_dims=[]'") + sizeof("15,") * kMaxRank];
  TextWriter config(buffer, sizeof(buffer));
  for (int dim = 0; dim < x->rank() && !sharding->is_manual(); ++dim) {
    if ((open_dims >> dim & 1) == 0) continue;
    config << (config.text().empty() ? "\"unspecified_dims=[" : ",") << dim;
  }
  if (!config.text().empty()) config << "]\"";
  Instruction* call = b.Op(
      shape, Opcode::kCustomCall, {x},
      {attr::kCustomCallTarget(target), attr::kBackendConfig(b.arena().CopyText(config.text()))});
  if (b.ok()) call->set_sharding(sharding);
  return call;
}

// The groups of devices that hold terms of one sum in the body but not outside it, one after
// another. `size` is set to that of a group.
Devices UnreducedGroups(Arena& temp, const NamedSharding& named, Region outer, Region inner,
                        int64_t& size) {
  PerDim<MeshAxis> axes;
  size = 1;
  for (const MeshAxis axis : named.unreduced) {
    for (const MeshAxis manual : AxesOf(*named.mesh, inner.axes & ~outer.axes)) {
      if (!Overlap(axis, manual)) continue;
      axes.push_back(axis);
      size *= axis.size;
    }
  }
  Vector<int64_t> devices(temp);
  if (size > 1) AppendGroups(*named.mesh, axes, devices);
  return devices;
}

Instruction* SumOverGroups(Builder& b, Instruction* x, Devices devices, int64_t size) {
  TempArena temp(b.arena());
  Vector<int64_t> groups(temp);
  for (int i = 0; i < devices.size(); ++i) {
    groups.push_back(devices[i]);
    if ((i + 1) % size == 0) groups.push_back(kGroupEnd);
  }
  return b.Op(
      Opcode::kAllReduce, {x},
      {attr::kChannelId(x->id()), attr::kReplicaGroups(groups), attr::kUseGlobalDeviceIds(true)},
      {b.Reducer(Opcode::kAdd, x->type())});
}

Instruction* KeepOnFirstOfGroups(Builder& b, Instruction* x, Devices devices, int64_t size) {
  TempArena temp(b.arena());
  Vector<int64_t> firsts(temp);
  for (int64_t i = 0; i < devices.size(); i += size) firsts.push_back(devices[i]);
  Instruction* table = b.Integers(ElementType::kU32, firsts);
  Instruction* id = b.Broadcast(b.Op(Opcode::kPartitionId, {}), table->dims());
  Instruction* matches = b.Compare(table, Comparison::kEq, id);
  Instruction* is_first = b.Reduce(matches, b.Scalar(ElementType::kPred, 0), {0}, Opcode::kOr);
  Instruction* mask = b.Broadcast(is_first, x->dims());
  return b.Select(mask, x, b.Splat(x->shape(), 0));
}

// Free axes that tiled a dimension ahead of a manual one would scatter a device's part of it.
void CheckManualAxesLead(Builder& b, const NamedSharding& named, Region inner) {
  for (const List<MeshAxis> axes : named.dims) {
    bool after_free = false;
    for (const MeshAxis axis : axes) {
      bool is_manual = false;
      for (const MeshAxis manual : AxesOf(*named.mesh, inner.axes)) {
        is_manual = is_manual || Overlap(axis, manual);
      }
      if (is_manual && after_free) {
        b.Update(InvalidArgument(b.arena(), "a manual axis follows a free one in a dimension"));
      }
      after_free = after_free || !is_manual;
    }
  }
}

}  // namespace

bool SameMesh(const Mesh& a, const Mesh& b) {
  return &a == &b || (a.names == b.names && a.sizes == b.sizes && a.devices == b.devices);
}

bool SaysNothing(const NamedSharding& named) {
  for (int i = 0; i < named.dims.size(); ++i) {
    if (!named.dims[i].empty() || (named.open_dims >> i & 1) == 0) return false;
  }
  return !named.dims.empty();
}

const Sharding* ShardingIn(Builder& b, Region region, const NamedSharding& named, Shape shape) {
  NamedSharding placed = named;
  // A mesh with no devices stands for any.
  if (region.mesh != nullptr && named.mesh->devices.empty()) placed.mesh = region.mesh;
  const Mesh& mesh = *placed.mesh;
  if (mesh.sizes.empty()) return ToSharding(b.arena(), placed);
  if (region.mesh != nullptr && !SameMesh(mesh, *region.mesh)) {
    b.Update(Unimplemented(b.arena(), "a manual computation uses a second mesh"));
  } else if (shape.is_array() && shape.rank() != named.dims.size()) {
    b.Update(InvalidArgument(b.arena(), "the sharding has rank ", named.dims.size(), ", but ",
                             shape, " has rank ", shape.rank()));
  }
  return b.ok() ? ToSharding(b.arena(), placed, region.axes) : Sharding::Replicated();
}

Instruction* Constrain(Builder& b, Instruction* x, const Sharding* sharding, DimMask open_dims) {
  return Annotate(b, "Sharding", x, x->shape(), sharding, open_dims);
}

Instruction* Enter(Builder& b, Instruction* x, Shape local, const NamedSharding& named,
                   Region outer, Region inner) {
  const Sharding* within = ShardingIn(b, inner, named, local);
  const Sharding* without = ShardingIn(b, outer, named, x->shape());
  if (!b.ok()) return x;
  CheckManualAxesLead(b, named, inner);
  const DimMask open_dims = within->is_manual() ? 0 : named.open_dims;
  x = Annotate(b, "SPMDFullToShardShape", Constrain(b, x, without, open_dims), local, within,
               open_dims);
  TempArena temp(b.arena());
  int64_t size = 1;
  const Devices groups = UnreducedGroups(temp, named, outer, inner, size);
  return groups.empty() ? x : KeepOnFirstOfGroups(b, x, groups, size);
}

Instruction* Leave(Builder& b, Instruction* x, Shape global, const NamedSharding& named,
                   Region outer, Region inner) {
  const Sharding* within = ShardingIn(b, inner, named, x->shape());
  const Sharding* without = ShardingIn(b, outer, named, global);
  if (!b.ok()) return x;
  CheckManualAxesLead(b, named, inner);
  TempArena temp(b.arena());
  int64_t size = 1;
  const Devices groups = UnreducedGroups(temp, named, outer, inner, size);
  if (!groups.empty()) x = SumOverGroups(b, x, groups, size);
  const DimMask open_dims = within->is_manual() ? 0 : named.open_dims;
  return Annotate(b, "SPMDShardToFullShape", Constrain(b, x, within, open_dims), global, without,
                  open_dims);
}

}  // namespace picohlo::shardy
