#include "picohlo_names.h"

#include "hlo/base/vector.h"
#include "hlo/build/parameters.h"
#include "hlo/formats/file_kinds.h"
#include "hlo/formats/jax_export.h"
#include "hlo/text/write_text.h"

namespace picohlo {
namespace {

std::string_view NameOf(const Instruction& parameter) {
  return parameter.source().empty() ? WithoutNumber(parameter.name()) : parameter.source();
}

Status ResolveArrays(const Module& module, CompileOptions& options, Arena& arena, Arena& copies) {
  const List<NamedArray> named = options.named_weights;
  const List<NamedArray> examples = options.example_inputs;
  if ((!named.empty() && !options.weights.empty()) ||
      (!examples.empty() && !options.input_shapes.empty()) || !options.weight_positions.empty()) {
    return InvalidArgument(arena, "weights, and the shapes of inputs, go either by name or by ",
                           "position, not both");
  }
  TempArena temp(arena);
  PICOHLO_ASSIGN_OR_RETURN(List<Slot> slots, SlotsOf(module, temp));
  // Binding refuses too many.
  if (options.weights.size() > slots.size()) return OkStatus();
  slots = slots.from(options.weights.size());
  PICOHLO_ASSIGN_OR_RETURN(const List<Placement> placements,
                           MatchArrays(slots, named, examples, !examples.empty(), arena));
  Vector<InputArray> weights(arena);
  Vector<int> positions(arena);
  Vector<InputShape> shapes(arena);
  for (int i = 0; i < slots.size(); ++i) {
    const auto [is_weight, array] = placements[i];
    const Shape shape = slots[i].shape;
    if (is_weight) {
      const bool is_needed = array >= 0 && !slots[i].is_unused;
      weights.push_back(is_needed ? Aligned(named[array], shape, copies) : InputArray());
      positions.push_back(i);
    } else {
      shapes.push_back({array >= 0 && !shape.is_bounded() ? examples[array].dims : Dims()});
    }
  }
  if (copies.exhausted()) return Prefixed(arena, copies.status(), "for unaligned weights, ");
  if (!named.empty()) {
    options.weights = weights;
    options.weight_positions = positions;
  }
  for (const InputShape& shape : shapes) {
    if (!shape.dims.empty()) options.input_shapes = shapes;
  }
  return arena.status();
}

Status ResolveBounds(const Module& module, std::string_view text, CompileOptions& options,
                     Arena& arena) {
  if (KindOfFile(text) != FileKind::kJaxExport) {
    return InvalidArgument(arena, "only a jax.export artifact has names for its symbolic sizes; ",
                           "bound a dimension by its position instead");
  }
  TempArena temp(arena);
  PICOHLO_ASSIGN_OR_RETURN(const JaxExport exported, ReadJaxExport(text, temp));
  const int tokens = module.entry()->parameter_count() - exported.arguments.size();
  Vector<DynamicMark> marks(arena);
  marks.append(options.dynamic_marks);
  for (const SizeBound& bound : options.size_bounds) {
    bool is_known = false;
    for (int i = 0; i < exported.arguments.size(); ++i) {
      const ExportedArray& argument = exported.arguments[i];
      for (int d = 0; d < argument.sizes.size(); ++d) {
        if (!argument.shape.is_dynamic_dim(d) || argument.sizes[d] != bound.name) continue;
        marks.push_back({tokens + i, d, bound.bound});
        is_known = true;
      }
    }
    if (!is_known) {
      return InvalidArgument(arena, "no argument has a dimension of the symbolic size ",
                             CutName(bound.name));
    }
  }
  options.dynamic_marks = marks;
  return arena.status();
}

}  // namespace

StatusOr<List<Slot>> SlotsOf(const Module& module, Arena& arena) {
  Vector<Slot> slots(arena);
  for (const Instruction* parameter : module.entry()->parameters()) {
    const Shape whole = parameter->shape();
    const std::string_view name = NameOf(*parameter);
    if (whole.is_array()) {
      slots.push_back({name, parameter->name(), whole, CanBeLeftOut(*parameter)});
      continue;
    }
    int leaf = 0;
    whole.ForEachLeaf([&](Shape shape) {
      const auto write = [&](TextWriter& out) { out << CutName(name) << '.' << leaf; };
      if (shape.is_array()) slots.push_back({WriteText(arena, write), {}, shape});
      ++leaf;
    });
  }
  PICOHLO_RETURN_IF_ERROR(arena.status());
  return slots.list();
}

StatusOr<CompileOptions> ResolveNames(const Module& module, std::string_view text,
                                      const CompileOptions& options, Arena& arena, Arena& copies) {
  CompileOptions resolved = options;
  if (!options.named_weights.empty() || !options.example_inputs.empty()) {
    PICOHLO_RETURN_IF_ERROR(ResolveArrays(module, resolved, arena, copies));
  }
  if (!options.size_bounds.empty()) {
    PICOHLO_RETURN_IF_ERROR(ResolveBounds(module, text, resolved, arena));
  }
  resolved.named_weights = resolved.example_inputs = {};
  resolved.size_bounds = {};
  return resolved;
}

void NameInputs(Module& module) {
  for (Instruction* parameter : module.entry()->parameters()) {
    const std::string_view name = parameter->name();
    if (parameter->shape().is_tuple()) {
      // Binding names the leaves after it.
      parameter->set_name(NameOf(*parameter));
      parameter->set_source({});
      continue;
    }
    if (!parameter->source().empty()) {
      parameter->set_name(parameter->source());
      parameter->set_source(name);
    }
    if (CanBeLeftOut(*parameter)) parameter->set_source(kUnusedInput);
  }
}

}  // namespace picohlo
