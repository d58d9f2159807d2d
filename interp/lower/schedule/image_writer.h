// Collects the parts of an image while it is being made.
#ifndef PICOHLO_INTERP_LOWER_SCHEDULE_IMAGE_WRITER_H_
#define PICOHLO_INTERP_LOWER_SCHEDULE_IMAGE_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/vector.h"
#include "interp/runtime/image.h"
#include "interp/runtime/kernel.h"

namespace picohlo {

// Gives each part of a block of bytes its final offset at once. The part itself stays in the arena,
// where it can be changed, until WriteTo(). With no room, a part is null and its list is empty.
class PartWriter {
 public:
  explicit PartWriter(Arena& arena) : arena_(&arena) {}

  // Adds a part with its default values, and makes `ref` refer to it.
  template <ImagePart T>
  T* New(ImageRef<T>& ref) {
    void* part = Add(1, sizeof(T), alignof(T), nullptr, ref.offset);
    return part != nullptr ? new (part) T() : nullptr;
  }
  template <ImagePart T>
  T* NewList(ImageList<T>& list, int64_t count) {
    auto* items = static_cast<T*>(Add(count, sizeof(T), alignof(T), nullptr, list.offset));
    list.count = items != nullptr ? static_cast<int>(count) : 0;
    for (int i = 0; i < list.count; ++i) new (items + i) T();
    return items;
  }
  // The copies cannot be changed, so none of them holds an address that is yet to be bound.
  template <ImagePart T>
  ImageList<T> Copy(List<T> items) {
    ImageList<T> list;
    if (Add(items.size(), sizeof(T), alignof(T), items.data(), list.offset) != nullptr) {
      list.count = items.size();
    }
    return list;
  }
  // The list is the latest part, and will not change. If one that was shared lately has the same
  // contents, as the tables of like layers have, the list becomes that one.
  template <ImagePart T>
  void Share(ImageList<T>& list) {
    list.offset = ShareLatest();
  }
  ImageText CopyText(std::string_view text) {
    return Copy(List<char>(text.data(), static_cast<int>(text.size())));
  }
  ImageList<std::byte> CopyImage(const Image& image) {
    ImageList<std::byte> list = {0, static_cast<int>(image.bytes)};
    Add(image.bytes, 1, kImageAlignment, &image, list.offset);
    return list;
  }
  // The shape is an array's.
  ImageShape CopyShape(Shape shape);
  ImageList<ImageShape> CopyShapes(List<Shape> shapes);

  uint32_t bytes() const { return bytes_; }
  // Fills bytes() bytes, with zeros in the gaps.
  void WriteTo(std::byte* block) const;

 protected:
  void* Add(int64_t count, size_t item_bytes, size_t alignment, const void* items,
            uint32_t& offset);

 private:
  // The part's bytes follow.
  struct alignas(kImageAlignment) Part {
    const Part* previous;
    uint32_t offset;
    uint32_t bytes;
  };

  uint32_t ShareLatest();

  Arena* arena_;
  const Part* last_ = nullptr;
  uint32_t bytes_ = 0;
  // This is a ring of the latest parts that were shared.
  const Part* shared_[16] = {};
  uint32_t shared_count_ = 0;
};

class ImageWriter : public PartWriter {
 public:
  ImageWriter(Target target, Arena& arena);

  Target target() const { return target_; }
  // It is null if the arena had no room.
  Image* header() const { return header_; }

  // Import only what a step will call, since a firmware links every kernel that its image names.
  template <typename Function>
  KernelRef<Function> Import(const Kernel& kernel, uint32_t variant = 0) {
    return {ImportNumber(kernel, variant)};
  }
  // The kernel of each import.
  List<const Kernel*> kernels() const { return kernels_; }

  // Adds a step's parameters, with their default values, and fills in the step.
  template <ImagePart Params>
  Params* NewStep(const StepKernel<Params>& kernel, uint32_t variant, Step& step) {
    void* params = AddStep(kernel, variant, sizeof(Params), alignof(Params), step);
    return params != nullptr ? new (params) Params() : nullptr;
  }

  // Adds the table of imports, and copies the image to `arena`. It gives null if there is no room.
  const Image* Finish(Arena& arena);

 private:
  void* AddStep(const Kernel& kernel, uint32_t variant, size_t bytes, size_t alignment, Step& step);
  uint32_t ImportNumber(const Kernel& kernel, uint32_t variant);

  Target target_;
  Image* header_;
  Vector<const Kernel*> kernels_;
  Vector<picohlo::Import> imports_;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_LOWER_SCHEDULE_IMAGE_WRITER_H_
