// Winograd's minimal filtering, F(2, 3) and F(4, 3), nested for two dimensions.
#include "interp/kernels/contraction/compute/kernels.h"
#include "interp/kernels/contraction/compute/output.h"
#include "interp/kernels/contraction/compute/tile.h"

namespace picohlo::PICOHLO_ISA {
namespace {

constexpr ptrdiff_t kLanes = VecF32::kLanes;
constexpr ptrdiff_t kPanel = kPanelColumns<float>;

PICOHLO_INLINE VecF32 AddScaled(VecF32 sum, float factor, VecF32 x) {
  return Fma(VecF32::Splat(factor), x, sum);
}

// The three transforms along one axis, for tiles of kOutputs outputs.
template <int kOutputs>
struct Filter;

template <>
struct Filter<1> {
  static constexpr int kTaps = 1;
  static constexpr int kPoints = 1;
  PICOHLO_INLINE static void Weights(const VecF32* g, VecF32* u) { u[0] = g[0]; }
  PICOHLO_INLINE static void Input(const VecF32* d, VecF32* v) { v[0] = d[0]; }
  PICOHLO_INLINE static void Result(const VecF32* m, VecF32* y) { y[0] = m[0]; }
};

// Interpolates at 0, 1, -1 and infinity.
template <>
struct Filter<2> {
  static constexpr int kTaps = 3;
  static constexpr int kPoints = 4;
  PICOHLO_INLINE static void Weights(const VecF32* g, VecF32* u) {
    u[0] = g[0];
    u[1] = (g[0] + g[2] + g[1]) * 0.5F;
    u[2] = (g[0] + g[2] - g[1]) * 0.5F;
    u[3] = g[2];
  }
  PICOHLO_INLINE static void Input(const VecF32* d, VecF32* v) {
    v[0] = d[0] - d[2];
    v[1] = d[2] + d[1];
    v[2] = d[2] - d[1];
    v[3] = d[3] - d[1];
  }
  PICOHLO_INLINE static void Result(const VecF32* m, VecF32* y) {
    y[0] = m[0] + (m[1] + m[2]);
    y[1] = (m[1] - m[2]) + m[3];
  }
};

// Interpolates at 0, a, -a, b, -b and infinity. Points on both sides of 1 lose less accuracy than
// the usual 1 and 2, and these have exact powers.
template <>
struct Filter<4> {
  static constexpr int kTaps = 3;
  static constexpr int kPoints = 6;
  static constexpr float kA = 0.625F;
  static constexpr float kB = 1.5F;
  static constexpr float kAa = kA * kA;
  static constexpr float kBb = kB * kB;

