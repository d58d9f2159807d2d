// Products and convolutions.
#include <algorithm>

#include "hlo/expand/accuracy.h"
#include "hlo/expand/ragged_dot.h"
#include "hlo/stablehlo/ops/converters.h"
#include "hlo/text/characters.h"
#include "hlo/types/accumulator.h"
#include "hlo/unrefined/encoding.h"

namespace picohlo::stablehlo::convert {
namespace {

// The dimension numbers of a convolution, in the order of ConvDims.
Dims ReadDimLabels(Operation& op) {
  static constexpr const char* kNames[] = {
      "input_batch_dimension",           "input_feature_dimension",
      "input_spatial_dimensions",        "kernel_input_feature_dimension",
      "kernel_output_feature_dimension", "kernel_spatial_dimensions",
      "output_batch_dimension",          "output_feature_dimension",
      "output_spatial_dimensions"};
  op.fields.Unfold("dim_numbers dimension_numbers");
  const int first = op.numbers.size();
  const int rank = op.operands[1]->rank();
  for (int i = 0; i < 9; ++i) {
    const bool is_spatial = i % 3 == 2;
    const Dims dims = is_spatial ? op.fields.Integers(kNames[i]) : op.RequireIntegers(kNames[i]);
    bool fits = dims.size() == (is_spatial ? rank - 2 : 1);
    for (const int64_t dim : dims) fits = fits && dim >= 0 && dim < rank;
    if (!fits) op.Fail({"its ", kNames[i], " does not fit operands of rank ", rank});
    op.numbers.append(dims);
  }
  return op.numbers.list().from(first);
}

// The highest that any operand has.
Attribute ReadPrecision(Operation& op) {
  int highest = 0;
  for (const Item& item : op.fields.Items("precision precision_config"))
    highest = std::max(highest, op.in.Enum(*item.value, "DEFAULT HIGH HIGHEST"));
  return attr::kPrecision(static_cast<Precision>(highest));
}

// MLIR's name of a float type is HLO's, but for its capitals.
std::string_view ReadTypeName(Operation& op, std::string_view field) {
  if (op.Require(field) == nullptr) return {};
  const std::string_view word = op.fields.Text(field);
  const ElementType type = ScalarTypeNamed(word);
  return type != ElementType::kInvalid ? Name(type) : word;
}

// `<lhs_precision_type = tf32, ..., allow_imprecise_accumulation = false>`
DotAlgorithm ReadAlgorithm(Operation& op) {
  op.fields.Unfold("algorithm");
  const DotAlgorithm algorithm = {
      {ReadTypeName(op, "lhs_precision_type"), ReadTypeName(op, "rhs_precision_type")},
      ReadTypeName(op, "accumulation_type"),
      op.fields.Integer("num_primitive_operations", 1)};
  for (const char* field : {"lhs_component_count", "rhs_component_count"}) {
    const int64_t count = op.fields.Integer(field, 1);
    if (count < 1 || count > (algorithm.primitive_operations > 1 ? 3 : 1)) {
      op.FailUnsupported({"a dot algorithm with this ", field, " is not supported"});
    }
  }
  op.fields.Bool("allow_imprecise_accumulation");
  return algorithm;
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

// Sums in `type` over the dimensions that neither list has.
void SumOthers(Builder& b, Labelled& x, List<char> kept, List<char> also_kept, ElementType type) {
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
  x.value = unrefined::OpOrCall(b, {Opcode::kReduce,
                                    ShapeWith(b, type, labels, {&x, 1}),
                                    {b.Convert(x.value, type), b.Scalar(type, 0)},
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
    if (labels.size() == rank || labels.Contains(text[0])) return false;
    labels.push_back(text[0]);
  }
  return labels.size() == rank && (end.empty() ? text.empty() : unrefined::TakePrefix(text, end));
}

}  // namespace

List<WindowDim> ReadWindow(Operation& op, Dims sizes) {
  struct Column {
    std::string_view names;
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
  op.fields.Unfold("dot_dimension_numbers");
  if (!op.fields.Has("dot_dimension_numbers")) op.Require("lhs_contracting_dimensions");
  op.ReadAttributes(Opcode::kDot);
  op.attributes.push_back(ReadPrecision(op));
  // Without an algorithm, VHLO has its fields all the same, and they are empty.
  if (!op.fields.Has("algorithm") && op.fields.Text("accumulation_type").empty())
    return op.Emit(Opcode::kDot);
  const DotAlgorithm algorithm = ReadAlgorithm(op);
  if (!op.ok()) return nullptr;
  op.attributes.push_back(attr::kPrecision(Precision::kHighest));
  return op.EmitAs(Opcode::kDot, ApplyDotAlgorithm(op.b, algorithm, op.operands.data()));
}

Instruction* Einsum(Operation& op) {
  if (op.Require("config einsum_config") == nullptr) return nullptr;
  std::string_view text = op.fields.Text("config einsum_config");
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
  const ElementType sum_type =
      AccumulatorType(op.operands[0]->type(), op.operands.back()->type(), op.shape.type());
  for (int i = 0; i < count; ++i) SumOthers(op.b, sides[i], result, sides[1 - i].labels, sum_type);
  const Attribute precision = ReadPrecision(op);
  if (count == 2 && op.ok()) sides[0] = Contract(op.b, sides, result, op.shape.type(), precision);
  sides[0].value = op.b.Convert(sides[0].value, op.shape.type());
  DimVector permutation;
  for (const char label : result) permutation.push_back(sides[0].labels.list().IndexOf(label));
  return unrefined::OpOrCall(
      op.b, {Opcode::kTranspose, op.shape, {sides[0].value}, {attr::kDimensions(permutation)}});
}

// It is expanded at once, so that a static module needs no pass.
Instruction* RaggedDot(Operation& op) {
  for (const Instruction* x : op.operands) {
    if (!x->shape().is_static()) return op.FailUnsupported({"its operands must be of known size"});
  }
  op.fields.Unfold("ragged_dot_dimension_numbers");
  op.fields.Unfold("dot_dimension_numbers");
  const auto read = [&](std::string_view name) {
    const Dims dims = op.fields.Integers(name);
    if (dims.size() > kMaxRank) op.Fail({"rank is above the limit of ", kMaxRank});
    return op.ok() ? dims : Dims();
  };
  Instruction* ragged =
      op.b.Op(Shape::Scalar(op.shape.type()), Opcode::kRaggedDot, op.operands,
              {attr::kLhsBatchDims(read("lhs_batching_dimensions")),
               attr::kLhsContractingDims(read("lhs_contracting_dimensions")),
               attr::kRhsBatchDims(read("rhs_batching_dimensions")),
               attr::kRhsContractingDims(read("rhs_contracting_dimensions")),
               attr::kLhsRaggedDims(read("lhs_ragged_dimensions")),
               attr::kRhsGroupDims(read("rhs_group_dimensions")), ReadPrecision(op)});
  if (!op.ok()) return nullptr;
  Instruction* value = BuildRaggedDot(op.b, *ragged);
  op.b.computation()->Remove(ragged);
  return value;
}

}  // namespace picohlo::stablehlo::convert
