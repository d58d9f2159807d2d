// What the recipes of the random program generator build with.
#ifndef PICOHLO_TOOLS_TESTING_GENERATOR_SCOPE_H_
#define PICOHLO_TOOLS_TESTING_GENERATOR_SCOPE_H_

#include <cstdint>
#include <vector>

#include "hlo/build/builder.h"
#include "tools/arrays/compare.h"
#include "tools/arrays/random.h"
#include "tools/arrays/seeded.h"

namespace picohlo::test::generator {

// Sets of TypeKind.
using Kinds = uint8_t;
inline constexpr Kinds kPreds = static_cast<Kinds>(TypeKind::kPred);
inline constexpr Kinds kIntegers =
    static_cast<Kinds>(TypeKind::kSigned) | static_cast<Kinds>(TypeKind::kUnsigned);
inline constexpr Kinds kFloats = static_cast<Kinds>(TypeKind::kFloat);
inline constexpr Kinds kComplexes = static_cast<Kinds>(TypeKind::kComplex);
inline constexpr Kinds kAllKinds = kPreds | kIntegers | kFloats | kComplexes;

// No whole number that is called small is above this in magnitude.
inline constexpr int64_t kSmall = 4;

// The element count, with a size of 0 taken for 1: a view of an empty array may grow from that.
int64_t Volume(Dims dims);

// What the computations of one program share.
struct Draft {
  struct Approximate {
    Instruction* value;
    arrays::Tolerance tolerance;
  };

  arrays::Random random;
  arrays::Values inputs;
  // Most values are of this type, so that ops meet without a convert between them.
  ElementType usual_type;
  // Results that the engines may round differently. Nothing else uses them.
  std::vector<Approximate> approximate;
  // The sources of small whole numbers.
  std::vector<const Instruction*> small;
};

// What a computation may hold. Each allows all that those before it do.
enum class Freedom : uint8_t { kScalars, kArrays, kEffects, kEntry };

// A computation that is being generated, and the arrays in it that later ops may use. Each of those
// has the same bits on both engines, but for the sign and payload of a NaN.
class Scope {
 public:
  Scope(Draft& draft, Builder& builder, Freedom freedom, int64_t max_elements, int depth = 0)
      : draft(draft),
        b(builder),
        random(draft.random),
        freedom(freedom),
        max_elements(max_elements),
        depth(depth) {}

  ElementType AnyType(Kinds kinds = kAllKinds);
  // Often empty, 1, or just off a vector's width.
  int64_t AnySize(int64_t most);
  DimVector AnyDims(int min_rank = 0, int max_rank = 4);
  DimVector Permutation(int size);
  // Of the dimensions below `rank`, in order.
  DimVector Subset(int rank);

  // A value to go on from, most often a recent one.
  Instruction* Any(Kinds kinds = kAllKinds, int min_rank = 0);
  // A value of this shape: one that is at hand, a view of one, or a new one.
  Instruction* Get(ElementType type, Dims dims) { return Find(type, dims, false); }
  Instruction* Like(const Instruction* model) { return Get(model->type(), model->dims()); }
  // The same, of small whole numbers: sums of them are exact in any order.
  Instruction* Small(ElementType type, Dims dims) { return Find(type, dims, true); }
  Instruction* MakeSmall(Instruction* x);
  Instruction* Constant(ElementType type, Dims dims, arrays::Values values);
  // Integers that lie around [0, size), and now and then far outside.
  Instruction* Indices(ElementType type, Dims dims, int64_t size);

  // `x` with one and the same NaN for every NaN, for an op that can tell them apart.
  Instruction* WithKnownNans(Instruction* x);
  Instruction* Convert(Instruction* x, ElementType type);

  // Offers an array, or some of those in a tuple, to later ops.
  void Keep(Instruction* value);
  const std::vector<Instruction*>& values() const { return values_; }

  // A computation that this one may call. `body` gives its root.
  Computation* Callee(Freedom most, FunctionRef<Instruction*(Scope&)> body);
  // The next parameter. Its arrays are kept.
  Instruction* Parameter(Shape shape);
  // The latest token, through which all feeds are ordered.
  Instruction*& token();

  Draft& draft;
  Builder& b;
  arrays::Random& random;
  const Freedom freedom;
  // A rough limit on the size of a new array.
  const int64_t max_elements;
  const int depth;

 private:
  bool IsSmall(const Instruction* x) const;
  Instruction* Recent(FunctionRef<bool(const Instruction*)> suits);
  Instruction* Find(ElementType type, Dims dims, bool small);
  Instruction* View(ElementType type, Dims dims, bool small);
  Instruction* SliceView(ElementType type, Dims dims, bool small);
  Instruction* PadView(ElementType type, Dims dims, bool small);
  Instruction* Refit(Instruction* x, Dims dims);
  Instruction* Source(ElementType type, Dims dims, bool small);

  std::vector<Instruction*> values_;
  Instruction* token_ = nullptr;
};

}  // namespace picohlo::test::generator

#endif  // PICOHLO_TOOLS_TESTING_GENERATOR_SCOPE_H_
