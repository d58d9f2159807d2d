// What each op becomes, once its strategy is chosen.
#ifndef PICOHLO_SHARDING_PARTITION_OPS_OPS_H_
#define PICOHLO_SHARDING_PARTITION_OPS_OPS_H_

#include <cstdint>

#include "sharding/algebra/gather_scatter.h"
#include "sharding/partition/emit/exchange.h"
#include "sharding/partition/strategy.h"

namespace picohlo::spmd {

// An op that is being split. Its operands are arrays, and its result is one or a tuple of them.
struct SplitOp {
  const Rule& rule() const { return site.rule; }
  Tiling TilingOf(int array) const;
  Split SplitAt(int array, int64_t dim) const;
  // Whether that dimension is split, and its factor is of this kind.
  bool IsSplitAs(FactorKind kind, int array, int64_t dim) const;
  // Of a shard of the first result.
  DimVector ResultDims() const;
  Split Contracted() const { return ContractedSplit(b.mesh(), rule(), strategy); }

  // An operand's shard, as the strategy tiles it.
  Instruction* Operand(int i) const;
  // The same in the type of `fill`, which is the padding of its reduced dimensions.
  Instruction* FilledOperand(int i, Instruction* fill) const;
  // The same as Operand(), but along the dimensions for which `wanted` has a split cover, with
  // what that asks for. If there is a `fill`, it stands for what lies outside the array.
  Instruction* Fetch(int i, List<Cover> wanted, Instruction* fill = nullptr) const;

  // The op with these attributes in place of its own, on other operands.
  Instruction* Local(List<Instruction*> local_operands, List<Attribute> changed = {},
                     Shape shape = {}) const;
  // The type of the partial results of an op whose computation is `combiner` alone. Sums and
  // products of narrow floats stay in f32, so that they are rounded once.
  ElementType PartialType(Opcode combiner) const;
  Instruction* PartialIdentity(const ScatterReduction& reduction) const;
  // Local() for such an op, on operands of that type.
  Instruction* LocalPartial(List<Instruction*> local_operands, Opcode combiner,
                            List<Attribute> changed = {}) const;
  // Makes the only result of its partial values.
  Instruction* Combine(Instruction* partial, Opcode combiner);
  // The same, where each element is Blank() in all partitions but one.
  Instruction* Merge(Instruction* partial);
  Instruction* Blank(const Instruction* model) const;

  ShardBuilder& b;
  const Instruction& op;
  const Site& site;
  List<Value*> operands;
  List<Split> strategy;
  // Scratch that lasts until the op is done.
  Arena& temp;
  // Set where the first result does not have the strategy's tiling.
  std::optional<Tiling> combined_tiling;
};

// The shard of the result, or null if the op has to be computed replicated after all.
Instruction* EmitSplit(SplitOp& s);

// contraction.cc
Instruction* SplitDot(SplitOp& s);
Instruction* SplitConvolution(SplitOp& s);
// reduction.cc
Instruction* SplitReduce(SplitOp& s);
// windows.cc
Instruction* SplitPad(SplitOp& s);
Instruction* SplitReduceWindow(SplitOp& s);
Instruction* SplitSelectAndScatter(SplitOp& s);
// movement.cc
Instruction* SplitConcatenate(SplitOp& s);
Instruction* SplitReshape(SplitOp& s);
Instruction* SplitReverse(SplitOp& s);
Instruction* SplitSlice(SplitOp& s);
// indexing.cc
Instruction* SplitDynamicSlice(SplitOp& s);
Instruction* SplitDynamicUpdateSlice(SplitOp& s);
Instruction* SplitGather(SplitOp& s);
Instruction* SplitScatter(SplitOp& s);

// What the tiles of a result need of a dimension that a window slides along.
struct Halo {
  Cover input;
  // The window that slides over just that.
  WindowDim window;
};
Halo HaloOf(Arena& arena, const WindowDim& window, int64_t input_size, int64_t output_size,
            Split split);
// With a dilated input a partition computes a few results more than its tile. This drops them.
Instruction* TrimToTile(SplitOp& s, Instruction* x, int dim, const WindowDim& window,
                        int64_t output_size, Split split);

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_PARTITION_OPS_OPS_H_
