#include "interp/reference/value_pool.h"

#include <algorithm>
#include <bit>

#include "hlo/base/poison.h"

namespace picohlo::reference {

std::byte* ValuePool::Allocate(uint64_t bytes) {
  if (bytes > SIZE_MAX / 2) return static_cast<std::byte*>(arena_.Allocate(UINT64_MAX, 1));
  const int size_log2 = static_cast<int>(std::bit_width(std::max<uint64_t>(bytes, kAlignment) - 1));
  const size_t size = size_t{1} << size_log2;
  Header* header = free_[size_log2];
  if (header != nullptr) {
    free_[size_log2] = header->link;
  } else {
    header = static_cast<Header*>(arena_.Allocate(sizeof(Header) + size, kAlignment));
    if (header == nullptr) return nullptr;
    Poison(header + 1, size);
    lowest_ = std::min(lowest_, reinterpret_cast<uintptr_t>(header + 1));
    highest_ = std::max(highest_, reinterpret_cast<uintptr_t>(header + 1));
  }
  *header = {nullptr, 1, size_log2};
  Unpoison(header + 1, bytes);
  return reinterpret_cast<std::byte*>(header + 1);
}

ValuePool::Header* ValuePool::HeaderOf(const void* data) const {
  // Every other value is older than the pool, so none lies between two of its blocks.
  const auto address = reinterpret_cast<uintptr_t>(data);
  if (address < lowest_ || address > highest_) return nullptr;
  return static_cast<Header*>(const_cast<void*>(data)) - 1;
}

void ValuePool::Free(const void* data) {
  Header* header = HeaderOf(data);
  Poison(data, size_t{1} << header->size_log2);
  header->link = free_[header->size_log2];
  free_[header->size_log2] = header;
}

Literal ValuePool::Retain(Literal value) {
  if (Header* header = HeaderOf(value.data())) ++header->holders;
  return value;
}

void ValuePool::Release(Literal value) {
  Header* header = HeaderOf(value.data());
  if (header == nullptr || --header->holders > 0) return;
  for (const Literal& element : value.elements()) Release(element);
  if (header->link != nullptr) Release({Shape::Token(), header->link + 1});
  Free(value.data());
}

void ValuePool::Attach(const void* data, const void* attachment) {
  HeaderOf(data)->link = HeaderOf(attachment);
}

const void* ValuePool::AttachmentOf(const void* data) const {
  const Header* header = HeaderOf(data);
  return header != nullptr && header->link != nullptr ? header->link + 1 : nullptr;
}

}  // namespace picohlo::reference
