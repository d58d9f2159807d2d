// Schedule::Finish(): from drafts and lifetimes to an image.
#include <algorithm>

#include "interp/kernels/loop/movement.h"
#include "interp/lower/schedule/schedule.h"
#include "interp/plan/offsets.h"

namespace picohlo {
namespace {

// Whole cache lines for anything large enough to be read with vectors.
int PlannedAlignment(const Buffer& buffer) {
  return std::max(buffer.alignment, buffer.bytes >= 64 ? 64 : 8);
}

Address AddressOf(Region region) {
  Address address = Leader(*region.buffer).address;
  address.offset += region.byte_offset;
  return address;
}

ImageList<BufferInfo> Describe(List<Lifetime> lifetimes, ImageWriter& image) {
  ImageList<BufferInfo> list;
  BufferInfo* infos = image.NewList(list, lifetimes.size());
  for (int i = 0; i < list.size(); ++i) {
    const Lifetime& life = lifetimes[i];
    infos[i] = {life.first_step, life.last_step, life.offset, life.bytes};
  }
  return list;
}

}  // namespace

void Schedule::JoinBuffers() {
  for (Buffer* buffer : buffers_) {
    if (buffer->read_in != nullptr) buffer->last = std::max(buffer->last, buffer->read_in->last);
  }
  // Copies first: a join that saves one is worth more than one that only saves memory.
  for (Draft& draft : steps_) {
    if (draft.copied_bytes > 0 && draft.copied_bytes == draft.from.buffer->bytes &&
        draft.copied_bytes == draft.to.buffer->bytes &&
        TryJoin(*draft.from.buffer, *draft.to.buffer)) {
      draft.copied_bytes = 0;
    }
  }
  for (Buffer* buffer : buffers_) {
    for (const Buffer::Predecessor* p = buffer->predecessors; p != nullptr; p = p->next) {
      if (p->buffer->last == buffer->first && TryJoin(*p->buffer, *buffer)) break;
    }
  }
}

Status Schedule::PlaceBuffers(Image& header) {
  const auto is_planned = [](const Buffer& buffer) {
    return buffer.joined_to == nullptr && buffer.home == Buffer::Home::kWorkspace &&
           buffer.is_used();
  };
  Vector<Lifetime> lifetimes(temp_);
  lifetimes.reserve(buffers_.size());
  for (const Buffer* buffer : buffers_) {
    if (!is_planned(*buffer)) continue;
    Lifetime life = {buffer->first, buffer->last, buffer->bytes, PlannedAlignment(*buffer)};
    for (const Buffer* member = buffer->first_member; member; member = member->next_member) {
      if (!member->is_used()) continue;
      life.first_step = std::min(life.first_step, member->first);
      life.last_step = std::max(life.last_step, member->last);
    }
    lifetimes.push_back(life);
  }
  PICOHLO_RETURN_IF_ERROR(status());
  PICOHLO_ASSIGN_OR_RETURN(const PlanSize plan,
                           AssignOffsets({lifetimes.begin(), lifetimes.end()}, temp_));
  const int64_t overhead = WorkspaceOverhead(header.inputs.size() + header.outputs.size());
  if (plan.bytes > target().max_bytes() - overhead) {
    return ResourceExhausted(*this, "a workspace of ", plan.bytes,
                             " bytes is too large for the target");
  }
  header.workspace_bytes = plan.bytes + overhead;
  header.workspace_lower_bound = plan.lower_bound + overhead;
  if (options_.describe_steps) header.buffer_infos = Describe(lifetimes.list(), image_);

  const Lifetime* life = lifetimes.begin();
  for (Buffer* buffer : buffers_) {
    if (!is_planned(*buffer)) continue;
    buffer->address = {Address::kWorkspace, life++->offset};
  }
  for (const Binding& binding : bindings_) *binding.address = AddressOf(binding.region);
  return OkStatus();
}

Step Schedule::MakeStep(const Draft& draft) {
  if (draft.copied_bytes == 0) return draft.step;
  Step step;
  if (CopyBytes* copy = image_.NewStep(kCopyBytesKernel, 0, step)) {
    *copy = {AddressOf(draft.from), AddressOf(draft.to), draft.copied_bytes};
  }
  return step;
}

Status Schedule::PlaceSteps(Image& header) {
  const auto stays = [](const Draft& draft) { return draft.step.run || draft.copied_bytes > 0; };
  int* index_of_label = temp_.AllocateArray<int>(steps_.size() + 1);
  if (index_of_label == nullptr) return status();
  int count = callee_steps_.size();
  for (int label = 0; label <= steps_.size(); ++label) {
    index_of_label[label] = count;
    if (label < steps_.size() && stays(steps_[label])) ++count;
  }
  for (int* target : jumps_) *target = index_of_label[*target];

  header.first_step = callee_steps_.size();
  Step* step = image_.NewList(header.steps, count);
  ImageStepInfo* info =
      image_.NewList(header.step_infos, options_.describe_steps ? count - header.first_step : 0);
  PICOHLO_RETURN_IF_ERROR(status());
  for (const Draft& draft : callee_steps_) *step++ = MakeStep(draft);
  for (const Draft& draft : steps_) {
    if (!stays(draft)) continue;
    *step++ = MakeStep(draft);
    if (!options_.describe_steps) continue;
    const StepInfo& said = draft.info;
    *info++ = {image_.CopyText(said.kernel), image_.CopyText(CutName(said.source)), said.flops,
               said.bytes, said.time};
  }
  return status();
}

StatusOr<const Image*> Schedule::Finish(Links& links) {
  Image& header = *image_.header();
  header.calls = image_.Copy(image_calls_.list());
  header.padded_inputs = options_.padded_inputs ? 1 : 0;
  JoinBuffers();
  PICOHLO_RETURN_IF_ERROR(PlaceBuffers(header));
  PICOHLO_RETURN_IF_ERROR(PlaceSteps(header));
  const Image* image = image_.Finish(persistent_);
  links.kernels = image_.kernels();
  links.calls = persistent_.Copy(calls_.list()).data();
  PICOHLO_RETURN_IF_ERROR(status());
  return image;
}

}  // namespace picohlo
