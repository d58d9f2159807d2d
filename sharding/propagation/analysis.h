// A tiling for every array of a module, from its annotations and the ops' rules.
#ifndef PICOHLO_SHARDING_PROPAGATION_ANALYSIS_H_
#define PICOHLO_SHARDING_PROPAGATION_ANALYSIS_H_

#include "hlo/base/vector.h"
#include "hlo/ir/module.h"
#include "sharding/mesh/tiling.h"
#include "sharding/rules/rule.h"

namespace picohlo::spmd {

struct Site;

// One leaf of a value. A tuple and what is taken from it share their operands' slots.
struct Slot {
  struct Edge {
    Site* site = nullptr;
    const Edge* next = nullptr;
  };

  Shape shape;
  Tiling tiling;
  const Instruction* op = nullptr;
  // The dimensions that propagation may still split.
  DimMask open = ~DimMask{0};
  bool is_annotated = false;
  // A result of the entry that may take a parameter's memory, and so should be tiled as that is.
  bool is_donated_to = false;
  // A constant, an iota or a broadcast of one. Each user gets its own, so it passes nothing on.
  bool is_literal = false;
  // Towards the slot that stands for all those of the same manual region.
  Slot* region = nullptr;
  const Edge* sites = nullptr;
};

// Arrays that a rule joins: those of an op, or a value and what control flow hands it to.
struct Site {
  Rule rule;
  List<Slot*> slots;
  Site* next_in_queue = nullptr;
  bool is_queued = false;
};

// Each slot's tiling only ever gets finer, and a site is visited again only when one of its slots
// has changed, so the time is linear in the size of the module.
class Analysis {
 public:
  // It allocates from the mesh's arena.
  Analysis(Module& module, Mesh& mesh)
      : module_(module),
        mesh_(mesh),
        arena_(mesh.arena()),
        callers_(arena_),
        parameter_slots_(arena_),
        sites_(arena_) {}

  // It first gives every call, while and conditional copies of their own of what they run.
  Status Run();

  // The entry and what control flow runs are covered, but not reducers and the like.
  bool Covers(const Computation& computation) const {
    return &computation == module_.entry() || CallerOf(computation) != nullptr;
  }
  const Instruction* CallerOf(const Computation& computation) const {
    return computation.id() < callers_.size() ? callers_[computation.id()] : nullptr;
  }
  List<Slot*> SlotsOf(const Instruction* op) const { return nodes_[op->id()].slots; }
  // Those of all the entry's parameters, in order.
  List<Slot*> parameter_slots() const { return parameter_slots_; }
  // Null for parameters, constants, iotas, tuples, control flow and ops that give back their
  // operand.
  const Site* SiteOf(const Instruction* op) const { return nodes_[op->id()].site; }

 private:
  struct Node {
    List<Slot*> slots;
    Site* site = nullptr;
  };
  struct Tie {
    int64_t group = 0;
    Slot* slot = nullptr;
  };

  Status SeparateCallees();
  Status Add(const Instruction& op, HashTable<Tie>& ties);
  List<Slot*> NewSlots(const Instruction& op);
  // The slots whose values the op gives unchanged, if it is that kind of op.
  std::optional<List<Slot*>> ForwardedSlots(const Instruction& op);
  void Annotate(const Instruction& op, HashTable<Tie>& ties);
  void LinkCallees(const Instruction& op);
  void LinkDonations();
  void Link(List<Slot*> a, List<Slot*> b);
  Site* AddSite(List<Slot*> slots, int operand_count);
  Status ResolveRegions();
  Status AddRegionEdge(const Instruction& op);
  void Propagate();

  Module& module_;
  Mesh& mesh_;
  Arena& arena_;
  // By computation, and by instruction.
  Vector<const Instruction*> callers_;
  Node* nodes_ = nullptr;
  Vector<Slot*> parameter_slots_;
  Vector<Site*> sites_;
};

// Ops that run their callees on whole values: call, fusion, while and conditional.
bool IsControlFlow(const Instruction& op);
// Whether it is the way into a manual region, or out of one.
bool IsRegionEdge(const Instruction& op);

}  // namespace picohlo::spmd

#endif  // PICOHLO_SHARDING_PROPAGATION_ANALYSIS_H_
