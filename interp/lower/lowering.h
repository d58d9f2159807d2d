// What a kernel family writes its lowering rules against.
//
// A rule first asks for all its operands, results and scratch, since that may emit other steps.
// Then it adds its step, and binds that step's addresses:
//
//   const Region x = lowering.ReadDense(op.operand(0));
//   const Region y = lowering.NewResult(&op);
//   MyParams* params = lowering.AddStep(kMyKernel, op, "mine");
//   if (params == nullptr) return lowering.status();
//   lowering.BindInput(params->x, x);
//   lowering.BindOutput(params->y, y);
//   return lowering.status();
//
// Errors are sticky: after one, every call does nothing and gives something harmless.
#ifndef PICOHLO_INTERP_LOWER_LOWERING_H_
#define PICOHLO_INTERP_LOWER_LOWERING_H_

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "hlo/ir/module.h"
#include "interp/lower/kernel_family.h"
#include "interp/lower/lower.h"
#include "interp/runtime/frame.h"
#include "interp/runtime/prefix.h"
#include "interp/simd/isa.h"

namespace picohlo {

struct Buffer;
class Lowering;

// A place in a buffer that has no address until memory is planned.
struct Region {
  Buffer* buffer = nullptr;
  int64_t byte_offset = 0;
};

// An array as it lies. Strides are in elements, and may be 0 or negative.
struct StridedRegion {
  Region first;
  DimVector strides;
};

// An array whose elements are known while compiling: a constant or bound weight, seen through any
// transposes, reshapes, slices and broadcasts, and through loops that pass it along unchanged.
struct KnownArray {
  // Of the first element; null if the array is not known.
  const std::byte* data = nullptr;
  DimVector strides;
  // The constant that it is a view of.
  const Instruction* constant = nullptr;
};

// In each run of `period` elements of a value, in row-major order, only a prefix is needed. A
// kernel may leave the rest unwritten. Copy `prefix` to its parameters, and bind that one's size to
// `size`.
struct NeededPrefix {
  int64_t period = 0;
  Prefix prefix;
  Region size;
};

// The first of `prefixes` that cuts this dimension of an array, or null.
inline const NeededPrefix* FindPrefix(List<NeededPrefix> prefixes, Dims dims, int64_t dimension) {
  for (const NeededPrefix& needed : prefixes) {
    if (needed.period == Product(dims.from(static_cast<int>(dimension))) &&
        dims[dimension] % needed.prefix.extent == 0) {
      return &needed;
    }
  }
  return nullptr;
}

struct LoweringRule {
  Opcode opcode;
  // Defines every leaf of `op`. It is not called for an op with no side effect whose result has no
  // elements.
  Status (*lower)(Lowering& lowering, const Instruction& op);
  // If there is one and it gives false, `op` is left to a later rule.
  bool (*takes)(Lowering& lowering, const Instruction& op) = nullptr;
};

class Lowering : public KernelSource {
 public:
  virtual const LowerOptions& options() const = 0;
  // The instruction set for a kernel that lowering itself runs, such as a packer. That kernel must
  // write the same bytes with every instruction set.
  virtual Isa host_isa() const = 0;
  // It is only for the sites of custom calls. A step's lists and tables go in image().
  virtual Arena& persistent() const = 0;
  // Lasts until lowering ends.
  virtual Arena& temp() const = 0;
  virtual Status status() const = 0;
  virtual Status Fail(StatusCode code, List<Piece> pieces) = 0;

  // How many tasks to split this much work into, counted in multiply-adds or moved elements.
  virtual int TaskCount(int64_t work) const = 0;

  // Operands. `leaf` counts within a tuple, tokens included. A value is computed, and a constant is
  // copied into the program, only if something reads it.
  virtual StridedRegion Read(const Instruction* value, int leaf = 0) = 0;
  virtual Region ReadDense(const Instruction* value, int leaf = 0) = 0;
  // Dense, with its dimensions permuted as by `transpose`. No copy is made if it lies that way.
  virtual Region ReadTransposed(const Instruction* value, Dims permutation) = 0;
  // Emits nothing, and copies nothing.
  virtual KnownArray Known(const Instruction* value) = 0;

