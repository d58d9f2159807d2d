// Ops that reach the other partitions. Each member of a group sends its whole operand to all the
// others, and then works out its own result from the op's definition.
#include "interp/api/collectives.h"

#include "interp/reference/ops/reducer.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

int PartitionCount(const Op& op) { return op.instruction().parent()->module().num_partitions; }

StatusOr<int> OwnPartition(const Op& op) {
  const int count = PartitionCount(op);
  if (count == 1) return 0;
  const Collectives* link = op.interpreter().options().run.collectives;
  const int own = link != nullptr && link->partition_count() == count ? link->partition() : -1;
  if (own >= 0 && own < count) return own;
  return op.interpreter().arena().Fail(StatusCode::kFailedPrecondition,
                                       {op.instruction(), ": the module has ", count,
                                        " partitions, but the run has no `collectives` for them"});
}

// Whether the op's groups or pairs name partitions. Otherwise they name the only replica.
bool NamesPartitions(const Op& op) {
  const Instruction& instruction = op.instruction();
  return op.Get(attr::kChannelId) >= 0 &&
         (instruction.Is(Opcode::kAllToAll) || instruction.Is(Opcode::kCollectivePermute) ||
          op.Get(attr::kUseGlobalDeviceIds));
}

Status CheckIds(const Op& op, Dims ids) {
  const Arena& arena = op.interpreter().arena();
  const bool of_partitions = NamesPartitions(op);
  if (!of_partitions && op.Get(attr::kUseGlobalDeviceIds)) {
    return InvalidArgument(arena, op.instruction(), ": use_global_device_ids needs a channel_id");
  }
  const int count = of_partitions ? PartitionCount(op) : 1;
  int named = 0;
  for (const int64_t id : ids) {
    if (id != kGroupEnd) ++named;
    if (id < count) continue;
    return InvalidArgument(arena, op.instruction(), ": it names ",
                           of_partitions ? "partition " : "replica ", id, ", but the module has ",
                           count);
  }
  if (named == 0 || named == count || op.instruction().Is(Opcode::kCollectivePermute)) {
    return OkStatus();
  }
  return InvalidArgument(arena, op.instruction(), ": replica_groups name ", named, " of the ",
                         count, " partitions");
}

// The partitions that take part together with `own`, in order.
Dims GroupOf(Op& op, Dims ids, int own) {
  if (const int at = ids.IndexOf(own); at >= 0 && NamesPartitions(op)) {
    int first = at;
    while (first > 0 && ids[first - 1] != kGroupEnd) --first;
    return ids.from(first).first(ids.from(first).IndexOf(kGroupEnd));
  }
  const int size = op.Get(attr::kChannelId) >= 0 ? PartitionCount(op) : 1;
  auto* members = op.Scratch<int64_t>(size);
  for (int i = 0; i < size && members != nullptr; ++i) members[i] = size == 1 ? own : i;
  return {members, size};
}

// Sends `outgoing(peer)` to each of `peers` and fills `incoming(peer)` from it, where those are not
// null. Both take the peer's place in the list, and all the arrays have the shape `shape`.
Status Swap(Op& op, Dims peers, int own, Shape shape, FunctionRef<const std::byte*(int)> outgoing,
            FunctionRef<std::byte*(int)> incoming) {
  const auto bytes = static_cast<size_t>(shape.byte_size());
  auto* transfers = op.Scratch<Transfer>(peers.size());
  PICOHLO_RETURN_IF_ERROR(op.status());
  int count = 0;
  for (int i = 0; i < peers.size() && bytes > 0; ++i) {
    const std::byte* from = outgoing(i);
    std::byte* to = incoming(i);
    if (peers[i] == own) {
      std::memcpy(to, from, bytes);
    } else {
      new (transfers + count++) Transfer{static_cast<int>(peers[i]),
                                         {from, from != nullptr ? bytes : 0},
                                         {to, to != nullptr ? bytes : 0}};
    }
  }
  if (count == 0) return OkStatus();
  const uint64_t kind =
      static_cast<uint64_t>(op.instruction().opcode()) << 8 | static_cast<uint64_t>(shape.type());
  const auto tag = static_cast<uint32_t>(HashCombine(kind, op.Get(attr::kChannelId)));
  return Located(op, op.interpreter().options().run.collectives->Exchange(tag, {transfers, count}));
}

