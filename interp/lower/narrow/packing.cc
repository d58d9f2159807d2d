#include "interp/lower/narrow/packing.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace picohlo {
namespace {

constexpr int kColumns = PackedMatrix::kPanelColumns;
// With this, an integer of 8 bits is still exact in f16.
constexpr double kMaxOffset = 1024;

using Key = InlineVector<int64_t, 20>;

Key KeyOf(const KnownMatrices& m) {
  Key key = {static_cast<int64_t>(Opcode::kDequantize),
             m.data - m.constant->literal().data(),
             m.count,
             m.rows,
             m.columns,
             m.count > 1 ? m.matrix_stride : 0,
             m.row_stride,
             m.column_stride,
             m.offset,
             m.packing.is_packed() ? 2 * m.packing.run + m.packing.dim : 0,
             static_cast<int64_t>(m.type())};
  key.append(m.packing.nibbles);
  return key;
}

// Reads the rows of one panel of one matrix.
class PanelReader {
 public:
  PanelReader(const KnownMatrices& m, int64_t matrix, int64_t first_column)
      : m_(m),
        width_(ByteWidth(m.constant->type())),
        first_(reinterpret_cast<const uint8_t*>(m.data) + matrix * m.matrix_stride * width_),
        count_(static_cast<int>(std::min<int64_t>(kColumns, m.columns - first_column))),
        are_adjacent_(count_ == kColumns && m.column_stride == 1 && !m.packing.is_packed()) {
    for (int c = 0; c < count_; ++c) bits_[c] = FirstBit(1, first_column + c, m.column_stride);
  }

  // Gives the bits of each element, and zeros past the last column.
  void Read(int64_t row, uint32_t (&codes)[kColumns]) const {
    const int64_t start = FirstBit(0, row, m_.row_stride);
    if (are_adjacent_ && width_ == 1) return ReadAdjacent<uint8_t>(start, codes);
    if (are_adjacent_ && width_ == 2) return ReadAdjacent<uint16_t>(start, codes);
    std::fill_n(codes, kColumns, 0);
    for (int c = 0; c < count_; ++c) {
      const int64_t bit = start + bits_[c];
      const uint8_t* from = first_ + (bit >> 3);
      if (m_.packing.is_packed()) {
        codes[c] = *from >> (bit & 7) & 15;
      } else {
        for (int i = 0; i < width_; ++i) codes[c] |= uint32_t{from[i]} << 8 * i;
      }
    }
  }

 private:
  int64_t FirstBit(int dim, int64_t index, int64_t stride) const {
    const NibblePacking& packing = m_.packing;
    if (!packing.is_packed() || packing.dim != dim) return index * stride * width_ * 8;
    return packing.WordOf(index) * stride * width_ * 8 + packing.ShiftOf(index);
  }

  template <typename Stored>
  void ReadAdjacent(int64_t start, uint32_t (&codes)[kColumns]) const {
    Stored stored[kColumns];
    std::memcpy(stored, first_ + ((start + bits_[0]) >> 3), sizeof(stored));
    for (int c = 0; c < kColumns; ++c) codes[c] = stored[c];
  }

