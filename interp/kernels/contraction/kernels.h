// The fast contraction kernels and their parameters.
//
// All compute out[row, column] = sum over depth of a[row, depth] * b[depth, column], with vectors
// along the columns. Offsets and strides count elements; the columns of `out` are adjacent. Sums
// are of f32, f64 or s32, made with fused multiply-adds in an order that the parameters fix. A long
// sum of floats is made in blocks; see sum_order.h.
#ifndef PICOHLO_INTERP_KERNELS_CONTRACTION_KERNELS_H_
#define PICOHLO_INTERP_KERNELS_CONTRACTION_KERNELS_H_

#include <cstddef>
#include <cstdint>

#include "hlo/types/element_type.h"
#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"
#include "interp/simd/isa.h"

namespace picohlo {

// Packed `b` is cut into panels of this many bytes of columns, on every instruction set. A panel
// holds its whole depth, and the last is filled with zeros.
inline constexpr int kPanelBytes = 64;

// Of a register tile, on targets with vectors.
inline constexpr int kTileRows = 6;

// The loops of a nest, outermost first: a batch or channel, and three spatial dimensions.
inline constexpr int kNestLoops = 4;

// Two arrays stepped through together.
struct PairLoop {
  ptrdiff_t count = 1;
  ptrdiff_t first = 0;
  ptrdiff_t second = 0;
};

// Independent products: the batch of a dot, or the groups of a convolution.
struct GroupLoop {
  ptrdiff_t count = 1;
  ptrdiff_t a = 0;
  ptrdiff_t b = 0;
  ptrdiff_t out = 0;
  // In arrays with an element for each output channel.
  ptrdiff_t channel = 0;
};

// What happens to a finished sum, in this order.
struct Epilogue {
  static constexpr int kMaxResiduals = 2;

  // A float sum is multiplied by the scale below.
  bool has_scale = false;
  // An element for each channel.
  bool has_bias = false;
  Address bias;
  // They lie as `out` does.
  int residual_count = 0;
  Address residuals[kMaxResiduals];
  // An s32 sum becomes f32, is scaled and bounded, and is rounded to even to an s8.
  bool requantize = false;
  bool has_channel_scales = false;
  bool has_low = false;
  bool has_high = false;
  Address channel_scales;
  double uniform_scale = 1;
  double low = 0;
  double high = 0;
};

// What all the products have in common.
struct ProductOperands {
  Address a;
  Address b;
  Address out;
  ElementType sum_type = ElementType::kF32;
  int tasks = 1;
  ptrdiff_t columns = 1;
  GroupLoop groups[2];
  Epilogue epilogue;
};

enum class ScaleAxis : uint8_t { kNone, kColumn, kDepth, kUniform };

// A `b` as it lies before packing, which converts it to the type of the sums and scales it.
struct PanelSource {
  ElementType type = ElementType::kF32;
  ElementType sum_type = ElementType::kF32;
  // kDepth is the innermost loop of `depth`.
  ScaleAxis scale_axis = ScaleAxis::kNone;
  // If not 0, the scales by column move on by `scale_stride` after so many rows of a single loop.
  ptrdiff_t scaled_depth = 0;
  ptrdiff_t scale_stride = 0;
  // This many neighbours in the innermost loop share an element: two as s16, or four as s8.
  int lane_depth = 1;
  ptrdiff_t column_stride = 1;
  // Strides in the source, and in a panel.
  PairLoop depth[kNestLoops];
  ptrdiff_t panel_stride = 0;
};

// Packs `columns` columns. `data`, and `scale` if it is by column, point to the first of them.
using PackFunction = void (*)(const PanelSource& source, const std::byte* data,
                              const std::byte* scale, ptrdiff_t columns, std::byte* panels);

// Outputs that use the same taps. A convolution is cut into such boxes so that no kernel tests for
// padding or dilation; a dot is a single one.
struct Patch {
  ptrdiff_t a = 0;
  ptrdiff_t b = 0;
  ptrdiff_t out = 0;
  ptrdiff_t row_count = 1;
  // Strides in `a` and `out`.
  PairLoop rows[kNestLoops];
  // Strides in `a` and `b`. In a patch with no taps the outermost count is 0.
  PairLoop depth[kNestLoops];
  // Unless `block_turns` is 0, the sums are made in blocks: so many turns of the depth's loop
  // `block_loop`, with all the loops inside it.
  int block_loop = 0;
  ptrdiff_t block_turns = 0;
  // The lines of each image that its rows lie in.
  ptrdiff_t first_line = 0;
  ptrdiff_t line_step = 1;
  ptrdiff_t lines = 1;
  ptrdiff_t rows_per_line = 1;
};

// Some lines of one image of a result, for a kernel that is a layer of a chain. Its input and its
// result may be held only in part.
struct LineBand {
  ptrdiff_t image = 0;
  ptrdiff_t begin = 0;
  ptrdiff_t end = 0;
  // To add to the offsets that the whole arrays would have.
  ptrdiff_t a_shift = 0;
  ptrdiff_t out_shift = 0;
  int task = 0;
  // The result is written where earlier bands were.
  bool out_is_cached = false;
};

using BandKernel = void (*)(const void* params, const Frame& frame, const LineBand& band);

// The outputs that a run needs along each spatial axis of a convolution.
struct NeededPlaces {
  // Along each axis, the first output of a patch and the step to its next.
  struct Origin {
    ptrdiff_t first[kNestLoops - 1] = {};
    ptrdiff_t step[kNestLoops - 1] = {};
  };