Status Permute(Op& op, Dims pairs, int own) {
  const int self = NamesPartitions(op) ? own : 0;
  int64_t source = -1;
  int64_t target = -1;
  for (int i = 0; i < pairs.size(); i += 3) {
    if (pairs[i] == self) target = pairs[i + 1];
    if (pairs[i + 1] == self) source = pairs[i];
  }
  InlineVector<int64_t, 2> peers;
  if (source >= 0) peers.push_back(source);
  if (target >= 0 && target != source) peers.push_back(target);
  const std::byte zero[16] = {};
  op.out().Fill(zero);
  return Swap(
      op, peers, self, op.operand(0).shape(),
      [&](int i) { return peers[i] == target ? op.operand(0).data() : nullptr; },
      [&](int i) { return peers[i] == source ? op.out().at(0) : nullptr; });
}

// Computes result `k`, given that operand of every member, one after another.
Status Combine(Op& op, int k, int members, int place, const std::byte* arrays) {
  const Instruction& instruction = op.instruction();
  const Shape shape = op.operand(k).shape();
  const Output out = op.out(k);
  const bool reduces = !instruction.callees().empty();
  // The operand is cut into pieces along one dimension, or the result is joined from pieces along
  // it, or both. A piece is made of runs of adjacent elements.
  const bool is_whole = instruction.Is(Opcode::kAllReduce);
  const int pieces_in = is_whole || instruction.Is(Opcode::kAllGather) ? 1 : members;
  const int pieces_out = reduces ? 1 : members;
  const int dimension = is_whole ? 0 : static_cast<int>(instruction.dimensions()[0]);
  const int64_t run = Product(shape.dims().from(dimension)) / pieces_in;
  const auto array = [&](int member) {
    return Literal(shape, arrays + member * shape.byte_size());
  };
  const auto source = [&](int64_t i) {
    return (i / run / pieces_out * pieces_in + place % pieces_in) * run + i % run;
  };
  if (!reduces) {
    for (int64_t i = 0, n = out.count(); i < n; ++i) {
      out.Set(i, array(static_cast<int>(i / run % members)).at(source(i)));
    }
    return OkStatus();
  }
  Reducer reducer(op, 1);
  PICOHLO_RETURN_IF_ERROR(op.status());
  for (int64_t i = 0, n = out.count(); i < n; ++i) {
    const int64_t from = source(i);
    reducer.Start(0, {array(0)}, from);
    for (int member = 1; member < members; ++member) {
      PICOHLO_RETURN_IF_ERROR(reducer.Fold(0, {array(member)}, from));
    }
    reducer.Read(0, {out.literal()}, i);
  }
  return OkStatus();
}

}  // namespace

Status Collective(Op& op) {
  const Instruction& instruction = op.instruction();
  const bool permutes = instruction.Is(Opcode::kCollectivePermute);
  const Dims ids = op.Get(permutes ? attr::kSourceTargetPairs : attr::kReplicaGroups);
  PICOHLO_RETURN_IF_ERROR(CheckIds(op, ids));
  PICOHLO_ASSIGN_OR_RETURN(const int own, OwnPartition(op));
  if (permutes) return Permute(op, ids, own);
  const Dims group = GroupOf(op, ids, own);
  PICOHLO_RETURN_IF_ERROR(op.status());
  if (instruction.Is(Opcode::kAllToAll) && instruction.dimensions().empty()) {
    return Swap(
        op, group, own, op.operand(0).shape(), [&](int i) { return op.operand(i).data(); },
        [&](int i) { return op.out(i).at(0); });
  }
  for (int k = 0; k < op.operands().size(); ++k) {
    const Literal& x = op.operand(k);
    const int64_t bytes = x.shape().byte_size();
    std::byte* arrays = op.ScratchBytes(static_cast<uint64_t>(bytes) * group.size());
    PICOHLO_RETURN_IF_ERROR(Swap(
        op, group, own, x.shape(), [&](int) { return x.data(); },
        [&](int i) { return arrays + i * bytes; }));
    PICOHLO_RETURN_IF_ERROR(Combine(op, k, group.size(), group.IndexOf(own), arrays));
  }
  return OkStatus();
}

Status DeviceId(Op& op) {
  int id = 0;
  if (op.instruction().Is(Opcode::kPartitionId)) {
    PICOHLO_ASSIGN_OR_RETURN(id, OwnPartition(op));
  }
  StoreBits(op.out().type(), id, op.out().at(0));
  return OkStatus();
}

}  // namespace picohlo::reference