  PICOHLO_INLINE static void Weights(const VecF32* g, VecF32* u) {
    const VecF32 even_a = AddScaled(g[0], kAa, g[2]);
    const VecF32 even_b = AddScaled(g[0], kBb, g[2]);
    u[0] = g[0] * (1 / (kAa * kBb));
    u[1] = AddScaled(even_a, kA, g[1]) * (1 / (2 * kAa * (kAa - kBb)));
    u[2] = AddScaled(even_a, -kA, g[1]) * (1 / (2 * kAa * (kAa - kBb)));
    u[3] = AddScaled(even_b, kB, g[1]) * (1 / (2 * kBb * (kBb - kAa)));
    u[4] = AddScaled(even_b, -kB, g[1]) * (1 / (2 * kBb * (kBb - kAa)));
    u[5] = g[2];
  }
  PICOHLO_INLINE static void Input(const VecF32* d, VecF32* v) {
    const VecF32 even_a = AddScaled(d[4], -kBb, d[2]);
    const VecF32 odd_a = AddScaled(d[3], -kBb, d[1]);
    const VecF32 even_b = AddScaled(d[4], -kAa, d[2]);
    const VecF32 odd_b = AddScaled(d[3], -kAa, d[1]);
    v[0] = AddScaled(even_a, -kAa, AddScaled(d[2], -kBb, d[0]));
    v[1] = AddScaled(even_a, kA, odd_a);
    v[2] = AddScaled(even_a, -kA, odd_a);
    v[3] = AddScaled(even_b, kB, odd_b);
    v[4] = AddScaled(even_b, -kB, odd_b);
    v[5] = AddScaled(AddScaled(d[5], -kBb, d[3]), -kAa, odd_a);
  }
  PICOHLO_INLINE static void Result(const VecF32* m, VecF32* y) {
    const VecF32 even_a = m[1] + m[2];
    const VecF32 odd_a = m[1] - m[2];
    const VecF32 even_b = m[3] + m[4];
    const VecF32 odd_b = m[3] - m[4];
    y[0] = m[0] + (even_a + even_b);
    y[1] = AddScaled(odd_a * kA, kB, odd_b);
    y[2] = AddScaled(even_a * kAa, kBb, even_b);
    y[3] = AddScaled(AddScaled(m[5], kAa * kA, odd_a), kBb * kB, odd_b);
  }
};

// Portable code, with one lane, is kept small instead.
#if defined(PICOHLO_SIMD_NONE)
#define PICOHLO_UNROLL_LINES _Pragma("GCC unroll 1")
#else
#define PICOHLO_UNROLL_LINES PICOHLO_UNROLL
#endif

// Applies `along_y` to the columns that `load(y, x)` gives, then `along_x` to each row, and hands
// that to `store(y, row)`.
template <int kInY, int kInX, int kOutY, int kOutX, auto kAlongY, auto kAlongX, typename Load,
          typename Store>
PICOHLO_INLINE void Transform(Load load, Store store) {
  VecF32 rows[kOutY][kInX];
  PICOHLO_UNROLL_LINES
  for (int x = 0; x < kInX; ++x) {
    VecF32 in[kInY];
    VecF32 out[kOutY];
    PICOHLO_UNROLL
    for (int y = 0; y < kInY; ++y) in[y] = load(y, x);
    kAlongY(in, out);
    PICOHLO_UNROLL
    for (int y = 0; y < kOutY; ++y) rows[y][x] = out[y];
  }
  PICOHLO_UNROLL_LINES
  for (int y = 0; y < kOutY; ++y) {
    VecF32 row[kOutX];
    kAlongX(rows[y], row);
    store(y, row);
  }
}

// Stores a vector for each of the next points.
template <int kCount>
PICOHLO_INLINE void StorePoints(const VecF32 (&row)[kCount], float*& to, ptrdiff_t point_stride) {
  PICOHLO_UNROLL
  for (int x = 0; x < kCount; ++x, to += point_stride) {
    // Or the compiler would keep every point's address on the stack.
    asm("" : "+r"(to));
    row[x].Store(to);
  }
}

// Walks the tiles, and gives the first output of each. With dilation, neighbouring tiles
// interleave.
class TileCursor {
 public:
  TileCursor(const Winograd& p, ptrdiff_t tile)
      : p_(p),
        x_(tile % p.x.tiles),
        y_(tile / p.x.tiles % p.y.tiles),
        image_(tile / p.x.tiles / p.y.tiles) {}

  ptrdiff_t image() const { return image_; }
  ptrdiff_t y() const { return Start(p_.y, y_); }
  ptrdiff_t x() const { return Start(p_.x, x_); }

  void Advance() {
    if (++x_ < p_.x.tiles) return;
    x_ = 0;
    if (++y_ < p_.y.tiles) return;
    y_ = 0;
    ++image_;
  }

 private:
  static ptrdiff_t Start(const WinogradAxis& axis, ptrdiff_t tile) {
    const ptrdiff_t phase = axis.dilation == 1 ? 0 : tile % axis.dilation;
    return (tile - phase) * axis.outputs + phase;
  }

