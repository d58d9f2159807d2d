#ifndef PICOHLO_INTERP_REFERENCE_INTERPRETER_H_
#define PICOHLO_INTERP_REFERENCE_INTERPRETER_H_

#include <cstdint>

#include "hlo/base/hash_table.h"
#include "interp/reference/evaluator.h"
#include "interp/reference/value_pool.h"

namespace picohlo::reference {

// Uninitialised room for a value of a static shape.
StatusOr<Literal> AllocateValue(Shape shape, const Arena& arena,
                                FunctionRef<void*(uint64_t)> allocate);
// `to` is from AllocateValue().
void CopyValue(const Literal& from, const Literal& to);

// One evaluation: it walks computations, keeps each value until its last use, and does tuples and
// control flow. Operands and arguments are borrowed; the caller releases a result to the pool.
// After an error it is of no further use.
class Interpreter {
 public:
  // `arena` is a TempArena for this evaluation alone.
  Interpreter(Arena& arena, const EvaluateOptions& options)
      : arena_(arena), options_(options), pool_(arena), slots_(arena), sites_(arena) {}

  Arena& arena() const { return arena_; }
  const EvaluateOptions& options() const { return options_; }
  ValuePool& pool() { return pool_; }
  // The number of `rng` ops that ran before this one.
  uint64_t NextRngCount() { return rng_count_++; }
  // How often the instruction that is being evaluated, which has a side effect, ran before by way
  // of the same calls. It counts this time too.
  uint64_t NextVisitCount() { return site_ != nullptr ? site_->visits++ : 0; }
  // Evaluating more instructions than this is DEADLINE_EXCEEDED.
  void set_instruction_limit(uint64_t limit) { instructions_left_ = limit; }
  // Counts work against that limit, and sees the cancel flag.
  Status Spend(uint64_t instructions);
  // With this, shapes need not be static, and it is asked for each value in place of Evaluate().
  using Delegate = FunctionRef<StatusOr<Literal>(const Instruction&, List<Literal>)>;
  void set_delegate(Delegate delegate) { delegate_ = delegate; }

  StatusOr<Literal> Evaluate(const Instruction& instruction, List<Literal> operands);
  StatusOr<Literal> Tuple(Shape shape, List<Literal> elements);
  StatusOr<Literal> Call(const Computation& computation, List<Literal> arguments);
  // The same, unseen by the observer.
  StatusOr<Literal> CallUnobserved(const Computation& computation, List<Literal> arguments);
  Status EvaluateInto(const Instruction& instruction, List<Literal> operands, Literal result);

  // For walking instructions by hand. A value is kept until each of its uses has been evaluated.
  Status Define(const Instruction& instruction, Literal value);
  bool IsDefined(const Instruction& instruction) const { return FindSlot(instruction) != nullptr; }
  // Evaluates an instruction whose operands are defined.
  StatusOr<Literal> Step(const Instruction& instruction);

 private:
  struct Slot {
    const Instruction* instruction = nullptr;
    Literal value;
    int uses_left = 0;
  };

  // A node of the call tree: an instruction by its id, or a conditional's branch by its number.
  struct Site {
    const Site* caller = nullptr;
    int64_t key = 0;
    uint64_t path_hash = 0;
    uint64_t visits = 0;
  };

  Status EnterSite(int64_t key);
  Slot* FindSlot(const Instruction& instruction) const;
  Literal Consume(const Instruction& instruction);
  StatusOr<Literal> Compute(const Instruction& instruction, List<Literal> operands);
  StatusOr<Literal> Conditional(const Instruction& instruction, List<Literal> operands);
  StatusOr<Literal> While(const Instruction& instruction, Literal init);
  void Observe(const Instruction& instruction, const Literal& value) const;

  Arena& arena_;
  const EvaluateOptions& options_;
  Delegate delegate_;
  ValuePool pool_;
  // No computation calls itself, so an instruction has one value at a time.
  HashTable<Slot> slots_;
  HashTable<Site*> sites_;
  Site* site_ = nullptr;
  int unobserved_depth_ = 0;
  uint64_t loop_iterations_ = 0;
  uint64_t rng_count_ = 0;
  uint64_t instructions_left_ = UINT64_MAX;
};

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_INTERPRETER_H_
