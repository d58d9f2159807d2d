// Products and convolutions.
#include <algorithm>

#include "hlo/expand/term.h"
#include "hlo/stablehlo/ops/converters.h"
#include "hlo/unrefined/encoding.h"

namespace picohlo::stablehlo::convert {
namespace {

// `[b, 0, 1, f]`: appends where the two letters are, and then each number.
void ReadLayout(Operation& op, std::string_view letters) {
  Lexer& in = op.in;
  const char* at = in.Position();
  DimVector roles;
  in.Expect('[');
  for (int i = 0; in.HasItem(i, ']'); ++i) {
    const int64_t role =
        in.Consume(letters[0])
            ? -2
            : (in.Consume(letters[1]) ? -1 : static_cast<int64_t>(in.Digits() & INT64_MAX));
    roles.push_back(role);
  }
  for (int role = -2; role < roles.size() - 2 || role < 0; ++role) {
    const int position = roles.list().IndexOf(role);
    if (position < 0)
      in.Fail(at,
              {"expected ", letters[0], ", ", letters[1], " and the numbers from 0, once each"});
    op.fields.numbers().push_back(position);
  }
}

// `[b, 0, f]x[0, i, o]->[b, 0, f]`, in the order of ConvDims.
Dims ReadDimLabels(Operation& op) {
  if (!op.Require("dim_numbers dimension_numbers")) return {};
  const char* at = op.in.Position();
  if (op.in.Peek() == '#') {
    op.in.NameAfter('#');
    op.in.Expect('<');
  }
  const Vector<int64_t>& numbers = op.fields.numbers();
  const int first = numbers.size();
  ReadLayout(op, "bf");
  const int rank = numbers.size() - first;
  op.in.Expect('x');
  ReadLayout(op, "io");
  const int kernel_rank = numbers.size() - first - rank;
  op.in.Expect("->");
  ReadLayout(op, "bf");
  if (kernel_rank != rank || numbers.size() - first != 3 * rank || rank != op.operands[1]->rank()) {
    op.in.Fail(at, {"each of these lists must be as long as the operands' rank"});
  }
  return numbers.list().from(first);
}

// `name = [0] x [1]`
void ReadPair(Operation& op, std::string_view name, AttributeKey<Dims> lhs,
              AttributeKey<Dims> rhs) {
  if (!op.fields.Seek(name)) return;
  op.attributes.push_back(lhs(op.fields.ReadIntegers()));
  op.in.Expect('x');
  op.attributes.push_back(rhs(op.fields.ReadIntegers()));
}

// `[DEFAULT, HIGHEST]`, in any spelling of an enum.
Attribute ReadPrecision(Operation& op) {
  int highest = 0;
  if (op.fields.Seek("precision precision_config")) {
    op.in.Expect('[');
    for (int i = 0; op.in.HasItem(i, ']'); ++i) {
      const char* item = op.in.Position();
      op.in.FollowAlias();
      highest = std::max(highest, op.fields.ReadEnum("DEFAULT HIGH HIGHEST"));
      op.in.MoveTo(item);
      op.in.SkipAttribute();
    }
  }
  return attr::kPrecision(static_cast<Precision>(highest));
}

// An operand of an einsum, with a letter for each dimension.
struct Labelled {
  Instruction* value = nullptr;
  PerDim<char> labels;
};

Shape ShapeWith(Builder& b, ElementType type, List<char> labels, List<Labelled> sources) {
  DimVector dims;
  for (const char label : labels) {
    const Labelled& source = sources[0].labels.Contains(label) ? sources[0] : sources.back();
    dims.push_back(source.value->dims()[source.labels.list().IndexOf(label)]);
  }
  return b.ArrayShape(type, dims);
}

// Sums over the dimensions that neither list has.
void SumOthers(Builder& b, Labelled& x, List<char> kept, List<char> also_kept) {
  PerDim<char> labels;
  DimVector summed;
  for (int d = 0; d < x.labels.size(); ++d) {
    if (kept.Contains(x.labels[d]) || also_kept.Contains(x.labels[d])) {
      labels.push_back(x.labels[d]);
    } else {
      summed.push_back(d);
    }
  }
  if (summed.empty()) return;
  const ElementType type = x.value->type();
  x.value = unrefined::OpOrCall(b, {Opcode::kReduce,
                                    ShapeWith(b, type, labels, {&x, 1}),
                                    {x.value, b.Scalar(type, 0)},
                                    {attr::kDimensions(summed)},
                                    {b.Reducer(Opcode::kAdd, type)}});
  x.labels = labels;
}

Labelled Contract(Builder& b, List<Labelled> sides, List<char> result, ElementType type,
                  Attribute precision) {
  DimVector batch[2];
  DimVector contracting[2];
  Labelled product;
  for (int d = 0; d < sides[0].labels.size(); ++d) {
    const char label = sides[0].labels[d];
    const int other = sides[1].labels.list().IndexOf(label);
    if (other < 0) continue;
    DimVector* pair = result.Contains(label) ? batch : contracting;
    pair[0].push_back(d);
    pair[1].push_back(other);
    if (pair == batch) product.labels.push_back(label);
  }
  for (int side = 0; side < 2; ++side) {
    for (const char label : sides[side].labels) {
      if (!sides[1 - side].labels.Contains(label)) product.labels.push_back(label);
    }
  }
  product.value =
      unrefined::OpOrCall(b, {Opcode::kDot,
                              ShapeWith(b, type, product.labels, sides),
                              {sides[0].value, sides[1].value},
                              {attr::kLhsBatchDims(batch[0]), attr::kRhsBatchDims(batch[1]),
                               attr::kLhsContractingDims(contracting[0]),
                               attr::kRhsContractingDims(contracting[1]), precision}});
  return product;
}

// Takes distinct letters off the text, and then `end`. Says whether it could.
bool TakeLabels(std::string_view& text, std::string_view end, int rank, PerDim<char>& labels) {
  for (; !text.empty() && ToLower(text[0]) >= 'a' && ToLower(text[0]) <= 'z';
       text.remove_prefix(1)) {
    if (labels.Contains(text[0])) return false;
    labels.push_back(text[0]);
  }
  return labels.size() == rank && (end.empty() ? text.empty() : unrefined::TakePrefix(text, end));
}

// The left operand once for each group, along a new first dimension, with zeros outside the group.
// `outer` are its dimensions for which `sizes` may differ.
Instruction* SplitIntoGroups(Builder& b, Instruction* x, int64_t ragged, Instruction* sizes,
                             Dims outer) {
  const int64_t groups = sizes->dims().back();
  PerDim<WindowDim> window = PerDim<WindowDim>::Filled(sizes->rank(), {});
  window.back() = {.size = groups, .pad_low = groups - 1};
  Instruction* ends = b.Op(Opcode::kReduceWindow, {sizes, b.Scalar(sizes->type(), 0)},
                           {attr::kWindow(window)}, {b.Reducer(Opcode::kAdd, sizes->type())});
  DimVector dims = x->dims();
  dims.insert(0, groups);
  DimVector mapping;
  for (const int64_t dim : sizes->rank() > 1 ? outer : Dims()) mapping.push_back(dim + 1);
  mapping.push_back(0);
  const Term position(b, b.Iota(b.ArrayShape(sizes->type(), dims), ragged + 1));
  const Term start(b, b.Broadcast(b.Sub(ends, sizes), dims, mapping));
  const Term end(b, b.Broadcast(ends, dims, mapping));
  const Term copies(b, b.Broadcast(x, dims, Sequence(dims.size()).list().from(1)));
  return Select((position < start) | (end <= position), 0, copies).value();
}

}  // namespace

List<WindowDim> ReadWindow(Operation& op, Dims sizes) {
  struct Column {
    const char* names;
    int64_t WindowDim::*member;
  };
  static constexpr Column kColumns[] = {
      {"stride window_strides", &WindowDim::stride},
      {"lhs_dilate lhs_dilation base_dilations", &WindowDim::base_dilation},
      {"rhs_dilate rhs_dilation window_dilations", &WindowDim::window_dilation},
      {"reverse window_reversal", &WindowDim::reversed},
  };
  const int rank = sizes.size();
  auto* window = op.in.temp().NewArray<WindowDim>(rank);
  const auto read = [&](std::string_view names, int each) {
    const Dims values = op.fields.Integers(names);
    if (!values.empty() && values.size() != each * rank) {
      op.Fail({"its ", TakeWord(names), " does not fit a window of rank ", rank});
    }
    return op.ok() ? values : Dims();
  };
  if (window == nullptr) return {};
  for (int d = 0; d < rank; ++d) window[d].size = sizes[d];
  for (const Column& column : kColumns) {
    const Dims values = read(column.names, 1);
    for (int d = 0; d < values.size(); ++d) window[d].*column.member = values[d];
  }
  const Dims padding = read("pad padding", 2);
  for (int i = 0; i < padding.size(); ++i)
    (i % 2 == 0 ? window[i / 2].pad_low : window[i / 2].pad_high) = padding[i];
  return {window, rank};
}

Instruction* Convolution(Operation& op) {
  const Dims labels = ReadDimLabels(op);
  if (!op.ok()) return nullptr;
  op.fields.Unfold("window");
  op.ReadAttributes(Opcode::kConvolution);
  const DimVector sizes = Pick(op.operands[1]->dims(), ConvDims(labels).kernel.from(2));
  op.attributes.append(
      {attr::kDimLabels(labels), attr::kWindow(ReadWindow(op, sizes)), ReadPrecision(op)});
  return op.operands.size() == 3 ? op.EmitUnrefined(unrefined::kConvolution)
                                 : op.Emit(Opcode::kConvolution);
}

Instruction* Dot(Operation& op) {
  const int64_t dims[] = {op.operands[0]->rank() - 1, 0};
  op.attributes.append({attr::kLhsContractingDims({dims, 1}),
                        attr::kRhsContractingDims({dims + 1, 1}), ReadPrecision(op)});
  return op.Emit(Opcode::kDot);
}

Instruction* DotGeneral(Operation& op) {
  op.fields.Seek("algorithm");
  ReadPair(op, "batching_dims", attr::kLhsBatchDims, attr::kRhsBatchDims);
  ReadPair(op, "contracting_dims", attr::kLhsContractingDims, attr::kRhsContractingDims);
  if (op.attributes.empty() && op.Require("dot_dimension_numbers")) {
    op.fields.Unfold("dot_dimension_numbers");
    op.ReadAttributes(Opcode::kDot);
  }
  op.attributes.push_back(ReadPrecision(op));
  return op.Emit(Opcode::kDot);
}

Instruction* Einsum(Operation& op) {
  if (!op.Require("config einsum_config")) return nullptr;
  std::string_view text = op.in.Quoted();
  const int count = op.operands.size();
  Labelled sides[2];
  PerDim<char> result;
  bool valid = true;
  for (int i = 0; i < count; ++i) {
    sides[i].value = op.operands[i];
    valid = valid &&
            TakeLabels(text, i + 1 < count ? "," : "->", op.operands[i]->rank(), sides[i].labels);
  }
  valid = valid && TakeLabels(text, "", op.shape.rank(), result);
  for (const char label : result)
    valid = valid && (sides[0].labels.Contains(label) || sides[1].labels.Contains(label));
  if (!valid)
    return op.FailUnsupported(
        {"expected a distinct letter for each dimension, as in \"ab,bc->ac\""});
  for (int i = 0; i < count; ++i) SumOthers(op.b, sides[i], result, sides[1 - i].labels);
  const Attribute precision = ReadPrecision(op);
  if (count == 2 && op.ok()) sides[0] = Contract(op.b, sides, result, op.shape.type(), precision);
  DimVector permutation;
  for (const char label : result) permutation.push_back(sides[0].labels.list().IndexOf(label));
  return unrefined::OpOrCall(
      op.b, {Opcode::kTranspose, op.shape, {sides[0].value}, {attr::kDimensions(permutation)}});
}

// Each group of the ragged dimension meets its own slice of the right operand or, if that dimension
// is contracted, gives its own slice of the result.
Instruction* RaggedDot(Operation& op) {
  for (const Instruction* x : op.operands) {
    if (!x->shape().is_static()) return op.FailUnsupported({"its operands must be of known size"});
  }
  op.fields.Unfold("ragged_dot_dimension_numbers");
  op.fields.Unfold("dot_dimension_numbers");
  DimVector batch = op.fields.Integers("lhs_batching_dimensions");
  DimVector contracting = op.fields.Integers("lhs_contracting_dimensions");
  const Dims rhs_batch = op.fields.Integers("rhs_batching_dimensions");
  DimVector rhs_contracting = op.fields.Integers("rhs_contracting_dimensions");
  const Dims ragged = op.fields.Integers("lhs_ragged_dimensions");
  const Dims group = op.fields.Integers("rhs_group_dimensions");
  Instruction* lhs = op.operands[0];
  const DimVector free = OtherDims(lhs->rank(), batch, contracting);
  if (ragged.size() != 1 || op.operands[2]->rank() == 0 ||
      free.size() + batch.size() + contracting.size() != lhs->rank() ||
      !Sequence(lhs->rank()).Contains(ragged[0]) ||
      group.size() != (free.Contains(ragged[0]) ? 1 : 0)) {
    return op.Fail({"its dimension numbers do not fit its operands"});
  }
  const bool is_contracted = contracting.Contains(ragged[0]);
  if (!batch.Contains(ragged[0])) {
    const Dims kin = is_contracted ? contracting : free;
    DimVector outer = batch;
    outer.append(kin.first(kin.IndexOf(ragged[0])));
    lhs = SplitIntoGroups(op.b, lhs, ragged[0], op.operands[2], outer);
    for (int64_t& dim : batch) ++dim;
    for (int64_t& dim : contracting) ++dim;
    if (!is_contracted) contracting.push_back(0);
    rhs_contracting.append(group);
  }
  Instruction* product =
      op.b.Op(Shape::Scalar(op.shape.type()), Opcode::kDot, {lhs, op.operands[1]},
              {attr::kLhsBatchDims(batch), attr::kRhsBatchDims(rhs_batch),
               attr::kLhsContractingDims(contracting), attr::kRhsContractingDims(rhs_contracting),
               ReadPrecision(op)});
  if (!is_contracted) return product;
  DimVector groups_first = OtherDims(product->rank(), {batch.size()});
  groups_first.insert(0, batch.size());
  return op.b.Transpose(product, groups_first);
}

}  // namespace picohlo::stablehlo::convert