  Prefix along[kNestLoops - 1];
  ptrdiff_t sizes[kNestLoops - 1] = {};
  // One for each patch. The loops of the patches' rows are not joined.
  Origin* origins = nullptr;
};

// Matrix products and convolutions. A block of a sum runs through its depth in order. With s32 sums
// `a` is s16 and `b` is packed in pairs, unless it is depthwise.
struct Gemm {
  ProductOperands operands;
  const Patch* patches = nullptr;
  int patch_count = 0;
  // `a` has adjacent columns too, and each output column reads only its own.
  bool depthwise = false;
  // Tasks share out rows; otherwise groups and panels.
  bool split_rows = false;
  // Nothing past its last column may be read.
  bool b_in_place = false;
  ptrdiff_t panel_stride = 0;
  // How many panels every row meets before the next are touched.
  ptrdiff_t block_panels = 1;
  // The bytes to prefetch on each step of a tile: of the next block, or of the next rows of `a`.
  bool looks_to_next_rows = false;
  uintptr_t lookahead_step = 0;
  // If set, each task packs a block at a time into its part of `scratch`.
  const PanelSource* source = nullptr;
  PackFunction pack = nullptr;
  Address scale;
  Address scratch;
  // Of each patch's rows, of the columns, and of the groups.
  Prefix needed_rows;
  Prefix needed_columns;
  Prefix needed_groups;
  // For a dot of floats: the terms past which both operands are zero.
  Prefix needed_depth;
  // Null if all are needed.
  NeededPlaces* needed_places = nullptr;
};

// An f32 Gemm of one patch that packs `b` as it runs, and has no scratch. The depth of `a` is
// adjacent and is one block of a sum, and `out` is dense and shares no memory with a residual.
struct Matmul {
  ProductOperands operands;
  // Strides in `a` and `out`.
  PairLoop rows;
  PanelSource source;
  PackFunction pack = nullptr;
  // Tasks share out the rows of all the groups. Each packs blocks into so many of its last rows.
  ptrdiff_t lent_rows = 0;
  ptrdiff_t block_depth = 0;
  ptrdiff_t block_panels = 0;
};

// A few rows, each multiplied by a matrix that is read once and widened in registers.
// Scales are applied to the vector or to the sums. Where that overflows, the kernel sums again with
// each weight scaled, as the program says.
struct MatVec {
  // The interleaved partial sums of a column whose depth is adjacent take so many bytes.
  static constexpr int kPartialSumBytes = 32;

