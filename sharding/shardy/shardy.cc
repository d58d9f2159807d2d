#include "sharding/shardy/shardy.h"

#include "hlo/clone/clone.h"
#include "hlo/clone/instruction_map.h"
#include "hlo/dynamic/size_calls.h"
#include "hlo/sharding/sdy.h"
#include "hlo/text/parse/scanner.h"
#include "sharding/shardy/annotations.h"
#include "sharding/shardy/frontend_attributes.h"

namespace picohlo {
namespace shardy {
namespace {

constexpr std::string_view kShardingKey = "xla.sdy.sharding";
constexpr std::string_view kEntry = "xla.sdy.GlobalToLocalShape";
constexpr std::string_view kExit = "xla.sdy.LocalToGlobalShape";

std::string_view AttributesOf(const Instruction* op) { return op->Get(attr::kFrontendAttributes); }

bool IsBoundary(const Instruction* op) { return IsCallTo(op, kEntry) || IsCallTo(op, kExit); }

bool HasOversizedMesh(List<NamedSharding> shardings) {
  for (const NamedSharding& named : shardings) {
    if (IsOversized(*named.mesh)) return true;
  }
  return false;
}

// The call of the body that a manual computation's entry feeds, or that feeds its exit; or null.
Instruction* FindBodyCall(const Instruction* boundary) {
  if (IsCallTo(boundary, kExit)) {
    for (Instruction* source : boundary->operands()) {
      if (source->Is(Opcode::kGetTupleElement)) source = source->operand(0);
      if (source->Is(Opcode::kCall)) return source;
    }
    return nullptr;
  }
  for (const Use* use : boundary->uses()) {
    Instruction* user = use->user();
    if (user->Is(Opcode::kGetTupleElement) && user->has_uses()) {
      user = (*user->uses().begin())->user();
    }
    if (user->Is(Opcode::kCall)) return user;
  }
  return nullptr;
}

// Visits callers before their callees, so that it knows which axes are manual in each.
class Importer {
 public:
  Importer(Module& module, Arena& temp)
      : module_(module),
        temp_(temp),
        meshes_(temp),
        placements_(temp),
        boundaries_(temp),
        body_regions_(temp),
        has_copied_attributes_(temp) {}

  StatusOr<bool> Run() {
    if (const Status status = ReadMeshes(); !status.ok()) {
      return Prefixed(temp_, status, "xla.sdy.meshes: ");
    }
    for (Computation* computation : module_.reversed_computations()) {
      const Placement* placement = FindPlacement(computation, nullptr);
      region_ = placement != nullptr ? placement->region : Region();
      PICOHLO_RETURN_IF_ERROR(ForEachOp(*computation, &Importer::Read));
      PICOHLO_RETURN_IF_ERROR(ForEachOp(*computation, &Importer::Rewrite));
    }
    PICOHLO_RETURN_IF_ERROR(temp_.status());
    return changed_;
  }

 private:
  // A computation that is called in several regions has a copy for each but the first.
  struct Placement {
    const Computation* original = nullptr;
    Region region;
    Computation* copy = nullptr;
  };

  // An entry to a manual computation, or an exit.
  struct Boundary {
    List<NamedSharding> shardings;
    Region inner;
  };

  Status ReadMeshes() {
    PICOHLO_ASSIGN_OR_RETURN(
        const std::string_view text,
        FindFrontendAttribute(module_.frontend_attributes, "xla.sdy.meshes", temp_));
    return text.empty() ? OkStatus() : meshes_.AddAll(text);
  }

  Status RefuseMesh() const {
    return InvalidArgument(temp_, "its mesh is above the limit of ", kMaxPartitions, " devices or ",
                           kMaxRank, " axes");
  }

  Status ForEachOp(Computation& computation, Status (Importer::*visit)(Instruction*)) {
    for (Instruction* op : computation.instructions()) {
      const Status status = (this->*visit)(op);
      if (!status.ok()) return Prefixed(temp_, status, *op, ": ");
    }
    return temp_.status();
  }

  // Older versions of XLA put a boundary's attributes on the call of the body.
  StatusOr<std::string_view> BoundaryAttribute(const Instruction* op, const Instruction* call,
                                               std::string_view key) {
    for (const Instruction* holder : {op, call}) {
      if (holder == nullptr) continue;
      const StatusOr<std::string_view> text =
          FindFrontendAttribute(AttributesOf(holder), key, temp_);
      if (!text.ok() || !text->empty()) return text;
    }
    return InvalidArgument(temp_, "it needs the frontend attribute ", key);
  }

  Status Read(Instruction* op) {
    // XLA copies an op's attributes to what takes its results apart.
    if (op->Is(Opcode::kGetTupleElement) && !AttributesOf(op).empty() &&
        AttributesOf(op) == AttributesOf(op->operand(0))) {
      has_copied_attributes_.Set(op, true);
    }
    return IsBoundary(op) && op->operand_count() > 0 ? ReadBoundary(op) : OkStatus();
  }

