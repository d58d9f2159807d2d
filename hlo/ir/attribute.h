// The attributes of instructions: one table, and typed keys to read and write them.
//
//   b.Op(Opcode::kTranspose, {x}, {attr::kDimensions({1, 0})});
//   Dims permutation = transpose->Get(attr::kDimensions);
#ifndef PICOHLO_HLO_IR_ATTRIBUTE_H_
#define PICOHLO_HLO_IR_ATTRIBUTE_H_

#include <bit>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "hlo/base/list.h"
#include "hlo/types/literal.h"

namespace picohlo {

enum class Comparison : uint8_t { kEq, kNe, kGe, kGt, kLe, kLt };
// kNatural is the order of the operands' type, whichever of FLOAT, SIGNED or UNSIGNED the text
// says.
enum class ComparisonOrder : uint8_t { kNatural, kTotal };
enum class FftType : uint8_t { kFft, kIfft, kRfft, kIrfft };
enum class TransposeMode : uint8_t { kNone, kTranspose, kAdjoint };
enum class Distribution : uint8_t { kUniform, kNormal };
enum class RngAlgorithm : uint8_t { kDefault, kThreeFry, kPhilox };
enum class PaddingType : uint8_t { kUnspecified, kValid, kSame };
// The highest precision that a dot or convolution asks for either operand. kHighest forbids every
// algorithm and rewrite that trades accuracy for speed.
enum class Precision : uint8_t { kDefault, kHigh, kHighest };

// How a `grouped-dot` applies its two scales to a sum: one after the other, or as their product.
enum class ScaleOrder : uint8_t { kRowFirst, kColumnFirst, kTogether };

struct SliceDim {
  int64_t start = 0;
  int64_t limit = 0;
  int64_t stride = 1;
};

struct PadDim {
  int64_t low = 0;
  int64_t high = 0;
  int64_t interior = 0;
};

struct WindowDim {
  int64_t size = 1;
  int64_t stride = 1;
  int64_t pad_low = 0;
  int64_t pad_high = 0;
  int64_t base_dilation = 1;
  int64_t window_dilation = 1;
  int64_t reversed = 0;  // 0 or 1.
};

// A convolution's `dim_labels` are three lists as long as the rank, joined. Each gives the position
// of two named dimensions and then of the spatial ones: b01f_01io->b01f is 0,3,1,2 2,3,0,1 0,3,1,2.
struct ConvDims {
  explicit ConvDims(Dims labels)
      : input(labels.first(labels.size() / 3)),
        kernel(labels.from(input.size()).first(input.size())),
        output(labels.from(2 * input.size())) {}
  int spatial_rank() const { return input.size() - 2; }