  // Of a result. It may emit the steps that compute the sizes.
  virtual List<NeededPrefix> NeededOf(const Instruction* value) = 0;
  // False only if nothing needs what lies past the s32[] `size` along that dimension of the value.
  virtual bool IsNeededPast(const Instruction* value, int64_t dimension,
                            const Instruction* size) = 0;
  // If `value` is a select, the prefixes outside which it takes its last operand. `fill` becomes
  // the element of that if it is a splat. It may emit the steps that compute the sizes.
  virtual List<NeededPrefix> MaskOf(const Instruction* value, Literal& fill) = 0;
  // The step that `user` will add depends on just this prefix of `value`, which it has yet to read.
  virtual void UsesOnly(const Instruction& user, const Instruction* value,
                        const NeededPrefix& prefix) = 0;

  // What `pack` makes of a constant, aligned to 64 bytes. It is called once for each `transform`, a
  // list that says all that `pack` does. A bound weight's goes to the options' store, if any.
  // `constant` is null only for SharedTable().
  virtual Region Packed(const Instruction* constant, List<int64_t> transform, int64_t bytes,
                        FunctionRef<void(std::byte*)> pack) = 0;

  // The bytes of a region that Packed() gave.
  virtual const std::byte* ContentsOf(Region packed) const = 0;

  // A constant that `fill` writes the first time that `key` is asked for, so that all the steps
  // that need it share it. The key starts with the opcode that it serves.
  Region SharedTable(List<int64_t> key, int64_t bytes, FunctionRef<void(std::byte*)> fill) {
    return Packed(nullptr, key, bytes, fill);
  }

  // Results, which are dense.
  virtual Region NewResult(const Instruction* value, int leaf = 0) = 0;
  // Stored as its `transpose` by `permutation` would be; readers get it as a view.
  virtual Region NewTransposedResult(const Instruction* value, Dims permutation) = 0;
  // Starts out as a copy of `initial`, which costs nothing if that is not needed afterwards.
  virtual Region NewResultFrom(const Instruction* value, int leaf, const Instruction* initial) = 0;
  // Aligned to 64 bytes. It lives from the first step that is bound to it to the last.
  virtual Region NewScratch(int64_t bytes) = 0;

  // Makes a computation on scalars callable from the next step that is added. Not from its tasks.
  virtual Callee LowerCallee(const Computation& computation) = 0;

  // Gives the number by which a step finds this custom call, whose site lies in persistent().
  virtual int AddCall(const BoundCall& call) = 0;

  // Adds a step, and gives its parameters to fill in, or null after an error. `name` is a string
  // literal, for reports.
  template <ImagePart Params>
  Params* AddStep(const StepKernel<Params>& kernel, const Instruction& source,
                  std::string_view name, int64_t flops = 0, uint32_t variant = 0) {
    Step step;
    Params* params = image().NewStep(kernel, variant, step);
    return Append(step, source, name, flops) ? params : nullptr;
  }

  // TRANSITIONAL: the two forms for steps that have not been converted.
  template <typename Params, void (*Kernel)(const Params&, Frame&)>
  Params* AddStep(const Instruction& source, std::string_view kernel_name, int64_t flops = 0) {
    return AddStep<Params>(source, kernel_name, flops, [](const void* params, Frame& frame) {
      Kernel(*static_cast<const Params*>(params), frame);
    });
  }
  template <typename Params>
  Params* AddStep(const Instruction& source, std::string_view kernel_name, int64_t flops,
                  void (*run)(const void*, Frame&)) {
    Step step;
    void* params = image().AddStep(kUnconvertedKernel, UnconvertedVariant(run), sizeof(Params),
                                   alignof(Params), step);
    return Append(step, source, kernel_name, flops) ? new (params) Params() : nullptr;
  }

  // The latest step reads, or writes and perhaps reads, this region. `address` is in a part of
  // the image, and is set when memory is planned. Scratch is an output.
  virtual void BindInput(Address& address, Region region) = 0;
  virtual void BindOutput(Address& address, Region region) = 0;
  // The latest step, the first to write `result`, also works if that has the memory of `operand`.
  // They then share it if they are of one size, and nothing later reads `operand`.
  virtual void AllowOverwrite(Region result, Region operand) = 0;

 protected:
  ~Lowering() = default;
  // `kernel_name` is a string literal.
  virtual bool Append(Step step, const Instruction& source, std::string_view kernel_name,
                      int64_t flops) = 0;
};

// Gives the latest step's `prefix` the value of `needed`, unless that is null.
inline void BindPrefix(Lowering& lowering, const NeededPrefix* needed, Prefix& prefix) {
  if (needed == nullptr) return;
  prefix = needed->prefix;
  lowering.BindInput(prefix.size, needed->size);
}

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_LOWERING_H_
