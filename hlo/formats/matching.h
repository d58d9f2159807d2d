// Gives named weights and inputs to the parameters that they are for. See docs/weights.md.
#ifndef PICOHLO_HLO_FORMATS_MATCHING_H_
#define PICOHLO_HLO_FORMATS_MATCHING_H_

#include <cstdint>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"
#include "hlo/formats/named_array.h"
#include "hlo/types/shape.h"

namespace picohlo {

// One array among the parameters of a module, or the inputs of a program.
struct Slot {
  std::string_view name;
  // A file may go by these instead.
  std::string_view other_name;
  Shape shape;
  // No result depends on it, so a file need not have it.
  bool is_unused = false;
};

// Where a slot's array comes from.
struct Placement {
  bool is_weight = false;
  // A position among the weights or among the inputs. It is -1 if the array was not given.
  int array = -1;
};

// Gives a placement for each slot, or one error that lists the arrays that are missing, extra,
// misshapen or ambiguous. If the arrays are `complete`, any slot without one is missing. Otherwise
// only those are that share an argument with a weight, and the rest are inputs to come.
StatusOr<List<Placement>> MatchArrays(List<Slot> slots, List<NamedArray> weights,
                                      List<NamedArray> inputs, bool complete, Arena& arena);

// Whether the array holds the 4-bit elements of `shape`, two to a byte. It has that type, or else
// it is of bytes: in one dimension, or in those of `shape` with the last halved.
bool IsPacked(const NamedArray& array, Shape shape);

// The name without the number that makes it unique in HLO, where `x` is "x.1".
std::string_view WithoutNumber(std::string_view name);

}  // namespace picohlo

#endif  // PICOHLO_HLO_FORMATS_MATCHING_H_
