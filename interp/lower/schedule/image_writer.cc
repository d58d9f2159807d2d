#include "interp/lower/schedule/image_writer.h"

#include <cstring>
#include <iterator>

namespace picohlo {

void* PartWriter::Add(int64_t count, size_t item_bytes, size_t alignment, const void* items,
                      uint32_t& offset) {
  const uint32_t start = (bytes_ + alignment - 1) & ~(alignment - 1);
  const uint64_t bytes = static_cast<uint64_t>(count) * item_bytes;
  // No arena has room for what no offset can reach.
  const bool fits = static_cast<uint64_t>(count) <= INT32_MAX && start + bytes <= INT32_MAX;
  auto* part =
      static_cast<Part*>(arena_->Allocate(fits ? sizeof(Part) + bytes : UINT64_MAX, alignof(Part)));
  if (part == nullptr) return nullptr;
  *part = {last_, start, static_cast<uint32_t>(bytes)};
  last_ = part;
  offset = start;
  bytes_ = start + part->bytes;
  if (items != nullptr) std::memcpy(part + 1, items, part->bytes);
  return part + 1;
}

uint32_t PartWriter::ShareLatest() {
  const Part* latest = last_;
  for (const Part* earlier : shared_) {
    if (earlier == nullptr || earlier->bytes != latest->bytes ||
        earlier->offset % alignof(int64_t) != latest->offset % alignof(int64_t) ||
        std::memcmp(earlier + 1, latest + 1, latest->bytes) != 0) {
      continue;
    }
    last_ = latest->previous;
    bytes_ = latest->offset;
    return earlier->offset;
  }
  shared_[shared_count_++ % std::size(shared_)] = latest;
  return latest->offset;
}

ImageShape PartWriter::CopyShape(Shape shape) {
  return {Copy(shape.dims()), shape.dynamic_dims(), shape.type(), shape.is_unranked()};
}

ImageList<ImageShape> PartWriter::CopyShapes(List<Shape> shapes) {
  ImageList<ImageShape> list;
  ImageShape* copies = NewList(list, shapes.size());
  for (int i = 0; i < list.size(); ++i) copies[i] = CopyShape(shapes[i]);
  return list;
}

void PartWriter::WriteTo(std::byte* block) const {
  std::memset(block, 0, bytes_);
  for (const Part* part = last_; part != nullptr; part = part->previous) {
    std::memcpy(block + part->offset, part + 1, part->bytes);
  }
}

ImageWriter::ImageWriter(Target target, Arena& arena)
    : PartWriter(arena), target_(target), kernels_(arena), imports_(arena) {
  ImageRef<Image> start;
  header_ = New(start);
}

// There are no more imports than kernels and their variants, so the search is short.
uint32_t ImageWriter::ImportNumber(const Kernel& kernel, uint32_t variant) {
  ImageText name;
  for (int i = 0; i < imports_.size(); ++i) {
    if (kernels_[i] != &kernel) continue;
    if (imports_[i].variant == variant) return i + 1;
    name = imports_[i].kernel;
  }
  if (name.empty()) name = CopyText(kernel.name);
  return kernels_.push_back(&kernel) && imports_.push_back({name, variant}) ? imports_.size() : 0;
}

void* ImageWriter::AddStep(const Kernel& kernel, uint32_t variant, size_t bytes, size_t alignment,
                           Step& step) {
  step.run = Import<StepFunction>(kernel, variant);
  return Add(1, bytes, alignment, nullptr, step.parameters.offset);
}

const Image* ImageWriter::Finish(Arena& arena) {
  header_->target = target_;
  header_->imports = Copy(imports_.list());
  header_->bytes = bytes();
  auto* block = static_cast<std::byte*>(arena.Allocate(bytes(), kImageAlignment));
  if (block != nullptr) WriteTo(block);
  return reinterpret_cast<const Image*>(block);
}

}  // namespace picohlo
