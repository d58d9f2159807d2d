// The types that a step's parameters are made of.
//
// A program is an image: one block of bytes that can lie anywhere, and is the same whichever host
// made it. So a parameter struct holds no pointer, no size_t or ptrdiff_t, and no padding that the
// compiler adds. It refers to other parts of the image by offset, and Frame::Get() finds them.
#ifndef PICOHLO_INTERP_RUNTIME_IMAGE_PARTS_H_
#define PICOHLO_INTERP_RUNTIME_IMAGE_PARTS_H_

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace picohlo {

static_assert(std::endian::native == std::endian::little && sizeof(int) == 4 &&
                  alignof(int64_t) == 8,
              "every platform must lay a struct out alike");

// A count, an offset or a stride. It is stored in 64 bits, and read as a ptrdiff_t, so a 32-bit
// processor computes with it in 32. Lowering refuses what is too large for the target.
class Word {
 public:
  constexpr Word(int64_t value = 0) : value_(value) {}
  constexpr operator ptrdiff_t() const { return static_cast<ptrdiff_t>(value_); }
  constexpr Word& operator+=(int64_t term) { return *this = value_ + term; }
  constexpr Word& operator-=(int64_t term) { return *this = value_ - term; }
  constexpr Word& operator*=(int64_t factor) { return *this = value_ * factor; }

 private:
  int64_t value_;
};

// Fills a gap in a struct with zeros.
template <int kBytes>
struct Padding {
  uint8_t zeros[kBytes] = {};
};

// A struct elsewhere in the image. The image's header is at offset 0, so that stands for none.
template <typename T>
struct ImageRef {
  explicit constexpr operator bool() const { return offset != 0; }

  uint32_t offset = 0;
};

// An array elsewhere in the image.
template <typename T>
struct ImageList {
  constexpr int size() const { return count; }
  constexpr bool empty() const { return count == 0; }

  uint32_t offset = 0;
  int count = 0;
};

using ImageText = ImageList<char>;

// A function of the runtime's, of the pointer type `Function`, that the image imports. Imports are
// numbered from 1, and 0 stands for none.
template <typename Function>
struct KernelRef {
  explicit constexpr operator bool() const { return number != 0; }
  bool operator==(const KernelRef&) const = default;

  uint32_t number = 0;
};

// An operand of a step: an offset in one of the run's spaces.
struct Address {
  // It starts at address 0, so an address that was never bound gives null.
  static constexpr uint32_t kNone = 0;
  static constexpr uint32_t kWorkspace = 1;
  // Constants and packed weights. In a program that was not made to be stored, they may lie
  // anywhere in the caller's memory, and this space starts at address 0 too.
  static constexpr uint32_t kConstants = 2;
  // The inputs, then the outputs, have a space each.
  static constexpr uint32_t kFirstArgument = 3;

  constexpr Address() = default;
  constexpr Address(uint32_t in_space, int64_t at) : space(in_space), offset(at) {}

  uint32_t space = kNone;
  Padding<4> padding;
  Word offset;
};

// The steps of a computation that a kernel calls, such as a comparator. The kernel writes the
// parameters' elements, calls Frame::Call(), and reads the results'.
struct Callee {
  int first_step = 0;
  int end_step = 0;
  ImageList<Address> parameters;
  ImageList<Address> results;
};

// This is a constant expression only if T has no pointer and no padding.
template <typename T>
constexpr unsigned SumOfBytes() {
  struct Bytes {
    unsigned char at[sizeof(T)];
  };
  unsigned sum = 0;
  for (const unsigned char byte : __builtin_bit_cast(Bytes, T{}).at) sum += byte;
  return sum;
}

// If a struct is refused, look for a pointer, a List or a gap that needs a Padding.
template <typename T>
concept ImagePart = requires {
  typename std::integral_constant<unsigned, SumOfBytes<T>()>;
};

}  // namespace picohlo

#endif  // PICOHLO_INTERP_RUNTIME_IMAGE_PARTS_H_
