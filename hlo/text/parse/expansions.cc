#include "hlo/text/parse/expansions.h"

namespace picohlo {
namespace {

// The tiles of a layout's details, such as "(8,128)(2,1)".
std::string_view Tiles(const DeclaredLayout& layout) {
  std::string_view rest = layout.details;
  const size_t start = rest.find('T');
  if (start == std::string_view::npos) return {};
  rest.remove_prefix(start + 1);
  size_t size = 0;
  while (size < rest.size() && rest[size] == '(') {
    const size_t closer = rest.find(')', size);
    size = closer == std::string_view::npos ? rest.size() : closer + 1;
  }
  return {rest.data(), size};
}

// The sizes of the outermost tile. Sizes that are not plain numbers, or are too large or too many,
// give 0.
DimVector FirstTile(std::string_view tiles) {
  DimVector sizes;
  for (size_t i = 0; i < tiles.size() && tiles[i] != ')'; ++i) {
    if ((tiles[i] == '(' || tiles[i] == ',') && !sizes.full()) {
      sizes.push_back(0);
    } else if (IsDigit(tiles[i]) && sizes.back() <= kMaxElements) {
      sizes.back() = sizes.back() * 10 + (tiles[i] - '0');
    } else {
      return {0};
    }
  }
  return sizes;
}

// Tiles can be ignored if they cut both sides alike. The dimensions are in the order of memory.
bool TilesCancel(const DeclaredLayout& from, Dims from_dims, const DeclaredLayout& to,
                 Dims to_dims) {
  const DimVector tile = FirstTile(Tiles(from));
  if (Tiles(from) != Tiles(to) || tile.Contains(0)) return false;
  const auto size_under = [&tile](Dims dims, int i) {
    const int dim = dims.size() - tile.size() + i;
    return dim >= 0 ? dims[dim] : 1;
  };
  for (int i = 0; i < tile.size(); ++i) {
    const int64_t a = size_under(from_dims, i);
    const int64_t b = size_under(to_dims, i);
    // Whole rows of tiles follow one another in memory however the outer dimensions are split.
    const bool whole_rows = i == 0 && a % tile[0] == 0 && b % tile[0] == 0;
    if (a != b && !whole_rows) return false;
  }
  return true;
}

Instruction* BitcastConvert(Builder& b, Instruction* x, ElementType type, Dims dims) {
  return b.Op(b.ArrayShape(type, dims), Opcode::kBitcastConvert, {x});
}

// The bytes of `x` as `count` elements of `type`, in any shape.
Instruction* Reinterpret(Builder& b, Instruction* x, ElementType type, int64_t count) {
  const int from = BitWidth(x->type());
  const int to = BitWidth(type);
  if (x->type() == type || !b.ok()) return x;
  if (from == to) return BitcastConvert(b, x, type, x->dims());
  if (from < to) return BitcastConvert(b, b.Reshape(x, {count, to / from}), type, {count});
  const int64_t wide_count = x->shape().element_count();
  return BitcastConvert(b, b.Reshape(x, {wide_count}), type, {wide_count, from / to});
}

}  // namespace

Instruction* ExpandBitcast(Builder& b, Instruction* x, const DeclaredLayout& from, Shape shape,
                           const DeclaredLayout& to) {
  const Shape source = x->shape();
  const DimVector from_order = from.MajorToMinor(source.rank());
  const DimVector to_order = to.MajorToMinor(shape.rank());
  if (source == shape && from_order == to_order && Tiles(from) == Tiles(to)) {
    return b.Op(Opcode::kCopy, {x});
  }
  const DimVector to_dims = Pick(shape.dims(), to_order);
  const bool same_width = BitWidth(source.type()) == BitWidth(shape.type());
  const bool whole_bytes = BitWidth(source.type()) >= 8 && BitWidth(shape.type()) >= 8;
  if (!source.is_array() || !shape.is_array() || !source.is_static() || !shape.is_static() ||
      !(same_width || (whole_bytes && Tiles(from).empty()))) {
    b.Update(Unimplemented(b, "a bitcast from ", source, " to ", shape, " is not supported"));
  } else if (!TilesCancel(from, Pick(source.dims(), from_order), to, to_dims)) {
    b.Update(Unimplemented(b, "a bitcast that moves elements between tiles is not supported"));
  } else if (source.byte_size() != shape.byte_size()) {
    b.Update(InvalidArgument(b, "bitcast: ", source, " has ", source.byte_size(), " bytes, but ",
                             shape, " has ", shape.byte_size()));
  }
  DimVector inverse = to_order;
  for (int i = 0; i < to_order.size(); ++i) inverse[to_order[i]] = i;
  Instruction* stored = b.Transpose(x, from_order);
  Instruction* retyped = Reinterpret(b, stored, shape.type(), shape.element_count());
  Instruction* result = b.Transpose(b.Reshape(retyped, to_dims), inverse);
  return result == x ? b.Op(Opcode::kCopy, {x}) : result;
}

int64_t TopKOfCustomCall(const InstructionSpec& spec) {
  const bool is_top_k = spec.opcode == Opcode::kCustomCall && spec.operands.size() == 1 &&
                        spec.shape.tuple_size() == 2 && spec.shape.element(0).rank() > 0 &&
                        spec.attributes.Contains(attr::kCustomCallTarget("TopK"));
  return is_top_k ? spec.shape.element(0).dims().back() : -1;
}

void SplitStartVector(Builder& b, Opcode opcode, Vector<Instruction*>& operands) {
  const int arrays = opcode == Opcode::kDynamicSlice ? 1 : 2;
  if (operands.size() != arrays + 1) return;
  Instruction* starts = operands.back();
  const int rank = operands[0]->rank();
  if (starts->rank() != 1 || starts->dims()[0] != rank) return;
  operands.pop_back();
  for (int i = 0; i < rank; ++i) {
    operands.push_back(b.Reshape(b.SliceInDim(starts, 0, i, i + 1), {}));
  }
}

}  // namespace picohlo
