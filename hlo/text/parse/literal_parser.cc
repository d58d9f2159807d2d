#include "hlo/text/parse/literal_parser.h"

#include "hlo/base/vector.h"
#include "hlo/text/parse/element_parser.h"

namespace picohlo {
namespace {

void RefuseElided(Scanner& in) {
  const char* start = in.Position();
  if (in.Consume('{') && in.Consume("...")) {
    in.Fail(start, {"the values of this constant were left out as {...}. In JAX, export with "
                    "lowered.as_text('hlo') or as_hlo_text(print_large_constants=True); for XLA's "
                    "dumps, add --xla_dump_large_constants; in TensorFlow, give "
                    "experimental_get_compiler_ir(...)(stage='stablehlo')"});
  }
  in.MoveTo(start);
}

void ParseRows(Scanner& in, Shape shape, std::byte* element) {
  in.Expect('{');
  if (shape.element_count() == 0 && in.Consume('}')) return;
  DimVector counts = {0};  // The items so far in each open brace.
  while (!counts.empty() && in.ok()) {
    const int dim = counts.size() - 1;
    const char* at = in.Position();
    const bool closed = in.Consume('}');
    if (closed != (counts.back() == shape.dim(dim))) {
      if (!closed && (in.AtEnd() || in.Peek() == ')')) in.FailExpecting("'}'");
      return in.Fail(at, {"dimension ", dim, " of ", shape, " has size ", shape.dim(dim), ", but ",
                          closed ? "only " : "more than ", counts.back(), " items are given"});
    }
    if (closed) {
      counts.pop_back();
      if (!counts.empty()) in.Consume(',');
      continue;
    }
    ++counts.back();
    if (counts.size() < shape.rank()) {
      in.Expect('{');
      counts.push_back(0);
    } else {
      ParseElement(in, shape.type(), element);
      element += ByteWidth(shape.type());
      in.Consume(',');
    }
  }
}

// Not inlined, so that its counts are not in each frame of the recursion.
[[gnu::noinline]] Literal ParseArray(Scanner& in, ShapeParser& shapes, Shape shape) {
  const char* start = in.Position();
  if (!shape.valid() || (in.Peek() != '(' && shapes.AtShape())) {
    const Shape written = shapes.ParseBeforeValues();
    if (shape.valid() && !SameBounds(shape, written)) {
      in.Fail(start, {"expected a value of ", shape, ", found one of ", written});
    }
    shape = written;
  }
  if (!shape.is_bounded()) in.Fail(start, {"a constant cannot have the shape ", shape});
  RefuseElided(in);
  if (shape.is_token()) {
    in.ConsumeWord("token");
    return {shape, nullptr};
  }
  // Each element takes at least a byte of text.
  if (static_cast<uint64_t>(shape.element_count()) > in.Rest().size()) {
    in.Fail(start, {"the text ends before the ", shape.element_count(), " values of ", shape});
  }
  std::byte* data = in.ok() ? AllocateElements(in.arena(), shape) : nullptr;
  if (data == nullptr) return {};
  if (shape.rank() == 0) {
    ParseElement(in, shape.type(), data);
  } else {
    ParseRows(in, shape, data);
  }
  return {shape.WithDynamicDims(0), data};
}

Literal ParseNested(Scanner& in, ShapeParser& shapes, Shape shape, Vector<Literal>& open,
                    int depth) {
  if (shape.valid() ? !shape.is_tuple() : in.Peek() != '(') return ParseArray(in, shapes, shape);
  const char* start = in.Position();
  RefuseElided(in);
  in.Expect('(');
  if (depth == kMaxTupleDepth) {
    in.Fail(start, {"tuples are nested deeper than the limit of ", kMaxTupleDepth});
  }
  const int first = open.size();
  for (int i = 0; in.HasItem(i, ')'); ++i) {
    if (shape.valid() && i == shape.tuple_size()) in.FailExpecting("no more elements");
    const Shape element = i < shape.tuple_size() ? shape.element(i) : Shape();
    open.push_back(ParseNested(in, shapes, element, open, depth + 1));
  }
  const List<Literal> elements = open.list().from(first);
  if (elements.size() < shape.tuple_size()) in.Fail(start, {"too few elements for ", shape});
  if (!in.ok()) return {};
  const Literal tuple = in.Take(start, Literal::Tuple(in.arena(), elements));
  open.truncate(first);
  return tuple;
}

// Older versions of XLA put a tuple's whole shape in front of it.
void SkipTupleShape(Scanner& in, ShapeParser& shapes, Shape shape) {
  const char* start = in.Position();
  in.SkipNested('(', ')');
  const bool has_shape = in.Peek() == '(';
  in.MoveTo(start);
  if (has_shape && !SameBounds(shapes.Parse(), shape)) {
    in.Fail(start, {"expected a value of ", shape});
  }
}

}  // namespace

Literal ParseLiteral(Scanner& in, ShapeParser& shapes, Shape shape) {
  if (shape.is_tuple() && in.Peek() == '(') SkipTupleShape(in, shapes, shape);
  TempArena temp(in.arena());
  Vector<Literal> open(temp);
  const Literal literal = ParseNested(in, shapes, shape, open, 0);
  return in.ok() ? literal : Literal();
}

}  // namespace picohlo
