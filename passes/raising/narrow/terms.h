// Follows an array back through its views, to the stored array whose elements it has, or whose
// 4-bit fields it has.
#ifndef PICOHLO_PASSES_RAISING_NARROW_TERMS_H_
#define PICOHLO_PASSES_RAISING_NARROW_TERMS_H_

#include <cstdint>

#include "hlo/build/builder.h"
#include "hlo/types/segments.h"

namespace picohlo::raising {

// In row-major order, the array has the elements of `source` that `segments` visit, plus `offset`.
// If there are `nibbles`, it has only one of those from each, and a step of kFieldStride in a
// segment goes on to the next.
struct Term {
  static constexpr int64_t kFieldStride = 4 * kMaxElements;

  explicit operator bool() const { return source != nullptr; }
  bool is_plain() const { return nibbles.empty() && offset == 0; }
  // The bounds of its values, if they are integers.
  int64_t Low() const;
  int64_t High() const;

  Instruction* source = nullptr;
  List<Segment> segments;
  Dims nibbles;
  bool has_signed_nibbles = false;
  int64_t offset = 0;
};

// Makes terms. One has no source if the array has no such form, or if the arena is full.
class Terms {
 public:
  Terms(Arena& arena, int64_t& reads_left) : arena_(arena), reads_left_(reads_left) {}

  // Says whether the budget for reading constants has room for this one, and takes that.
  bool MayRead(const Instruction* constant) {
    return (reads_left_ -= constant->shape().element_count()) >= 0;
  }

  Term Whole(Instruction* value);
  // `term` is that of an array with the dimensions `dims`.
  Term Transposed(Term term, Dims dims, Dims permutation);
  // `term` is that of the broadcast's operand.
  Term Broadcast(Term term, const Instruction& broadcast);
  // The slices of dimension `dim` at these indices, which repeat each in turn or reorder fields.
  Term Taken(Term term, Dims dims, int64_t dim, const Literal& indices);

  // The field that starts at bit `shifts` of each word. Those are known, and vary along at most one
  // dimension, in which the words repeat.
  Term Field(Term words, Term shifts);
  Term Field(Term words, int64_t shift, bool is_signed);
  // All the fields of each word, one after another.
  Term Fields(Term words, bool is_signed);
  // The parts are single fields of the same words, and take turns after every `run` elements.
  Term Interleaved(List<Term> parts, int64_t run);

 private:
  // A dimension may have several segments, as one that was unpacked has.
  using ByDim = PerDim<List<Segment>>;

  bool SplitByDim(const Term& term, Dims dims, ByDim& by_dim);
  Term WithSegments(Term term, const ByDim& by_dim, Dims dims);
  bool Split(List<Segment> segments, int64_t count, List<Segment>& outer, List<Segment>& inner);
  Term WithFields(Term words, List<Segment> outer, Dims nibbles, List<Segment> inner);

  Arena& arena_;
  int64_t& reads_left_;
};

// How a term lies, when it is seen as a stack of matrices. See NibblePacking.
struct StoredMatrices {
  // These are for the three dimensions of the words.
  DimVector dims;
  DimVector strides;
  DimVector nibbles;
  int64_t packed_dim = -1;
  int64_t run = 1;
};

// `dims` are the matrices, their rows and their columns. It gives false if there is no such form.
bool FindMatrices(const Term& term, Dims dims, StoredMatrices& matrices);
// Gives how many rows in turn are the same, and leaves one of each in `term`; or gives 0.
int64_t DropRepeatedRows(Term& term, Dims dims, Arena& arena);

// The words as views of the source. A single matrix has no dimension for the stack.
Instruction* BuildMatrices(Builder& b, const Term& term, const StoredMatrices& matrices,
                           bool is_stack);

}  // namespace picohlo::raising

#endif  // PICOHLO_PASSES_RAISING_NARROW_TERMS_H_
