#include "passes/dynamic/bind_sizes.h"

#include "passes/dynamic/support/leaves.h"
#include "passes/dynamic/support/size_builder.h"

namespace picohlo {
namespace {

// Not valid() if there is none.
Shape LeafOfParameter(const Computation& entry, int number, int leaf) {
  Shape found;
  if (number < 0 || number >= entry.parameter_count()) return found;
  int index = 0;
  entry.parameter(number)->shape().ForEachLeaf([&](Shape shape) {
    if (index++ == leaf) found = shape;
  });
  return found;
}

Status Check(const Computation& entry, const SizeBinding& binding) {
  if (LeafOfParameter(entry, binding.size_parameter, binding.size_leaf) != dynamic::kSizeShape) {
    return InvalidArgument(entry.arena(), "the entry has no s32[] parameter ",
                           binding.size_parameter, " to bind as a size");
  }
  const Shape target = LeafOfParameter(entry, binding.target_parameter, binding.target_leaf);
  if (binding.dimension < 0 || binding.dimension >= target.rank() || !target.is_bounded()) {
    return InvalidArgument(entry.arena(), "the entry has no parameter ", binding.target_parameter,
                           " with a bounded dimension ", binding.dimension, " to bind a size to");
  }
  return OkStatus();
}

Status Bind(Computation& entry, const SizeBinding& binding) {
  Instruction* target = entry.parameter(binding.target_parameter);
  Instruction* holder = entry.parameter(binding.size_parameter);
  entry.MoveBefore(target, entry.first());
  entry.MoveBefore(holder, entry.first());
  dynamic::SizeBuilder b(dynamic::After(target));
  const Shape whole = dynamic::WithMasks(b, target->shape(), [&](Shape shape, int leaf) {
    const DimMask bound = DimMask{leaf == binding.target_leaf} << binding.dimension;
    return shape.dynamic_dims() & ~bound;
  });
  PICOHLO_RETURN_IF_ERROR(b.status());
  target->set_shape(whole);
  return dynamic::Interpose(b, target, [&] {
    Instruction* size = nullptr;
    dynamic::MapLeaves(b, holder, [&](Instruction* value, int leaf) {
      if (leaf == binding.size_leaf) size = value;
      return value;
    });
    return dynamic::MapLeaves(b, target, [&](Instruction* value, int leaf) {
      if (leaf != binding.target_leaf) return value;
      Instruction* sized = b.WithSize(value, binding.dimension, size);
      if (b.ok()) sized->set_name(target->name());
      return sized;
    });
  });
}

}  // namespace

Status BindSizes(Module& module, List<SizeBinding> bindings) {
  for (const SizeBinding& binding : bindings) {
    PICOHLO_RETURN_IF_ERROR(Check(*module.entry(), binding));
    PICOHLO_RETURN_IF_ERROR(Bind(*module.entry(), binding));
  }
  return OkStatus();
}

}  // namespace picohlo
