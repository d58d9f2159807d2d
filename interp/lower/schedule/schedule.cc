#include "interp/lower/schedule/schedule.h"

#include <algorithm>

namespace picohlo {
namespace {

// It bounds all buffers together, so that no sum of sizes overflows.
constexpr int64_t kMaxTotalBytes = int64_t{1} << 61;

}  // namespace

Schedule::Schedule(List<const KernelFamily*> families, const LowerOptions& options,
                   const Destination& destination, Arena& temp, Arena& persistent)
    : families_(families),
      options_(options),
      image_(destination.target, temp),
      host_isa_(destination.host_isa),
      temp_(temp),
      persistent_(persistent),
      steps_(temp),
      callee_steps_(temp),
      buffers_(temp),
      callee_buffers_(temp),
      bindings_(temp),
      jumps_(temp),
      calls_(temp),
      image_calls_(temp) {
  poison_.first_member = poison_.last_member = &poison_;
}

const void* Schedule::TableOf(FamilyId id) const {
  for (const KernelFamily* family : families_) {
    if (family->id == id) return family->table;
  }
  return nullptr;
}

void Schedule::NoteUse(FamilyId id) const {
  if (options_.on_family) options_.on_family(FamilyName(id));
}

const void* Schedule::RequireTable(FamilyId id) {
  const void* table = TableOf(id);
  if (table != nullptr) NoteUse(id);
  if (table != nullptr || !ok()) return table;
  status_ =
      Unimplemented(temp_, "a kernel is missing: add @picohlo//interp/kernels:", FamilyName(id),
                    " to the deps, and ", FamilyConstant{id}, " to the families");
  if (source_ != nullptr) status_ = Prefixed(temp_, status_, *source_, ": ");
  return nullptr;
}

int Schedule::TaskCount(int64_t work) const {
  return in_callee() ? 1 : std::clamp<int64_t>(work / kMinWorkPerTask, 1, options_.threads);
}

Status Schedule::status() const {
  if (persistent_.exhausted()) return Prefixed(temp_, persistent_.status(), "persistent ");
  return temp_.exhausted() ? temp_.status() : status_;
}

void Schedule::Update(Status status) {
  if (status_.ok()) status_ = status;
}

Status Schedule::Fail(StatusCode code, List<Piece> pieces) {
  if (ok()) status_ = temp_.Fail(code, pieces);
  return status();
}

Buffer* Schedule::NewBuffer(int64_t bytes, int alignment) {
  return NewBufferAt(Buffer::Home::kWorkspace, {}, bytes, alignment);
}

Buffer* Schedule::NewBufferAt(Buffer::Home home, Address address, int64_t bytes, int alignment) {
  if (bytes < 0 || bytes > std::min<int64_t>(target().max_bytes(), kMaxTotalBytes - total_bytes_)) {
    Update(ResourceExhausted(*this, "an array of ", bytes, " bytes is too large for the target"));
  }
  Buffer* buffer = ok() ? temp_.New<Buffer>() : nullptr;
  if (buffer == nullptr || !buffers_.push_back(buffer)) return &poison_;
  total_bytes_ += bytes;
  buffer->bytes = bytes;
  buffer->alignment = alignment;
  buffer->home = home;
  buffer->address = address;
  buffer->first_member = buffer->last_member = buffer;
  if (in_callee()) callee_buffers_.push_back(buffer);
  return buffer;
}

bool Schedule::AppendDraft(Draft draft, std::string_view kernel_name, int64_t flops) {
  if (!ok()) return false;
  draft.info = {kernel_name, {}, flops, draft.info.bytes};
  if (source_ != nullptr) {
    draft.info.source = source_->source().empty() ? source_->name() : source_->source();
  }
  Advance();
  draft.info.time = position_;
  return (in_callee() ? callee_steps_ : steps_).push_back(draft);
}

bool Schedule::Append(Step step, const Instruction* source, std::string_view kernel_name,
                      int64_t flops) {
  if (source != nullptr) source_ = source;
  if (!AppendDraft({.step = step}, kernel_name, flops)) return false;
  if (source == nullptr || in_callee()) return true;
  for (Buffer* buffer : callee_buffers_) Touch(buffer);
  callee_buffers_.clear();
  return true;
}

void Schedule::Copy(Region from, Region to, int64_t bytes) {
  if (bytes == 0 || !AppendDraft({.from = from, .to = to, .copied_bytes = bytes}, "copy", 0))
    return;
  CountBytes(2 * bytes);
  Touch(from.buffer);
  Touch(to.buffer);
  if (bytes == from.buffer->bytes && bytes == to.buffer->bytes) {
    AllowOverwrite(to.buffer, from.buffer);
  }
}

void Schedule::Bind(Address& address, Region region) {
  if (!ok()) return;
  Touch(region.buffer);
  bindings_.push_back({&address, region});
}

void Schedule::BindInput(Address& address, Region region) {
  if (!ok() || region.buffer == nullptr) return;
  Bind(address, region);
  CountBytes(region.buffer->bytes - region.byte_offset);
}

void Schedule::BindPrefix(const NeededPrefix* needed, Prefix& prefix) {
  if (needed == nullptr) return;
  prefix = needed->prefix;
  BindInput(prefix.size, needed->size);
}

void Schedule::AllowOverwrite(Region result, Region operand) {
  if (ok() && result.byte_offset == 0 && operand.byte_offset == 0) {
    AllowOverwrite(result.buffer, operand.buffer);
  }
}

void Schedule::CountBytes(int64_t bytes) {
  if (ok() && !in_callee() && !steps_.empty()) steps_.back().info.bytes += bytes;
}

void Schedule::AllowOverwrite(Buffer* result, Buffer* operand) {
  if (!ok() || in_callee() || operand->home == Buffer::Home::kReadOnly) return;
  auto* link = temp_.New<Buffer::Predecessor>(Buffer::Predecessor{operand, result->predecessors});
  if (link != nullptr) result->predecessors = link;
}

void Schedule::Touch(Buffer* buffer) {
  if (!buffer->is_used()) buffer->first = position_;
  buffer->last = position_;
  for (const LoopSpan* loop = loop_; loop != nullptr && loop->first > buffer->first;
       loop = loop->outer) {
    buffer->read_in = loop;
  }
}

void Schedule::Advance() {
  if (!in_callee()) ++position_;
}

void Schedule::SetJump(int& target, int label) {
  target = label;
  // Steps of callees are never dropped or moved.
  if (!in_callee()) jumps_.push_back(&target);
}

int Schedule::AddCall(const BoundCall& call) {
  const CustomCallSite& site = call.site;
  image_calls_.push_back({image_.CopyText(site.target), image_.CopyText(site.backend_config),
                          image_.CopyShapes(site.operands), image_.CopyShapes(site.results),
                          static_cast<int64_t>(call.scratch_bytes)});
  calls_.push_back(call);
  return calls_.size() - 1;
}

void Schedule::BeginLoop() {
  Advance();
  auto* loop = temp_.New<LoopSpan>(LoopSpan{position_, position_, loop_});
  if (loop != nullptr) loop_ = loop;
}

void Schedule::EndLoop() {
  if (!ok()) return;
  loop_->last = position_;
  loop_ = loop_->outer;
}

void Schedule::BeginCallee() {
  Advance();
  ++callee_depth_;
}

}  // namespace picohlo