  Dims input;   // Batch, feature, spatial...
  Dims kernel;  // Input feature, output feature, spatial...
  Dims output;  // Batch, feature, spatial...
};

// Ends each group of `replica_groups` and each pair of `source_target_pairs`.
inline constexpr int64_t kGroupEnd = -1;

// How an attribute is spelled in text. The kinds before kDims are stored as a number.
enum class AttributeKind : uint8_t {
  kInteger,
  kBool,
  kEnum,
  kFloat,
  kDims,
  kDimLabels,
  kGroups,
  kSlice,
  kPadding,
  kWindow,
  kString,  // Quoted in text; stored unescaped.
  kRaw,     // Braces or a quoted string, stored as written.
  kLiteral,
};

// Key, spelling, kind, C++ type, default, and for an enum its spellings in order.
// The one attribute of `parameter` and of `constant` is written between the parentheses.
#define PICOHLO_ATTRIBUTES(V)                                                                  \
  V(kAlgorithm, "algorithm", kEnum, RngAlgorithm, 0, "rng_default rng_three_fry rng_philox")   \
  V(kApproximate, "approximate", kBool, bool, 0, "")                                           \
  V(kBackendConfig, "backend_config", kRaw, std::string_view, 0, "")                           \
  V(kBatchGroupCount, "batch_group_count", kInteger, int64_t, 1, "")                           \
  V(kChannelId, "channel_id", kInteger, int64_t, -1, "")                                       \
  V(kCollapsedSliceDims, "collapsed_slice_dims", kDims, Dims, 0, "")                           \
  V(kComparisonOrder, "type", kEnum, ComparisonOrder, 0, "FLOAT TOTALORDER")                   \
  V(kCustomCallTarget, "custom_call_target", kString, std::string_view, 0, "")                 \
  V(kDelta, "delta", kInteger, int64_t, 0, "")                                                 \
  V(kDimLabels, "dim_labels", kDimLabels, Dims, 0, "")                                         \
  V(kDimensions, "dimensions", kDims, Dims, 0, "")                                             \
  V(kDirection, "direction", kEnum, Comparison, 0, "EQ NE GE GT LE LT")                        \
  V(kDistribution, "distribution", kEnum, Distribution, 0, "rng_uniform rng_normal")           \
  V(kDynamicSliceSizes, "dynamic_slice_sizes", kDims, Dims, 0, "")                             \
  V(kEpsilon, "epsilon", kFloat, float, 0, "")                                                 \
  V(kExponentBits, "exponent_bits", kInteger, int64_t, 0, "")                                  \
  V(kFeatureGroupCount, "feature_group_count", kInteger, int64_t, 1, "")                       \
  V(kFeatureIndex, "feature_index", kInteger, int64_t, 0, "")                                  \
  V(kFftLength, "fft_length", kDims, Dims, 0, "")                                              \
  V(kFftType, "fft_type", kEnum, FftType, 0, "FFT IFFT RFFT IRFFT")                            \
  V(kFrontendAttributes, "frontend_attributes", kRaw, std::string_view, 0, "")                 \
  V(kHasSideEffect, "custom_call_has_side_effect", kBool, bool, 0, "")                         \
  V(kHigh, "high", kInteger, int64_t, INT8_MAX, "")                                            \
  V(kIndex, "index", kInteger, int64_t, 0, "")                                                 \
  V(kIndexVectorDim, "index_vector_dim", kInteger, int64_t, 0, "")                             \
  V(kIndicesAreSorted, "indices_are_sorted", kBool, bool, 0, "")                               \
  V(kInfeedConfig, "infeed_config", kString, std::string_view, 0, "")                          \
  V(kInferredDimension, "inferred_dimension", kInteger, int64_t, -1, "")                       \
  V(kInputBatchingDims, "input_batching_dims", kDims, Dims, 0, "")                             \
  V(kInsertedWindowDims, "inserted_window_dims", kDims, Dims, 0, "")                           \
  V(kIotaDimension, "iota_dimension", kInteger, int64_t, 0, "")                                \
  V(kIsStable, "is_stable", kBool, bool, 0, "")                                                \
  V(kK, "k", kInteger, int64_t, 0, "")                                                         \
  V(kLargest, "largest", kBool, bool, 1, "")                                                   \
  V(kLeftSide, "left_side", kBool, bool, 0, "")                                                \
  V(kLhsBatchDims, "lhs_batch_dims", kDims, Dims, 0, "")                                       \
  V(kLhsContractingDims, "lhs_contracting_dims", kDims, Dims, 0, "")                           \
  V(kLhsRaggedDims, "lhs_ragged_dims", kDims, Dims, 0, "")                                     \
  V(kLiteral, "literal", kLiteral, const Literal*, 0, "")                                      \
  V(kLow, "low", kInteger, int64_t, INT8_MIN, "")                                              \
  V(kLower, "lower", kBool, bool, 0, "")                                                       \
  V(kMantissaBits, "mantissa_bits", kInteger, int64_t, 0, "")                                  \
  V(kNibbleRun, "nibble_run", kInteger, int64_t, 1, "")                                        \
  V(kNibbles, "nibbles", kDims, Dims, 0, "")                                                   \
  V(kOffsetDims, "offset_dims", kDims, Dims, 0, "")                                            \
  V(kOperandBatchingDims, "operand_batching_dims", kDims, Dims, 0, "")                         \
  V(kOutfeedConfig, "outfeed_config", kString, std::string_view, 0, "")                        \
  V(kPadValue, "pad_value", kInteger, int64_t, 0, "")                                          \
  V(kPadding, "padding", kPadding, List<PadDim>, 0, "")                                        \
  V(kPaddingType, "padding_type", kEnum, PaddingType, 0,                                       \
    "PADDING_INVALID PADDING_VALID PADDING_SAME")                                              \
  V(kParameterNumber, "parameter_number", kInteger, int64_t, 0, "")                            \
  V(kPrecision, "operand_precision", kEnum, Precision, 0, "default high highest")              \
  V(kReplicaGroups, "replica_groups", kGroups, Dims, 0, "")                                    \
  V(kRhsBatchDims, "rhs_batch_dims", kDims, Dims, 0, "")                                       \
  V(kRhsContractingDims, "rhs_contracting_dims", kDims, Dims, 0, "")                           \
  V(kRhsGroupDims, "rhs_group_dims", kDims, Dims, 0, "")                                       \
  V(kScaleOrder, "scale_order", kEnum, ScaleOrder, 0, "row_first column_first together")       \
  V(kScatterDimsToOperandDims, "scatter_dims_to_operand_dims", kDims, Dims, 0, "")             \
  V(kScatterIndicesBatchingDims, "scatter_indices_batching_dims", kDims, Dims, 0, "")          \
  V(kSigned, "signed", kBool, bool, 0, "")                                                     \
  V(kSlice, "slice", kSlice, List<SliceDim>, 0, "")                                            \
  V(kSliceSizes, "slice_sizes", kDims, Dims, 0, "")                                            \
  V(kSourceTargetPairs, "source_target_pairs", kGroups, Dims, 0, "")                           \
  V(kStartIndexMap, "start_index_map", kDims, Dims, 0, "")                                     \
  V(kStartIndicesBatchingDims, "start_indices_batching_dims", kDims, Dims, 0, "")              \
  V(kSteps, "steps", kString, std::string_view, 0, "")                                         \
  V(kTransposeA, "transpose_a", kEnum, TransposeMode, 0, "NO_TRANSPOSE TRANSPOSE ADJOINT")     \
  V(kUniqueIndices, "unique_indices", kBool, bool, 0, "")                                      \
  V(kUnitDiagonal, "unit_diagonal", kBool, bool, 0, "")                                        \
  V(kUpdateWindowDims, "update_window_dims", kDims, Dims, 0, "")                               \
  V(kUseGlobalDeviceIds, "use_global_device_ids", kBool, bool, 0, "")                          \
  /* On a constant that is a bound weight: its position among the entry's parameter leaves. */ \
  V(kWeightIndex, "weight_index", kInteger, int64_t, -1, "")                                   \
  V(kWindow, "window", kWindow, List<WindowDim>, 0, "")

enum class AttributeId : uint8_t {
  kNone,
#define PICOHLO_ENUMERATOR(key, ...) key,
  PICOHLO_ATTRIBUTES(PICOHLO_ENUMERATOR)
#undef PICOHLO_ENUMERATOR
      kCount,
};

struct AttributeInfo {
  const char* name;
  const char* enum_spellings;  // Separated by spaces.
  AttributeKind kind;
  int8_t default_number;
};

const AttributeInfo& Info(AttributeId id);

// An attribute with its value, which it only refers to until an instruction copies it.
struct Attribute {
  bool is_number() const { return Info(id).kind < AttributeKind::kDims; }
  // It says no more than its absence would: the default number, or an empty list or string.
  bool is_default() const { return is_number() ? number == Info(id).default_number : bytes == 0; }

