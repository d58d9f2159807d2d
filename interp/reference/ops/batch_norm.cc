// The batch-norm ops, computed in double and rounded once.
#include <cmath>

#include "interp/reference/ops/rules.h"
#include "interp/reference/ops/wide.h"

namespace picohlo::reference {
namespace {

// The elements of the first operand that belong to each feature.
class Features {
 public:
  explicit Features(const Op& op) : epsilon_(op.Get(attr::kEpsilon)) {
    const Dims dims = op.operand_dims(0);
    const int dimension = static_cast<int>(op.Get(attr::kFeatureIndex));
    count_ = dims[dimension];
    inner_ = Product(dims.from(dimension + 1));
    size_ = Product(dims.first(dimension)) * inner_;
  }

  int64_t count() const { return count_; }
  double size() const { return static_cast<double>(size_); }
  double Deviation(double variance) const { return std::sqrt(variance + epsilon_); }

  void ForEach(int64_t feature, FunctionRef<void(int64_t)> visit) const {
    for (int64_t i = 0; i < size_; ++i)
      visit((i / inner_ * count_ + feature) * inner_ + i % inner_);
  }
  double Sum(int64_t feature, FunctionRef<double(int64_t)> term) const {
    Wide sum;
    ForEach(feature, [&](int64_t position) { sum.Add(term(position)); });
    return sum.value();
  }

 private:
  double epsilon_;
  int64_t count_;
  int64_t inner_;
  int64_t size_;
};

void Write(const Output& out, int64_t position, double value) {
  StoreDouble(out.type(), value, out.at(position));
}

// Operands 1 and 2 are the scale and the offset.
void Normalize(const Op& op, const Features& features, int64_t f, double mean, double variance) {
  features.ForEach(f, [&](int64_t i) {
    const double normal = (op.operand(0).GetDouble(i) - mean) / features.Deviation(variance);
    Write(op.out(), i, normal * op.operand(1).GetDouble(f) + op.operand(2).GetDouble(f));
  });
}

}  // namespace

Status BatchNormInference(Op& op) {
  const Features features(op);
  for (int64_t f = 0; f < features.count(); ++f) {
    Normalize(op, features, f, op.operand(3).GetDouble(f), op.operand(4).GetDouble(f));
  }
  return OkStatus();
}

Status BatchNormTraining(Op& op) {
  const Features features(op);
  const auto x = [&](int64_t i) { return op.operand(0).GetDouble(i); };
  for (int64_t f = 0; f < features.count(); ++f) {
    const double mean = features.Sum(f, x) / features.size();
    const auto square = [&](int64_t i) { return (x(i) - mean) * (x(i) - mean); };
    const double variance = features.Sum(f, square) / features.size();
    Normalize(op, features, f, mean, variance);
    Write(op.out(1), f, mean);
    Write(op.out(2), f, variance);
  }
  return OkStatus();
}

// The operands are x, the scale, the mean, the variance and the gradient of the output.
Status BatchNormGrad(Op& op) {
  const Features features(op);
  const auto gradient = [&](int64_t i) { return op.operand(4).GetDouble(i); };
  for (int64_t f = 0; f < features.count(); ++f) {
    const double deviation = features.Deviation(op.operand(3).GetDouble(f));
    const auto normal = [&](int64_t i) {
      return (op.operand(0).GetDouble(i) - op.operand(2).GetDouble(f)) / deviation;
    };
    const double of_scale = features.Sum(f, [&](int64_t i) { return gradient(i) * normal(i); });
    const double of_offset = features.Sum(f, gradient);
    features.ForEach(f, [&](int64_t i) {
      const double centered = gradient(i) - (of_offset + normal(i) * of_scale) / features.size();
      Write(op.out(), i, op.operand(1).GetDouble(f) / deviation * centered);
    });
    Write(op.out(1), f, of_scale);
    Write(op.out(2), f, of_offset);
  }
  return OkStatus();
}

}  // namespace picohlo::reference
