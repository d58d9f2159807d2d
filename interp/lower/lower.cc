// The entry computation: its parameters are the caller's inputs, and its result the outputs.
#include "interp/lower/lower.h"

#include "hlo/base/float_environment.h"
#include "interp/lower/lowerer.h"

namespace picohlo {
namespace {

constexpr int kMaxThreads = 1024;

// The leaves of the parameters, or of the result.
class Signature {
 public:
  explicit Signature(Lowerer& lowerer)
      : lowerer_(lowerer), arrays_(lowerer.temp()), indices_(lowerer.temp()) {}

  void Add(const Instruction& value) {
    int leaf = 0;
    value.shape().ForEachLeaf([&](Shape shape) {
      indices_.push_back(shape.is_array() ? arrays_.size() : -1);
      const Instruction* named = &value;
      if (value.Is(Opcode::kTuple) && value.operand_count() == value.shape().leaf_count()) {
        named = value.operand(leaf++);
      }
      if (!shape.is_array()) return;
      Arena& persistent = lowerer_.persistent();
      arrays_.push_back({persistent.CopyText(named->name()), *shape.CopyTo(persistent)});
    });
  }

  // A view of the caller's memory for each leaf, whose arrays have the spaces from `first_space`.
  View* Views(Buffer::Home home, int first_space) const {
    View* views = lowerer_.NewLeaves(indices_.size());
    for (int leaf = 0; leaf < indices_.size() && lowerer_.ok(); ++leaf) {
      if (indices_[leaf] < 0) continue;
      views[leaf] = lowerer_.NewStored(arrays_[indices_[leaf]].shape);
      if (lowerer_.IsNothing(views[leaf])) continue;
      Buffer* buffer = views[leaf].array->region.buffer;
      buffer->home = home;
      buffer->address = {Address::kFirstArgument + first_space + indices_[leaf], 0};
    }
    return views;
  }

  int leaf_count() const { return indices_.size(); }
  int array_count() const { return arrays_.size(); }
  int IndexOf(int leaf) const { return indices_[leaf]; }
  ArrayInfo& array(int leaf) { return arrays_[indices_[leaf]]; }
  List<ArrayInfo> Keep() const { return lowerer_.persistent().Copy(arrays_.list()); }

 private:
  Lowerer& lowerer_;
  Vector<ArrayInfo> arrays_;
  // For each leaf, its position among the arrays, or -1 for a token.
  Vector<int> indices_;
};

Status CheckStatic(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* instruction : computation->instructions()) {
      if (instruction->shape().is_static()) continue;
      return Unimplemented(module.arena(), *instruction, ": ", instruction->shape(),
                           " is not a static shape");
    }
  }
  return OkStatus();
}

}  // namespace

StatusOr<const Program*> Lower(const Module& module, List<const KernelFamily*> families,
                               const LowerOptions& options, Arena& persistent) {
  if (options.threads < 1 || options.threads > kMaxThreads) {
    return InvalidArgument(module.arena(), "threads is ", options.threads, ", not 1 to ",
                           kMaxThreads);
  }
  PICOHLO_RETURN_IF_ERROR(CheckStatic(module));
  const ScopedFloatEnvironment environment;
  const Computation& entry = *module.entry();
  Lowerer lowerer(module, families, options, module.arena(), persistent);
  Schedule& schedule = lowerer.schedule();

  Signature inputs(lowerer);
  Signature outputs(lowerer);
  for (const Instruction* parameter : entry.parameters()) inputs.Add(*parameter);
  outputs.Add(*entry.root());
  const View* arguments = inputs.Views(Buffer::Home::kReadOnly, 0);
  const View* results = outputs.Views(Buffer::Home::kOutput, inputs.array_count());
  PICOHLO_RETURN_IF_ERROR(lowerer.status());

  for (const Alias& alias : module.aliases) {
    if (lowerer.IsNothing(arguments[alias.parameter_leaf])) continue;
    inputs.array(alias.parameter_leaf).alias = outputs.IndexOf(alias.result_leaf);
    Buffer* donated = arguments[alias.parameter_leaf].array->region.buffer;
    donated->is_state = true;
    schedule.Touch(donated);
    // The group takes the home of the output.
    JoinAfter(*donated, *results[alias.result_leaf].array->region.buffer);
  }

  schedule.set_source(entry.root());
  const List<View> values = lowerer.LowerComputation(entry, {arguments, inputs.leaf_count()});
  WriteAll(lowerer, values, {results, outputs.leaf_count()});
  schedule.Advance();
  for (int i = 0; i < outputs.leaf_count(); ++i) schedule.Touch(results[i].array->region.buffer);
  return schedule.Finish(inputs.Keep(), outputs.Keep());
}

}  // namespace picohlo
