// A sequence of an array's elements as nested loops, outermost first. Reshaping leaves it alone.
#ifndef PICOHLO_HLO_TYPES_SEGMENTS_H_
#define PICOHLO_HLO_TYPES_SEGMENTS_H_

#include <cstdint>

#include "hlo/base/list.h"

namespace picohlo {

struct Segment {
  int64_t extent = 1;
  int64_t stride = 0;

  friend bool operator==(const Segment&, const Segment&) = default;
};

// Each has an extent of 2 or more, so kMaxElements allows no more.
inline constexpr int kMaxSegments = 48;
using Segments = InlineVector<Segment, kMaxSegments>;

// Adds an inner loop, so that none has extent 1, and no two neighbours could be one.
void AppendSegment(Segments& segments, Segment inner);

// Gives the position from which the segments visit `count` elements, or -1 if there can be none. It
// may cut one of them in two.
int CutSegments(Segments& segments, int64_t count);

// The stride of each dimension when the sequence is seen with these extents, or false if some
// dimension has no single stride. That of a dimension of size 1 is what it would be in a dense
// array.
bool FindStrides(List<Segment> segments, Dims extents, int64_t* strides);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TYPES_SEGMENTS_H_
