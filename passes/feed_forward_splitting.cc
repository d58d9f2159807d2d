#include "passes/feed_forward_splitting.h"

#include <algorithm>

#include "hlo/build/builder.h"
#include "passes/algebra/rewrites.h"
#include "passes/support/constants.h"
#include "passes/support/rewriter.h"

namespace picohlo {
namespace {

// A hidden activation up to this size stays in an L2 cache as it is.
constexpr int64_t kMaxWholeBytes = int64_t{256} * 1024;
// Narrower bands would spend their time adding up the partial results.
constexpr int64_t kMinBand = 192;
// Bands start at whole panels of the kernels.
constexpr int64_t kBandMultiple = 16;
constexpr int64_t kMaxBands = 8;
// Exact GELU has about 70 ops.
constexpr int kMaxOps = 96;

// A constant, perhaps widened and scaled. A slice of one is a band already.
bool IsWeights(const Instruction* value) {
  if (value->Is(Opcode::kMultiply) && value->operand(1)->Is(Opcode::kBroadcast)) {
    value = value->operand(0);
  }
  if (value->Is(Opcode::kConvert)) value = value->operand(0);
  return IsConstantView(value) && !value->Is(Opcode::kSlice);
}

// The last dimension of the first operand, times a matrix of weights.
bool IsLayerOfWeights(const Instruction* op) {
  return algebra::IsDenseLayer(op) && op->type() == ElementType::kF32 && IsWeights(op->operand(1));
}

// The ops that make a hidden activation from dense layers and broadcasts, operands first.
class Hidden {
 public:
  // False if it is made of anything else, or if anything but `user` needs a part of it.
  bool Collect(Instruction* user) {
    Instruction* activation = user->operand(0);
    if (!Add(activation, 0) || !has_layer_) return false;
    for (const Instruction* op : ops_) {
      if (op->is_root()) return false;
      for (const Use* use : op->uses()) {
        if (use->user() != user && !ops_.Contains(use->user())) return false;
      }
    }
    return true;
  }

  Instruction* Band(Builder& b, int64_t begin, int64_t end) const;

 private:
  bool Add(Instruction* op, int depth) {
    if (op->Is(Opcode::kBroadcast) || op->rank() == 0 || ops_.Contains(op)) return true;
    if (IsLayerOfWeights(op)) {
      // Bands are for one hidden layer, which is wider than what it is made from.
      if (op->operand(0)->dims().back() >= op->dims().back()) return false;
      has_layer_ = true;
    } else {
      if ((!IsElementwise(op->opcode()) && !op->Is(Opcode::kGelu)) || !algebra::MayRewrite(op) ||
          depth == kMaxOps / 2) {
        return false;
      }
      for (Instruction* operand : op->operands()) {
        if (!Add(operand, depth + 1)) return false;
      }
    }
    ops_.push_back(op);
    return !ops_.full();
  }

  InlineVector<Instruction*, kMaxOps> ops_;
  bool has_layer_ = false;
};

// So that a profile shows each band under the op that it is a part of.
Instruction* Named(const Builder& b, Instruction* band, const Instruction* whole) {
  if (b.ok()) {
    band->set_name(whole->name());
    band->set_source(whole->source());
  }
  return band;
}

// The slice goes beneath a scale and a convert, where the kernels look for the stored weights.
Instruction* SliceWeights(Builder& b, Instruction* value, int64_t dim, int64_t begin, int64_t end) {
  if (!value->Is(Opcode::kMultiply) && !value->Is(Opcode::kConvert)) {
    return b.SliceInDim(value, dim, begin, end);
  }
  InlineVector<Instruction*, 2> operands = value->operands();
  for (Instruction*& operand : operands) operand = SliceWeights(b, operand, dim, begin, end);
  return b.Like(value, operands, b.ArrayShape(value->type(), operands[0]->dims()));
}

Instruction* Hidden::Band(Builder& b, int64_t begin, int64_t end) const {
  DimVector dims = ops_.back()->dims();
  dims.back() = end - begin;
  InlineVector<Instruction*, kMaxOps> bands;
  for (const Instruction* op : ops_) {
    InlineVector<Instruction*, 3> operands = op->operands();
    if (op->Is(Opcode::kDot)) {
      const int64_t units = 1 - op->Get(attr::kRhsContractingDims)[0];
      operands[1] = SliceWeights(b, operands[1], units, begin, end);
    } else {
      for (Instruction*& operand : operands) {
        if (const int at = ops_.list().IndexOf(operand); at >= 0) {
          operand = bands[at];
        } else if (operand->rank() > 0) {
          operand = b.SliceInDim(operand, dims.size() - 1, begin, end);
        }
      }
    }
    bands.push_back(Named(b, b.Like(op, operands, b.ArrayShape(op->type(), dims)), op));
  }
  return bands.back();
}

// The bias that follows a layer, if that is its only use and it may be added before the sum ends.
Instruction* BiasOf(const Instruction* layer) {
  if (layer->Get(attr::kPrecision) == Precision::kHighest) return nullptr;
  const Instruction* add = layer->sole_user();
  return add != nullptr && add->Is(Opcode::kAdd) && add->operand(0) == layer &&
                 add->operand(1)->Is(Opcode::kBroadcast) && algebra::MayRewrite(add)
             ? add->operand(1)
             : nullptr;
}

// `op` is the last layer, or the addition of its bias, which then goes to the first band.
Instruction* Split(Builder& b, Instruction* op) {
  Instruction* layer = op->Is(Opcode::kAdd) ? op->operand(0) : op;
  if (!IsLayerOfWeights(layer)) return nullptr;
  Instruction* bias = BiasOf(layer);
  if ((bias != nullptr) != (layer != op)) return nullptr;
  const Instruction* activation = layer->operand(0);
  const int64_t units = activation->dims().back();
  const int64_t bands = std::min(kMaxBands, units / std::max(kMinBand, layer->dims().back()));
  Hidden hidden;
  if (bands < 2 || activation->shape().byte_size() <= kMaxWholeBytes || !hidden.Collect(layer)) {
    return nullptr;
  }
  const int64_t width = RoundUp(CeilDiv(units, bands), kBandMultiple);
  Instruction* sum = nullptr;
  for (int64_t begin = 0; begin < units; begin += width) {
    const int64_t end = std::min(units, begin + width);
    Instruction* band = hidden.Band(b, begin, end);
    Instruction* weights =
        SliceWeights(b, layer->operand(1), layer->Get(attr::kRhsContractingDims)[0], begin, end);
    Instruction* part = Named(b, b.Like(layer, {band, weights}, layer->shape()), layer);
    if (sum != nullptr) {
      sum = b.Add(sum, part);
    } else {
      sum = bias != nullptr ? b.Add(part, bias) : part;
    }
  }
  return sum;
}

}  // namespace

StatusOr<bool> SplitFeedForward(Module& module) {
  if (!module.MayHave({Opcode::kDot})) return false;
  return ApplyRewrite(module, Split);
}

}  // namespace picohlo