  AttributeId id = AttributeId::kNone;
  uint32_t bytes = 0;
  union {
    int64_t number = 0;
    const void* data;
  };
};

bool operator==(const Attribute& a, const Attribute& b);

// The alignment lets a compiler pass a key as one small constant.
template <typename T>
struct alignas(2) AttributeKey {
  Attribute operator()(T value) const {
    Attribute result;
    result.id = id;
    if constexpr (std::is_same_v<T, float>) {
      result.number = std::bit_cast<uint32_t>(value);
    } else if constexpr (std::is_pointer_v<T>) {
      result.data = value;
      result.bytes = sizeof(*value);
    } else if constexpr (std::is_scalar_v<T>) {
      result.number = static_cast<int64_t>(value);
    } else {
      result.data = value.data();
      result.bytes = static_cast<uint32_t>(value.size() * sizeof(value[0]));
    }
    return result;
  }

  // The value of `attribute`, or the default if that is null.
  T Decode(const Attribute* attribute) const {
    if constexpr (std::is_same_v<T, float>) {
      return attribute ? std::bit_cast<float>(static_cast<uint32_t>(attribute->number)) : 0.0F;
    } else if constexpr (std::is_pointer_v<T>) {
      return attribute ? static_cast<T>(attribute->data) : nullptr;
    } else if constexpr (std::is_scalar_v<T>) {
      return static_cast<T>(attribute ? attribute->number : default_number);
    } else {
      if (attribute == nullptr) return T();
      const auto* items = static_cast<decltype(T().data())>(attribute->data);
      return T(items, static_cast<int>(attribute->bytes / sizeof(*items)));
    }
  }

  AttributeId id;
  int8_t default_number;
};

namespace attr {
#define PICOHLO_KEY(key, name, kind, type, default_number, spellings) \
  inline constexpr AttributeKey<type> key{AttributeId::key, default_number};
PICOHLO_ATTRIBUTES(PICOHLO_KEY)
#undef PICOHLO_KEY
}  // namespace attr

}  // namespace picohlo

#endif  // PICOHLO_HLO_IR_ATTRIBUTE_H_
