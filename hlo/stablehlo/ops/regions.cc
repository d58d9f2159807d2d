// Ops with regions, and the others that bundle their values in tuples.
#include "hlo/stablehlo/ops/converters.h"
#include "hlo/unrefined/encoding.h"

namespace picohlo::stablehlo::convert {
namespace {

void Replace(Builder& b, Instruction* placeholder, Instruction* value) {
  if (!b.Replace(placeholder, value).ok()) return;
  value->set_name(placeholder->name());
  placeholder->parent()->Remove(placeholder);
}

// Makes the region's results its root, and it a callee of the op.
void Finish(Operation& op, Region& region) {
  Builder b(region.computation);
  op.b.Update(b.SetRoot(OneOrTuple(b, region.results)));
  op.callees.push_back(region.computation);
}

// The same, and the region's arguments become one parameter: the only one, or their tuple.
void FinishWithOneParameter(Operation& op, Region& region) {
  Finish(op, region);
  if (!op.ok()) return;
  const List<Instruction*> arguments = region.arguments;
  Builder b = Builder::Before(region.computation->first());
  Vector<Shape> shapes(op.in.temp());
  for (const Instruction* argument : arguments) shapes.push_back(argument->shape());
  if (!op.ok()) return;
  Instruction* parameter = b.Parameter(0, shapes.size() == 1 ? shapes[0] : b.TupleShape(shapes));
  for (int i = 0; i < arguments.size() && b.ok(); ++i) {
    Builder here = Builder::Before(arguments[i]);
    Replace(here, arguments[i], arguments.size() == 1 ? parameter : here.Element(parameter, i));
    b.Update(here.status());
  }
  op.b.Update(b.status());
}

// `applies stablehlo.add`, the short form of a region with one op.
void ReadShortReducer(Operation& op, Node& name) {
  const OpRule* rule = FindRule(op.in.Text(name));
  if (rule == nullptr || rule->convert != Direct || !IsElementwise(rule->opcode) ||
      rule->operands != 2) {
    return op.in.Fail(name.at, {"expected an elementwise op of two operands"});
  }
  op.callees.push_back(op.b.Reducer(rule->opcode, op.operands.back()->type()));
}

// The operands of `reduce` are n arrays and n initial values. A scatter has its indices between.
void Promote(Operation& op, const Computation& reducer) {
  const int count = reducer.parameter_count() / 2;
  const int gap = op.rule->opcode == Opcode::kScatter ? 1 : 0;
  for (int i = 0; i < op.operands.size() && count > 0; ++i) {
    if (gap == 1 && i == count) continue;
    const Shape wanted = reducer.parameter((i < count ? i : i - gap) % count)->shape();
    const ElementType type = op.operands[i]->type();
    const bool same_kind =
        IsInteger(type) ? IsInteger(wanted.type()) : Info(type).kind == Info(wanted.type()).kind;
    if (same_kind && BitWidth(type) <= BitWidth(wanted.type())) {
      op.operands[i] = op.b.Convert(op.operands[i], wanted.type());
    }
  }
}

}  // namespace

Instruction* FirstElements(Operation& op, Instruction* tuple, int count) {
  Vector<Instruction*> elements(op.in.temp());
  for (int i = 0; i < count; ++i) elements.push_back(op.b.Element(tuple, i));
  return OneOrTuple(op.b, elements);
}

Instruction* EmitWithReducers(Operation& op) {
  bool has_captures = false;
  for (Region* region : op.regions) {
    has_captures |= !region->captures.empty();
    Finish(op, *region);
  }
  const Opcode opcode = op.rule->opcode;
  const bool reduces = op.regions.size() == 1 && opcode != Opcode::kMap && opcode != Opcode::kSort;
  if (reduces && op.ok()) Promote(op, *op.regions[0]->computation);
  if (opcode != Opcode::kSort) op.ReadAttributes(opcode);
  if (!has_captures || !op.ok()) return op.Emit(opcode);
  if (op.with_outer_values != nullptr) return op.with_outer_values(op);
  return op.FailUnsupported({"its region uses an outer value: set emit_with_outer_values"});
}

void MakeCapturesParameters(Operation& op, Region& region) {
  for (const Region::Capture& capture : region.captures) {
    if (!op.ok()) return;
    Builder b = Builder::Before(capture.inner);
    Replace(b, capture.inner,
            b.Parameter(region.computation->parameter_count(), capture.outer->shape()));
    op.b.Update(b.status());
  }
}

Instruction* Reduction(Operation& op) {
  const Opcode opcode = op.rule->opcode;
  if (Node* name = opcode == Opcode::kReduce ? op.fields.Find("applies") : nullptr)
    ReadShortReducer(op, *name);
  if (opcode == Opcode::kScatter) op.fields.Unfold("scatter_dimension_numbers");
  if (opcode == Opcode::kReduceWindow || opcode == Opcode::kSelectAndScatter) {
    const Dims sizes = op.fields.Integers("window_dimensions");
    if (sizes.size() > kMaxRank) return op.Fail({"rank is above the limit of ", kMaxRank});
    const DimVector ones = DimVector::Filled(op.operands[0]->rank(), 1);
    op.attributes.push_back(attr::kWindow(ReadWindow(op, sizes.empty() ? ones.list() : sizes)));
  }
  return EmitWithReducers(op);
}

Instruction* Sort(Operation& op) {
  int64_t dimension = op.fields.Integer("dimension", -1);
  if (dimension < 0) dimension += op.operands[0]->rank();
  op.attributes.append(
      {attr::kDimensions({&dimension, 1}), attr::kIsStable(op.fields.Bool("is_stable"))});
  return EmitWithReducers(op);
}

// What either region captures joins the state, and the body hands it on.
Instruction* While(Operation& op) {
  Region& condition = *op.regions[0];
  Region& body = *op.regions[1];
  const int count = op.operands.size();
  if (condition.arguments.size() != count || body.arguments.size() != count ||
      body.results.size() != count || op.types.size() != count) {
    return op.Fail({"its regions and results must have its ", count, " values"});
  }
  for (const Region::Capture& capture : condition.captures)
    op.scopes.Import(op.at, body, capture.outer);
  for (const Region::Capture& capture : body.captures) {
    op.operands.push_back(capture.outer);
    condition.arguments.push_back(op.scopes.Import(op.at, condition, capture.outer));
    body.arguments.push_back(capture.inner);
    body.results.push_back(capture.inner);
  }
  if (!op.ok()) return nullptr;
  FinishWithOneParameter(op, condition);
  FinishWithOneParameter(op, body);
  Instruction* state = OneOrTuple(op.b, op.operands);
  Instruction* loop =
      unrefined::OpOrCall(op.b, {Opcode::kWhile, state->shape(), {state}, {}, op.callees});
  return body.captures.empty() ? loop : FirstElements(op, loop, count);
}

// The operand of a branch is what it captures.
Instruction* Branches(Operation& op) {
  const ElementType selector = op.rule->name == "if" ? ElementType::kPred : ElementType::kS32;
  if (op.operands[0]->type() != selector) return op.Fail({"its operand must be of ", selector});
  Vector<Instruction*> captured(op.in.temp());
  for (Region* region : op.regions) {
    if (!region->arguments.empty()) return op.Fail({"a branch takes no arguments"});
    captured.clear();
    for (const Region::Capture& capture : region->captures) {
      captured.push_back(capture.outer);
      region->arguments.push_back(capture.inner);
    }
    if (!op.ok()) return nullptr;
    op.operands.push_back(OneOrTuple(op.b, captured));
    FinishWithOneParameter(op, *region);
  }
  return op.Emit(Opcode::kConditional);
}

Instruction* CallRegion(Operation& op, List<Instruction*> arguments) {
  Region& region = *op.regions[0];
  Vector<Instruction*> operands(op.in.temp());
  operands.append(arguments);
  Finish(op, region);
  MakeCapturesParameters(op, region);
  for (const Region::Capture& capture : region.captures) operands.push_back(capture.outer);
  if (!op.ok()) return nullptr;
  return op.b.Op(Opcode::kCall, operands, {}, {region.computation});
}

Instruction* Body(Operation& op) {
  for (const char* hint : {"angles", "in_shardings", "out_shardings"}) op.fields.Find(hint);
  return CallRegion(op, op.operands);
}

Instruction* Identity(Operation& op) { return OneOrTuple(op.b, op.operands); }

Instruction* Barrier(Operation& op) {
  Instruction* values = OneOrTuple(op.b, op.operands);
  return unrefined::OpOrCall(op.b, {Opcode::kOptimizationBarrier, values->shape(), {values}});
}

// StableHLO has (a, b, token) where HLO has ((a, b), token).
Instruction* Infeed(Operation& op) {
  const int count = op.types.size() - 1;
  if (count < 0) return op.Fail({"it must give a token"});
  op.ReadAttributes(Opcode::kInfeed);
  op.shape = op.b.TupleShape({op.b.TupleShape(op.types.list().first(count)), op.types.back()});
  Instruction* infeed = op.Emit(Opcode::kInfeed);
  if (!op.ok()) return nullptr;
  Instruction* data = op.b.Element(infeed, 0);
  op.operands.clear();
  for (int i = 0; i < count; ++i) op.operands.push_back(op.b.Element(data, i));
  op.operands.push_back(op.b.Element(infeed, 1));
  return OneOrTuple(op.b, op.operands);
}

Instruction* Outfeed(Operation& op) {
  Instruction* token = op.operands.back();
  Instruction* data = OneOrTuple(op.b, op.operands.list().first(op.operands.size() - 1));
  op.operands.clear();
  op.operands.append({data, token});
  return Direct(op);
}

}  // namespace picohlo::stablehlo::convert
