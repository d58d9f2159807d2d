// Reducers, comparators and the like that use values from outside their regions.
//
// HLO's take nothing but elements. So each outer scalar becomes one more operand, which has it in
// every element, and a reducer passes it on unchanged. The ops whose reducers cannot have more
// operands are first rewritten as ops whose reducers can.
#include "hlo/stablehlo/ops/converters.h"
#include "hlo/unrefined/encoding.h"

namespace picohlo::stablehlo::convert {
namespace {

using Values = Vector<Instruction*>;

// The elements of all the arrays that one region captures.
constexpr int kMaxCapturedElements = 256;

// A region as a function of its arguments and of the elements of what it captures.
class Closure {
 public:
  Closure(Operation& op, Region& region) : op_(op), region_(region), scalars_(op.in.temp()) {
    MakeCapturesParameters(op, region);
    for (const Region::Capture& capture : region.captures) {
      const Shape shape = capture.outer->shape();
      if (!shape.is_array() || !shape.is_static() ||
          shape.element_count() > kMaxCapturedElements - scalars_.size()) {
        op.FailUnsupported({"its region uses ", shape, " from outside, but may use only constants ",
                            "and arrays of known size with ", kMaxCapturedElements,
                            " elements in all"});
        return;
      }
      Instruction* flat = op.b.Reshape(capture.outer, {shape.element_count()});
      for (int64_t i = 0; i < shape.element_count(); ++i)
        scalars_.push_back(op.b.Reshape(op.b.SliceInDim(flat, 0, i, i + 1), {}));
    }
  }

  List<Instruction*> scalars() const { return scalars_; }

  // Appends an array like `model` for each scalar.
  void AppendSplats(Values& values, Instruction* model) const {
    for (Instruction* scalar : scalars_) values.push_back(SplatLike(op_.b, scalar, model));
  }

  // Calls the region. `scalars` stand for scalars().
  Instruction* Call(Builder& b, List<Instruction*> arguments, List<Instruction*> scalars) const {
    Values operands(op_.in.temp());
    Values parts(op_.in.temp());
    operands.append(arguments);
    for (const Region::Capture& capture : region_.captures) {
      const Shape shape = capture.outer->shape();
      parts.clear();
      for (; parts.size() < shape.element_count() && b.ok(); scalars = scalars.from(1))
        parts.push_back(b.Reshape(scalars[0], Dims{1}.first(shape.rank() > 0 ? 1 : 0)));
      Instruction* whole = parts.empty()       ? b.Splat(shape, 0)
                           : parts.size() == 1 ? parts[0]
                                               : b.Concatenate(parts, 0);
      operands.push_back(b.Reshape(whole, shape.dims()));
    }
    return b.Op(Opcode::kCall, operands, {}, {region_.computation});
  }

