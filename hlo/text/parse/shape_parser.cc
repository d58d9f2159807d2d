#include "hlo/text/parse/shape_parser.h"

namespace picohlo {
namespace {

constexpr int kBitsPerDim = 4;
static_assert(kMaxRank <= 1 << kBitsPerDim && kMaxRank * kBitsPerDim <= 64);

}  // namespace

DimVector DeclaredLayout::MajorToMinor(int rank) const {
  DimVector order = Sequence(rank);
  for (int i = 0; permuted && i < rank; ++i) {
    order[rank - 1 - i] =
        static_cast<int64_t>(minor_to_major >> kBitsPerDim * i) & ((1 << kBitsPerDim) - 1);
  }
  return order;
}

void CheckRank(Scanner& in, int index) {
  if (index == kMaxRank) in.Fail(in.Position(), {"rank is above the limit of ", kMaxRank});
}

bool ShapeParser::AtShape() {
  if (in_.Peek() == '(') return true;
  const char* start = in_.Position();
  const bool found = !in_.Word().empty() && in_.Peek() == '[';
  in_.MoveTo(start);
  return found;
}

Shape ShapeParser::Parse(DeclaredLayout* layout) { return ParseNested(0, layout); }

Shape ShapeParser::ParseBeforeValues() {
  const Shape array = ParseArray();
  if (in_.Peek() != '{') return array;
  const char* brace = in_.Position();
  in_.SkipNested();
  const bool is_layout = array.rank() == 0 || in_.Peek() == '{';
  in_.MoveTo(brace);
  if (is_layout) ParseLayout(array, nullptr);
  return array;
}

Shape ShapeParser::ParseNested(int depth, DeclaredLayout* layout) {
  const char* start = in_.Position();
  if (!in_.Consume('(')) {
    const Shape array = ParseArray();
    ParseLayout(array, layout);
    return array;
  }
  if (depth == kMaxTupleDepth) {
    in_.Fail(start, {"tuples are nested deeper than the limit of ", kMaxTupleDepth});
  }
  const int first = elements_.size();
  for (int i = 0; in_.HasItem(i, ')'); ++i) elements_.push_back(ParseNested(depth + 1, nullptr));
  const Shape tuple = in_.ok() ? SharedTuple(start, elements_.list().from(first)) : Shape();
  elements_.truncate(first);
  return tuple;
}

// Not inlined, so that its dimensions are not in each frame of the recursion.
[[gnu::noinline]] Shape ShapeParser::ParseArray() {
  const std::string_view name = in_.Word();
  const ElementType type = ElementTypeNamed(name);
  if (type == ElementType::kInvalid) {
    if (in_.Peek() == '[' && !name.empty()) {
      in_.Fail(name.data(), {"unknown element type '", name, "'"}, StatusCode::kUnimplemented);
    }
    in_.MoveTo(name.data());
    in_.FailExpecting("a shape");
    return {};
  }
  in_.Expect('[');
  if (type != ElementType::kToken && in_.Consume('*')) {
    in_.Expect(']');
    return Shape::Unranked(type);
  }
  DimVector dims;
  DimMask dynamic = 0;
  for (int i = 0; in_.HasItem(i, ']'); ++i) {
    CheckRank(in_, i);
    const bool unbounded = in_.Consume('?');
    if (unbounded || (in_.Peek() == '<' && in_.Consume("<="))) dynamic |= DimMask{1} << i;
    if (!unbounded && !IsDigit(in_.Peek())) in_.FailExpecting("a dimension's size");
    dims.push_back(unbounded ? kUnbounded : in_.Integer());
  }
  if (!in_.ok()) return {};
  return dims.empty() ? Shape::Scalar(type) : SharedArray(name.data(), type, dims, dynamic);
}

void ShapeParser::ParseLayout(Shape array, DeclaredLayout* layout) {
  const char* start = in_.Position();
  if (!in_.Consume('{')) return;
  // After a signature, the brace may open the computation instead.
  if (const char next = in_.Peek(); !IsDigit(next) && next != ':' && next != '}') {
    return in_.MoveTo(start);
  }
  DeclaredLayout result;
  DimMask seen = 0;
  int count = 0;
  bool valid = true;
  for (; valid && IsDigit(in_.Peek()); ++count) {
    const uint64_t dim = in_.Digits();
    valid = dim < static_cast<uint64_t>(array.rank()) && (seen >> dim & 1) == 0;
    if (!valid) break;
    seen |= DimMask{1} << dim;
    result.minor_to_major |= dim << kBitsPerDim * count;
    result.permuted = result.permuted || static_cast<int>(dim) != array.rank() - 1 - count;
    in_.Consume(',');
  }
  if (!valid || count != array.rank()) {
    return in_.Fail(start, {"a layout must name each dimension of ", array, " once"});
  }
  if (in_.Consume(':')) {
    const char* details = in_.Position();
    in_.MoveTo(start);
    const std::string_view whole = in_.SkipNested();
    if (in_.ok()) result.details = {details, static_cast<size_t>(&whole.back() - details)};
  } else {
    in_.Expect('}');
  }
  if (layout != nullptr) *layout = result;
}

Shape ShapeParser::SharedArray(const char* at, ElementType type, Dims dims, DimMask dynamic) {
  uint64_t hash = dynamic;
  for (const int64_t dim : dims) hash = HashCombine(hash, dim);
  const Shape* known = known_.Find(
      hash, [&](Shape other) { return other.dims() == dims && other.dynamic_dims() == dynamic; });
  if (known != nullptr && type != ElementType::kToken) return known->WithType(type);
  const Shape array = in_.Take(at, Shape::Array(in_.arena(), type, dims, dynamic));
  if (known == nullptr) known_.Insert(hash, array);
  return array;
}

Shape ShapeParser::SharedTuple(const char* at, List<Shape> elements) {
  uint64_t hash = UINT64_MAX;
  for (const Shape element : elements) hash = HashCombine(hash, Hash(element));
  const Shape* known = known_.Find(
      hash, [&](Shape other) { return other.is_tuple() && other.elements() == elements; });
  if (known != nullptr) return *known;
  const Shape tuple = in_.Take(at, Shape::Tuple(in_.arena(), elements));
  known_.Insert(hash, tuple);
  return tuple;
}

}  // namespace picohlo
