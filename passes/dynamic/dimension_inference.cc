#include "passes/dynamic/dimension_inference.h"

#include "hlo/clone/clone.h"
#include "passes/dynamic/inference/walker.h"
#include "passes/dynamic/support/leaves.h"

namespace picohlo {
namespace dynamic {
namespace {

bool HandlesSizes(const Instruction* op) {
  return op->Is(Opcode::kGetDimensionSize) || op->Is(Opcode::kSetDimensionSize) ||
         op->Is(Opcode::kDynamicReshape) || IsSizeCall(op);
}

bool IsDynamicItself(const Instruction* op) {
  return HandlesSizes(op) || HasBoundedDims(op->shape());
}

bool IsSizeArithmetic(const Instruction* op) {
  return op->shape() == kSizeShape &&
         List<Opcode>({Opcode::kAdd, Opcode::kSubtract, Opcode::kMultiply, Opcode::kDivide,
                       Opcode::kMinimum, Opcode::kMaximum})
             .Contains(op->opcode());
}

Instruction* PadLeaf(SizeBuilder& b, DimensionSizes& table, Instruction* value) {
  if (!HasBoundedDims(value->shape())) return value;
  Instruction* parts = b.PadToStatic(value);
  Sizes sizes;
  for (int d = 0; d < value->rank(); ++d) {
    if (value->shape().is_dynamic_dim(d)) sizes[d] = b.Element(parts, 1 + d);
  }
  Instruction* padded = b.Element(parts, 0);
  if (b.ok()) padded->set_name(value->name());
  table.Set(padded, sizes);
  return padded;
}

[[gnu::noinline]] Status PadSource(DimensionSizes& table, Instruction* source) {
  table.MarkSource(source);
  SizeBuilder b(After(source));
  const Instruction* end = source->next();
  PICOHLO_RETURN_IF_ERROR(Interpose(b, source, [&] {
    return MapLeaves(b, source, [&](Instruction* value, int) { return PadLeaf(b, table, value); });
  }));
  for (const Instruction* op = source->next(); op != end; op = op->next()) {
    for (int i = 0; op->Is(Opcode::kTuple) && i < op->operand_count(); ++i) {
      for (int leaf = 0; leaf < op->operand(i)->shape().leaf_count(); ++leaf) {
        table.Set(op, table.Of(op->operand(i), leaf), op->shape().leaf_offset(i) + leaf);
      }
    }
  }
  return table.arena().status();
}

// Not inlined, so that their locals are not in the frames of the recursion.
[[gnu::noinline]] Status ApplyRule(Walker& walker, Instruction* op) {
  Site site(walker, op);
  InferOp(site);
  return site.b.status();
}

[[gnu::noinline]] StatusOr<Instruction*> Expansion(Walker& walker, Instruction* op) {
  if (IsCall(op->opcode())) {
    return CloneBody(*op->callee(), op->operands(), *op->parent(), op);
  }
  // With no memo: what is built here is visited later, and merged then.
  SizeBuilder b(Builder::Before(op));
  Instruction* value = Expand(walker, b, op);
  PICOHLO_RETURN_IF_ERROR(b.status());
  return value;
}

void Replace(Instruction* op, Instruction* value) {
  op->ReplaceAllUsesWith(value);
  op->parent()->Remove(op);
}

Status Locate(const Instruction* op, Status status) {
  return status.ok() ? status : Prefixed(op->parent()->arena(), status, *op, ": ");
}

}  // namespace

Walker::Walker(Module& module, const DimensionInferenceOptions& options, DimensionSizes& sizes)
    : options(options),
      sizes(sizes),
      memo(sizes.arena()),
      limits(sizes.arena()),
      static_marks(sizes.arena()),
      module_(module),
      dynamic_within_(sizes.arena()) {}

Status Walker::Run() {
  while (dynamic_within_.size() < module_.computation_id_limit()) {
    if (!dynamic_within_.push_back(false)) return sizes.arena().status();
  }
  for (const Computation* computation : module_.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (IsDynamicItself(op) || CallsDynamic(op)) dynamic_within_[computation->id()] = true;
    }
  }
  return Walk(*module_.entry(), module_.entry()->first());
}

bool Walker::IsDynamicWithin(const Computation* callee) const {
  return callee->id() < dynamic_within_.size() && dynamic_within_[callee->id()];
}

bool Walker::CallsDynamic(const Instruction* op) const {
  for (const Computation* callee : op->callees()) {
    if (IsDynamicWithin(callee)) return true;
  }
  return false;
}

Status Walker::Walk(Computation& computation, Instruction* first) {
  sizes.computations().push_back(&computation);
  for (Instruction* op = first; op != nullptr && !sizes.arena().exhausted();) {
    PICOHLO_ASSIGN_OR_RETURN(op, Visit(op));
  }
  return sizes.arena().status();
}

StatusOr<Instruction*> Walker::Visit(Instruction* op) {
  Computation& computation = *op->parent();
  Instruction* next = op->next();
  bool is_dynamic = HandlesSizes(op);
  for (const Instruction* operand : op->operands()) is_dynamic |= sizes.IsDynamic(operand);
  const bool calls_dynamic = CallsDynamic(op);

  if ((is_dynamic || calls_dynamic) && (op->Is(Opcode::kWhile) || op->Is(Opcode::kConditional))) {
    PICOHLO_ASSIGN_OR_RETURN(Instruction* const value, op->Is(Opcode::kWhile)
                                                           ? InferWhile(*this, op)
                                                           : InferConditional(*this, op));
    Replace(op, value);
    return next;
  }
  if (is_dynamic || calls_dynamic) {
    const Instruction* previous = op->previous();
    const StatusOr<Instruction*> value = Expansion(*this, op);
    PICOHLO_RETURN_IF_ERROR(Locate(op, value.status()));
    if (*value != nullptr) {
      Replace(op, *value);
      return previous != nullptr ? previous->next() : computation.first();
    }
  }
  if (calls_dynamic) PICOHLO_RETURN_IF_ERROR(InferScalarCallees(op));
  if (is_dynamic) PICOHLO_RETURN_IF_ERROR(Locate(op, ApplyRule(*this, op)));

  const bool is_input = op->Is(Opcode::kParameter) && &computation == module_.entry();
  if ((is_input || op->Is(Opcode::kCustomCall) || op->Is(Opcode::kInfeed)) &&
      !sizes.IsDynamic(op) && HasBoundedDims(op->shape())) {
    PICOHLO_RETURN_IF_ERROR(Locate(op, PadSource(sizes, op)));
  }
  if (IsSizeArithmetic(op)) MergeArithmetic(op);
  return next;
}

// Reducers and comparators take no sizes, but may have dynamic values inside.
Status Walker::InferScalarCallees(Instruction* op) {
  for (int i = 0; i < op->callees().size(); ++i) {
    if (!IsDynamicWithin(op->callee(i))) continue;
    PICOHLO_ASSIGN_OR_RETURN(Computation* const copy, CloneComputation(*op->callee(i)));
    module_.MoveBefore(copy, op->parent());
    op->set_callee(i, copy);
    PICOHLO_RETURN_IF_ERROR(Walk(*copy, copy->first()));
  }
  return OkStatus();
}

void Walker::MergeArithmetic(Instruction* op) {
  if (Instruction* same = memo.Find(op->opcode(), op->operand(0), op->operand(1))) {
    Replace(op, same);
  } else {
    memo.Add(op->opcode(), op->operand(0), op->operand(1), op);
  }
}

}  // namespace dynamic

bool HasDynamicDimensions(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (dynamic::IsDynamicItself(op)) return true;
    }
  }
  return false;
}

Status InferDimensions(Module& module, const DimensionInferenceOptions& options,
                       DimensionSizes& sizes) {
  return dynamic::Walker(module, options, sizes).Run();
}

}  // namespace picohlo
