#include "interp/lower/contraction/quads.h"

#include <algorithm>
#include <cmath>

#include "interp/lower/contraction/epilogue.h"

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#endif

namespace picohlo {
namespace {

// A float in a range may also be NaN, which converts to 0.
struct Range {
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
};

// It follows one operand of each op, as requantisation and ReLU need, for at most `links` ops.
Range RangeOf(Lowering& lowering, const Instruction* value, int links) {
  Range any;
  if (value->type() == ElementType::kS8) any = {INT8_MIN, INT8_MAX};
  if (value->type() == ElementType::kU8) any = {0, UINT8_MAX};
  const auto operand = [&](int i) { return RangeOf(lowering, value->operand(i), links - 1); };
  if (links == 0 || IsComplex(value->type())) return any;
  double low = -HUGE_VAL;
  double high = HUGE_VAL;
  int varying = 0;
  switch (value->opcode()) {
    case Opcode::kReshape:
    case Opcode::kSlice:
    case Opcode::kTranspose:
      return operand(0);
    case Opcode::kRoundNearestEven: {
      const Range range = operand(0);
      return {std::floor(range.low), std::ceil(range.high)};
    }
    case Opcode::kConvert: {
      const Range range = operand(0);
      const bool fits = std::isfinite(any.low) && range.low >= any.low && range.high <= any.high;
      return fits
                 ? Range{std::min(std::floor(range.low), 0.0), std::max(std::ceil(range.high), 0.0)}
                 : any;
    }
    case Opcode::kMaximum:
    case Opcode::kMinimum: {
      double& bound = value->Is(Opcode::kMaximum) ? low : high;
      varying = IsSplat(lowering, value->operand(0), bound) ? 1 : 0;
      if (varying == 0 && !IsSplat(lowering, value->operand(1), bound)) return any;
      break;
    }
    case Opcode::kClamp:
      varying = 1;
      if (IsSplat(lowering, value->operand(0), low) && IsSplat(lowering, value->operand(2), high)) {
        break;
      }
      return any;
    default:
      return any;
  }
  const Range range = operand(varying);
  return {std::min(std::max(range.low, low), high), std::min(std::max(range.high, low), high)};
}

// The largest magnitude that an s8 weight can have.
int LargestWeight(Lowering& lowering, const Instruction* weights) {
  const KnownArray known = lowering.Known(weights);
  // Bound weights that stay in place may be changed, and a small part of a constant is not worth
  // reading the whole.
  const int64_t count = weights->shape().element_count();
  if (known.data == nullptr || lowering.options().weights_in_place ||
      known.constant->shape().byte_size() != count) {
    return -INT8_MIN;
  }
  const auto* values = reinterpret_cast<const int8_t*>(known.constant->literal().data());
  int largest = 0;
  for (int64_t i = 0; i < count; ++i) largest = std::max(largest, std::abs(int{values[i]}));
  return largest;
}

[[maybe_unused]] bool HasDotProduct() {
#if defined(__ARM_FEATURE_DOTPROD)
  return true;
#elif defined(__aarch64__) && defined(__linux__)
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
#else
  return false;
#endif
}

}  // namespace

QuadKernel ChooseQuadKernel(Lowering& lowering, const Contraction& c) {
  constexpr int kMostLinks = 8;
  const int64_t depth = c.a.sizes[kDepthAxis];
  const QuadKernels kernels = PICOHLO_FOR_ISA(lowering.isa(), QuadKernelsOfIsa)();
  if (kernels.quads == nullptr || ByteWidth(c.a.value->type()) != 1 ||
      c.b.value->type() != ElementType::kS8 || depth < 8 || depth % 4 != 0) {
    return {};
  }
  const bool is_convolution = c.is_convolution();
  const QuadKernel quads = {kernels.quads,
                            is_convolution ? "integer convolution, quads" : "integer gemm, quads"};
  const Range a = RangeOf(lowering, c.a.value, kMostLinks);
  if (lowering.isa() != Isa::kAvx2) {
    const bool may_use = !lowering.options().baseline_kernels && HasDotProduct();
    return may_use && a.high <= INT8_MAX ? quads : QuadKernel();
  }
  // AVX2 takes `a` as unsigned, and sums neighbouring products in an s16.
  if (a.low < 0) return {};
  const double largest_product = a.high * LargestWeight(lowering, c.b.value);
  if (4 * largest_product <= INT16_MAX && depth % 8 == 0) {
    return {kernels.small_quads,
            is_convolution ? "integer convolution, small quads" : "integer gemm, small quads"};
  }
  return 2 * largest_product <= INT16_MAX ? quads : QuadKernel();
}

}  // namespace picohlo
