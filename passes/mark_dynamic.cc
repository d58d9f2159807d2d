#include "passes/mark_dynamic.h"

#include <algorithm>

#include "hlo/base/vector.h"
#include "passes/inlining.h"
#include "passes/marking/links.h"
#include "passes/marking/trace.h"

namespace picohlo {
namespace {

using marking::Link;
using marking::Trace;

// Loops are walked until their state settles, and nested loops multiply that.
constexpr int64_t kMaxVisits = int64_t{4} * kMaxInstructions;

// What the operands say of one axis of an op.
struct Axis {
  Trace trace = {.uniform = true};
  bool is_linked = false;
  bool is_settled = false;
  // A static operand that varies along it is cut.
  bool is_cut = false;
};

int DimensionCount(Shape shape) {
  int count = 0;
  shape.ForEachLeaf([&](Shape leaf) { count += leaf.rank(); });
  return count;
}

class Marker {
 public:
  Marker(Module& module, Arena& temp)
      : temp_(temp),
        traces_(temp.NewArray<Trace*>(module.id_limit())),
        offsets_(temp.NewArray<int*>(module.id_limit())),
        axes_(temp.NewArray<Axis>(marking::kAxisCount)),
        bounds_(temp) {}

  Status Run(Computation& entry, List<DynamicMark> marks) {
    PICOHLO_RETURN_IF_ERROR(temp_.status());
    for (const DynamicMark& mark : marks) PICOHLO_RETURN_IF_ERROR(MarkParameter(entry, mark));
    for (const Instruction* parameter : entry.parameters()) {
      PICOHLO_ASSIGN_OR_RETURN(Trace * traces, TracesOf(*parameter));
      parameter->shape().ForEachLeaf([&](Shape leaf) {
        for (int d = 0; d < leaf.rank(); ++d, ++traces) {
          if (leaf.is_dynamic_dim(d)) *traces = Trace::Dynamic();
        }
      });
    }
    PICOHLO_RETURN_IF_ERROR(Walk(entry));
    for (const Trace& trace : Traces(*entry.root())) {
      PICOHLO_RETURN_IF_ERROR(ExpectSettled(trace, "the result"));
    }
    return temp_.status();
  }

 private:
  Status MarkParameter(Computation& entry, const DynamicMark& mark) {
    if (mark.parameter < 0 || mark.parameter >= entry.parameter_count()) {
      return InvalidArgument(temp_, "there is no parameter ", mark.parameter, " to make dynamic");
    }
    Instruction& parameter = *entry.parameter(mark.parameter);
    const Shape shape = parameter.shape();
    if (!shape.is_bounded() || mark.dimension < 0 || mark.dimension >= shape.rank()) {
      return InvalidArgument(temp_, parameter, " is ", shape, ", which has no bounded dimension ",
                             mark.dimension, " to make dynamic");
    }
    parameter.set_shape(shape.WithDynamicDims(shape.dynamic_dims() | DimMask{1} << mark.dimension));
    if (shape.dim(mark.dimension) > 1) bounds_.push_back(shape.dim(mark.dimension));
    return temp_.status();
  }

  // One for each dimension of each of its arrays.
  StatusOr<Trace*> TracesOf(const Instruction& op) {
    Trace*& traces = traces_[op.id()];
    if (traces != nullptr) return traces;
    const int size = op.shape().tuple_size();
    traces = temp_.NewArray<Trace>(DimensionCount(op.shape()));
    int* offsets = offsets_[op.id()] = temp_.NewArray<int>(size + 1);
    PICOHLO_RETURN_IF_ERROR(temp_.status());
    for (int i = 0; i < size; ++i) {
      offsets[i + 1] = offsets[i] + DimensionCount(op.shape().element(i));
    }
    return traces;
  }
  List<Trace> Traces(const Instruction& op) const {
    return {traces_[op.id()], DimensionCount(op.shape())};
  }

  Status ExpectSettled(const Trace& trace, const char* where) const {
    if (trace.unsettled == nullptr) return OkStatus();
    return InvalidArgument(temp_, "it is ambiguous whether ", *trace.unsettled, ", ",
                           trace.unsettled->shape(), ", is dynamic: a dimension as long as a ",
                           "marked one reaches ", where, " without meeting any other");
  }

  Status Walk(Computation& computation) {
    for (Instruction* op : computation.instructions()) {
      if (op->Is(Opcode::kParameter)) continue;
      PICOHLO_ASSIGN_OR_RETURN(Trace* const result, TracesOf(*op));
      const int count = DimensionCount(op->shape());
      visits_ += 1 + count;
      if (visits_ > kMaxVisits) return Unimplemented(temp_, "marks take too long to follow");
      std::fill_n(result, count, Trace());
      if (op->Is(Opcode::kWhile) || op->Is(Opcode::kConditional)) {
        PICOHLO_RETURN_IF_ERROR(op->Is(Opcode::kWhile) ? While(*op, result)
                                                       : Conditional(*op, result));
      } else if (const Status status = Visit(*op, result); !status.ok()) {
        return Prefixed(temp_, status, *op, ": ");
      }
    }
    return OkStatus();
  }

  Status Call(Computation& callee, List<Trace> argument) {
    PICOHLO_ASSIGN_OR_RETURN(Trace* const parameter, TracesOf(*callee.parameter(0)));
    std::copy(argument.begin(), argument.end(), parameter);
    return Walk(callee);
  }

  // Says whether any became dynamic.
  static bool Join(List<Trace> from, Trace* into) {
    bool grew = false;
    for (int i = 0; i < from.size(); ++i) {
      if (!from[i].is_dynamic() || into[i].is_dynamic()) continue;
      into[i] = from[i];
      grew = true;
    }
    return grew;
  }