  const Winograd& p_;
  ptrdiff_t x_;
  ptrdiff_t y_;
  ptrdiff_t image_;
};

template <int kRows>
[[gnu::noinline]] void MultiplyRows(const float* inputs, ptrdiff_t rows, ptrdiff_t depth,
                                    const float* weights, Lookahead lookahead, float* out) {
  const float* a[kRows];
  PICOHLO_UNROLL
  for (int r = 0; r < kRows; ++r) a[r] = inputs + Least(r, rows - 1) * depth;
  for (ptrdiff_t column = 0; column < kPanel; column += kTileVectors * kLanes) {
    VecF32 sums[kRows][kTileVectors];
    Clear(sums);
    AddRun<Dense<float>, false>(a, 0, weights + column, {depth, 1, kPanel}, 0, sums, lookahead);
    PICOHLO_UNROLL
    for (int r = 0; r < kRows; ++r) {
      PICOHLO_UNROLL
      for (int v = 0; v < kTileVectors; ++v)
        sums[r][v].Store(out + r * kPanel + column + v * kLanes);
    }
  }
}

// At each point, the block's inputs times a panel. Spare rows of `sums` are written too.
void MultiplyPoints(const Winograd& p, const float* inputs, ptrdiff_t tiles, const float* weights,
                    float* sums) {
  const ptrdiff_t passes = (tiles + kTallTile - 1) / kTallTile;
  const uintptr_t step = (kPanelBytes + passes - 1) / passes;
  for (ptrdiff_t point = 0; point < p.points; ++point) {
    Lookahead lookahead = {reinterpret_cast<uintptr_t>(weights + p.weights_point_stride), step};
    for (ptrdiff_t tile = 0; tile < tiles; lookahead.address += step * p.depth) {
      const int height = NextTileRows(tiles - tile);
      (height == kTallTile ? MultiplyRows<kTallTile>
                           : MultiplyRows<kShortTile>)(inputs + tile * p.depth, tiles - tile,
                                                       p.depth, weights, lookahead,
                                                       sums + tile * kPanel);
      tile += height;
    }
    inputs += p.inputs_point_stride;
    weights += p.weights_point_stride;
    sums += p.sums_point_stride;
  }
}

template <int kHeight, int kWidth>
struct Tiles {
  using Y = Filter<kHeight>;
  using X = Filter<kWidth>;

  static void TransformWeights(const Winograd& p, float* panel) {
    const ptrdiff_t stride = p.weights_point_stride;
    for (float* at = panel; at != panel + p.depth * kPanel; at += kLanes) {
      float* to = at;
      Transform<Y::kTaps, X::kTaps, Y::kPoints, X::kPoints, Y::Weights, X::Weights>(
          [&](int y, int x)
              PICOHLO_INLINE_LAMBDA { return VecF32::Load(at + (y * X::kTaps + x) * stride); },
          [&](int, const auto& row) PICOHLO_INLINE_LAMBDA { StorePoints(row, to, stride); });
    }
  }

  static void TransformInput(const Winograd& p, const float* a, const float* zeros,
                             const TileCursor& tile, float* inputs) {
    const float* pixels[Y::kPoints][X::kPoints];
    const ptrdiff_t top = tile.y() - p.y.pad_low;
    const ptrdiff_t left = tile.x() - p.x.pad_low;
    for (int i = 0; i < Y::kPoints; ++i) {
      const ptrdiff_t y = top + i * p.y.dilation;
      PICOHLO_UNROLL
      for (int j = 0; j < X::kPoints; ++j) {
        const ptrdiff_t x = left + j * p.x.dilation;
        const bool inside = y >= 0 && y < p.y.input_size && x >= 0 && x < p.x.input_size;
        pixels[i][j] =
            inside ? a + tile.image() * p.batch.first + y * p.y.a_stride + x * p.x.a_stride : zeros;
      }
    }
    const ptrdiff_t stride = p.inputs_point_stride;
    const ptrdiff_t depth = p.depth;
    for (ptrdiff_t next = 0; next < depth; next += kLanes) {
      // The last vector may overlap the one before.
      const ptrdiff_t k = Least(next, depth - kLanes);
      float* to = inputs + k;
      Transform<Y::kPoints, X::kPoints, Y::kPoints, X::kPoints, Y::Input, X::Input>(
          [&](int y, int x) PICOHLO_INLINE_LAMBDA { return VecF32::Load(pixels[y][x] + k); },
          [&](int, const auto& row) PICOHLO_INLINE_LAMBDA { StorePoints(row, to, stride); });
    }
  }

  static void WriteResult(const Winograd& p, const Output<float>& output, const TileCursor& tile,
                          const float* sums, ptrdiff_t column) {
    const ptrdiff_t columns = Least(kPanel, p.operands.columns - column);
    const ptrdiff_t stride = p.sums_point_stride;
    VecF32 results[kHeight][kWidth][kPanel / kLanes];
    for (ptrdiff_t v = 0; v < kPanel / kLanes; ++v) {
      // The points are read in the order in which Transform() asks for them.
      const float* from = sums + v * kLanes;
      Transform<Y::kPoints, X::kPoints, kHeight, kWidth, Y::Result, X::Result>(
          [&](int y, int x) PICOHLO_INLINE_LAMBDA {
            if (y == 0 && x != 0) from += stride;
            asm("" : "+r"(from));
            return VecF32::Load(from + stride * X::kPoints * y);
          },
          [&](int y, const auto& row) PICOHLO_INLINE_LAMBDA {
            PICOHLO_UNROLL
            for (int x = 0; x < kWidth; ++x) results[y][x][v] = row[x];
          });
    }
    const ptrdiff_t top = tile.y();
    const ptrdiff_t left = tile.x();
    for (int i = 0; i < kHeight && top + i * p.y.dilation < p.y.output_size; ++i) {
      const ptrdiff_t line =
          tile.image() * p.batch.second + (top + i * p.y.dilation) * p.y.out_stride;
      WriteLine(p.x, output, results[i], line, left, column, columns);
    }
  }

