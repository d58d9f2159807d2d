#include "passes/bounding/parameters.h"

namespace picohlo::bounding {
namespace {

// The dimensions as JAX spells them, with a variable in the place of one.
struct Specification {
  Dims dims;
  int symbolic;
};

void AppendTo(TextWriter& out, const Specification& specification) {
  for (int d = 0; d < specification.dims.size(); ++d) {
    if (d > 0) out << ", ";
    if (d == specification.symbolic) {
      out << 'n';
    } else if (specification.dims[d] == kUnbounded) {
      out << 'd' << d;
    } else {
      out << specification.dims[d];
    }
  }
}

Status CheckMark(const Computation& entry, const DynamicMark& mark, Arena& arena) {
  if (mark.parameter < 0 || mark.parameter >= entry.parameter_count()) {
    return InvalidArgument(arena, "there is no parameter ", mark.parameter, " to bound");
  }
  const Shape shape = entry.parameter(mark.parameter)->shape();
  const auto refuse = [&](const auto&... why) {
    return InvalidArgument(arena, "dimension ", mark.dimension, " of parameter ", mark.parameter,
                           ", ", shape, ", ", why...);
  };
  if (mark.dimension < 0 || mark.dimension >= shape.rank()) return refuse("does not exist");
  if (!shape.is_dynamic_dim(mark.dimension)) {
    return refuse(
        "is static, and only a symbolic one can be bounded. Export it as StableHLO with "
        "jax.export.export(jax.jit(f))(jax.ShapeDtypeStruct(jax.export.symbolic_shape(\"",
        Specification{shape.dims(), mark.dimension}, "\"), dtype)).mlir_module()");
  }
  if (shape.dim(mark.dimension) != kUnbounded) return refuse("has a bound already");
  if (mark.bound < 1 || mark.bound > INT32_MAX) {
    return refuse("needs a bound from 1 to ", INT32_MAX, ", as in PARAM:DIM=BOUND");
  }
  return OkStatus();
}

// Adds the `?` dimensions of an array parameter.
void Describe(const Instruction& parameter, const InputShape& input, List<DynamicMark> marks,
              Constraints& constraints) {
  const Shape shape = parameter.shape();
  if (shape.is_scalar() && CanHoldSizes(shape.type()) && input.values.size() == 1) {
    constraints.SetValue(parameter, input.values[0]);
  }
  for (int d = 0; d < shape.rank(); ++d) {
    if (shape.dim(d) != kUnbounded) continue;
    Dimension dimension = {&parameter, d};
    if (d < input.dims.size() && input.dims[d] <= INT32_MAX) dimension.given = input.dims[d];
    for (const auto [number, index, bound] : marks) {
      if (number != parameter.Get(attr::kParameterNumber) || index != d) continue;
      dimension.mark = dimension.mark < 0 ? bound : std::min(dimension.mark, bound);
    }
    constraints.dimensions().push_back(dimension);
  }
}

}  // namespace

StatusOr<List<InputShape>> BoundParameters(const Computation& entry, List<DynamicMark> marks,
                                           List<InputShape> inputs, Constraints& constraints,
                                           Arena& arena) {
  for (const DynamicMark& mark : marks) PICOHLO_RETURN_IF_ERROR(CheckMark(entry, mark, arena));
  Vector<InputShape> shapes(arena);
  shapes.append(inputs);
  int* positions = arena.NewArray<int>(entry.parameter_count());
  for (int i = 0, next = 0; i < entry.parameter_count() && !arena.exhausted(); ++i) {
    const Instruction& parameter = *entry.parameter(i);
    positions[i] = next;
    parameter.shape().ForEachLeaf([&](Shape leaf) {
      if (leaf.is_array() && ++next > shapes.size()) shapes.push_back({});
    });
    if (parameter.shape().is_array() && !arena.exhausted()) {
      Describe(parameter, shapes[positions[i]], marks, constraints);
    }
  }
  PICOHLO_RETURN_IF_ERROR(arena.status());
  constraints.Solve();
  PICOHLO_RETURN_IF_ERROR(arena.status());

  for (const Dimension& dimension : constraints.dimensions()) {
    const Shape declared = dimension.parameter->shape();
    const int64_t number = dimension.parameter->Get(attr::kParameterNumber);
    if (!dimension.range.fits_s32()) {
      return InvalidArgument(arena, "dimension ", dimension.index, " of parameter ", number, ", ",
                             declared, ", needs a bound of its own, or a size among the inputs");
    }
    Dims& given = shapes[positions[number]].dims;
    const Dims present = given.empty() ? declared.dims() : given;
    // Refinement refuses a wrong rank.
    if (dimension.index >= present.size() || present.size() > kMaxRank) continue;
    DimVector dims = present;
    dims[dimension.index] = dimension.mark >= 0 ? dimension.mark : dimension.range.most;
    given = arena.Copy(dims.list());
  }
  PICOHLO_RETURN_IF_ERROR(arena.status());
  return shapes.list();
}

}  // namespace picohlo::bounding
