// Text formatting into a fixed buffer.
#ifndef PICOHLO_HLO_BASE_TEXT_WRITER_H_
#define PICOHLO_HLO_BASE_TEXT_WRITER_H_

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

#include "hlo/base/list.h"

namespace picohlo {

class TextWriter;

// One argument of a message: text, an integer, dimensions ("{1,2}"), or any T for which there is an
// `AppendTo(TextWriter&, const T&)`. It refers to its source, so it is only for passing down.
class Piece {
 public:
  Piece(std::string_view text) : Piece(text.data(), text.size(), WriteText) {}
  Piece(const char* text) : write_(nullptr) { value_.span.start = text; }
  Piece(char character) : write_(WriteCharacter) { value_.small = character; }
  template <std::integral T>
  Piece(T number) {
    if constexpr (std::numeric_limits<T>::digits <= std::numeric_limits<int>::digits) {
      write_ = WriteSmall;
      value_.small = number;
    } else {
      write_ = std::is_signed_v<T> ? WriteSigned : WriteUnsigned;
      value_.number = static_cast<uint64_t>(number);
    }
  }
  Piece(Dims dims) : Piece(dims.data(), dims.size(), WriteDims) {}
  Piece(const DimVector& dims) : Piece(dims.list()) {}
  template <typename T>
  requires requires(TextWriter& out, const T& object) { AppendTo(out, object); }
  Piece(const T& object)
      : write_([](TextWriter& out, const Piece& piece) {
          AppendTo(out, *static_cast<const T*>(piece.value_.span.start));
        }) {
    value_.span.start = &object;
  }

  void WriteTo(TextWriter& out) const;

 private:
  using Write = void (*)(TextWriter&, const Piece&);
  Piece(const void* start, size_t size, Write write) : write_(write) {
    value_.span = {start, size};
  }
  static void WriteText(TextWriter& out, const Piece& piece);
  static void WriteCharacter(TextWriter& out, const Piece& piece);
  static void WriteSmall(TextWriter& out, const Piece& piece);
  static void WriteSigned(TextWriter& out, const Piece& piece);
  static void WriteUnsigned(TextWriter& out, const Piece& piece);
  static void WriteDims(TextWriter& out, const Piece& piece);

  // A piece sets only what its writer reads. Every message builds several, so each store that is
  // left out saves a firmware kilobytes.
  union {
    int small;
    uint64_t number;
    struct {
      const void* start;
      size_t size;
    } span;
  } value_;
  // It is null for terminated text, the commonest piece.
  Write write_;
};

// Appends to a buffer, and counts what does not fit: write once with no buffer to learn the size.
class TextWriter {
 public:
  TextWriter() = default;
  TextWriter(char* buffer, size_t capacity) : buffer_(buffer), capacity_(capacity) {}

  void Append(std::string_view text);
  TextWriter& operator<<(const Piece& piece) {
    piece.WriteTo(*this);
    return *this;
  }

  size_t needed_bytes() const { return needed_; }
  bool truncated() const { return needed_ > capacity_; }
  std::string_view text() const { return {buffer_, truncated() ? capacity_ : needed_}; }

 private:
  char* buffer_ = nullptr;
  size_t capacity_ = 0;
  size_t needed_ = 0;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_TEXT_WRITER_H_
