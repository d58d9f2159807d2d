// The printing of shardings.
#include "hlo/sharding/sharding.h"

namespace picohlo {
namespace {

void AppendJoined(TextWriter& out, Dims numbers) {
  for (int i = 0; i < numbers.size(); ++i) out << (i > 0 ? "," : "") << numbers[i];
}

// Finds the fewest axes, major first, such that stepping along one adds its stride to the device.
bool FindAxes(Devices devices, DimVector& sizes, DimVector& strides) {
  if (devices[0] != 0) return false;
  for (int64_t block = 1; block < devices.size(); block *= sizes[0]) {
    const int64_t stride = devices[block];
    int64_t size = 2;
    while (size * block < devices.size() && devices[size * block] == size * stride) ++size;
    if (devices.size() % (size * block) != 0) return false;
    for (int64_t i = block; i < size * block; ++i) {
      if (devices[i] != devices[i - block] + stride) return false;
    }
    sizes.insert(0, size);
    strides.insert(0, stride);
  }
  return true;
}

// Writes "<=[2,2]T(1,0)", if the devices are a transposed iota.
bool AppendIota(TextWriter& out, Devices devices) {
  DimVector sizes;
  DimVector strides;
  if (!FindAxes(devices, sizes, strides)) return false;
  DimVector dims = sizes;
  DimVector order = sizes;
  int64_t stride = 1;
  for (int dim = sizes.size() - 1; dim >= 0; stride *= dims[dim--]) {
    const int axis = strides.list().IndexOf(stride);
    if (axis < 0) return false;
    dims[dim] = sizes[axis];
    order[axis] = dim;
  }
  if (dims.empty()) dims.push_back(1);
  out << "<=[";
  AppendJoined(out, dims);
  out << ']';
  if (dims.size() > 1) {
    out << "T(";
    AppendJoined(out, order);
    out << ')';
  }
  return true;
}

void AppendTiling(TextWriter& out, const Sharding& sharding) {
  const bool replicas = sharding.is_partially_replicated();
  GridVector dims(sharding.tile_dims());
  if (sharding.has_manual_subgroups()) dims.push_back(sharding.manual_count());
  if (replicas) dims.push_back(sharding.replica_count());
  out << "devices=[";
  AppendJoined(out, dims);
  out << ']';
  if (!AppendIota(out, sharding.devices())) AppendJoined(out, sharding.devices());
  if (sharding.has_manual_subgroups()) {
    out << " last_tile_dims={manual" << (replicas ? ", replicated}" : "}");
  } else if (replicas) {
    out << " last_tile_dim_replicate";
  }
}

void AppendNotes(TextWriter& out, const Sharding::Notes& notes) {
  if (notes.tie != Sharding::Tie::kNone) {
    out << (notes.tie == Sharding::Tie::kAs ? " shard_as " : " shard_like ") << notes.tie_group;
  }
  if (notes.metadata.empty()) return;
  const bool several = notes.metadata.size() > 1;
  out << (several ? " metadata={" : " metadata=");
  for (int i = 0; i < notes.metadata.size(); ++i) out << (i > 0 ? ", " : "") << notes.metadata[i];
  if (several) out << '}';
}

}  // namespace

void AppendTo(TextWriter& out, const Sharding& sharding) {
  out << '{';
  switch (sharding.kind()) {
    case Sharding::Kind::kReplicated:
      out << "replicated";
      break;
    case Sharding::Kind::kMaximal:
      out << "maximal device=" << sharding.device();
      break;
    case Sharding::Kind::kTiled:
      AppendTiling(out, sharding);
      break;
    case Sharding::Kind::kManual:
      out << "manual";
      break;
    case Sharding::Kind::kUnknown:
      out << "unknown";
      break;
    case Sharding::Kind::kTuple:
      for (int i = 0; i < sharding.leaves().size(); ++i) {
        out << (i > 0 ? ", " : "") << *sharding.leaf(i);
      }
      break;
  }
  if (!sharding.is_tuple()) AppendNotes(out, sharding.notes());
  out << '}';
}

}  // namespace picohlo
