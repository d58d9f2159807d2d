// Walks computations and lowers their instructions. The built-in rules are in views.cc,
// movement.cc, reductions.cc, cumulative.cc, control_flow.cc and unranked.cc; the entry's signature
// is in lower.cc.
#ifndef PICOHLO_INTERP_LOWER_LOWERER_H_
#define PICOHLO_INTERP_LOWER_LOWERER_H_

#include <cstdint>

#include "interp/lower/demand_table.h"
#include "interp/lower/fusion/fuser.h"
#include "interp/lower/lowering.h"

namespace picohlo {

// A view with a stride for each dimension of some shape.
struct Layout {
  Array* array = nullptr;
  int64_t offset = 0;
  DimVector strides;
};

struct ShapedResult;

// What is known of a shape that comes at run time.
struct LateShape {
  // It is the broadcast of these inputs' shapes and of `static_part`.
  Vector<int> inputs;
  DimVector static_part;
  // Unless it is an input: a DimVector, and the part of the step that writes the array.
  Region stored_dims;
  ShapedResult* producer = nullptr;
};

class Lowerer;

inline constexpr std::string_view kSmallArrays = "small_arrays";
struct SmallArraysTable {
  // Perhaps lowers some instructions from `first` on. Gives the last that it
  // considered, if any.
  const Instruction* (*lower_run)(Lowerer& lowerer, const Instruction& first, int64_t& work_left);
};

inline constexpr std::string_view kImage = "image";
struct ImageTable {
  // In the computation of a `layer-group`, it may lower some layers from `first` on as one step.
  void (*lower_layers)(Lowerer& lowerer, const Instruction& first);
};

class Lowerer final : public Lowering {
 public:
  Lowerer(const Module& module, List<const KernelFamily*> families, const LowerOptions& options,
          const Destination& destination, Arena& temp, Arena& persistent);

  const LowerOptions& options() const override { return schedule_.options(); }
  ImageWriter& image() override { return schedule_.image(); }
  Target target() const override { return schedule_.target(); }
  Isa host_isa() const override { return host_isa_; }
  int AddCall(const BoundCall& call) override { return schedule_.AddCall(call); }
  const void* RequireFamily(std::string_view name) override {
    return schedule_.RequireFamily(name);
  }
  const void* FindFamily(std::string_view name) override { return schedule_.FindFamily(name); }
  Arena& persistent() const override { return schedule_.persistent(); }
  Arena& temp() const override { return schedule_.temp(); }
  Status status() const override { return schedule_.status(); }
  Status Fail(StatusCode code, List<Piece> pieces) override { return schedule_.Fail(code, pieces); }
  int TaskCount(int64_t work) const override { return schedule_.TaskCount(work); }
  StridedRegion Read(const Instruction* value, int leaf) override;
  Region ReadDense(const Instruction* value, int leaf) override;
  Region ReadTransposed(const Instruction* value, Dims permutation) override;
  KnownArray Known(const Instruction* value) override;
  Region Packed(const Instruction* constant, List<int64_t> transform, int64_t bytes,
                FunctionRef<void(std::byte*)> pack) override;
  const std::byte* ContentsOf(Region packed) const override;
  List<NeededPrefix> NeededOf(const Instruction* value) override;
  bool IsNeededPast(const Instruction* value, int64_t dimension, const Instruction* size) override;
  List<NeededPrefix> MaskOf(const Instruction* value, Literal& fill) override;
  void UsesOnly(const Instruction& user, const Instruction* value,
                const NeededPrefix& prefix) override;
  Region NewResult(const Instruction* value, int leaf) override;
  Region NewTransposedResult(const Instruction* value, Dims permutation) override;
  Region NewResultFrom(const Instruction* value, int leaf, const Instruction* initial) override;
  Region NewScratch(int64_t bytes) override;
  Callee LowerCallee(const Computation& computation) override;
  void BindInput(Address& address, Region region) override;
  void BindOutput(Address& address, Region region) override;
  void AllowOverwrite(Region result, Region operand) override;

  bool ok() const { return schedule_.ok(); }
  Schedule& schedule() { return schedule_; }
  Fuser& fuser() { return fuser_; }

  // The value of a token, or of an array with no elements.
  View Nothing() { return {&nothing_}; }
  bool IsNothing(const View& view) const { return view.array == &nothing_; }
  // A view for each leaf, all Nothing(); null after an error.
  View* NewLeaves(int count);
  View NewStored(Shape shape);

  // The leaves of an instruction that has been lowered.
  List<View> Leaves(const Instruction* value) const;
  View ViewOf(const Instruction* value, int leaf = 0);
  void Define(const Instruction& value, int leaf, View view);
  // One use of the value has been lowered, and does not need it in memory.
  void Consume(const Instruction* value);