  ProductOperands operands;
  // Strides in `a` and `out`. The depth of `a` is adjacent.
  PairLoop rows;
  ElementType b_type = ElementType::kF32;
  // In panels of as many columns as the sums' type has there. 4-bit weights then take half a byte:
  // byte i of a row has column i in its low bits, and column 8 + i in its high bits.
  bool packed = false;
  // `b` is f32, finite and not packed, and its columns are adjacent. Its rows are read only
  // where `a` is not zero.
  bool skips_zeros = false;
  ScaleAxis scale_axis = ScaleAxis::kNone;
  Address scales;
  // With scales by column, so many rows of `b` at a time are summed, and each such part has a scale
  // for each column. Only narrow weights have more than one part. Otherwise it is 0.
  ptrdiff_t scaled_depth = 0;
  // With other scales, `a` has been multiplied by them. This is the vector before that, laid out
  // alike.
  Address unscaled_a;
  ptrdiff_t depth = 1;
  // The rows of `b` in a block of the sums. It is a multiple of `scaled_depth`, or less than that.
  ptrdiff_t block_depth = 1;
  // Where the columns are adjacent sums run in order. Otherwise the depth is adjacent, and a sum is
  // made in interleaved partial sums.
  ptrdiff_t column_stride = 1;
  ptrdiff_t depth_stride = 0;
  ptrdiff_t panel_stride = 0;
  // As for Gemm.
  Prefix needed_columns;
  Prefix needed_groups;
  Prefix needed_depth;
};

// Float matrices so small that setting up another kernel would take longer than the product. All
// the groups have the same channels.
struct TinyGemm {
  static constexpr int kMaxDepth = 16;

  ProductOperands operands;
  // Strides in `a` and `out`, and in `a` and `b`.
  PairLoop rows;
  PairLoop depth;
  ptrdiff_t column_stride = 1;
};

// One spatial axis of a Winograd convolution.
struct WinogradAxis {
  // The tiles that cover the first `count` outputs.
  static constexpr ptrdiff_t TilesFor(ptrdiff_t count, int outputs, ptrdiff_t dilation) {
    const ptrdiff_t span = outputs * dilation;
    return count / span * dilation + (count % span < dilation ? count % span : dilation);
  }

  // Of one tile: 4 or 2 for a window of 3, and 1 for a window of 1.
  int outputs = 1;
  ptrdiff_t tiles = 1;
  ptrdiff_t dilation = 1;
  ptrdiff_t pad_low = 0;
  ptrdiff_t input_size = 1;
  ptrdiff_t output_size = 1;
  ptrdiff_t a_stride = 0;
  ptrdiff_t out_stride = 0;
  Prefix needed;
};

// A convolution with a 3x3 or 1x3 window and no stride. Tiles of the input are transformed,
// multiplied by transformed weights at each of their points, and transformed back. The tiles are
// 4x4, 2x2 or 1x4 outputs, and the depth of `a` is adjacent and at least 8. With s32 sums `a` is
// s8, the depth is even, tiles are 2x2, and the result is exact if four times it fits.
//
// The rounding error of each f32 output is in proportion to the whole tile's inputs. So a tile is
// computed directly if it is not finite, or if some window holds little of it.
struct Winograd {
  // The rows of the register tiles that cover so many tiles.
  static constexpr ptrdiff_t RowsFor(ptrdiff_t tiles) { return tiles < 4 ? 4 : tiles + tiles % 2; }

  ProductOperands operands;
  // Strides in `a` and `out`.
  PairLoop batch;
  Prefix needed_images;
  WinogradAxis y;
  WinogradAxis x;
  ptrdiff_t depth = 0;
  // The 32-bit elements that hold the depth once it is transformed.
  ptrdiff_t steps = 0;
  // A panel has a part for each point of a tile.
  ptrdiff_t points = 0;
  ptrdiff_t weights_point_stride = 0;
  // The steps in a block of a point's sums.
  ptrdiff_t block_steps = 0;
  // For f32: the weights as Gemm packs them, and the importances that SurveyFilters() gave.
  Address direct_weights;
  const float* importances = nullptr;
  // Tasks share out blocks of tiles; otherwise each transforms all of them, and takes some panels.
  bool split_tiles = false;
  // At most 32.
  ptrdiff_t block_tiles = 0;
  // Each task has a block of transformed inputs, one of sums for a panel, and `depth` zeros.
  Address scratch;
  ptrdiff_t inputs_point_stride = 0;
  ptrdiff_t sums_point_stride = 0;
  ptrdiff_t task_stride = 0;
};

// Copies a strided array to one of f32, f64, s32 or s16 whose innermost stride is 1.
struct Stage {
  static constexpr int kLoops = 7;

