// The steps of a program in the making, and the buffers that they use.
#ifndef PICOHLO_INTERP_LOWER_SCHEDULE_SCHEDULE_H_
#define PICOHLO_INTERP_LOWER_SCHEDULE_SCHEDULE_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/vector.h"
#include "interp/lower/lowering.h"
#include "interp/lower/schedule/buffer.h"
#include "interp/runtime/link.h"

namespace picohlo {

// Steps are added in the order in which they lie in the program, and each has a position. A buffer
// is live from the first position that touches it to the last. Finish() then drops the copies whose
// two sides can share memory, plans the workspace and fills in every address and jump.
//
// It holds the sticky error of lowering. After one, its calls do nothing.
class Schedule final : public KernelSource {
 public:
  // Below this a task is over before another thread has woken up for it.
  static constexpr int64_t kMinWorkPerTask = 150'000;

  Schedule(List<const KernelFamily*> families, const LowerOptions& options, Target target,
           Arena& temp, Arena& persistent);

  const LowerOptions& options() const { return options_; }
  ImageWriter& image() override { return image_; }
  Target target() const override { return image_.target(); }
  List<const KernelFamily*> families() const { return families_; }
  const void* RequireFamily(std::string_view name) override;
  const void* FindFamily(std::string_view name) override;
  Arena& temp() const { return temp_; }
  Arena& persistent() const { return persistent_; }
  int TaskCount(int64_t work) const;

  bool ok() const { return status_.ok() && !temp_.exhausted() && !persistent_.exhausted(); }
  Status status() const;
  void Update(Status status);
  Status Fail(StatusCode code, List<Piece> pieces);

  // Never null.
  Buffer* NewBuffer(int64_t bytes, int alignment);
  Buffer* NewBufferAt(Buffer::Home home, Address address, int64_t bytes, int alignment);

  // The instruction that the steps from now on are reported under.
  void set_source(const Instruction* source) { source_ = source; }
  const Instruction* source() const { return source_; }

  bool Append(Step step, std::string_view kernel_name, int64_t flops = 0);
  template <ImagePart Params>
  Params* AddStep(const StepKernel<Params>& kernel, std::string_view name, int64_t flops = 0) {
    Step step;
    Params* params = image_.NewStep(kernel, 0, step);
    return Append(step, name, flops) ? params : nullptr;
  }
  // TRANSITIONAL
  template <typename Params, void (*kRun)(const Params&, Frame&)>
  Params* AddStep(std::string_view kernel_name, int64_t flops = 0) {
    Step step;
    void* params = image_.AddStep(kUnconvertedKernel, UnconvertedVariant(RunStep<Params, kRun>),
                                  sizeof(Params), alignof(Params), step);
    return Append(step, kernel_name, flops) ? new (params) Params() : nullptr;
  }
  // A step that vanishes if it copies a whole buffer that can share the memory of `to`.
  void Copy(Region from, Region to, int64_t bytes);

  // Of the latest step. `bytes` is how much of the region it uses, for reports.
  void Bind(Address& address, Region region);
  void CountBytes(int64_t bytes);
  // The latest step is the first of `result`, and works if that has the memory of `operand`.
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
  // the AttachCallees() that follows the calling step.
  void BeginCallee();
  void EndCallee() { --callee_depth_; }
  void AttachCallees();
  bool in_callee() const { return callee_depth_ > 0; }

  // See Lowering::AddCall().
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

  bool AppendDraft(Draft draft, std::string_view kernel_name, int64_t flops);
  void JoinBuffers();
  Status PlaceBuffers(Image& header);
  Status PlaceSteps(Image& header);
  Step MakeStep(const Draft& draft);

  List<const KernelFamily*> families_;
  const LowerOptions& options_;
  ImageWriter image_;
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