  Status ReadBoundary(Instruction* op) {
    const Instruction* call = FindBodyCall(op);
    const char* key = IsCallTo(op, kEntry) ? "xla.sdy.in_shardings" : "xla.sdy.out_shardings";
    PICOHLO_ASSIGN_OR_RETURN(std::string_view text, BoundaryAttribute(op, call, key));
    PICOHLO_ASSIGN_OR_RETURN(const List<NamedSharding> shardings,
                             ParseSdyShardings(text, meshes_, temp_));
    if (HasOversizedMesh(shardings)) return RefuseMesh();
    const int results = op->shape().is_tuple() ? op->shape().tuple_size() : 1;
    if (shardings.size() != op->operand_count() || results != op->operand_count()) {
      return InvalidArgument(temp_, "it has ", op->operand_count(), " operands, ", results,
                             " results and ", shardings.size(), " shardings");
    }
    const Mesh* mesh = shardings[0].mesh;
    for (const NamedSharding& named : shardings) {
      if (mesh->sizes.empty()) mesh = named.mesh;
    }
    if (region_.mesh != nullptr && !SameMesh(*mesh, *region_.mesh)) {
      return Unimplemented(temp_, "a manual computation uses a second mesh");
    }
    PICOHLO_ASSIGN_OR_RETURN(text, BoundaryAttribute(op, call, "xla.sdy.manual_axes"));
    PICOHLO_ASSIGN_OR_RETURN(const DimMask axes, ParseSdyManualAxes(text, *mesh, temp_));
    if ((axes & region_.axes) != 0) return InvalidArgument(temp_, "an axis is already manual");
    const Region inner = axes == 0 ? region_ : Region{mesh, axes | region_.axes};
    boundaries_.Set(op, {shardings, inner});
    if (call != nullptr) body_regions_.Set(call, inner);
    return temp_.status();
  }

  // The placement in a region, or with null the first.
  const Placement* FindPlacement(const Computation* computation, const Region* region) const {
    return placements_.Find(Key(computation, region), [&](const Placement& other) {
      if (other.original != computation) return false;
      if (region == nullptr) return other.copy == computation;
      return other.region.axes == region->axes &&
             (region->axes == 0 || SameMesh(*other.region.mesh, *region->mesh));
    });
  }

  static uint64_t Key(const Computation* computation, const Region* region) {
    return HashCombine(HashCombine(0, computation->id()), region != nullptr ? region->axes + 1 : 0);
  }

  Status PlaceCallees(Instruction* op) {
    const Region of_body = body_regions_.Get(op);
    const Region region = of_body.mesh != nullptr ? of_body : region_;
    for (int i = 0; i < op->callees().size(); ++i) {
      Computation* const callee = op->callee(i);
      if (const Placement* known = FindPlacement(callee, &region)) {
        op->set_callee(i, known->copy);
        continue;
      }
      if (FindPlacement(callee, nullptr) != nullptr) {
        PICOHLO_ASSIGN_OR_RETURN(Computation* const copy, CloneComputation(*callee));
        op->set_callee(i, copy);
      }
      Computation* const placed = op->callee(i);
      placements_.Insert(Key(callee, &region), {callee, region, placed});
      placements_.Insert(Key(placed, nullptr), {placed, region, placed});
    }
    return temp_.status();
  }

  Status Rewrite(Instruction* op) {
    PICOHLO_RETURN_IF_ERROR(PlaceCallees(op));
    Builder b = Builder::Before(op);
    if (IsBoundary(op)) return Replace(b, op, Cross(b, op));
    if (IsCallTo(op, "xla.sdy.ShardingGroup")) return JoinGroup(b, op);
    if (IsCallTo(op, "xla.sdy.PropagationBarrier")) return Replace(b, op, SoleOperand(b, op));

    TempArena temp(temp_);
    PICOHLO_ASSIGN_OR_RETURN(const std::string_view text,
                             FindFrontendAttribute(AttributesOf(op), kShardingKey, temp));
    if (text.empty()) return OkStatus();
    PICOHLO_ASSIGN_OR_RETURN(const List<NamedSharding> named,
                             ParseSdyShardings(text, meshes_, temp));
    // One device has no use for a sharding, so its mesh may be of any size.
    if (HasOversizedMesh(named) && module_.num_partitions > 1) return RefuseMesh();
    if (IsCallTo(op, "Sharding") || IsCallTo(op, "xla.sdy.FuncResultSharding")) {
      return Replace(b, op, Constraint(b, op, named));
    }
    if (!has_copied_attributes_.Get(op)) {
      op->set_sharding(ShardingOf(b, op->shape(), named));
      PICOHLO_RETURN_IF_ERROR(b.status());
    }
    PICOHLO_ASSIGN_OR_RETURN(const std::string_view rest,
                             WithoutFrontendAttribute(AttributesOf(op), kShardingKey, b.arena()));
    changed_ = true;
    return op->Set(attr::kFrontendAttributes(rest));
  }

