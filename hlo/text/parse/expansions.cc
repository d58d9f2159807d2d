#include "hlo/text/parse/expansions.h"

namespace picohlo {
namespace {

// The tiles of a layout's details, such as "(8,128)(2,1)".
std::string_view Tiles(const Layout& layout) {
  std::string_view rest = layout.details;
  while (!rest.empty() && rest[0] != 'T') rest.remove_prefix(1);
  if (rest.empty()) return {};
  rest.remove_prefix(1);
  size_t size = 0;
  while (size < rest.size() && (IsDigit(rest[size]) || rest[size] < '0')) ++size;
  return {rest.data(), size};
}

int TileRank(std::string_view tiles) {
  int rank = tiles.empty() ? 0 : 1;
  for (size_t i = 0; i < tiles.size() && tiles[i] != ')'; ++i) rank += tiles[i] == ',' ? 1 : 0;
  return rank;
}

// Tiles can be ignored if they cut both sides alike. The dimensions are in the order of memory.
bool TilesCancel(const Layout& from, Dims from_dims, const Layout& to, Dims to_dims) {
  const std::string_view tiles = Tiles(from);
  if (tiles != Tiles(to) || tiles.find('*') != std::string_view::npos) return false;
  const auto from_end = [](Dims dims, int i) {
    return i <= dims.size() ? dims[dims.size() - i] : 1;
  };
  for (int i = 1; i <= TileRank(tiles) && i <= kMaxRank; ++i) {
    if (from_end(from_dims, i) != from_end(to_dims, i)) return false;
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

Instruction* ExpandBitcast(Builder& b, Instruction* x, const Layout& from, Shape shape,
                           const Layout& to) {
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
