// NumPy's format for one array (numpy.lib.format): a header, then the elements.
#ifndef PICOHLO_TOOLS_NPZ_NPY_H_
#define PICOHLO_TOOLS_NPZ_NPY_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/types/shape.h"

namespace picohlo {

// A header that is longer is refused.
inline constexpr size_t kMaxNpyHeaderBytes = 4096;

struct NpyHeader {
  // Whether the elements may be taken as this type.
  bool Holds(ElementType type) const;
  // As NumPy would name it: "float64[2,3]".
  std::string Describe() const;

  // For opaque items, the type is the unsigned integer of their width.
  Shape shape;
  // NumPy saves the types that it lacks (bf16, and those of 8 bits or fewer) as raw bytes.
  bool opaque = false;
  bool big_endian = false;
  bool fortran_order = false;
  size_t data_offset = 0;
};

// `start` is the file's first bytes. The shape and any error are in the arena.
StatusOr<NpyHeader> ParseNpyHeader(std::string_view start, Arena& arena);

// What precedes the row-major, little-endian elements of an array.
std::string MakeNpyHeader(Shape shape);

// Such as "float32"; for a type that NumPy lacks, the name that ml_dtypes gives it.
std::string NumPyName(ElementType type);

}  // namespace picohlo

#endif  // PICOHLO_TOOLS_NPZ_NPY_H_