  const KnownMatrices& m_;
  const int width_;
  const uint8_t* const first_;
  const int count_;
  const bool are_adjacent_;
  int64_t bits_[kColumns] = {};
};

void PackStep(const PanelReader& reader, const WeightFormat& format, int64_t first_row,
              std::byte* to) {
  uint32_t words[kColumns] = {};
  for (int term = 0; term < 32 / format.bits; ++term) {
    uint32_t codes[kColumns];
    reader.Read(first_row + term, codes);
    if (format.is_planar) {
      for (int c = 0; c < kColumns; c += 2)
        words[(term * kColumns + c) / 2] = codes[c] | codes[c + 1] << 16;
      continue;
    }
    const int shift = format.FirstBit(term, 0);
    for (int c = 0; c < kColumns; ++c) words[c] |= (codes[c] ^ format.offset) << shift;
  }
  std::memcpy(to, words, sizeof(words));
}

void PackPanels(const KnownMatrices& m, const WeightFormat& format, std::byte* to) {
  // A block uses whole cache lines, whichever way the matrix lies.
  constexpr int64_t kBlockRows = 64;
  constexpr int64_t kBlockColumns = 256;
  const int64_t row_bytes = kColumns * format.bits / 8;
  for (int64_t matrix = 0; matrix < m.count; ++matrix) {
    for (int64_t left = 0; left < m.columns; left += kBlockColumns) {
      for (int64_t top = 0; top < m.rows; top += kBlockRows) {
        for (int64_t c = left; c < std::min(left + kBlockColumns, m.columns); c += kColumns) {
          const PanelReader reader(m, matrix, c);
          for (int64_t r = top; r < std::min(top + kBlockRows, m.rows); r += 32 / format.bits)
            PackStep(reader, format, r, to + (c / kColumns * m.rows + r) * row_bytes);
        }
      }
    }
    to += CeilDiv(m.columns, kColumns) * m.rows * row_bytes;
  }
}

void PackNumbers(const KnownMatrices& m, int width, std::byte* to) {
  const ElementType type = m.type();
  uint16_t halves[256] = {};
  for (int code = 0; IsInteger(type) && code < 1 << BitWidth(type); ++code) {
    const auto byte = static_cast<uint8_t>(code);
    halves[code] = static_cast<uint16_t>(
        EncodeFloat(ElementType::kF16, static_cast<double>(LoadInteger(type, &byte) + m.offset)));
  }
  for (int64_t matrix = 0; matrix < m.count; ++matrix) {
    for (int64_t column = 0; column < m.columns; column += kColumns) {
      const PanelReader reader(m, matrix, column);
      for (int64_t row = 0; row < m.rows; ++row, to += int64_t{kColumns} * width) {
        uint32_t codes[kColumns];
        reader.Read(row, codes);
        uint16_t narrow[kColumns];
        for (int c = 0; c < kColumns; ++c)
          narrow[c] = IsInteger(type) ? halves[codes[c] & 255] : static_cast<uint16_t>(codes[c]);
        std::memcpy(to, width == 2 ? static_cast<void*>(narrow) : codes, size_t{kColumns} * width);
      }
    }
  }
}

// Gives false unless every element is one known number.
bool FindUniform(Lowering& lowering, const Instruction* value, double& number) {
  const KnownArray known = lowering.Known(value);
  if (!IsFixed(lowering, known) || known.constant->shape().element_count() != 1) return false;
  number = known.constant->literal().GetDouble();
  return true;
}

KnownMatrices StoredMatrices(Lowering& lowering, const Instruction* value) {
  const KnownArray known = lowering.Known(value);
  if (!IsFixed(lowering, known)) return {};
  const int rows = value->rank() - 2;
  return {.constant = known.constant,
          .data = known.data,
          .count = rows > 0 ? value->dims()[0] : 1,
          .rows = value->dims()[rows],
          .columns = value->dims()[rows + 1],
          .matrix_stride = known.strides[0],
          .row_stride = known.strides[rows],
          .column_stride = known.strides[rows + 1]};
}

}  // namespace

ElementType KnownMatrices::type() const {
  if (!packing.is_packed()) return constant->type();
  return packing.is_signed ? ElementType::kS4 : ElementType::kU4;
}

bool KnownMatrices::IsSameAs(const KnownMatrices& other) const {
  return *this && other && data == other.data && KeyOf(*this) == KeyOf(other);
}

KnownMatrices ValuesOf(Lowering& lowering, const Instruction& dequantize) {
  KnownMatrices m = StoredMatrices(lowering, dequantize.operand(0));
  const int rows = dequantize.rank() - 2;
  m.rows = dequantize.dims()[rows];
  m.columns = dequantize.dims()[rows + 1];
  m.packing = NibblePacking(dequantize);
  m.packing.dim -= rows;
  return m;
}

KnownMatrices MatricesOf(Lowering& lowering, const Instruction* value) {
  if (value->Is(Opcode::kDequantize)) {
    double scale = 0;
    double zero_point = 0;
    if (!FindUniform(lowering, value->operand(1), scale) || scale != 1 ||
        !FindUniform(lowering, value->operand(2), zero_point) ||
        !(std::abs(zero_point) <= kMaxOffset) || zero_point != static_cast<int>(zero_point)) {
      return {};
    }
    KnownMatrices m = ValuesOf(lowering, *value);
    m.offset = -static_cast<int>(zero_point);
    return m;
  }
  const bool widens = value->Is(Opcode::kConvert) && value->type() == ElementType::kF32 &&
                      FormatOf(value->operand(0)->type()).bits != 0;
  return StoredMatrices(lowering, widens ? value->operand(0) : value);
}

Region PackValues(Lowering& lowering, const KnownMatrices& values, PackedMatrix& packed) {
  const WeightFormat format = FormatOf(values.type());
  packed = {
      .depth = values.rows, .columns = values.columns, .bits = format.bits, .type = format.type};
  const int64_t bytes =
      values.count * RoundUp(values.columns, kColumns) * values.rows * format.bits / 8;
  return lowering.constants().Packed(values.constant, KeyOf(values), bytes,
                                     [&](std::byte* to) { PackPanels(values, format, to); });
}

Region PackPerGroup(Lowering& lowering, const KnownMatrices& numbers, PerGroup& packed) {
  packed.type = IsInteger(numbers.type()) ? ElementType::kF16 : numbers.type();
  const int width = ByteWidth(packed.type);
  Key key = KeyOf(numbers);
  key[0] = static_cast<int64_t>(Opcode::kMultiply);
  const int64_t bytes = numbers.count * RoundUp(numbers.columns, kColumns) * numbers.rows * width;
  return lowering.constants().Packed(numbers.constant, key, bytes,
                                     [&](std::byte* to) { PackNumbers(numbers, width, to); });
}

}  // namespace picohlo