  bool IsLowered(const Instruction* value) const { return values_[value->id()].is_lowered; }
  // A step has done its work, and nothing is left that reads its value.
  void Skip(const Instruction* value) { values_[value->id()].is_skipped = true; }
  // Its leaves have been defined.
  void MarkLowered(const Instruction* value) { values_[value->id()].is_lowered = true; }
  // Lowers one instruction of a computation that is not being lowered, on these arrays.
  List<View> LowerAlone(const Instruction& instruction, List<View> operands);

  // Copies the elements if the view has no strides along `dims`.
  Layout LayoutOf(View view, Dims dims);
  View ViewOf(const Layout& layout, Dims dims);

  // Lowers a computation at this point, given the leaves of all its parameters; gives its root's.
  List<View> LowerComputation(const Computation& computation, List<View> arguments);

 private:
  List<NeededPrefix> PrefixesOf(List<Demand> demands);
  struct Value {
    View* leaves = nullptr;
    bool is_skipped = false;
    bool is_lowered = false;
  };

  bool Append(Step step, const Instruction& source, std::string_view kernel_name,
              int64_t flops) override;
  void LowerFreeViews(const Computation& computation);
  void LowerInstruction(const Instruction& instruction);
  bool LowerWithFamily(const Instruction& instruction);
  void LowerBuiltIn(const Instruction& instruction);
  void LowerElementwise(const Instruction& instruction);

  Isa host_isa_;
  Schedule schedule_;
  Constants constants_;
  Fuser fuser_;
  // By instruction id. A computation that has several callers is lowered anew for each.
  Value* values_;
  // Null without the dynamic family, and then `demands_` is empty.
  const DemandTable* demand_table_ = nullptr;
  InstructionMap<const Demands*> demands_;
  int lowered_count_ = 0;
  const ImageTable* image_table_ = nullptr;
  const SmallArraysTable* small_arrays_ = nullptr;
  // What is left for the whole module, so that unrolling keeps the time to compile linear.
  int64_t small_arrays_work_;
  Array nothing_;
};

// The shape of a leaf.
Shape LeafShape(Shape shape, int leaf);

// Ops that only make views. With `may_copy` false it declines, and gives false, rather than emit.
bool IsView(const Instruction& instruction);
// Applies a broadcast, reverse, slice or transpose to the layout of its operand.
void Restride(const Instruction& instruction, Layout& layout);
bool LowerView(Lowerer& lowerer, const Instruction& instruction, bool may_copy);

View Padded(Lowerer& lowerer, View operand, Dims dims, View value, List<PadDim> padding,
            DimVector& padded_dims);
void LowerPad(Lowerer& lowerer, const Instruction& pad);
void LowerConcatenate(Lowerer& lowerer, const Instruction& concatenate);
void LowerDynamicSlice(Lowerer& lowerer, const Instruction& slice);
void LowerDynamicUpdateSlice(Lowerer& lowerer, const Instruction& update);
void LowerBitcastConvert(Lowerer& lowerer, const Instruction& bitcast);

// A new array whose elements are all `scalar`, widened to `type` if that is not its own.
View Filled(Lowerer& lowerer, View scalar, ElementType type, int64_t count);
void LowerReduce(Lowerer& lowerer, const Instruction& reduce);
void LowerReduceWindow(Lowerer& lowerer, const Instruction& reduce);
void LowerMap(Lowerer& lowerer, const Instruction& map);

inline constexpr std::string_view kCumulative = "cumulative";
struct CumulativeTable {
  // For a reduce-window whose windows along `dim` all reach past one end. Gives false, and emits
  // nothing, unless each result extends the one before.
  bool (*lower)(Lowerer& lowerer, const Instruction& reduce, int dim);
};

// The table of the family "unranked".
struct UnrankedTable {
  void (*lower_dispatch)(Lowerer& lowerer, const Instruction& dispatch);
  View (*input)(Lowerer& lowerer, ElementType type, int input, Address address);
  void (*write_output)(Lowerer& lowerer, View value, int output, Address address, ArrayInfo& info);
};
// Null if it is not listed, which is an error.
inline const UnrankedTable* RequireUnranked(Lowerer& lowerer) {
  return static_cast<const UnrankedTable*>(lowerer.RequireFamily("unranked"));
}

// The family to add for an op that no listed one has taken, or nothing if there is none.
std::string_view MissingFamily(const Instruction& op, List<const KernelFamily*> listed);

void LowerCall(Lowerer& lowerer, const Instruction& call);
void LowerWhile(Lowerer& lowerer, const Instruction& loop);
void LowerConditional(Lowerer& lowerer, const Instruction& conditional);
// Writes values to arrays that may share memory with the state that those values are read from.
// A target that is Nothing() is left out.
void WriteAll(Lowerer& lowerer, List<View> values, List<View> targets);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_LOWERER_H_
