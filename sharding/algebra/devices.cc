#include "sharding/algebra/devices.h"

#include "hlo/base/vector.h"

namespace picohlo {
namespace {

// The list refers to the argument.
List<const Sharding*> LeavesOf(const Sharding* const& sharding) {
  return sharding->is_tuple() ? sharding->leaves() : List<const Sharding*>(&sharding, 1);
}

class Census {
 public:
  explicit Census(Arena& arena) : counts_(arena) {}

  List<int64_t> counts() const { return counts_; }
  int64_t total() const { return total_; }

  void Count(const Instruction& instruction) {
    const Sharding* sharding = instruction.sharding();
    if (sharding == nullptr) sharding = Sharding::Unknown();
    for (const Sharding* leaf : LeavesOf(sharding)) {
      ++total_;
      if (!leaf->is_maximal()) continue;
      while (counts_.size() <= leaf->device()) {
        if (!counts_.push_back(0)) return;
      }
      ++counts_[leaf->device()];
    }
  }

 private:
  Vector<int64_t> counts_;
  int64_t total_ = 0;
};

}  // namespace

std::optional<int64_t> SelectDominantDevice(List<int64_t> count_by_device) {
  std::optional<int64_t> dominant;
  int64_t highest = 0;
  for (int device = 0; device < count_by_device.size(); ++device) {
    if (count_by_device[device] <= highest) continue;
    highest = count_by_device[device];
    dominant = device;
  }
  return dominant;
}

std::optional<int64_t> MostOccurringDevice(Arena& arena, List<Instruction*> instructions) {
  TempArena temp(arena);
  Census census(temp);
  for (const Instruction* instruction : instructions) census.Count(*instruction);
  return SelectDominantDevice(census.counts());
}

std::optional<int64_t> DominantDevice(Arena& arena, List<Computation*> computations,
                                      double least_share) {
  TempArena temp(arena);
  Census census(temp);
  for (const Computation* computation : computations) {
    for (const Instruction* instruction : computation->instructions()) census.Count(*instruction);
  }
  const std::optional<int64_t> device = SelectDominantDevice(census.counts());
  if (!device) return std::nullopt;
  const double share =
      static_cast<double>(census.counts()[*device]) / static_cast<double>(census.total());
  return share >= least_share ? device : std::nullopt;
}

Status AssignComputationDevice(Computation& computation, int64_t device) {
  Arena& arena = computation.arena();
  PICOHLO_RETURN_IF_ERROR(CheckTiling(arena, {}, {device}));
  const Sharding* sharding = Sharding::Maximal(arena, device);
  PICOHLO_RETURN_IF_ERROR(arena.status());
  for (Instruction* instruction : computation.instructions()) {
    if (instruction->sharding() == nullptr) instruction->set_sharding(sharding);
  }
  return OkStatus();
}

Devices DevicesOfSharding(Arena& arena, const Sharding* sharding, Devices available) {
  TempArena temp(arena);
  bool* is_used = temp.NewArray<bool>(kMaxPartitions);
  if (is_used == nullptr) return {};
  for (const Sharding* leaf : LeavesOf(sharding)) {
    if (leaf->devices().empty()) return arena.Copy(available);
    for (const int64_t device : leaf->devices()) is_used[device] = true;
  }
  Vector<int64_t> used(temp);
  for (const int64_t device : available) {
    if (device >= 0 && device < kMaxPartitions && is_used[device]) used.push_back(device);
  }
  return arena.Copy(used.list());
}

bool ContainsTileSharding(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      const Sharding* sharding = instruction->sharding();
      if (sharding == nullptr) continue;
      for (const Sharding* leaf : LeavesOf(sharding)) {
        if (leaf->is_tiled() || leaf->is_manual()) return true;
      }
    }
  }
  return false;
}

}  // namespace picohlo
