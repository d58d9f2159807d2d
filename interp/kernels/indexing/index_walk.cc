#include "interp/kernels/indexing/index_walk.h"

#include <algorithm>
#include <cstring>

#include "hlo/types/element.h"

namespace picohlo {
namespace {

template <typename T>
int64_t LoadAs(const std::byte* element) {
  T value;
  std::memcpy(&value, element, sizeof(T));
  return value;
}

template <typename Load>
void AddStarts(IndexComponent component, const std::byte* first, int64_t byte_stride, Load load,
               RunBatch& batch) {
  for (int i = 0, count = batch.count; i < count; ++i) {
    int64_t start = load(first + i * byte_stride);
    if (static_cast<uint64_t>(start) > static_cast<uint64_t>(component.last_start)) [[unlikely]] {
      start = start < 0 ? 0 : component.last_start;
      batch.clamped |= uint64_t{1} << i;
    }
    batch.operand_offsets[i] += start * component.operand_stride;
  }
}

void AddComponents(const IndexWalk& walk, const Frame& frame, int64_t index_offset,
                   RunBatch& batch) {
  const ElementType type = walk.index_type;
  const int64_t stride = walk.line.index_stride * ByteWidth(type);
  for (const IndexComponent& component : frame.Get(walk.components)) {
    const std::byte* first = frame.At(walk.indices) + index_offset * ByteWidth(type);
    const auto add = [&](auto load) { AddStarts(component, first, stride, load, batch); };
    if (type == ElementType::kS32) {
      add([](const std::byte* index) { return LoadAs<int32_t>(index); });
    } else if (type == ElementType::kS64) {
      add([](const std::byte* index) { return LoadAs<int64_t>(index); });
    } else {
      add([type](const std::byte* index) { return LoadIndex(type, index); });
    }
    index_offset += walk.component_stride;
  }
}

}  // namespace

void WalkRuns(const IndexWalk& walk, const Frame& frame, int64_t begin, int64_t end,
              FunctionRef<bool(const RunBatch&)> visit) {
  const List<WalkDim> outer = frame.Get(walk.outer);
  RunBatch batch;
  for (int64_t run = begin; run < end; run += batch.count) {
    int64_t operand_offset = 0;
    int64_t index_offset = 0;
    batch.packed_offset = 0;
    int64_t rest = run;
    const auto take_position = [&](const WalkDim& dim) {
      const int64_t position = rest % dim.size;
      rest /= dim.size;
      operand_offset += position * dim.operand_stride;
      index_offset += position * dim.index_stride;
      batch.packed_offset += position * dim.packed_stride;
      return position;
    };
    const int64_t left_in_line = walk.line.size - take_position(walk.line);
    for (int i = outer.size() - 1; i >= 0; --i) take_position(outer[i]);

    batch.count =
        static_cast<int>(std::min<int64_t>({RunBatch::kCapacity, left_in_line, end - run}));
    batch.clamped = 0;
    for (int i = 0; i < batch.count; ++i) {
      batch.operand_offsets[i] = operand_offset + i * walk.line.operand_stride;
    }
    AddComponents(walk, frame, index_offset, batch);
    if (!visit(batch)) return;
  }
}

}  // namespace picohlo