  Status Replace(Builder& b, Instruction* op, Instruction* value) {
    if (b.ok() && value->name().empty()) value->set_name(op->name());
    PICOHLO_RETURN_IF_ERROR(b.status());
    op->ReplaceAllUsesWith(value);
    op->parent()->Remove(op);
    changed_ = true;
    return OkStatus();
  }

  static Instruction* SoleOperand(Builder& b, Instruction* op) {
    if (op->operand_count() == 1 && SameBounds(op->operand(0)->shape(), op->shape())) {
      return op->operand(0);
    }
    b.Update(InvalidArgument(b.arena(), "it must have one operand, of its own shape"));
    return op;
  }

  // Null if it says nothing.
  const Sharding* ShardingOf(Builder& b, Shape shape, List<NamedSharding> named) {
    if (HasOversizedMesh(named)) return nullptr;
    if (named.size() == 1 && (!shape.is_tuple() || named[0].mesh->sizes.empty())) {
      return SaysNothing(named[0]) ? nullptr : ShardingIn(b, region_, named[0], shape);
    }
    if (named.size() != shape.leaf_count()) {
      b.Update(InvalidArgument(b.arena(), "it has ", named.size(), " shardings for ", shape));
      return nullptr;
    }
    TempArena temp(temp_);
    Vector<const Sharding*> leaves(temp);
    int i = 0;
    shape.ForEachLeaf([&](Shape leaf) {
      const NamedSharding& own = named[i++];
      leaves.push_back(SaysNothing(own) ? Sharding::Unknown() : ShardingIn(b, region_, own, leaf));
    });
    return Sharding::Tuple(b.arena(), leaves);
  }

  Instruction* Constraint(Builder& b, Instruction* op, List<NamedSharding> named) {
    Instruction* x = SoleOperand(b, op);
    const Sharding* sharding = ShardingOf(b, op->shape(), named);
    // JAX constrains even the scalars of a manual computation's reducers.
    if (sharding == nullptr || (region_.axes != 0 && op->shape().is_scalar())) return x;
    return Constrain(b, x, sharding, sharding->is_tuple() ? 0 : named[0].open_dims);
  }

  Instruction* Cross(Builder& b, Instruction* op) {
    const Boundary boundary = boundaries_.Get(op);
    const bool enters = IsCallTo(op, kEntry);
    TempArena temp(temp_);
    Vector<Instruction*> values(temp);
    for (int i = 0; i < op->operand_count() && b.ok(); ++i) {
      Instruction* x = op->operand(i);
      const Shape shape = op->shape().is_tuple() ? op->shape().element(i) : op->shape();
      if (x->shape().is_array() && shape.is_array()) {
        x = (enters ? Enter : Leave)(b, x, shape, boundary.shardings[i], region_, boundary.inner);
      }
      values.push_back(x);
    }
    Instruction* result = op->shape().is_tuple() || values.empty() ? b.Tuple(values) : values[0];
    if (b.ok() && result->shape() != op->shape()) {
      b.Update(InvalidArgument(b.arena(), "its result must be ", result->shape()));
    }
    return result;
  }

  Status JoinGroup(Builder& b, Instruction* op) {
    if (op->operand_count() != 1 || !op->shape().is_tuple() || op->shape().tuple_size() != 0) {
      return InvalidArgument(temp_, "it must have one operand and no result");
    }
    PICOHLO_ASSIGN_OR_RETURN(const std::string_view text,
                             BoundaryAttribute(op, nullptr, "xla.sdy.sharding_group_id"));
    Scanner in(text, temp_);
    const Sharding* tie = Sharding::Unknown()->WithNotes(
        b.arena(), {.tie = Sharding::Tie::kAs, .tie_group = in.Integer()});
    PICOHLO_RETURN_IF_ERROR(in.status());

    // A second group of one value goes under the first, so that its uses move only once.
    Instruction* member = op->operand(0);
    const bool is_tied = IsCallTo(member, "Sharding") && member->operand_count() == 1 &&
                         member->sharding() != nullptr && member->sharding()->is_unknown();
    Builder after = Builder::Before(is_tied ? member : member->next());
    Instruction* tied = Constrain(after, is_tied ? member->operand(0) : member, tie);
    PICOHLO_RETURN_IF_ERROR(after.status());
    if (is_tied) {
      member->SetOperand(0, tied);
    } else {
      member->ReplaceAllUsesWith(tied);
    }
    return Replace(b, op, b.Tuple({}));
  }

  Module& module_;
  Arena& temp_;
  SdyMeshes meshes_;
  HashTable<Placement> placements_;
  InstructionMap<Boundary> boundaries_;
  InstructionMap<Region> body_regions_;
  InstructionMap<bool> has_copied_attributes_;
  // Of the computation that is being visited.
  Region region_;
  bool changed_ = false;
};

}  // namespace
}  // namespace shardy

StatusOr<bool> ImportShardy(Module& module) {
  TempArena temp(module.arena());
  return shardy::Importer(module, temp).Run();
}

}  // namespace picohlo