  PICOHLO_INLINE static void WriteLine(const WinogradAxis& x, const Output<float>& output,
                                       const VecF32 (&results)[kWidth][kPanel / kLanes],
                                       ptrdiff_t line, ptrdiff_t left, ptrdiff_t column,
                                       ptrdiff_t columns) {
    ptrdiff_t rows[kWidth];
    PICOHLO_UNROLL
    for (int j = 0; j < kWidth; ++j) rows[j] = line + (left + j * x.dilation) * x.out_stride;
    if (kLanes > 1 && columns == kPanel && left + (kWidth - 1) * x.dilation < x.output_size) {
      VecF32 sums[kWidth][kPanel / kLanes];
      PICOHLO_UNROLL
      for (int j = 0; j < kWidth; ++j) {
        PICOHLO_UNROLL
        for (int v = 0; v < kPanel / kLanes; ++v) sums[j][v] = results[j][v];
      }
      return output.Write<false>(sums, rows, column, columns);
    }
    for (int j = 0; j < kWidth && left + j * x.dilation < x.output_size; ++j) {
      for (ptrdiff_t c = 0; c < columns; c += kLanes) {
        VecF32 sum[1][1] = {{results[j][c / kLanes]}};
        output.Write<true>(sum, rows + j, column + c, columns - c);
      }
    }
  }

  static void RunTask(const Winograd& p, const Frame& frame, int task) {
    const ProductOperands& operands = p.operands;
    float* inputs = frame.At<float>(p.scratch) + task * p.task_stride;
    float* sums = inputs + p.points * p.inputs_point_stride;
    float* zeros = sums + p.points * p.sums_point_stride;
    __builtin_memset(zeros, 0, p.depth * sizeof(float));
    const Output<float> output(operands, frame, GroupOffsets(operands.groups, 0));
    const Share tiles(p.batch.count * p.y.tiles * p.x.tiles, task,
                      p.split_tiles ? operands.tasks : 1);
    const Share panels((operands.columns + kPanel - 1) / kPanel, task,
                       p.split_tiles ? 1 : operands.tasks);
    for (ptrdiff_t first = tiles.begin; first < tiles.end; first += p.block_tiles) {
      const ptrdiff_t count = Least(p.block_tiles, tiles.end - first);
      const TileCursor start(p, first);
      TileCursor input = start;
      for (ptrdiff_t i = 0; i < count; ++i, input.Advance()) {
        TransformInput(p, frame.At<float>(operands.a), zeros, input, inputs + i * p.depth);
      }
      for (ptrdiff_t panel = panels.begin; panel < panels.end; ++panel) {
        MultiplyPoints(p, inputs, count,
                       frame.At<float>(operands.b) + panel * p.points * p.weights_point_stride,
                       sums);
        TileCursor result = start;
        for (ptrdiff_t i = 0; i < count; ++i, result.Advance()) {
          WriteResult(p, output, result, sums + i * kPanel, panel * kPanel);
        }
      }
    }
  }
};

template <typename Visitor>
void VisitTiles(const Winograd& p, Visitor visit) {
  if (p.y.outputs == 1) return visit(Tiles<1, 4>());
  if (p.y.outputs == 2) return visit(Tiles<2, 2>());
  visit(Tiles<4, 4>());
}

}  // namespace

void TransformWinogradPanel(const Winograd& params, float* panel) {
  VisitTiles(params, [&](auto tiles) { tiles.TransformWeights(params, panel); });
}

void RunWinograd(const void* params, Frame& frame) {
  const auto& p = *static_cast<const Winograd*>(params);
  RunTasks(frame, p.operands.tasks,
           [&](int task) { VisitTiles(p, [&](auto tiles) { tiles.RunTask(p, frame, task); }); });
}

}  // namespace picohlo::PICOHLO_ISA
