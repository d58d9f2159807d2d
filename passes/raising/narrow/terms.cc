#include "passes/raising/narrow/terms.h"

#include <algorithm>

#include "hlo/analysis/dim_orders.h"

namespace picohlo::raising {
namespace {

constexpr int kMaxFields = 8;

bool IsOfFields(const Segment& segment) { return segment.stride >= Term::kFieldStride; }

bool HasFieldAt(const Term& words, int64_t shift) {
  const ElementType type = words.source->type();
  return words.is_plain() && IsInteger(type) && BitWidth(type) >= 8 && BitWidth(type) <= 32 &&
         shift >= 0 && shift % 4 == 0 && shift < BitWidth(type);
}

[[gnu::noinline]] List<Segment> SegmentsOf(Arena& arena, Dims dims, Dims strides) {
  Segments segments;
  for (int d = 0; d < dims.size(); ++d) AppendSegment(segments, {dims[d], strides[d]});
  return arena.Copy(segments.list());
}

}  // namespace

int64_t Term::Low() const {
  const bool is_signed = nibbles.empty() ? IsSigned(source->type()) : has_signed_nibbles;
  const int bits = nibbles.empty() ? std::min(BitWidth(source->type()), 48) : 4;
  return offset - (is_signed ? int64_t{1} << (bits - 1) : 0);
}

int64_t Term::High() const {
  return Low() + (int64_t{1} << (nibbles.empty() ? std::min(BitWidth(source->type()), 48) : 4)) - 1;
}

Term Terms::Whole(Instruction* value) {
  const List<Segment> segments = SegmentsOf(arena_, {value->shape().element_count()}, {1});
  return arena_.exhausted() ? Term() : Term{value, segments};
}

bool Terms::SplitByDim(const Term& term, Dims dims, ByDim& by_dim) {
  by_dim = ByDim::Filled(dims.size(), {});
  List<Segment> rest = term.segments;
  for (int d = dims.size() - 1; d >= 0; --d) {
    if (!term || !Split(rest, dims[d], rest, by_dim[d])) return false;
  }
  return static_cast<bool>(term);
}

// Where a dimension is longer than its segments, each of their elements repeats.
Term Terms::WithSegments(Term term, const ByDim& by_dim, Dims dims) {
  Segments segments;
  for (int d = 0; d < dims.size(); ++d) {
    int64_t repeats = dims[d];
    for (const Segment& segment : by_dim[d]) {
      AppendSegment(segments, segment);
      repeats /= segment.extent;
    }
    AppendSegment(segments, {repeats, 0});
  }
  term.segments = arena_.Copy(segments.list());
  return arena_.exhausted() ? Term() : term;
}

Term Terms::Transposed(Term term, Dims dims, Dims permutation) {
  ByDim from;
  if (permutation == Sequence(dims.size())) return term;
  if (!SplitByDim(term, dims, from)) return {};
  ByDim to;
  for (const int64_t dim : permutation) to.push_back(from[dim]);
  return WithSegments(term, to, Pick(dims, permutation));
}

Term Terms::Broadcast(Term term, const Instruction& broadcast) {
  ByDim from;
  if (!SplitByDim(term, broadcast.operand(0)->dims(), from)) return {};
  ByDim to = ByDim::Filled(broadcast.rank(), {});
  for (int d = 0; d < from.size(); ++d) to[broadcast.dimensions()[d]] = from[d];
  return WithSegments(term, to, broadcast.dims());
}

Term Terms::Taken(Term term, Dims dims, int64_t dim, const Literal& indices) {
  ByDim by_dim;
  const int64_t count = indices.shape().element_count();
  if (!SplitByDim(term, dims, by_dim) || count % dims[dim] != 0) return {};
  if (count == term.nibbles.size() && by_dim[dim] == List<Segment>({{count, Term::kFieldStride}})) {
    DimVector order;
    for (int64_t i = 0; i < count; ++i)
      order.push_back(std::clamp<int64_t>(LoadIndex(indices.type(), indices.at(i)), 0, count - 1));
    term.nibbles = arena_.Copy(Pick(term.nibbles, order).list());
    return arena_.exhausted() ? Term() : term;
  }
  for (int64_t i = 0; i < count; ++i) {
    if (indices.GetInteger(i) != i / (count / dims[dim])) return {};
  }
  DimVector taken = dims;
  taken[dim] = count;
  return WithSegments(term, by_dim, taken);
}

// `inner` visits `count` elements.
bool Terms::Split(List<Segment> segments, int64_t count, List<Segment>& outer,
                  List<Segment>& inner) {
  Segments cut = segments;
  const int at = CutSegments(cut, count);
  const List<Segment> all = arena_.Copy(cut.list());
  if (at < 0 || arena_.exhausted()) return false;
  outer = all.first(at);
  inner = all.from(at);
  return true;
}

Term Terms::WithFields(Term words, List<Segment> outer, Dims nibbles, List<Segment> inner) {
  if (nibbles.size() > BitWidth(words.source->type()) / 4) return {};
  Segments segments = outer;
  AppendSegment(segments, {nibbles.size(), Term::kFieldStride});
  for (const Segment& segment : inner) AppendSegment(segments, segment);
  words.segments = arena_.Copy(segments.list());
  words.nibbles = arena_.Copy(nibbles);
  return arena_.exhausted() ? Term() : words;
}

Term Terms::Field(Term words, int64_t shift, bool is_signed) {
  if (!words || !HasFieldAt(words, shift)) return {};
  words.has_signed_nibbles = is_signed;
  return WithFields(words, words.segments, {shift / 4}, {});
}

Term Terms::Fields(Term words, bool is_signed) {
  if (!words || !HasFieldAt(words, 0)) return {};
  words.has_signed_nibbles = is_signed;
  return WithFields(words, words.segments, Sequence(BitWidth(words.source->type()) / 4), {});
}

Term Terms::Field(Term words, Term shifts) {
  if (!words || !shifts || !shifts.is_plain() || !shifts.source->Is(Opcode::kConstant)) return {};
  const int64_t count = shifts.source->shape().element_count();
  DimVector nibbles;
  for (int64_t i = 0; i < count; ++i) {
    const int64_t shift = shifts.source->literal().GetInteger(i);
    if (i == kMaxFields || !HasFieldAt(words, shift)) return {};
    nibbles.push_back(shift / 4);
  }
  int64_t run = 1;
  int at = shifts.segments.size() - 1;
  for (; at >= 0 && shifts.segments[at].stride == 0; --at) run *= shifts.segments[at].extent;
  if (count > 1 && shifts.segments[at] != Segment{count, 1}) return {};
  List<Segment> outer;
  List<Segment> repeats;
  List<Segment> inner;
  if (!Split(words.segments, run, outer, inner) || !Split(outer, count, outer, repeats) ||
      (count > 1 && repeats != List<Segment>({{count, 0}}))) {
    return {};
  }
  return WithFields(words, outer, nibbles, inner);
}

Term Terms::Interleaved(List<Term> parts, int64_t run) {
  DimVector nibbles;
  for (const Term& part : parts) {
    if (nibbles.size() == kMaxFields || part.nibbles.size() != 1 ||
        part.source != parts[0].source || part.segments != parts[0].segments ||
        part.Low() != parts[0].Low() || part.offset != parts[0].offset) {
      return {};
    }
    nibbles.push_back(part.nibbles[0]);
  }
  List<Segment> outer;
  List<Segment> inner;
  if (!Split(parts[0].segments, run, outer, inner)) return {};
  return WithFields(parts[0], outer, nibbles, inner);
}

bool FindMatrices(const Term& term, Dims dims, StoredMatrices& matrices) {
  matrices = {dims, dims};
  Segments words;
  // A transpose may have cut the fields' segment in two, to put them in another order.
  DimVector fields = {0};
  bool has_left_fields = false;
  for (const Segment& segment : term.segments) {
    if (!IsOfFields(segment)) {
      AppendSegment(words, segment);
      has_left_fields = fields.size() > 1;
      if (has_left_fields) matrices.run *= segment.extent;
      continue;
    }
    if (has_left_fields) return false;
    const DimVector outer = fields;
    fields.clear();
    for (const int64_t first : outer) {
      for (int64_t i = 0; i < segment.extent; ++i)
        fields.push_back(first + i * (segment.stride / Term::kFieldStride));
    }
  }
  if (!term.nibbles.empty()) {
    matrices.nibbles = Pick(term.nibbles, fields);
    matrices.packed_dim = fields.size() > 1 && matrices.run % dims[2] == 0 ? 1 : 2;
    if (matrices.packed_dim == 1) matrices.run /= dims[2];
    if (dims[matrices.packed_dim] % (matrices.run * fields.size()) != 0) return false;
    matrices.dims[matrices.packed_dim] /= fields.size();
  }
  return FindStrides(words, matrices.dims, matrices.strides.data());
}

int64_t DropRepeatedRows(Term& term, Dims dims, Arena& arena) {
  const int64_t columns = dims[2];
  Segments kept = term.segments;
  int64_t inner = 1;
  for (int at = kept.size() - 1; at >= 0; inner *= kept[at--].extent) {
    const int64_t reach = inner * kept[at].extent;
    if (reach <= columns) continue;
    if (kept[at].stride != 0 || columns % inner != 0 || reach % columns != 0) return 1;
    const int64_t repeats = std::min(reach / columns, dims[1]);
    if (dims[1] % repeats != 0 || kept[at].extent % repeats != 0) return 0;
    kept[at].extent /= repeats;
    Segments merged;
    for (const Segment& segment : kept) AppendSegment(merged, segment);
    term.segments = arena.Copy(merged.list());
    return arena.exhausted() ? 0 : repeats;
  }
  return 1;
}

Instruction* BuildMatrices(Builder& b, const Term& term, const StoredMatrices& matrices,
                           bool is_stack) {
  const Dims dims = matrices.dims.list().from(is_stack ? 0 : 1);
  const Dims strides = matrices.strides.list().from(is_stack ? 0 : 1);
  DimVector varying;
  for (int d = 0; d < dims.size(); ++d) {
    if (dims[d] > 1 && strides[d] != 0) varying.push_back(d);
  }
  // This is the place of each of those among the dimensions of the source.
  DimVector places;
  for (const int64_t d : varying) {
    places.push_back(std::count_if(varying.begin(), varying.end(),
                                   [&](int64_t other) { return strides[other] > strides[d]; }));
  }
  Instruction* stored = b.Reshape(term.source, Pick(Pick(dims, varying), Inverse(places)));
  return b.Broadcast(b.Transpose(stored, places), dims, varying);
}

}  // namespace picohlo::raising
