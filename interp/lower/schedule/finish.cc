// Schedule::Finish(): from drafts and lifetimes to a Program.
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
  address.offset += static_cast<uintptr_t>(region.byte_offset);
  return address;
}

List<BufferInfo> Describe(List<Lifetime> lifetimes, Arena& arena) {
  auto* infos = arena.AllocateArray<BufferInfo>(lifetimes.size());
  if (infos == nullptr) return {};
  for (BufferInfo* info = infos; const Lifetime& life : lifetimes) {
    *info++ = {life.first_step, life.last_step, life.offset, life.bytes};
  }
  return {infos, lifetimes.size()};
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

Status Schedule::PlaceBuffers(Program& program, int argument_count) {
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
  const auto overhead = static_cast<int64_t>(Program::WorkspaceOverhead(argument_count));
  if (plan.bytes > PTRDIFF_MAX - overhead) {
    return ResourceExhausted(*this, "a workspace of ", plan.bytes,
                             " bytes is too large for this machine");
  }
  program.workspace_bytes_ = plan.bytes + overhead;
  program.workspace_lower_bound_ = plan.lower_bound + overhead;
  if (options_.describe_steps) program.buffer_infos_ = Describe(lifetimes, persistent_);

  const Lifetime* life = lifetimes.begin();
  for (Buffer* buffer : buffers_) {
    if (!is_planned(*buffer)) continue;
    buffer->address = {Address::kWorkspace, static_cast<uintptr_t>(life++->offset)};
  }
  for (const Binding& binding : bindings_) *binding.address = AddressOf(binding.region);
  return OkStatus();
}

Step Schedule::MakeStep(const Draft& draft) {
  if (draft.copied_bytes == 0) return draft.step;
  const CopyBytes copy = {AddressOf(draft.from), AddressOf(draft.to),
                          static_cast<size_t>(draft.copied_bytes)};
  const auto run = [](const void* params, Frame& frame) {
    RunCopyBytes(*static_cast<const CopyBytes*>(params), frame);
  };
  return {run, persistent_.New<CopyBytes>(copy)};
}

Status Schedule::PlaceSteps(Program& program) {
  const auto stays = [](const Draft& draft) {
    return draft.step.run != nullptr || draft.copied_bytes > 0;
  };
  int* index_of_label = temp_.AllocateArray<int>(steps_.size() + 1);
  if (index_of_label == nullptr) return status();
  int count = callee_steps_.size();
  for (int label = 0; label <= steps_.size(); ++label) {
    index_of_label[label] = count;
    if (label < steps_.size() && stays(steps_[label])) ++count;
  }
  for (int* target : jumps_) *target = index_of_label[*target];

  program.first_step_ = callee_steps_.size();
  program.step_count_ = count - program.first_step_;
  const int info_count = options_.describe_steps ? program.step_count_ : 0;
  auto* step = persistent_.AllocateArray<Step>(count);
  auto* info = persistent_.AllocateArray<StepInfo>(info_count);
  PICOHLO_RETURN_IF_ERROR(status());
  program.steps_ = step;
  program.step_infos_ = {info, info_count};
  for (const Draft& draft : callee_steps_) *step++ = MakeStep(draft);
  for (const Draft& draft : steps_) {
    if (!stays(draft)) continue;
    *step++ = MakeStep(draft);
    if (!options_.describe_steps) continue;
    *info = draft.info;
    info++->source = persistent_.CopyText(CutName(draft.info.source));
  }
  return status();
}

StatusOr<const Program*> Schedule::Finish(List<ArrayInfo> inputs, List<ArrayInfo> outputs,
                                          int partition) {
  auto* program = persistent_.New<Program>();
  PICOHLO_RETURN_IF_ERROR(status());
  program->inputs_ = inputs;
  program->outputs_ = outputs;
  program->partition_ = partition;
  program->padded_inputs_ = options_.padded_inputs;
  JoinBuffers();
  PICOHLO_RETURN_IF_ERROR(PlaceBuffers(*program, inputs.size() + outputs.size()));
  PICOHLO_RETURN_IF_ERROR(PlaceSteps(*program));
  return program;
}

}  // namespace picohlo
