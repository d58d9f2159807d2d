#include "interp/runtime/program.h"

#include <algorithm>
#include <cstring>

#include "hlo/base/float_environment.h"
#include "hlo/types/broadcast.h"
#include "hlo/types/stray_bits.h"
#include "interp/api/collectives.h"
#include "interp/runtime/overlap.h"

namespace picohlo {
namespace {

uintptr_t AlignUp(uintptr_t address, size_t alignment) {
  return (address + alignment - 1) & ~uintptr_t{alignment - 1};
}

Status CheckArray(Frame& frame, const char* role, int index, const ArrayInfo& info,
                  const void* data, size_t bytes, int64_t wanted) {
  if (bytes != static_cast<uint64_t>(wanted)) {
    return InvalidArgument(frame, role, index, " (", info.name, ") is ", info.shape, ", ", wanted,
                           " bytes, but ", bytes, " were given");
  }
  const auto alignment = static_cast<uintptr_t>(ByteWidth(RealType(info.shape.type())));
  if (bytes > 0 &&
      (data == nullptr || (reinterpret_cast<uintptr_t>(data) & (alignment - 1)) != 0)) {
    return InvalidArgument(frame, role, index, " (", info.name, ") is null, or not aligned to ",
                           alignment, " bytes");
  }
  return OkStatus();
}

Status CheckInput(Frame& frame, int index, const ArrayInfo& info, const InputArray& input) {
  const bool is_static = info.shape.is_static();
  const int64_t count = is_static ? info.shape.element_count() : CheckedCount(input.dims);
  if (count < 0 || ((!is_static || !input.dims.empty()) && !Admits(info.shape, input.dims))) {
    return InvalidArgument(frame, "input ", index, " (", info.name, ") is ", info.shape,
                           ", but was given the dimensions ", input.dims);
  }
  return CheckArray(frame, "input ", index, info, input.data, input.bytes,
                    count * ByteWidth(info.shape.type()));
}

// The step that writes an unbounded output checks its room.
Status CheckOutput(Frame& frame, int index, const ArrayInfo& info, const OutputArray& output) {
  int64_t wanted = info.shape.is_bounded() ? info.shape.byte_size() : 0;
  if (!info.shape.is_static()) {
    if (output.dims == nullptr) {
      return InvalidArgument(frame, "output ", index, " (", info.name, ") is ", info.shape,
                             ", so it needs `dims`");
    }
    if (output.bytes > static_cast<uint64_t>(wanted)) wanted = static_cast<int64_t>(output.bytes);
  } else if (output.dims != nullptr) {
    *output.dims = info.shape.dims();
  }
  return CheckArray(frame, "output ", index, info, output.data, output.bytes, wanted);
}

// A kernel may write a result before it has read all its operands. With the outputs sorted by
// address, each array needs one comparison. `order` has room for a number for each output.
Status CheckOverlaps(Frame& frame, List<ArrayInfo> input_infos, uintptr_t* order) {
  const auto output = [&](uintptr_t i) -> const OutputArray& {
    return frame.outputs[static_cast<int>(i)];
  };
  uintptr_t* end = order;
  for (int i = 0; i < frame.outputs.size(); ++i) {
    if (frame.outputs[i].bytes > 0) *end++ = i;
  }
  // A heap sort is smaller in code than std::sort, and does not recurse.
  const auto is_lower = [&](uintptr_t a, uintptr_t b) {
    return StartOf(output(a)) < StartOf(output(b));
  };
  std::make_heap(order, end, is_lower);
  std::sort_heap(order, end, is_lower);
  for (const uintptr_t* at = order; at + 1 < end; ++at) {
    if (Overlap(output(at[0]), output(at[1]))) {
      return InvalidArgument(frame, "output ", at[0], " overlaps output ", at[1]);
    }
  }
  for (int i = 0; i < frame.inputs.size(); ++i) {
    const InputArray& input = frame.inputs[i];
    const int alias = input_infos[i].alias;
    if (alias >= 0 && input.data == frame.outputs[alias].data) continue;
    const uintptr_t* next = std::partition_point(order, end, [&](uintptr_t other) {
      return StartOf(output(other)) + output(other).bytes <= StartOf(input);
    });
    if (next != end && Overlap(input, output(*next))) {
      return InvalidArgument(frame, "output ", *next, " overlaps input ", i, " (",
                             input_infos[i].name,
                             "); only a donated input may be the very memory of its output");
    }
  }
  return OkStatus();
}

}  // namespace

StatusOr<DimVector> Program::OutputDims(int output, List<InputArray> inputs) const {
  if (output < 0 || output >= outputs_.size() || inputs.size() != inputs_.size()) {
    return Status(StatusCode::kInvalidArgument, "no such output, or the wrong number of inputs");
  }
  const ArrayInfo& info = outputs_[output];
  if (info.shape.is_bounded()) return DimVector(info.shape.dims());
  DimVector dims = info.broadcast_dims;
  bool is_valid = true;
  for (const int input : info.broadcast_inputs) {
    const Dims given = inputs[input].dims;
    is_valid = is_valid && Admits(inputs_[input].shape, given) && CheckedCount(given) >= 0 &&
               BroadcastWith(dims, given);
  }
  if (is_valid && CheckedCount(dims) >= 0) return dims;
  return Status(StatusCode::kInvalidArgument, "the inputs' dimensions do not broadcast");
}

Status Program::CheckArguments(List<InputArray> inputs, List<OutputArray> outputs,
                               Frame& frame) const {
  const Collectives* link = frame.options().collectives;
  const int partition = image().partition;
  if (partition != -1 && link != nullptr && link->partition() != partition) {
    return InvalidArgument(frame, "the program is for partition ", partition,
                           ", but `collectives` is the link of partition ", link->partition());
  }
  if (inputs.size() != inputs_.size() || outputs.size() != outputs_.size()) {
    return InvalidArgument(frame, "the program has ", inputs_.size(), " inputs and ",
                           outputs_.size(), " outputs, but ", inputs.size(), " and ",
                           outputs.size(), " were given");
  }
  for (int i = 0; i < inputs.size(); ++i) {
    PICOHLO_RETURN_IF_ERROR(CheckInput(frame, i, inputs_[i], inputs[i]));
    if (image().padded_inputs == 0 &&
        HasStrayBits(inputs_[i].shape.type(), inputs[i].data, inputs[i].bytes)) {
      return InvalidArgument(frame, "input ", i, " (", inputs_[i].name, ")", kStrayBitsError);
    }
  }
  for (int i = 0; i < outputs.size(); ++i) {
    PICOHLO_RETURN_IF_ERROR(CheckOutput(frame, i, outputs_[i], outputs[i]));
  }
  return OkStatus();
}

Status Program::Run(List<InputArray> inputs, List<OutputArray> outputs,
                    std::span<std::byte> workspace, const RunOptions& options) const {
  return RunObserved(inputs, outputs, workspace, options, {});
}

Status Program::RunObserved(List<InputArray> inputs, List<OutputArray> outputs,
                            std::span<std::byte> workspace, const RunOptions& options,
                            FunctionRef<void(int)> after_step) const {
  if (options.collectives != nullptr) options.collectives->Watch(options.cancel);
  // However it ends, the other partitions must hear of it.
  const auto end = [&](Status status) {
    return options.collectives != nullptr ? options.collectives->Agree(status) : status;
  };
  if (workspace.size() < kMessageBytes) {
    return end({StatusCode::kResourceExhausted, "the workspace is smaller than workspace_bytes()"});
  }
  // Before anything is written there, even the text of an error.
  const InputArray used = {workspace.data(), std::min(workspace.size(), workspace_bytes())};
  bool overlaps = Overlap(used, InputArray{this, sizeof(*this)}) ||
                  Overlap(used, InputArray{&image(), image().bytes});
  for (const InputArray& input : inputs) overlaps |= Overlap(used, input);
  for (const OutputArray& output : outputs) overlaps |= Overlap(used, output);
  if (overlaps) {
    return end({StatusCode::kInvalidArgument, "the workspace overlaps an array or the program"});
  }
  auto* message = reinterpret_cast<char*>(workspace.data());
  if (workspace.size() < workspace_bytes()) {
    return end(FormatStatus(message, StatusCode::kResourceExhausted,
                            {"the workspace has ", workspace.size(),
                             " bytes, but the program needs ", workspace_bytes()}));
  }
  auto* spaces = reinterpret_cast<uintptr_t*>(
      AlignUp(reinterpret_cast<uintptr_t>(message + kMessageBytes), alignof(uintptr_t)));
  Frame frame(code_, spaces, message, options);
  frame.inputs = inputs;
  frame.outputs = outputs;
  // The table of spaces is not filled yet, so the check may sort in it.
  if (!CheckArguments(inputs, outputs, frame).ok() || !CheckOverlaps(frame, inputs_, spaces).ok()) {
    return end(frame.status());
  }

  uintptr_t* space = spaces + Address::kFirstArgument;
  for (const InputArray& input : inputs) *space++ = reinterpret_cast<uintptr_t>(input.data);
  for (const OutputArray& output : outputs) *space++ = reinterpret_cast<uintptr_t>(output.data);
  spaces[Address::kNone] = 0;
  spaces[Address::kConstants] = reinterpret_cast<uintptr_t>(constants_);
  spaces[Address::kWorkspace] = AlignUp(reinterpret_cast<uintptr_t>(space), kDataAlignment);
  // The steps find a donated input in its output's memory.
  for (int i = 0; i < inputs.size(); ++i) {
    const int alias = inputs_[i].alias;
    if (alias >= 0 && inputs[i].bytes > 0 && outputs[alias].data != inputs[i].data) {
      std::memcpy(outputs[alias].data, inputs[i].data, inputs[i].bytes);
    }
  }

  const ScopedFloatEnvironment environment;
  if (after_step) {
    frame.RunObserved(image().first_step, image().steps.size(), after_step);
  } else {
    frame.Run(image().first_step, image().steps.size());
  }
  return end(frame.status());
}

}  // namespace picohlo