 private:
  Operation& op_;
  Region& region_;
  Values scalars_;
};

// A computation with a scalar parameter of the type of each of `models`, which `body` is given.
Computation* Wrapper(Operation& op, List<Instruction*> models,
                     FunctionRef<Instruction*(Builder&, List<Instruction*>)> body) {
  Values parameters(op.in.temp());
  if (!op.ok()) return nullptr;
  return op.b.Callee(op.rule->name, [&](Builder& b) {
    for (const Instruction* model : models)
      parameters.push_back(b.Parameter(parameters.size(), Shape::Scalar(model->type())));
    return b.ok() ? body(b, parameters) : nullptr;
  });
}

Values Join(Operation& op, List<List<Instruction*>> lists) {
  Values values(op.in.temp());
  for (const List<Instruction*> list : lists) values.append(list);
  return values;
}

// The op on these operands. Its first results have the shapes `own`, and one follows for each
// scalar.
Instruction* EmitWider(Operation& op, Opcode opcode, List<Shape> own, List<Instruction*> scalars,
                       List<Instruction*> operands, Computation* callee) {
  if (!op.ok()) return nullptr;
  if (own.empty() || !own[0].is_array()) return op.Fail({"it must give arrays"});
  Vector<Shape> shapes(op.in.temp());
  shapes.append(own);
  for (const Instruction* scalar : scalars) shapes.push_back(own[0].WithType(scalar->type()));
  const Shape shape = shapes.size() == 1 ? own[0] : op.b.TupleShape(shapes);
  Instruction* all = unrefined::OpOrCall(op.b, {opcode, shape, operands, op.attributes, {callee}});
  return shapes.size() == 1 ? all : FirstElements(op, all, own.size());
}

// A reducer of `own` and the scalars. `reduce` gets the left values, the right ones and the
// scalars.
using Reduce = FunctionRef<Instruction*(Builder&, List<Instruction*>, List<Instruction*>)>;
Computation* WiderReducer(Operation& op, List<Instruction*> own, const Closure& closure,
                          Reduce reduce) {
  const Values models = Join(op, {own, closure.scalars(), own, closure.scalars()});
  return Wrapper(op, models, [&](Builder& b, List<Instruction*> p) {
    const int count = own.size();
    const List<Instruction*> scalars = p.first(p.size() / 2).from(count);
    const Values arguments = Join(op, {p.first(count), p.from(p.size() / 2).first(count)});
    if (!b.ok()) return p[0];
    Instruction* value = reduce(b, arguments, scalars);
    Values results(op.in.temp());
    for (int i = 0; i < count; ++i) results.push_back(count == 1 ? value : b.Element(value, i));
    results.append(scalars);
    return OneOrTuple(b, results);
  });
}

// `reduce`, `reduce_window` and `scatter`: n arrays, perhaps the indices, and n more arrays.
Instruction* EmitReduction(Operation& op, Opcode opcode, List<Shape> shapes,
                           List<Instruction*> operands, const Closure& closure, Reduce reduce) {
  const int count = operands.size() / 2;
  if (count == 0 || count != shapes.size()) return op.Fail({"it needs two operands for a result"});
  Values wider = Join(op, {operands.first(count)});
  closure.AppendSplats(wider, operands[0]);
  wider.append(operands.from(count));
  closure.AppendSplats(wider, operands.back());
  return EmitWider(op, opcode, shapes, closure.scalars(), wider,
                   WiderReducer(op, operands.first(count), closure, reduce));
}

Instruction* EmitReduction(Operation& op, Opcode opcode, List<Shape> shapes,
                           List<Instruction*> operands, const Closure& closure) {
  return EmitReduction(op, opcode, shapes, operands, closure,
                       [&](Builder& b, List<Instruction*> x, List<Instruction*> scalars) {
                         return closure.Call(b, x, scalars);
                       });
}

Instruction* EmitMap(Operation& op, Shape shape, List<Instruction*> operands,
                     const Closure& closure) {
  Values wider = Join(op, {operands});
  closure.AppendSplats(wider, operands[0]);
  Computation* callee = Wrapper(op, wider, [&](Builder& b, List<Instruction*> p) {
    return closure.Call(b, p.first(operands.size()), p.from(operands.size()));
  });
  return EmitWider(op, Opcode::kMap, {shape}, {}, wider, callee);
}

// A comparator has the two elements of each operand side by side.
Instruction* EmitSort(Operation& op, const Closure& closure) {
  Values wider = Join(op, {op.operands});
  closure.AppendSplats(wider, op.operands[0]);
  Values models(op.in.temp());
  for (Instruction* operand : wider) models.append({operand, operand});
  Computation* callee = Wrapper(op, models, [&](Builder& b, List<Instruction*> p) {
    const int own = 2 * op.operands.size();
    Values scalars(op.in.temp());
    for (int i = own; i < p.size(); i += 2) scalars.push_back(p[i]);
    return closure.Call(b, p.first(own), scalars);
  });
  return EmitWider(op, Opcode::kSort, op.types, closure.scalars(), wider, callee);
}

// A `reduce_window` finds the position that each window selects, or -1 if it is all padding, and a
// `scatter` puts the source there.
Instruction* EmitSelectAndScatter(Operation& op, const Closure& select, const Closure& scatter) {
  constexpr ElementType kIndex = ElementType::kS64;
  Builder& b = op.b;
  Instruction* x = op.operands[0];
  Instruction* source = op.operands[1];
  Instruction* init = op.operands[2];
  const Shape flat = b.ArrayShape(init->type(), {x->shape().element_count()});
  Instruction* positions = b.Reshape(b.Iota(flat.WithType(kIndex), 0), x->dims());
  const auto choose = [&](Builder& r, List<Instruction*> p, List<Instruction*> scalars) {
    Instruction* zero = r.Scalar(kIndex, 0);
    Instruction* keeps = r.Compare(p[1], Comparison::kGe, zero);
    keeps = r.And(keeps, select.Call(r, {p[0], p[2]}, scalars));
    keeps = r.Or(keeps, r.Compare(p[3], Comparison::kLt, zero));
    return r.Tuple({r.Select(keeps, p[0], p[2]), r.Select(keeps, p[1], p[3])});
  };
  Instruction* chosen =
      EmitReduction(op, Opcode::kReduceWindow,
                    {source->shape().WithType(x->type()), source->shape().WithType(kIndex)},
                    {x, positions, b.Scalar(x->type(), 0), b.Scalar(kIndex, -1)}, select, choose);
  if (!op.ok()) return nullptr;
  const int64_t first = 0;
  op.attributes.clear();
  op.attributes.append({attr::kInsertedWindowDims({&first, 1}),
                        attr::kScatterDimsToOperandDims({&first, 1}),
                        attr::kIndexVectorDim(source->rank())});
  Instruction* result =
      EmitReduction(op, Opcode::kScatter, {flat},
                    {b.Broadcast(init, flat.dims()), b.Element(chosen, 1), source}, scatter);
  return op.ok() ? b.Reshape(result, x->dims()) : nullptr;
}

// Each device collects the terms of its result, and combines them itself in their order.
Instruction* EmitCollective(Operation& op, const Closure& closure) {
  Builder& b = op.b;
  const bool scatters = op.rule->opcode == Opcode::kReduceScatter;
  const int64_t first = 0;
  Vector<Attribute> group(op.in.temp());
  group.append(op.attributes);
  group.push_back(attr::kDimensions({&first, 1}));
  op.attributes.clear();
  Values results(op.in.temp());
  for (Instruction* x : op.operands) {
    if (x->rank() == kMaxRank) return op.Fail({"rank is above the limit of ", kMaxRank});
    DimVector dims = x->dims();
    dims.insert(0, 1);
    Instruction* terms = b.Op(Opcode::kAllGather, {b.Reshape(x, dims)}, group);
    const auto term = [&](int64_t i) {
      return b.Reshape(b.SliceInDim(terms, 0, i, i + 1), x->dims());
    };
    Instruction* sum = term(0);
    for (int64_t i = 1; op.ok() && i < terms->dims()[0]; ++i)
      sum = EmitMap(op, x->shape(), {sum, term(i)}, closure);
    if (!op.ok()) return nullptr;
    results.push_back(sum);
  }
  if (!scatters || !op.ok()) return OneOrTuple(b, results);
  // Every device has the whole sum, and a reducer that takes its left value leaves each its part.
  group.pop_back();
  Computation* left =
      Wrapper(op, {results[0], results[0]}, [](Builder&, List<Instruction*> p) { return p[0]; });
  return b.Op(op.shape, Opcode::kReduceScatter, results, group, {left});
}

}  // namespace

Instruction* SplatLike(Builder& b, Instruction* scalar, Instruction* model) {
  const Shape shape = model->shape();
  // The predicate lends its sizes.
  if (!shape.is_bounded())
    return b.Select(b.Compare(model, Comparison::kEq, model), scalar, scalar);
  Instruction* value = b.Broadcast(scalar, shape.dims());
  for (int64_t d = 0; d < shape.rank(); ++d) {
    if (!shape.is_dynamic_dim(d)) continue;
    const Attribute dim = attr::kDimensions({&d, 1});
    Instruction* size = b.Op(Opcode::kGetDimensionSize, {model}, {dim});
    value = b.Op(Opcode::kSetDimensionSize, {value, size}, {dim});
  }
  return value;
}

}  // namespace picohlo::stablehlo::convert

