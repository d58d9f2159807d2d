#include "sharding/algebra/gather_scatter.h"

#include "hlo/analysis/dimensions.h"
#include "hlo/analysis/reducers.h"
#include "hlo/base/vector.h"
#include "sharding/algebra/grid.h"
#include "sharding/algebra/transforms.h"

namespace picohlo {
namespace {

// For MapSharding(): dimension to[i] of an array of this rank comes from dimension from[i].
DimVector Sources(int rank, Dims to, Dims from) {
  DimVector sources = DimVector::Filled(rank, -1);
  for (int i = 0; i < to.size(); ++i) sources[to[i]] = from[i];
  return sources;
}

// Keeps the first device along every tile dimension but `dims`.
const Sharding* FirstAlongOtherDims(Arena& arena, const Sharding* sharding, Dims dims) {
  if (!sharding->is_tiled()) return sharding;
  GridVector grid(sharding->grid());
  for (const int64_t dim : OtherDims(sharding->rank(), dims)) grid[dim] = 1;
  const Dims tile_dims = grid.list().first(sharding->rank());
  if (tile_dims == sharding->tile_dims()) return sharding;
  if (Product(tile_dims) == 1 && !sharding->has_manual_subgroups()) {
    return WithMetadataOf(arena, Sharding::Maximal(arena, sharding->devices()[0]), sharding);
  }
  TempArena temp(arena);
  Vector<int64_t> devices(temp);
  for (int64_t i = 0; i < Product(grid); ++i) {
    devices.push_back(sharding->devices()[PositionInGrid(sharding->grid(), IndexInGrid(grid, i))]);
  }
  return Retile(arena, sharding, tile_dims, devices);
}

// Adds the dimensions that a window spans wholly.
void AddWholeWindows(const IndexingDims& dims, DimVector& of_operand, DimVector& of_windows) {
  const DimVector operand_dims = dims.WindowDimsOfOperand();
  for (int i = 0; i < operand_dims.size(); ++i) {
    if (dims.windows_sizes[dims.window_dims[i]] != dims.operand_sizes[operand_dims[i]]) continue;
    of_operand.push_back(operand_dims[i]);
    of_windows.push_back(dims.window_dims[i]);
  }
}

bool CountsAlong(const Literal& literal, int dim) {
  const Dims dims = literal.shape().dims();
  const int64_t count = Product(dims);
  const int64_t stride = Product(dims.from(dim + 1));
  for (int64_t i = 0; i < count; ++i) {
    if (literal.GetInteger(i) != i / stride % dims[dim]) return false;
  }
  return true;
}

std::optional<int64_t> DimensionOfPlainIota(const Instruction& array) {
  if (array.Is(Opcode::kIota)) {
    const int64_t dim = array.Get(attr::kIotaDimension);
    const bool wraps = array.dims()[dim] > 0 &&
                       static_cast<uint64_t>(array.dims()[dim] - 1) > HighestBits(array.type());
    return wraps ? std::nullopt : std::optional(dim);
  }
  for (int dim = 0; array.Is(Opcode::kConstant) && dim < array.rank(); ++dim) {
    if (array.dims()[dim] > 1 && CountsAlong(array.literal(), dim)) return dim;
  }
  return std::nullopt;
}

// For each part of the index, the batch dimension along which it counts, or -1.
DimVector CountingDims(const IndexingDims& dims) {
  const Instruction* indices = dims.indices;
  const bool joined =
      indices->Is(Opcode::kConcatenate) && indices->dimensions()[0] == dims.vector_dim;
  DimVector counting;
  for (const Instruction* piece :
       joined ? List<const Instruction*>(indices->operands().data(), indices->operand_count())
              : List<const Instruction*>(&indices, 1)) {
    const int64_t parts = dims.vector_dim < piece->rank() ? piece->dims()[dims.vector_dim] : 1;
    const int64_t dim = parts > 0 ? IotaDimension(*piece).value_or(-1) : -1;
    for (int64_t i = 0; i < parts; ++i) counting.push_back(dim == dims.vector_dim ? -1 : dim);
  }
  return counting;
}

}  // namespace

const Sharding* WindowsShardingFromIndices(Arena& arena, const Instruction& op,
                                           const Sharding* indices) {
  const IndexingDims dims(op);
  return MapSharding(
      arena, indices,
      Sources(dims.windows_sizes.size(), dims.BatchDimsOfWindows(), dims.BatchDimsOfIndices()));
}

const Sharding* IndicesShardingFromWindows(Arena& arena, const Instruction& op,
                                           const Sharding* windows) {
  const IndexingDims dims(op);
  return MapSharding(
      arena, windows,
      Sources(dims.indices->rank(), dims.BatchDimsOfIndices(), dims.BatchDimsOfWindows()));
}

const Sharding* EffectiveWindowsSharding(Arena& arena, const Instruction& op,
                                         const Sharding* windows) {
  return FirstAlongOtherDims(arena, windows, IndexingDims(op).BatchDimsOfWindows());
}

const Sharding* EffectiveIndicesSharding(Arena& arena, const Instruction& op,
                                         const Sharding* indices) {
  return FirstAlongOtherDims(arena, indices, IndexingDims(op).BatchDimsOfIndices());
}

const Sharding* WindowsShardingFromOperand(Arena& arena, const Instruction& op,
                                           const Sharding* operand) {
  const IndexingDims dims(op);
  ParallelDims passing = FindParallelDims(op);
  AddWholeWindows(dims, passing.operand, passing.windows);
  return TransposeShardingWithCollapsedDims(
      arena, operand, Sources(dims.windows_sizes.size(), passing.windows, passing.operand));
}

const Sharding* OperandShardingFromWindows(Arena& arena, const Instruction& op,
                                           const Sharding* windows) {
  const IndexingDims dims(op);
  ParallelDims passing = FindParallelDims(op);
  const DimVector operand_dims = dims.WindowDimsOfOperand();
  bool cuts_a_part = false;
  for (int i = 0; i < operand_dims.size(); ++i) {
    const int64_t dim = dims.window_dims[i];
    cuts_a_part = cuts_a_part || (windows->tiles(dim) > 1 &&
                                  dims.windows_sizes[dim] != dims.operand_sizes[operand_dims[i]]);
  }
  if (cuts_a_part && passing.operand.empty()) return nullptr;
  if (!cuts_a_part) AddWholeWindows(dims, passing.operand, passing.windows);
  return MapSharding(arena, windows,
                     Sources(dims.operand_sizes.size(), passing.operand, passing.windows));
}

DimVector WindowSizes(const Instruction& op) {
  const IndexingDims dims(op);
  const DimVector operand_dims = dims.WindowDimsOfOperand();
  DimVector sizes = DimVector::Filled(dims.operand_sizes.size(), 1);
  for (int i = 0; i < operand_dims.size(); ++i) {
    sizes[operand_dims[i]] = dims.windows_sizes[dims.window_dims[i]];
  }
  return sizes;
}

ParallelDims FindParallelDims(const Instruction& op) {
  const IndexingDims dims(op);
  const DimVector window_sizes = WindowSizes(op);
  const DimVector counting = CountingDims(dims);
  const DimVector of_indices = dims.BatchDimsOfIndices();
  const DimVector of_windows = dims.BatchDimsOfWindows();
  ParallelDims parallel;
  for (int i = 0; i < of_indices.size(); ++i) {
    const int64_t dim = of_indices[i];
    const int64_t size = dims.indices->dims()[dim];
    const int batching = dims.indices_batching.IndexOf(dim);
    int64_t of_operand = batching >= 0 ? dims.operand_batching[batching] : -1;
    for (int part = 0; part < counting.size() && of_operand < 0; ++part) {
      const int64_t target = dims.index_map[part];
      // A dimension of size 1 is spanned wholly, and passes as a window.
      if (counting[part] == dim && size > 1 && window_sizes[target] == 1 &&
          dims.operand_sizes[target] == size) {
        of_operand = target;
      }
    }
    if (of_operand < 0) continue;
    parallel.indices.push_back(dim);
    parallel.operand.push_back(of_operand);
    parallel.windows.push_back(of_windows[i]);
  }
  return parallel;
}

std::optional<int64_t> IotaDimension(const Instruction& array) {
  if (!IsInteger(array.type()) || !array.shape().is_static()) return std::nullopt;
  // A longer chain has broadcasts that add nothing.
  PerDim<const Instruction*> broadcasts;
  const Instruction* source = &array;
  for (; source->Is(Opcode::kBroadcast) && !broadcasts.full(); source = source->operand(0)) {
    broadcasts.push_back(source);
  }
  std::optional<int64_t> dim = DimensionOfPlainIota(*source);
  if (!dim) return std::nullopt;
  const int64_t size = source->dims()[*dim];
  for (int i = broadcasts.size() - 1; i >= 0; --i) dim = broadcasts[i]->dimensions()[*dim];
  return array.dims()[*dim] == size ? dim : std::nullopt;
}

StatusOr<ScatterReduction> FindScatterReduction(Arena& arena, const Instruction& scatter) {
  const Computation& combiner = *scatter.callee();
  const Instruction* root = combiner.root();
  const bool is_plain = SoleOp(combiner) != nullptr;
  const ElementType type = root->type();
  auto* identity =
      is_plain && root->shape().is_scalar() ? AllocateElements(arena, root->shape()) : nullptr;
  switch (identity != nullptr ? root->opcode() : Opcode::kParameter) {
    case Opcode::kAdd:
    case Opcode::kOr:
    case Opcode::kXor:
      // Adding +0 would turn -0 into +0.
      StoreDouble(type, -0.0, identity);
      break;
    case Opcode::kMultiply:
      StoreDouble(type, 1, identity);
      break;
    case Opcode::kAnd:
      StoreDouble(type, type == ElementType::kPred ? 1 : -1, identity);
      break;
    case Opcode::kMaximum:
    case Opcode::kMinimum:
      if (IsComplex(type)) return InvalidArgument(arena, scatter, ": ", type, " has no extremes");
      StoreBits(type, root->Is(Opcode::kMaximum) ? LowestBits(type) : HighestBits(type), identity);
      break;
    default:
      return InvalidArgument(arena, scatter, ": its computation is not one add, multiply, ",
                             "minimum, maximum, and, or or xor of two parameters");
  }
  return ScatterReduction{root->opcode(), Literal(root->shape(), identity)};
}

}  // namespace picohlo