  Address from;
  Address to;
  ElementType from_type = ElementType::kF32;
  ElementType to_type = ElementType::kF32;
  // kDepth is the innermost loop.
  ScaleAxis scale_axis = ScaleAxis::kNone;
  Address scale;
  // These bytes of `to` are first set to zero.
  ptrdiff_t clear_begin = 0;
  ptrdiff_t clear_end = 0;
  ptrdiff_t to_offset = 0;
  PairLoop loops[kLoops];
};

// Dense f32 to f16 or bf16.
struct RoundSums {
  Address from;
  Address to;
  ElementType type = ElementType::kBf16;
  ptrdiff_t count = 0;
};

// The operands that an entry point takes. Each is linked only with its own family.
enum class ProductTypes : uint8_t {
  kF32,
  // f32 sums of operands that are stored narrower.
  kNarrow,
  kF64,
  // s32 sums.
  kInteger,
};

// Each takes the parameters that it is named after. T is the type of the sums.
PICOHLO_DECLARE_PER_ISA(template <typename T> void RunGemm(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(template <typename T> void RunTinyGemm(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(template <ProductTypes> void RunMatVec(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(template <ProductTypes> void RunStage(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunMatmul(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunWinograd(const void* params, Frame& frame))
PICOHLO_DECLARE_PER_ISA(void RunRoundSums(const void* params, Frame& frame))

// For a Gemm whose `a` is bytes, with an adjacent depth of at least 8, and whose `b` is s8 packed
// in quads. Null where the instruction set has none. On aarch64 the CPU needs the dot-product
// extension and `a` is signed. With AVX2 `a` is unsigned, and each sum of two products must fit in
// an s16.
struct QuadKernels {
  void (*quads)(const void* params, Frame& frame) = nullptr;
  // Each sum of four products must fit, and the depth is a multiple of 8.
  void (*small_quads)(const void* params, Frame& frame) = nullptr;
};
PICOHLO_DECLARE_PER_ISA(QuadKernels QuadKernelsOfIsa())

// These make only a band, of an f32 step that has one task and its weights packed ahead.
// It is not depthwise.
PICOHLO_DECLARE_PER_ISA(void RunGemmBand(const void* params, const Frame& frame,
                                         const LineBand& band))
// The band starts at a whole tile, and the lines are not dilated.
PICOHLO_DECLARE_PER_ISA(void RunWinogradBand(const void* params, const Frame& frame,
                                             const LineBand& band))

PICOHLO_DECLARE_PER_ISA(template <ProductTypes>
                        void PackPanels(const PanelSource& source, const std::byte* data,
                                        const std::byte* scale, ptrdiff_t columns,
                                        std::byte* panels))

// Whether none of the f32 elements is infinite or NaN.
PICOHLO_DECLARE_PER_ISA(bool AreFinite(const float* elements, ptrdiff_t count))

// The f32 weights of a convolution, as Gemm packs them with the depth innermost.
struct PackedFilters {
  const float* panels;
  ptrdiff_t taps;
  ptrdiff_t depth;
  ptrdiff_t columns;
};

// Whether the filters are like trained ones, so that Winograd's error is no worse than that of a
// direct sum wherever the input is even. If so, it gives each input channel's importance: how much
// the filters make of it. `importances` starts as a zero for each.
PICOHLO_DECLARE_PER_ISA(bool SurveyFilters(const PackedFilters& filters, float* importances))

// Transforms, in place, a panel whose first parts hold the taps of the window.
PICOHLO_DECLARE_PER_ISA(void TransformWinogradPanel(const Winograd& params, std::byte* panel))

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_CONTRACTION_KERNELS_H_
