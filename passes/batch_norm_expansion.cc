#include "passes/batch_norm_expansion.h"

#include "passes/support/rewriter.h"

namespace picohlo {
namespace {

// The formulas of one op. They work in its compute type, on whole arrays and per-feature vectors.
class Expansion {
 public:
  Expansion(Builder& b, Instruction* op, Instruction* count)
      : b_(b),
        op_(op),
        count_(count),
        type_(ComputeType(op->operand(0)->type())),
        dims_(op->operand(0)->dims()),
        feature_(op->Get(attr::kFeatureIndex)) {}

  // Operands: x, scale, offset, mean, variance.
  Instruction* Inference() {
    Instruction* centered = Center(Operand(3));
    return b_.Convert(Normalize(centered, Operand(4)), op_->type());
  }

  // Operands: x, scale, offset. The variance is that of the centered values, which cannot cancel.
  Instruction* Training() {
    Instruction* x = Operand(0);
    Instruction* mean = Average(Sum(x));
    Instruction* centered = b_.Sub(x, Spread(mean));
    Instruction* variance = Average(Sum(b_.Mul(centered, centered)));
    return Results({Normalize(centered, variance), mean, variance});
  }

  // Operands: x, scale, mean, variance, the gradient of the output.
  Instruction* Gradient() {
    Instruction* centered = Center(Operand(2));
    Instruction* inverse = InverseDeviation(Operand(3));
    Instruction* normalized = b_.Mul(centered, Spread(inverse));
    Instruction* output = Operand(4);
    Instruction* of_offset = Sum(output);
    Instruction* of_scale = Sum(b_.Mul(output, normalized));
    Instruction* rest = b_.Sub(output, Spread(Average(of_offset)));
    rest = b_.Sub(rest, b_.Mul(normalized, Spread(Average(of_scale))));
    return Results({Scale(b_.Mul(rest, Spread(inverse))), of_scale, of_offset});
  }

 private:
  Instruction* Operand(int i) { return b_.Convert(op_->operand(i), type_); }
  Instruction* Spread(Instruction* vector) { return b_.Broadcast(vector, dims_, {feature_}); }
  DimVector BatchDims() const { return OtherDims(dims_.size(), {feature_}); }

  Instruction* Center(Instruction* mean) {
    Instruction* x = Operand(0);
    return b_.Sub(x, Spread(mean));
  }

  Instruction* Sum(Instruction* x) {
    return b_.Reduce(x, b_.Scalar(type_, 0), BatchDims(), Opcode::kAdd);
  }

  Instruction* Average(Instruction* sum) {
    if (count_ != nullptr) return b_.Div(sum, b_.Broadcast(b_.Convert(count_, type_), sum->dims()));
    const int64_t count = Product(Pick(dims_, BatchDims()));
    return b_.Div(sum, b_.Splat(sum->shape(), static_cast<double>(count)));
  }

  Instruction* InverseDeviation(Instruction* variance) {
    Instruction* epsilon = b_.Splat(variance->shape(), op_->Get(attr::kEpsilon));
    return b_.Op(Opcode::kRsqrt, {b_.Add(variance, epsilon)});
  }

  // The scale comes last, since its product with the inverse deviation alone may overflow.
  Instruction* Scale(Instruction* x) { return b_.Mul(x, Spread(Operand(1))); }

  Instruction* Normalize(Instruction* centered, Instruction* variance) {
    Instruction* normalized = b_.Mul(centered, Spread(InverseDeviation(variance)));
    Instruction* offset = Spread(Operand(2));
    return b_.Add(Scale(normalized), offset);
  }

  Instruction* Results(InlineVector<Instruction*, 3> values) {
    for (int i = 0; i < values.size(); ++i) {
      values[i] = b_.Convert(values[i], op_->shape().element(i).type());
    }
    return b_.Tuple(values);
  }

  Builder& b_;
  Instruction* op_;
  Instruction* count_;
  ElementType type_;
  Dims dims_;
  int64_t feature_;
};

constexpr Opcode kBatchNorms[] = {Opcode::kBatchNormInference, Opcode::kBatchNormTraining,
                                  Opcode::kBatchNormGrad};

Instruction* Expand(Builder& b, Instruction* op) {
  if (!List<Opcode>(kBatchNorms).Contains(op->opcode())) return nullptr;
  for (const Instruction* operand : op->operands()) {
    if (!operand->shape().is_static()) return nullptr;
  }
  return BuildBatchNorm(b, op);
}

}  // namespace

Instruction* BuildBatchNorm(Builder& b, Instruction* op, Instruction* count) {
  Expansion expansion(b, op, count);
  if (op->Is(Opcode::kBatchNormInference)) return expansion.Inference();
  return op->Is(Opcode::kBatchNormTraining) ? expansion.Training() : expansion.Gradient();
}

StatusOr<bool> ExpandBatchNorm(Module& module) {
  if (!module.MayHave(kBatchNorms)) return false;
  return ApplyRewrite(module, Expand);
}

}  // namespace picohlo
