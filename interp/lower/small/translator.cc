#include "interp/lower/small/translator.h"

#include <algorithm>

#include "interp/lower/built_in.h"
#include "interp/lower/reducers.h"

namespace picohlo::small {
namespace {

// Beyond these, kernels with wider vectors are faster.
constexpr int64_t kMaxComputed = 64;
constexpr int64_t kMaxProducts = 512;
// It bounds the stack.
constexpr int kMaxDepth = 6;
// See SelectRowReduce(), whose order of sums is kept.
constexpr int kReductionBytes = 128;

// Costs are in nanoseconds, as measured on x86-64.
constexpr int kCostOfStep = 20;
constexpr int kCostOfFusedOp = 7;

bool IsSmall(Shape shape, int64_t limit = kMaxLanes) {
  bool is_small = true;
  shape.ForEachLeaf([&](Shape leaf) {
    is_small &= leaf.is_array() && HasLanes(leaf.type()) && leaf.element_count() <= limit;
  });
  return is_small;
}

bool IsPlain(Shape shape) {
  bool is_plain = shape.is_static();
  shape.ForEachLeaf([&](Shape leaf) { is_plain &= leaf.is_array() && leaf.element_count() > 0; });
  return is_plain;
}

bool AreSmall(List<Instruction*> values) {
  return std::all_of(values.begin(), values.end(),
                     [](const Instruction* value) { return IsSmall(value->shape()); });
}

bool CanTranslateCallees(const Instruction& instruction, int depth, Graph& graph) {
  for (const Computation* callee : instruction.callees()) {
    for (const Instruction* inner : callee->instructions()) {
      if (depth == kMaxDepth || !CanTranslate(*inner, depth + 1, graph)) return false;
    }
  }
  return true;
}

bool HasElementwiseCallee(const Instruction& instruction, int depth, Graph& graph) {
  return Fuser::CanInline(*instruction.callee()) && CanTranslateCallees(instruction, depth, graph);
}

bool IsSmallDot(const Instruction& dot) {
  const Instruction* lhs = dot.operand(0);
  const int64_t depth = Product(picohlo::Pick(lhs->dims(), dot.Get(attr::kLhsContractingDims)));
  return lhs->type() == dot.type() && dot.operand(1)->type() == dot.type() &&
         dot.type() != ElementType::kPred && depth * dot.shape().element_count() <= kMaxProducts;
}

// Their rules read nothing but their own operands.
bool HasKernelToCall(Opcode opcode) {
  constexpr Opcode kOpcodes[] = {Opcode::kCholesky,        Opcode::kCustomCall, Opcode::kFft,
                                 Opcode::kRngBitGenerator, Opcode::kSort,       Opcode::kTopK,
                                 Opcode::kTriangularSolve};
  return List<Opcode>(kOpcodes).Contains(opcode);
}

bool CanCompute(const Instruction& op, int depth, Graph& graph) {
  if (!AreSmall(op.operands()) || !IsSmall(op.shape())) return false;
  if (HasKernelToCall(op.opcode())) return depth > 0;
  if (!IsSmall(op.shape(), kMaxComputed)) return false;
  switch (op.opcode()) {
    case Opcode::kBitcastConvert:
      return op.operand(0)->dims() == op.dims() && op.type() != ElementType::kPred &&
             op.operand(0)->type() != ElementType::kPred;
    case Opcode::kConcatenate:
    case Opcode::kPad:
      return true;
    case Opcode::kDot:
      return IsSmallDot(op);
    case Opcode::kReduce:
      return HasElementwiseCallee(op, depth, graph);
    default:
      return IsElementwise(op.opcode());
  }
}

ElementwiseSpec SpecOf(const Instruction& op) {
  return ElementwiseSpec::Of(op.opcode(), op.operands().back()->type(), &op);
}

}  // namespace

bool CanTranslate(const Instruction& op, int depth, Graph& graph) {
  const bool is_nested = depth > 0;
  int64_t leaves = op.shape().leaf_count();
  for (const Instruction* operand : op.operands()) leaves += operand->shape().leaf_count();
  if (!graph.Spend(1 + leaves / 4) || op.has_side_effect() || !IsPlain(op.shape())) return false;
  for (const Instruction* operand : op.operands()) {
    if (!IsPlain(operand->shape())) return false;
  }
  switch (op.opcode()) {
    case Opcode::kGetTupleElement:
    case Opcode::kParameter:
    case Opcode::kTuple:
      return true;
    case Opcode::kConstant:
      return op.shape().is_array();
    case Opcode::kCopy:
    case Opcode::kOptimizationBarrier:
    case Opcode::kReshape:
      return is_nested || IsSmall(op.shape());
    case Opcode::kBroadcast:
    case Opcode::kIota:
    case Opcode::kReverse:
    case Opcode::kSlice:
    case Opcode::kTranspose:
      return IsSmall(op.shape()) && (is_nested || AreSmall(op.operands()));
    case Opcode::kDynamicSlice:
    case Opcode::kGather:
      return IsSmall(op.shape(), kMaxComputed) && AreSmall(op.operands().from(1));
    case Opcode::kScatter:
      if (op.operand_count() != 3 || !HasElementwiseCallee(op, depth, graph)) return false;
      [[fallthrough]];
    case Opcode::kDynamicUpdateSlice:
      return AreSmall(op.operands().from(is_nested ? 1 : 0));
    case Opcode::kCall:
    case Opcode::kConditional:
    case Opcode::kFusedContraction:
    case Opcode::kFusion:
    case Opcode::kLayerGroup:
    case Opcode::kWhile:
      return CanTranslateCallees(op, depth, graph);
    default:
      return CanCompute(op, depth, graph);
  }
}

Translator::Translator(Lowering& lowering, Graph& graph)
    : lowering_(lowering),
      graph_(graph),
      arithmetic_(graph, lowering),
      storage_(graph, arithmetic_),
      values_(graph.arena()),
      call_outs_(graph.arena()) {}

List<Value> Translator::ValuesOf(const Instruction* value) {
  const int count = value->shape().leaf_count();
  if (!graph_.Spend(count / 4)) return {};
  if (const Value* known = values_.Get(value)) return {known, count};
  auto* imported = graph_.arena().NewArray<Value>(count);
  if (!graph_.ok()) return {};
  for (int i = 0; i < count; ++i) imported[i].source = lowering_.ViewOf(value, i);
  if (!lowering_.ok()) graph_.GiveUp();
  return graph_.ok() ? List<Value>(imported, count) : List<Value>();
}

Lanes Translator::LanesOf(const Instruction* value) {
  const List<Value> values = ValuesOf(value);
  return graph_.ok() ? storage_.ReadAll(values[0], value->shape()) : Lanes();
}

List<Value> Translator::Joined(List<Instruction*> values) {
  Vector<Value> leaves(graph_.arena());
  for (const Instruction* value : values) leaves.append(ValuesOf(value));
  return leaves;
}

void Translator::Translate(const Instruction& instruction) {
  if (!graph_.Spend(1)) return;
  // The ops inside a fused contraction count for it.
  if (!IsView(instruction) && !instruction.Is(Opcode::kFusedContraction)) {
    cost_as_steps_ += IsElementwise(instruction.opcode()) ? kCostOfFusedOp : kCostOfStep;
  }
  static constexpr Value kEmptyTuple;
  const List<Value> values = Evaluate(instruction);
  if (graph_.ok()) values_.Set(&instruction, values.empty() ? &kEmptyTuple : values.data());
}

List<Value> Translator::Call(const Computation& computation, List<Value> arguments) {
  const Value* argument = arguments.begin();
  for (const Instruction* parameter : computation.parameters()) {
    if (!graph_.ok()) return {};
    values_.Set(parameter, argument);
    argument += parameter->shape().leaf_count();
  }
  for (const Instruction* instruction : computation.instructions()) {
    if (!graph_.ok()) return {};
    if (!instruction->Is(Opcode::kParameter)) Translate(*instruction);
  }
  return ValuesOf(computation.root());
}

Lanes Translator::Elementwise(const Instruction& instruction) {
  InlineVector<Lanes, 3> operands;
  for (const Instruction* operand : instruction.operands()) operands.push_back(LanesOf(operand));
  return arithmetic_.Elementwise(SpecOf(instruction), instruction.type(), operands);
}

// `terms` has a row of `width` lanes for each. They are paired as the lanes of a row reduction are.
Lanes Translator::FoldAsTree(const ElementwiseSpec& combiner, Lanes terms, int width) {
  const int block = kReductionBytes / LaneWidth(combiner.type) * width;
  const Lanes copy = graph_.arena().Copy(terms);
  const auto fold = [&](int from, int count) {
    const Lanes sums = arithmetic_.Elementwise(combiner, combiner.type,
                                               {copy.first(count), copy.from(from).first(count)});
    std::copy(sums.begin(), sums.end(), const_cast<Lane*>(copy.data()));
  };
  for (int from = block; from < copy.size(); from += block) {
    fold(from, std::min(block, copy.size() - from));
  }
  for (int size = std::min(block, copy.size()), half = block / 2; half >= width; half /= 2) {
    if (size > half) fold(half, size - half);
    size = std::min(size, half);
  }
  return graph_.ok() ? copy.first(width) : Lanes();
}

// The reducer runs on all results at once: its scalars stand for as many lanes.
List<Value> Translator::Reduce(const Instruction& reduce) {
  const int count = reduce.operand_count() / 2;
  const Dims dims = reduce.operand(0)->dims();
  const DimVector kept = OtherDims(dims.size(), reduce.dimensions());
  DimVector order = OtherDims(dims.size(), kept);
  order.append(kept);
  const Positions by_term =
      Walk(graph_, picohlo::Pick(dims, order), picohlo::Pick(RowMajorStrides(dims), order));
  const auto width = static_cast<int>(Product(picohlo::Pick(dims, kept)));
  Vector<Lanes> sources(graph_.arena());
  for (const Instruction* operand : reduce.operands().first(count)) {
    sources.push_back(Pick(graph_, LanesOf(operand), by_term));
  }
  if (const Opcode combiner = SimpleCombiner(*reduce.callee());
      graph_.ok() && combiner != Opcode::kCopy) {
    sources[0] = FoldAsTree({combiner, reduce.type()}, sources[0], width);
  }
  List<Value> results = Joined(reduce.operands().from(count));
  const int64_t cost = cost_as_steps_ + kCostOfStep;
  for (int term = 0; graph_.ok() && term < sources[0].size(); term += width) {
    Vector<Value> arguments(graph_.arena());
    arguments.append(results);
    for (const Lanes& source : sources) arguments.push_back({source.from(term).first(width)});
    results = Call(*reduce.callee(), arguments);
  }
  cost_as_steps_ = cost;
  Vector<Value> whole(graph_.arena());
  for (int i = 0; graph_.ok() && i < count; ++i) {
    const Lanes lanes = storage_.ReadAll(results[i], reduce.operand(count + i)->shape());
    whole.push_back({Pick(graph_, lanes, Walk(graph_, {width}, {lanes.size() == 1 ? 0 : 1}))});
  }
  return whole;
}

List<Value> Translator::CallKernel(const Instruction& instruction) {
  // A callee's steps cannot lie within another's.
  if (lowering_.in_callee()) graph_.GiveUp();
  Vector<Memory*> operands(graph_.arena());
  for (const Instruction* operand : instruction.operands()) {
    if (!operand->shape().is_array()) graph_.GiveUp();
    operands.push_back(storage_.Spill(Memory::Role::kArgument, operand->shape(), LanesOf(operand)));
  }
  graph_.Pinned(Node::Kind::kEffect, Code::kCall, {}, call_outs_.size());
  Vector<Memory*> results(graph_.arena());
  Vector<Value> values(graph_.arena());
  instruction.shape().ForEachLeaf([&](Shape shape) {
    Memory* memory = storage_.NewMemory(Memory::Role::kCallResult, shape);
    results.push_back(memory);
    values.push_back({storage_.ReadAll({.memory = memory}, shape)});
  });
  call_outs_.push_back({&instruction, operands, results});
  return values;
}

Value Translator::EvaluateArray(const Instruction& instruction) {
  switch (instruction.opcode()) {
    case Opcode::kConstant:
    case Opcode::kIota:
      return Leaf(instruction);
    case Opcode::kBroadcast:
    case Opcode::kReverse:
    case Opcode::kSlice:
    case Opcode::kTranspose:
      return {Restrided(instruction)};
    case Opcode::kConcatenate:
      return {Concatenate(instruction)};
    case Opcode::kPad:
      return {Pad(instruction)};
    case Opcode::kDynamicSlice:
    case Opcode::kDynamicUpdateSlice:
      return DynamicSliceOrUpdate(instruction);
    case Opcode::kGather:
    case Opcode::kScatter:
      return GatherOrScatter(instruction);
    case Opcode::kDot: {
      const Lanes lhs = LanesOf(instruction.operand(0));
      return {arithmetic_.Dot(instruction, lhs, LanesOf(instruction.operand(1)))};
    }
    default:
      return {Elementwise(instruction)};
  }
}

List<Value> Translator::Evaluate(const Instruction& instruction) {
  if (HasKernelToCall(instruction.opcode())) return CallKernel(instruction);
  switch (instruction.opcode()) {
    case Opcode::kCopy:
    case Opcode::kOptimizationBarrier:
    case Opcode::kReshape:
    case Opcode::kTuple:
      return Joined(instruction.operands());
    case Opcode::kGetTupleElement: {
      const Instruction* tuple = instruction.operand(0);
      const List<Value> all = ValuesOf(tuple);
      return graph_.ok() ? all.from(tuple->shape().leaf_offset(instruction.Get(attr::kIndex)))
                         : all;
    }
    case Opcode::kCall:
    case Opcode::kFusedContraction:
    case Opcode::kFusion:
    case Opcode::kLayerGroup:
      return Call(*instruction.callee(), Joined(instruction.operands()));
    case Opcode::kConditional:
      return Conditional(instruction);
    case Opcode::kWhile:
      return While(instruction);
    case Opcode::kReduce:
      return Reduce(instruction);
    default:
      return graph_.arena().Copy(List<Value>{EvaluateArray(instruction)});
  }
}

}  // namespace picohlo::small
