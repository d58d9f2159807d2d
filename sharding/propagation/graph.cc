// Builds the slots and sites of an Analysis.
#include "hlo/clone/clone.h"
#include "hlo/dynamic/size_calls.h"
#include "sharding/annotations.h"
#include "sharding/propagation/analysis.h"

namespace picohlo::spmd {
namespace {

// From backend_config="unspecified_dims=[0,2]".
DimMask UnspecifiedDims(const Instruction& op) {
  constexpr std::string_view kKey = "unspecified_dims=[";
  std::string_view text = IsShardingCall(op) ? op.Get(attr::kBackendConfig) : std::string_view();
  const size_t start = text.find(kKey);
  if (start == std::string_view::npos) return 0;
  text.remove_prefix(start + kKey.size());
  DimMask dims = 0;
  int dim = -1;
  for (const char c : text) {
    if (c >= '0' && c <= '9') {
      dim = dim < kMaxRank ? (dim < 0 ? 0 : 10 * dim) + (c - '0') : dim;
      continue;
    }
    if (dim >= 0 && dim < kMaxRank) dims |= DimMask{1} << dim;
    dim = -1;
    if (c == ']') break;
  }
  return dims;
}

Slot* RegionOf(Slot* slot) {
  for (; slot->region != slot; slot = slot->region) slot->region = slot->region->region;
  return slot;
}

// Puts slots in the region of `anchor`, or if that is null makes the first of them that.
void JoinRegions(List<Slot*> slots, Slot*& anchor) {
  for (Slot* slot : slots) {
    if (slot->is_literal || slot->shape.is_token()) continue;
    if (anchor == nullptr) anchor = slot;
    RegionOf(slot)->region = RegionOf(anchor);
  }
}

}  // namespace

bool IsControlFlow(const Instruction& op) {
  return IsCall(op.opcode()) || op.Is(Opcode::kWhile) || op.Is(Opcode::kConditional);
}

bool IsRegionEdge(const Instruction& op) {
  return op.shape().is_array() && op.shape().is_static() &&
         (IsCallTo(&op, kFullToShardCall) || IsCallTo(&op, kShardToFullCall));
}

Status Analysis::Run() {
  PICOHLO_RETURN_IF_ERROR(CheckShardingsFitPartitions(module_));
  PICOHLO_RETURN_IF_ERROR(SeparateCallees());
  nodes_ = arena_.NewArray<Node>(module_.id_limit());
  PICOHLO_RETURN_IF_ERROR(arena_.status());
  HashTable<Tie> ties(arena_);
  for (const Computation* computation : module_.computations()) {
    if (!Covers(*computation)) continue;
    for (const Instruction* op : computation->instructions()) {
      PICOHLO_RETURN_IF_ERROR(Add(*op, ties));
    }
  }
  LinkDonations();
  PICOHLO_RETURN_IF_ERROR(arena_.status());
  PICOHLO_RETURN_IF_ERROR(ResolveRegions());
  Propagate();
  return arena_.status();
}

Status Analysis::SeparateCallees() {
  // A copy lies ahead of its source, so the walk comes to it.
  for (Computation* computation : module_.reversed_computations()) {
    if (!Covers(*computation)) continue;
    for (Instruction* op : computation->instructions()) {
      for (int i = 0; IsControlFlow(*op) && i < op->callees().size(); ++i) {
        if (Covers(*op->callee(i))) {
          PICOHLO_ASSIGN_OR_RETURN(Computation* const copy, CloneComputation(*op->callee(i)));
          op->set_callee(i, copy);
        }
        while (callers_.size() <= op->callee(i)->id()) {
          if (!callers_.push_back(nullptr)) return arena_.status();
        }
        callers_[op->callee(i)->id()] = op;
      }
    }
  }
  return OkStatus();
}

List<Slot*> Analysis::NewSlots(const Instruction& op) {
  const int count = op.shape().leaf_count();
  Slot** slots = arena_.NewArray<Slot*>(count);
  Slot* storage = arena_.NewArray<Slot>(count);
  if (arena_.exhausted()) return {};
  int leaf = 0;
  op.shape().ForEachLeaf([&](Shape shape) {
    Slot* slot = slots[leaf] = &storage[leaf];
    *slot = {.shape = shape, .tiling = Tiling::Whole(shape.rank()), .op = &op, .region = slot};
    ++leaf;
  });
  return {slots, count};
}

std::optional<List<Slot*>> Analysis::ForwardedSlots(const Instruction& op) {
  switch (op.opcode()) {
    case Opcode::kTuple: {
      Vector<Slot*> slots(arena_);
      slots.reserve(op.shape().leaf_count());
      for (const Instruction* operand : op.operands()) slots.append(SlotsOf(operand));
      return slots.list();
    }
    case Opcode::kGetTupleElement:
      return SlotsOf(op.operand(0))
          .from(op.operand(0)->shape().leaf_offset(op.Get(attr::kIndex)))
          .first(op.shape().leaf_count());
    case Opcode::kAddDependency:
    case Opcode::kCopy:
    case Opcode::kOptimizationBarrier:
      return SlotsOf(op.operand(0));
    default:
      if (IsShardingCall(op) && !IsRegionEdge(op)) return SlotsOf(op.operand(0));
      return std::nullopt;
  }
}

Status Analysis::Add(const Instruction& op, HashTable<Tie>& ties) {
  if (IsShardingCall(op)) PICOHLO_RETURN_IF_ERROR(CheckShardingCall(op));
  Node& node = nodes_[op.id()];
  const std::optional<List<Slot*>> forwarded = ForwardedSlots(op);
  if (forwarded && op.sharding() == nullptr) {
    node.slots = *forwarded;
    return arena_.status();
  }
  node.slots = NewSlots(op);
  PICOHLO_RETURN_IF_ERROR(arena_.status());
  Annotate(op, ties);
  if (op.Is(Opcode::kConstant) || op.Is(Opcode::kIota) ||
      (op.Is(Opcode::kBroadcast) && SlotsOf(op.operand(0))[0]->is_literal)) {
    for (Slot* slot : node.slots) slot->is_literal = !slot->is_annotated;
  }
  if (forwarded) {
    Link(*forwarded, node.slots);
  } else if (IsControlFlow(op)) {
    LinkCallees(op);
  } else if (!op.Is(Opcode::kParameter) && !op.Is(Opcode::kConstant) && !op.Is(Opcode::kIota)) {
    Vector<Slot*> slots(arena_);
    for (const Instruction* operand : op.operands()) slots.append(SlotsOf(operand));
    const int operand_count = slots.size();
    slots.append(node.slots);
    node.site = AddSite(slots, operand_count);
    if (node.site != nullptr && !IsRegionEdge(op)) {
      AddFactors(op, arena_, node.site->rule);
      Slot* anchor = nullptr;
      JoinRegions(slots, anchor);
    }
  }
  return arena_.status();
}

void Analysis::Annotate(const Instruction& op, HashTable<Tie>& ties) {
  if (op.sharding() == nullptr) return;
  const List<Slot*> slots = SlotsOf(&op);
  const DimMask open = UnspecifiedDims(op);
  for (int leaf = 0; leaf < slots.size(); ++leaf) {
    Slot* slot = slots[leaf];
    const Sharding& sharding = *op.sharding()->leaf(leaf);
    if (sharding.notes().tie != Sharding::Tie::kNone) {
      const int64_t group = sharding.notes().tie_group;
      const uint64_t hash = HashCombine(0, static_cast<uint64_t>(group));
      const Tie* first = ties.Find(hash, [group](const Tie& tie) { return tie.group == group; });
      if (first == nullptr) {
        ties.Insert(hash, {group, slot});
      } else if (first->slot->shape.dims() == slot->shape.dims()) {
        Link({first->slot}, {slot});
      }
    }
    // The verifier lets the rank differ only where an array has none to speak of.
    if (sharding.is_unknown() || (sharding.is_tiled() && sharding.rank() != slot->shape.rank())) {
      continue;
    }
    slot->tiling = ToTiling(mesh_, sharding, slot->shape.rank());
    slot->is_annotated = true;
    slot->open = open;
  }
}

void Analysis::LinkCallees(const Instruction& op) {
  const List<Slot*> results = SlotsOf(&op);
  Slot* anchor = nullptr;
  if (op.Is(Opcode::kWhile)) {
    Link(SlotsOf(op.operand(0)), results);
    for (const Computation* callee : op.callees()) Link(results, SlotsOf(callee->parameter(0)));
    Link(SlotsOf(op.callee(1)->root()), results);
    // All that goes round a loop does so as often, so it is in the region of the condition.
    JoinRegions(SlotsOf(op.callee(0)->root()), anchor);
    return JoinRegions(results, anchor);
  }
  int operand = op.Is(Opcode::kConditional) ? 1 : 0;
  for (const Computation* callee : op.callees()) {
    for (const Instruction* parameter : callee->parameters()) {
      Link(SlotsOf(op.operand(operand++)), SlotsOf(parameter));
    }
    Link(SlotsOf(callee->root()), results);
  }
  if (!op.Is(Opcode::kConditional)) return;
  for (const Instruction* value : op.operands()) JoinRegions(SlotsOf(value), anchor);
  JoinRegions(results, anchor);
}

void Analysis::LinkDonations() {
  for (const Instruction* parameter : module_.entry()->parameters()) {
    if (!parameter_slots_.append(SlotsOf(parameter))) return;
  }
  for (const Alias alias : module_.aliases) {
    Slot* result = SlotsOf(module_.entry()->root())[alias.result_leaf];
    result->is_donated_to = true;
    Link({parameter_slots_[alias.parameter_leaf]}, {result});
  }
}

void Analysis::Link(List<Slot*> a, List<Slot*> b) {
  for (int leaf = 0; leaf < a.size() && !arena_.exhausted(); ++leaf) {
    Slot* const pair[] = {a[leaf], b[leaf]};
    Slot* anchor = nullptr;
    JoinRegions(pair, anchor);
    if (a[leaf]->shape.rank() == 0 || a[leaf]->shape.rank() != b[leaf]->shape.rank()) continue;
    Site* site = AddSite(arena_.Copy(List<Slot*>(pair)), 1);
    if (site != nullptr) AddIdentityFactors(site->rule);
  }
}

Site* Analysis::AddSite(List<Slot*> slots, int operand_count) {
  auto* shapes = arena_.NewArray<Shape>(slots.size());
  auto* edges = arena_.NewArray<Slot::Edge>(slots.size());
  if (arena_.exhausted()) return nullptr;
  for (int i = 0; i < slots.size(); ++i) shapes[i] = slots[i]->shape;
  Site* site = arena_.New<Site>(Site{Rule(arena_, {shapes, slots.size()}, operand_count), slots});
  if (site == nullptr || !sites_.push_back(site)) return nullptr;
  for (int i = 0; i < slots.size(); ++i) {
    edges[i] = {site, slots[i]->sites};
    slots[i]->sites = &edges[i];
  }
  return site;
}

// Gives every slot the finest manual split that an annotation in its region has.
Status Analysis::ResolveRegions() {
  const auto for_each_slot = [&](FunctionRef<bool(Slot&, Split & of_region)> agrees) {
    for (const Computation* computation : module_.computations()) {
      for (const Instruction* op : computation->instructions()) {
        const List<Slot*> slots = SlotsOf(op);
        for (int i = 0; i < slots.size() && slots[i]->op == op; ++i) {
          if (agrees(*slots[i], RegionOf(slots[i])->tiling.manual)) continue;
          return InvalidArgument(arena_, *op, ": its sharding does not fit its manual region");
        }
      }
    }
    return arena_.status();
  };
  PICOHLO_RETURN_IF_ERROR(for_each_slot([&](Slot& slot, Split& of_region) {
    if (!slot.tiling.manual.is_split() || slot.tiling.manual == of_region) return true;
    if (mesh_.Determines(slot.tiling.manual, of_region)) of_region = slot.tiling.manual;
    return mesh_.Determines(of_region, slot.tiling.manual);
  }));
  PICOHLO_RETURN_IF_ERROR(for_each_slot([&](Slot& slot, Split& of_region) {
    slot.tiling.manual = of_region;
    return JoinAll(mesh_, of_region, slot.tiling.dims).has_value();
  }));
  for (const Site* site : sites_) {
    const Instruction* op = site->slots.empty() ? nullptr : site->slots.back()->op;
    if (op != nullptr && SiteOf(op) == site && IsRegionEdge(*op)) {
      PICOHLO_RETURN_IF_ERROR(AddRegionEdge(*op));
    }
  }
  return arena_.status();
}

// The manual axes come first in each dimension of the outer array, and the others pass through.
Status Analysis::AddRegionEdge(const Instruction& op) {
  Site& site = *nodes_[op.id()].site;
  Rule& rule = site.rule;
  rule.priority = Rule::Priority::kPassThrough;
  rule.outer_array = IsCallTo(&op, kFullToShardCall) ? 0 : 1;
  const Slot& outer = *site.slots[rule.outer_array];
  const Slot& inner = *site.slots[1 - rule.outer_array];
  if (!mesh_.Determines(inner.tiling.manual, outer.tiling.manual)) {
    return InvalidArgument(arena_, op, ": its manual axes do not include those around it");
  }
  for (int d = 0; d < op.rank(); ++d) {
    const Split split = outer.tiling.dims[d];
    const int64_t size = inner.shape.dim(d);
    int count = split.count();
    while (count > 0 && (split.count() % count != 0 || CeilDiv(outer.shape.dim(d), count) != size ||
                         !mesh_.Determines(inner.tiling.manual, mesh_.Major(split, count)))) {
      --count;
    }
    if (count == 0) {
      return InvalidArgument(arena_, op, ": ", inner.shape, " is not a shard of ", outer.shape,
                             " over the manual axes");
    }
    const int factor =
        rule.Add({FactorKind::kParallel, count > 1 ? size : 0, mesh_.Major(split, count)});
    rule.Bind(0, d, factor);
    rule.Bind(1, d, factor);
  }
  return OkStatus();
}

}  // namespace picohlo::spmd
