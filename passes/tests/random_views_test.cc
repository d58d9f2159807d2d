// Random graphs of just the ops that simplification merges, so that its rewrites meet each other.
#include "hlo/build/builder.h"
#include "hlo/clone/clone.h"
#include "passes/algebraic_simplification.h"
#include "passes/pipeline.h"
#include "passes/standard.h"
#include "passes/tests/pass_test.h"

namespace picohlo::test {
namespace {

constexpr ElementType kType = ElementType::kS32;
constexpr int kPrograms = 1000;
constexpr int kSteps = 10;
constexpr int kMaxTestRank = 5;
constexpr int64_t kMaxTestElements = 600;

class ViewGraph {
 public:
  ViewGraph(Builder& b, uint64_t seed) : b_(b), random_(seed) {}

  Instruction* Make() {
    std::vector<Instruction*> results;
    Instruction* x = Source(RandomDims());
    for (int i = 0; i < kSteps; ++i) {
      Instruction* next = Step(x);
      if (next->shape().element_count() <= kMaxTestElements) x = next;
      if (random_.OneIn(4)) results.push_back(x);
    }
    results.push_back(x);
    return b_.Tuple(results);
  }

 private:
  DimVector RandomDims() {
    DimVector dims;
    for (int64_t i = random_.Between(0, 3); i > 0; --i) dims.push_back(random_.Between(1, 4));
    return dims;
  }

  DimVector Shuffled(DimVector items) {
    for (int i = items.size() - 1; i > 0; --i) std::swap(items[i], items[random_.Between(0, i)]);
    return items;
  }

  DimVector SomeDims(int rank) {
    DimVector dims;
    for (int i = 0; i < rank; ++i) {
      if (random_.OneIn(2)) dims.push_back(i);
    }
    return dims;
  }

  Instruction* Scalar() { return b_.Scalar(kType, static_cast<double>(random_.Between(-1, 2))); }

  Instruction* Source(Dims dims) {
    const Shape shape = b_.ArrayShape(kType, dims);
    switch (random_.Between(0, 4)) {
      case 0:
        return b_.Broadcast(Scalar(), dims);
      case 1: {
        const DimVector mapping = SomeDims(dims.size());
        return b_.Broadcast(Source(Pick(dims, mapping)), dims, mapping);
      }
      case 2: {
        std::byte* elements = AllocateElements(b_.arena(), shape);
        arrays::FillSeeded(shape, arrays::Values::kSmallIntegers, random_, elements);
        return b_.Constant({shape, elements});
      }
      default:
        return b_.Parameter(parameter_count_++, shape);
    }
  }

  Instruction* Step(Instruction* x) {
    switch (random_.Between(0, 11)) {
      case 0:
      case 1:
        return Broadcast(x);
      case 2:
      case 3:
        return Reshape(x);
      case 4:
        return b_.Op(Opcode::kTranspose, {x}, {attr::kDimensions(Shuffled(Sequence(x->rank())))});
      case 5:
        return Slice(x);
      case 6:
        return Pad(x);
      case 7:
        return Concatenate(x);
      case 8:
        return b_.Op(Opcode::kReverse, {x}, {attr::kDimensions(SomeDims(x->rank()))});
      case 9: {
        Instruction* init = Scalar();
        return b_.Reduce(x, init, SomeDims(x->rank()), Opcode::kAdd);
      }
      default: {
        const Opcode opcode = random_.Choose({Opcode::kAdd, Opcode::kSubtract, Opcode::kMultiply});
        return b_.Op(opcode, {Source(x->dims()), x});
      }
    }
  }

  Instruction* Broadcast(Instruction* x) {
    if (x->rank() == kMaxTestRank) return x;
    const int position = static_cast<int>(random_.Between(0, x->rank()));
    DimVector dims = x->dims();
    dims.insert(position, random_.Between(1, 3));
    return b_.Broadcast(x, dims, OtherDims(dims.size(), {position}));
  }

  // Merges two neighbours, adds a dimension of size 1, or deals the sizes anew.
  Instruction* Reshape(Instruction* x) {
    DimVector dims = x->dims();
    const int position = static_cast<int>(random_.Between(0, x->rank()));
    if (position + 1 < dims.size() && random_.OneIn(2)) {
      dims[position] *= dims[position + 1];
      dims.erase(position + 1);
    } else if (dims.size() < kMaxTestRank && random_.OneIn(2)) {
      dims.insert(position, 1);
    } else {
      dims = Shuffled(dims);
    }
    return b_.Reshape(x, dims);
  }

  Instruction* Slice(Instruction* x) {
    PerDim<SliceDim> ranges;
    for (const int64_t size : x->dims()) {
      const int64_t start = size > 0 && random_.OneIn(2) ? random_.Between(0, size - 1) : 0;
      const int64_t limit = random_.OneIn(4) ? random_.Between(start, size) : size;
      ranges.push_back({start, limit, random_.Choose({1, 1, 2, 3})});
    }
    return b_.Slice(x, ranges);
  }

  Instruction* Pad(Instruction* x) {
    PerDim<PadDim> padding;
    for (const int64_t size : x->dims()) {
      const int64_t least = size > 1 ? -1 : 0;
      padding.push_back(
          {random_.Between(least, 1), random_.Between(least, 1), random_.OneIn(6) ? 1 : 0});
    }
    return b_.Pad(x, b_.Scalar(kType, random_.OneIn(4) ? 1 : 0), padding);
  }

  Instruction* Concatenate(Instruction* x) {
    if (x->rank() == 0) return x;
    const int64_t dim = random_.Between(0, x->rank() - 1);
    DimVector dims = x->dims();
    dims[dim] = random_.Between(0, 2);
    Instruction* other = Source(dims);
    return random_.OneIn(2) ? b_.Concatenate({x, other}, dim) : b_.Concatenate({other, x}, dim);
  }

  Builder& b_;
  arrays::Random random_;
  int parameter_count_ = 0;
};

class RandomViewsTest : public PassTest {
 protected:
  RandomViewsTest() : PassTest({}) {}

  void ExpectValuesKept(List<Pass> passes) {
    for (int seed = 0; seed < kPrograms && !HasFailure(); ++seed) {
      SCOPED_TRACE(seed);
      arena_.Release();
      Module& before = **Module::Create(arena_);
      before.set_entry(*before.AddComputation("main"));
      Builder b(before.entry());
      ASSERT_STREQ(b.SetRoot(ViewGraph(b, seed).Make()).message(), "");
      Module& after = **CloneModule(before, arena_);
      ASSERT_STREQ(RunPasses(after, passes, /*verify=*/true).message(), "");
      ExpectSameValues(before, after);
      // Rewrites that undid each other would never settle.
      ASSERT_TRUE(SimplifyAlgebra(after).ok());
      EXPECT_FALSE(*SimplifyAlgebra(after)) << Outline(after);
    }
  }
};

TEST_F(RandomViewsTest, SimplificationKeepsValuesAndSettles) {
  ExpectValuesKept({kAlgebraicSimplification});
}

TEST_F(RandomViewsTest, TheStandardPassesKeepValues) { ExpectValuesKept(StandardPasses()); }

}  // namespace
}  // namespace picohlo::test
