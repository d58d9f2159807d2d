// The steps of a program in the making, and the buffers that they use.
#ifndef PICOHLO_INTERP_LOWER_SCHEDULE_SCHEDULE_H_
#define PICOHLO_INTERP_LOWER_SCHEDULE_SCHEDULE_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/vector.h"
#include "hlo/ir/module.h"
#include "interp/lower/schedule/buffer.h"
#include "interp/lower/schedule/image_writer.h"
#include "interp/lower/schedule/kernel_family.h"
#include "interp/lower/schedule/options.h"
#include "interp/runtime/link.h"

namespace picohlo {

// Steps are added in the order in which they lie in the program, and each has a position. A buffer
// is live from the first position that touches it to the last. Finish() then drops the copies whose
// two sides can share memory, plans the workspace and fills in every address and jump.
//
// It holds the sticky error of lowering. After one, its calls do nothing.
class Schedule {
 public:
  // Below this a task is over before another thread has woken up for it.
  static constexpr int64_t kMinWorkPerTask = 150'000;

  Schedule(List<const KernelFamily*> families, const LowerOptions& options,
           const Destination& destination, Arena& temp, Arena& persistent);

  const LowerOptions& options() const { return options_; }
  // A step's lists and tables go here.
  ImageWriter& image() { return image_; }
  Target target() const { return image_.target(); }
  Isa isa() const { return target().isa(); }
  // The instruction set for a kernel that lowering itself runs, such as a packer. That kernel must
  // write the same bytes with every instruction set.
  Isa host_isa() const { return host_isa_; }
  // It lasts until lowering ends.
  Arena& temp() const { return temp_; }
  // It is for the image, its constants and the sites of custom calls.
  Arena& persistent() const { return persistent_; }
  // How many tasks to split this much work into, counted in multiply-adds or moved elements.
  int TaskCount(int64_t work) const;

  List<const KernelFamily*> families() const { return families_; }
  // It gives null for a family that is not listed. Whoever then uses the family calls NoteUse().
  template <typename Table>
  const Table* FindFamily(FamilyKey<Table> key) const {
    return static_cast<const Table*>(TableOf(key.id));
  }
  void NoteUse(FamilyId id) const;
  // It notes the use. If the family is not listed, lowering fails with an error that names it.
  template <typename Table>
  const Table* RequireFamily(FamilyKey<Table> key) {
    return static_cast<const Table*>(RequireTable(key.id));
  }
  const void* RequireTable(FamilyId id);

  bool ok() const { return status_.ok() && !temp_.exhausted() && !persistent_.exhausted(); }
  Status status() const;
  void Update(Status status);
  Status Fail(StatusCode code, List<Piece> pieces);

  // They never give null.
  Buffer* NewBuffer(int64_t bytes, int alignment);
  Buffer* NewBufferAt(Buffer::Home home, Address address, int64_t bytes, int alignment);
  // It is aligned to 64 bytes, and lives from the first step that is bound to it to the last.
  Region NewScratch(int64_t bytes) { return {NewBuffer(bytes, kDataAlignment)}; }

  // The instruction that the steps from now on are reported under.
  void set_source(const Instruction* source) { source_ = source; }
  const Instruction* source() const { return source_; }

  // Adds a step, and gives its parameters to fill in, or null after an error. `name` is a string
  // literal, for reports.
  template <ImagePart Params>
  Params* AddStep(const StepKernel<Params>& kernel, std::string_view name, int64_t flops = 0) {
    Step step;
    Params* params = image_.NewStep(kernel, 0, step);
    return Append(step, nullptr, name, flops) ? params : nullptr;
  }
  // The same for a step that is reported under `source`, and may call the latest callees.
  template <ImagePart Params>
  Params* AddStep(const StepKernel<Params>& kernel, const Instruction& source,
                  std::string_view name, int64_t flops = 0, uint32_t variant = 0) {
    Step step;
    Params* params = image_.NewStep(kernel, variant, step);
    return Append(step, &source, name, flops) ? params : nullptr;
  }
  // A step that vanishes if it copies a whole buffer that can share the memory of `to`.
  void Copy(Region from, Region to, int64_t bytes);

  // The latest step reads, or writes and perhaps reads, this region. `address` is in a part of the
  // image, and is set when memory is planned. Scratch is an output.
  void BindInput(Address& address, Region region);
  void BindOutput(Address& address, Region region) { BindInput(address, region); }
  // Gives the latest step's `prefix` the value of `needed`, unless that is null.
  void BindPrefix(const NeededPrefix* needed, Prefix& prefix);
  // The same as BindInput(), for a caller that tells the reports itself how many bytes are used.
  void Bind(Address& address, Region region);
  void CountBytes(int64_t bytes);
  // The latest step, the first to write `result`, also works if that has the memory of `operand`.
  // They then share it if they are of one size, and nothing later reads `operand`.
  void AllowOverwrite(Region result, Region operand);
  void AllowOverwrite(Buffer* result, Buffer* operand);

  // Makes a buffer live at the latest position.
  void Touch(Buffer* buffer);
  // A position with no step.
  void Advance();

  // A label is the step that comes next. `target` is in a part of the image.
  int NextLabel() const { return in_callee() ? callee_steps_.size() : steps_.size(); }
  void SetJump(int& target, int label);

  // A loop begins at a position of its own, and ends at the latest one.
  void BeginLoop();
  void EndLoop();

  // Steps that another step calls. They all share one position, and their buffers stay live until
  // the calling step.
  void BeginCallee();
  void EndCallee() { --callee_depth_; }
  bool in_callee() const { return callee_depth_ > 0; }

  // Gives the number by which a step finds this custom call, whose site lies in persistent().
  int AddCall(const BoundCall& call);

  // The header has its inputs and outputs. This puts the image in the persistent arena, and sets
  // the kernels and calls of `links`.
  StatusOr<const Image*> Finish(Links& links);

 private:
  struct Draft {
    Step step = {};
    StepInfo info;
    // For a copy, whose step is made only if it stays.
    Region from;
    Region to;
    int64_t copied_bytes = 0;
  };
  struct Binding {
    Address* address;
    Region region;
  };

  const void* TableOf(FamilyId id) const;
  bool Append(Step step, const Instruction* source, std::string_view kernel_name, int64_t flops);
  bool AppendDraft(Draft draft, std::string_view kernel_name, int64_t flops);
  void JoinBuffers();
  Status PlaceBuffers(Image& header);
  Status PlaceSteps(Image& header);
  Step MakeStep(const Draft& draft);

  List<const KernelFamily*> families_;
  const LowerOptions& options_;
  ImageWriter image_;
  Isa host_isa_;
  Arena& temp_;
  Arena& persistent_;
  Status status_;
  const Instruction* source_ = nullptr;

  Vector<Draft> steps_;
  Vector<Draft> callee_steps_;
  Vector<Buffer*> buffers_;
  Vector<Buffer*> callee_buffers_;
  Vector<Binding> bindings_;
  Vector<int*> jumps_;
  Vector<BoundCall> calls_;
  Vector<ImageCall> image_calls_;
  LoopSpan* loop_ = nullptr;
  int position_ = 0;
  int callee_depth_ = 0;
  int64_t total_bytes_ = 0;
  // What NewBuffer() gives after an error.
  Buffer poison_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_SCHEDULE_SCHEDULE_H_
