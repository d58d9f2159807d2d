#include "interp/runtime/link.h"

namespace picohlo {
namespace {

List<ArrayInfo> Describe(const PartReader& parts, ImageList<ImageArray> arrays, Arena& arena) {
  auto* infos = arena.AllocateArray<ArrayInfo>(arrays.size());
  if (infos == nullptr) return {};
  for (ArrayInfo* info = infos; const ImageArray& array : parts.Get(arrays)) {
    *info++ = {parts.Get(array.name), parts.Get(array.shape), array.alias,
               parts.Get(array.broadcast_inputs), parts.Get(array.broadcast_dims)};
  }
  return {infos, arrays.size()};
}

}  // namespace

StatusOr<Program*> Link(const Image& image, const Links& links, Arena& arena) {
  const PartReader parts(&image);
  auto* program = arena.New<Program>();
  auto* function = arena.NewArray<AnyFunction>(image.imports.size() + 1);
  const List<ArrayInfo> inputs = Describe(parts, image.inputs, arena);
  const List<ArrayInfo> outputs = Describe(parts, image.outputs, arena);
  PICOHLO_RETURN_IF_ERROR(arena.status());
  program->code_ = {&image, function, links.calls};
  program->constants_ = links.constants;
  program->inputs_ = inputs;
  program->outputs_ = outputs;
  for (const Import& import : parts.Get(image.imports)) {
    const std::string_view name = parts.Get(import.kernel);
    ++function;
    for (const Kernel* kernel : links.kernels) {
      if (kernel->name == name) *function = kernel->find(image.target.isa(), import.variant);
    }
    if (*function == nullptr) {
      return Unimplemented(arena, "the image needs the kernel ", CutName(name),
                           ", which is not among the options' kernels");
    }
  }
  return program;
}

Status DescribeSteps(Program& program, Arena& arena) {
  const Image& image = program.image();
  const PartReader parts(&image);
  auto* info = arena.AllocateArray<StepInfo>(image.step_infos.size());
  if (info == nullptr) return arena.status();
  program.step_infos_ = {info, image.step_infos.size()};
  for (const ImageStepInfo& step : parts.Get(image.step_infos)) {
    *info++ = {parts.Get(step.kernel), parts.Get(step.source), step.flops, step.bytes,
               static_cast<int>(step.time)};
  }
  return OkStatus();
}

}  // namespace picohlo