namespace picohlo::stablehlo {

Instruction* EmitWithOuterValues(Operation& op) {
  using convert::Closure;
  const Opcode opcode = op.rule->opcode;
  const bool is_rewritten =
      opcode == Opcode::kSelectAndScatter || Info(opcode).Has(OpInfo::kCollective);
  if (op.callees.size() != (opcode == Opcode::kSelectAndScatter ? 2 : 1))
    return op.Fail({"it cannot have ", op.callees.size(), " regions"});
  for (const Instruction* x : op.operands) {
    if (!x->shape().is_array() || (is_rewritten && !x->shape().is_static())) {
      return op.FailUnsupported({"on ", x->shape(), ", its region may use no value from outside"});
    }
  }
  const Closure closure(op, *op.regions[0]);
  if (!op.ok()) return nullptr;
  if (opcode == Opcode::kSelectAndScatter) {
    const Closure scatter(op, *op.regions[1]);
    return op.ok() ? EmitSelectAndScatter(op, closure, scatter) : nullptr;
  }
  if (is_rewritten) return EmitCollective(op, closure);
  if (opcode == Opcode::kMap) return convert::EmitMap(op, op.shape, op.operands, closure);
  if (opcode == Opcode::kSort) return EmitSort(op, closure);
  return convert::EmitReduction(op, opcode, op.types, op.operands, closure);
}

}  // namespace picohlo::stablehlo
