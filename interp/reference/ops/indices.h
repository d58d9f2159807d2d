// Walking and addressing dense row-major arrays.
#ifndef PICOHLO_INTERP_REFERENCE_OPS_INDICES_H_
#define PICOHLO_INTERP_REFERENCE_OPS_INDICES_H_

#include <cstddef>
#include <cstdint>

#include "hlo/base/list.h"
#include "hlo/ir/attribute.h"
#include "hlo/types/literal.h"

namespace picohlo::reference {

// Every index within `dims`, in row-major order: `for (Dims index : Indices(dims))`.
class Indices {
 public:
  explicit Indices(Dims dims)
      : dims_(dims), index_(DimVector::Filled(dims.size(), 0)), done_(dims.Contains(0)) {}

  struct Iterator {
    Dims operator*() const { return walk->index_; }
    void operator++() const { walk->Advance(); }
    bool operator!=(std::nullptr_t) const { return !walk->done_; }
    Indices* walk;
  };
  Iterator begin() { return {this}; }
  std::nullptr_t end() const { return nullptr; }

 private:
  void Advance();

  DimVector dims_;
  DimVector index_;
  bool done_;
};

// The positions, in a dense array of `dims`, of every index along the dimensions `walked`, the last
// of which runs fastest: `for (int64_t position : Positions(dims, walked))`. Along the other
// dimensions the index is 0.
class Positions {
 public:
  Positions(Dims dims, Dims walked);

  struct Iterator {
    int64_t operator*() const { return walk->position_; }
    void operator++() const { walk->Advance(); }
    bool operator!=(std::nullptr_t) const { return !walk->done_; }
    Positions* walk;
  };
  Iterator begin() { return {this}; }
  std::nullptr_t end() const { return nullptr; }

 private:
  void Advance();

  DimVector sizes_;
  DimVector strides_;
  DimVector index_;
  int64_t position_ = 0;
  bool done_;
};

// The row-major position of an index.
int64_t Position(Dims dims, Dims index);

inline const std::byte* At(const Literal& array, Dims index) {
  return array.at(Position(array.shape().dims(), index));
}

// index[positions[i]] = values[i]: the reverse of Pick().
void Place(Dims values, Dims positions, DimVector& index);

DimVector WindowSizes(List<WindowDim> window);

// Finds the index, in an array of `dims`, that lies under element `offset` of window number
// `placement`. Gives false where that is padding, or a hole left by base dilation.
bool IndexUnderWindow(List<WindowDim> window, Dims dims, Dims placement, Dims offset,
                      DimVector& index);

}  // namespace picohlo::reference

#endif  // PICOHLO_INTERP_REFERENCE_OPS_INDICES_H_
