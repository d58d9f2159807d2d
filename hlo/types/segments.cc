#include "hlo/types/segments.h"

namespace picohlo {

void AppendSegment(Segments& segments, Segment inner) {
  if (inner.extent == 1) return;
  if (!segments.empty() && segments.back().stride == inner.extent * inner.stride) {
    segments.back() = {segments.back().extent * inner.extent, inner.stride};
  } else {
    segments.push_back(inner);
  }
}

int CutSegments(Segments& segments, int64_t count) {
  int at = segments.size();
  for (; count > 1; count /= segments[at].extent) {
    if (--at < 0) return -1;
    const Segment segment = segments[at];
    if (count % segment.extent == 0) continue;
    if (segment.extent % count != 0) return -1;
    segments[at] = {segment.extent / count, segment.stride * count};
    segments.insert(++at, {count, segment.stride});
  }
  return at;
}

bool FindStrides(List<Segment> segments, Dims extents, int64_t* strides) {
  int remaining = segments.size();
  Segment current = {1, 1};
  for (int i = extents.size() - 1; i >= 0; --i) {
    if (extents[i] != 1 && current.extent == 1) {
      if (remaining == 0) return false;
      current = segments[--remaining];
    }
    if (extents[i] == 0 || current.extent % extents[i] != 0) return false;
    strides[i] = current.stride;
    current = {current.extent / extents[i], current.stride * extents[i]};
  }
  return true;
}

}  // namespace picohlo