  Status While(const Instruction& op, Trace* state) {
    Join(Traces(*op.operand(0)), state);
    do {
      PICOHLO_RETURN_IF_ERROR(Call(*op.callee(1), Traces(op)));
    } while (Join(Traces(*op.callee(1)->root()), state));
    return Call(*op.callee(0), Traces(op));
  }

  Status Conditional(const Instruction& op, Trace* result) {
    for (int i = 0; i < op.callees().size(); ++i) {
      PICOHLO_RETURN_IF_ERROR(Call(*op.callee(i), Traces(*op.operand(i + 1))));
      Join(Traces(*op.callee(i)->root()), result);
    }
    return OkStatus();
  }

  Status Visit(Instruction& op, Trace* result) {
    if (op.Is(Opcode::kTuple)) {
      for (const Instruction* element : op.operands()) {
        const List<Trace> traces = Traces(*element);
        result = std::copy(traces.begin(), traces.end(), result);
      }
      return OkStatus();
    }
    if (!op.shape().is_bounded()) return OkStatus();
    if (op.Is(Opcode::kGetTupleElement)) {
      const int tuple = op.operand(0)->id();
      std::copy_n(traces_[tuple] + offsets_[tuple][op.Get(attr::kIndex)],
                  DimensionCount(op.shape()), result);
    } else if (op.Is(Opcode::kReshape)) {
      PICOHLO_RETURN_IF_ERROR(marking::TraceReshape(op, traces_[op.operand(0)->id()], result));
    } else {
      PICOHLO_RETURN_IF_ERROR(LinkAxes(op));
      Trace* next = result;
      op.shape().ForEachLeaf([&](Shape leaf) { FillResult(op, leaf, next); });
    }
    Declare(op, result);
    return OkStatus();
  }

  static void Add(const Trace& x, bool same_size, Axis& axis) {
    axis.is_linked = true;
    axis.is_settled = axis.is_settled || x.unsettled == nullptr;
    axis.is_cut = axis.is_cut || (same_size && !x.is_dynamic() && !x.uniform);
    if (axis.trace.is_dynamic()) return;
    if (x.is_dynamic()) {
      axis.trace = same_size ? x : Trace::Dynamic();
    } else {
      axis.trace = {.uniform = axis.trace.uniform && x.uniform, .unsettled = x.unsettled};
    }
  }

  Status LinkAxes(const Instruction& op) {
    std::fill_n(axes_, marking::kAxisCount, Axis());
    marking::ForEachLink(op, [&](const Link& link) {
      Add(traces_[op.operand(link.operand)->id()][link.dimension], link.same_size,
          axes_[link.axis]);
    });
    for (int i = 0; i < marking::kAxisCount; ++i) {
      Axis& axis = axes_[i];
      if (axis.is_settled) axis.trace.unsettled = nullptr;
      if (axis.is_cut && axis.trace.outer > 1) {
        return InvalidArgument(temp_, "a static operand would have to be cut in the middle, as a ",
                               "reshape has merged the dynamic dimension with one before it");
      }
      if (i >= kMaxRank ? op.Is(Opcode::kReduce) : CountsFromEnd(op, i)) {
        PICOHLO_RETURN_IF_ERROR(ExpectSettled(axis.trace, "here"));
      }
    }
    return OkStatus();
  }

  // What it gives at the front of this dimension depends on where the dimension ends.
  bool CountsFromEnd(const Instruction& op, int d) const {
    return (op.Is(Opcode::kReverse) || op.Is(Opcode::kSort)) && op.dimensions().Contains(d) &&
           !axes_[d].trace.uniform;
  }

  // Advances `result` past the array.
  void FillResult(const Instruction& op, Shape array, Trace*& result) const {
    const int rank = op.shape().is_tuple() ? op.shape().element(0).rank() : 0;
    const bool is_source = op.Is(Opcode::kBroadcast) || op.Is(Opcode::kIota);
    const bool keeps_uniform = IsElementwise(op.opcode()) || op.Is(Opcode::kBroadcast) ||
                               op.Is(Opcode::kTranspose) || op.Is(Opcode::kReduce);
    for (int d = 0; d < array.rank(); ++d, ++result) {
      if (array.rank() < rank) continue;  // A batch norm's statistics.
      if (axes_[d].is_linked) {
        *result = axes_[d].trace;
        result->uniform = result->uniform && keeps_uniform;
      } else if (is_source) {
        result->uniform = op.Is(Opcode::kBroadcast) || op.Get(attr::kIotaDimension) != d;
        if (bounds_.list().Contains(array.dim(d))) result->unsettled = &op;
      }
      if (array.is_dynamic_dim(d) && !result->is_dynamic()) *result = Trace::Dynamic();
    }
  }

  // Only a reshape needs it, but it shows in the module's text what was found.
  static void Declare(Instruction& op, const Trace* result) {
    DimMask dynamic = 0;
    for (int d = 0; d < op.rank(); ++d) dynamic |= DimMask{result[d].is_dynamic()} << d;
    if (dynamic != 0) op.set_shape(op.shape().WithDynamicDims(op.shape().dynamic_dims() | dynamic));
  }

  Arena& temp_;
  Trace** traces_;
  // Of each element of a tuple among its traces.
  int** offsets_;
  Axis* axes_;
  Vector<int64_t> bounds_;
  int64_t visits_ = 0;
};

}  // namespace

Status MarkDynamic(Module& module, List<DynamicMark> marks) {
  if (marks.empty()) return OkStatus();
  PICOHLO_RETURN_IF_ERROR(InlineCalls(module).status());
  TempArena temp(module.arena());
  return Marker(module, temp).Run(*module.entry(), marks);
}

}  // namespace picohlo
