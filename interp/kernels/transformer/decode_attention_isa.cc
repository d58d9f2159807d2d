#include "interp/kernels/contraction/partial_sums.h"
#include "interp/kernels/transformer/attention_parts.h"
#include "interp/math/sum_order.h"
#include "interp/simd/widest.h"

namespace picohlo::PICOHLO_ISA {
namespace attention {
namespace {

using Params = DecodeAttentionParams;

constexpr ptrdiff_t kBlock = Params::kBlockKeys;
constexpr ptrdiff_t kPartials = kPartialSums<float>;
constexpr int kPartialVecs = kPartialVectors<float>;
constexpr float kInfinity = __builtin_inff();
static_assert(kBlock % Widest::kLanes == 0 && Params::kDepthMultiple == kPartials);

PICOHLO_INLINE ptrdiff_t RoundedUp(ptrdiff_t count, ptrdiff_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

// Some keys or values in f32. Each row is filled with zeros to a multiple of kPartials.
struct Rows {
  const float* first;
  ptrdiff_t stride;
};

// Gives the first of the keys before `end` that any of the rows keeps, or else `end`.
ptrdiff_t FirstKept(const Matrix<const uint8_t>& mask, bool keeps_if, ptrdiff_t rows,
                    ptrdiff_t end) {
  for (ptrdiff_t r = mask.row == 0 ? 0 : rows - 1; r >= 0; --r) {
    const uint8_t* row = mask.first + r * mask.row;
    ptrdiff_t key = 0;
    while (key < end && (row[key * mask.column] != 0) != keeps_if) ++key;
    end = key;
  }
  return end;
}

template <typename Stored>
Rows Widen(const Matrix<const Stored>& m, ptrdiff_t rows, ptrdiff_t depth, float* to) {
  const ptrdiff_t stride = RoundedUp(depth, kPartials);
  if (m.column == 1) {
    // The rows of other heads lie between these, so the processor cannot tell what comes next.
    for (ptrdiff_t r = 0; r < rows; ++r) {
      for (size_t at = 0; at < depth * sizeof(Stored); at += kPanelBytes)
        PrefetchLine(m.first + r * m.row, kBlock * m.row * sizeof(Stored) + at);
    }
  }
  if constexpr (std::is_same_v<Stored, float>) {
    if (m.column == 1 && stride == depth) return {m.first, m.row};
  }
  const bool transposes = kLanes > 1 && m.column != 1 && m.row == 1 && rows % kLanes == 0;
  const ptrdiff_t whole = m.column == 1 || transposes ? depth - depth % kLanes : 0;
  for (ptrdiff_t r = 0; transposes && r < rows; r += kLanes) {
    for (ptrdiff_t c = 0; c < whole; c += kLanes) {
      VecF32 square[kLanes];
      PICOHLO_UNROLL
      for (int i = 0; i < kLanes; ++i)
        square[i] = LoadWidened<float>(m.first + (c + i) * m.column + r);
      Transpose(square);
      PICOHLO_UNROLL
      for (int i = 0; i < kLanes; ++i) square[i].Store(to + (r + i) * stride + c);
    }
  }
  for (ptrdiff_t r = 0; r < rows; ++r) {
    const Stored* from = m.first + r * m.row;
    float* row = to + r * stride;
    _Pragma("GCC unroll 4") for (ptrdiff_t c = transposes ? whole : 0; c < whole; c += kLanes)
        LoadWidened<float>(from + c)
            .Store(row + c);
    for (ptrdiff_t c = whole; c < stride; c += kLanes) {
      LoadSome<float>(from + Least(c, depth - 1) * m.column, m.column,
                      LanesWithin<float>(depth - c))
          .Store(row + c);
    }
  }
  return {to, stride};
}

Rows Scale(Rows x, const Matrix<const float>& scales, ptrdiff_t rows, ptrdiff_t depth, float* to) {
  const ptrdiff_t stride = RoundedUp(depth, kPartials);
  for (ptrdiff_t r = 0; r < rows; ++r) {
    const float* from = scales.first + r * scales.row;
    for (ptrdiff_t c = 0; c < stride; c += kLanes) {
      const VecF32 scale = scales.column == 0 && c + kLanes <= depth
                               ? VecF32::Splat(*from)
                               : LoadSome<float>(from + Least(c, depth - 1) * scales.column,
                                                 scales.column, LanesWithin<float>(depth - c));
      (VecF32::Load(x.first + r * x.stride + c) * scale).Store(to + r * stride + c);
    }
  }
  return {to, stride};
}

// It fills whole vectors of `scores`. `depth` counts the zeros after a row.
void Score(const float* query, Rows keys, ptrdiff_t count, ptrdiff_t depth, float* scores) {
  for (ptrdiff_t first = 0; first < count; first += kLanes) {
    const float* from[kLanes];
    VecF32 partial[kPartialVecs][kLanes];
    Clear(partial);
    PICOHLO_UNROLL
    for (int k = 0; k < kLanes; ++k)
      from[k] = keys.first + Least(first + k, count - 1) * keys.stride;
    for (ptrdiff_t d = 0; d < depth; d += kPartials) {
      PICOHLO_UNROLL
      for (int v = 0; v < kPartialVecs; ++v) {
        const VecF32 x = VecF32::Load(query + d + v * kLanes);
        PICOHLO_UNROLL
        for (int k = 0; k < kLanes; ++k)
          partial[v][k] = Fma(x, VecF32::Load(from[k] + d + v * kLanes), partial[v][k]);
      }
    }
    Totals<float>(partial).Store(scores + first);
  }
}

// Adds weighted values to the sums from `column` on, as far as kVectors at a time go.
template <int kVectors>
PICOHLO_INLINE ptrdiff_t AddColumns(const float* weights, Rows values, ptrdiff_t count,
                                    ptrdiff_t column, ptrdiff_t depth, float* sums) {
  for (; column + kVectors * kLanes <= depth; column += kVectors * kLanes) {
    VecF32 chains[kVectors];
    PICOHLO_UNROLL
    for (int v = 0; v < kVectors; ++v) chains[v] = VecF32::Load(sums + column + v * kLanes);
    const float* row = values.first + column;
    for (ptrdiff_t k = 0; k < count; ++k, row += values.stride) {
      const VecF32 weight = VecF32::Splat(weights[k]);
      PICOHLO_UNROLL
      for (int v = 0; v < kVectors; ++v)
        chains[v] = Fma(weight, VecF32::Load(row + v * kLanes), chains[v]);
    }
    PICOHLO_UNROLL
    for (int v = 0; v < kVectors; ++v) chains[v].Store(sums + column + v * kLanes);
  }
  return column;
}

[[gnu::noinline]] void AddValues(const float* weights, Rows values, ptrdiff_t count,
                                 ptrdiff_t depth, float* sums) {
  ptrdiff_t column = AddColumns<8>(weights, values, count, 0, depth, sums);
  column = AddColumns<4>(weights, values, count, column, depth, sums);
  AddColumns<1>(weights, values, count, column, depth, sums);
}

class Task {
 public:
  Task(const Params& params, const Frame& frame, int task)
      : params_(params),
        frame_(frame),
        scores_(frame.At<float>(p_.scratch) + task * p_.scratch_stride) {}

  void StartMatrix(const BatchIndex& index) { index_ = index; }

  void Attend(ptrdiff_t first_query, ptrdiff_t queries) {
    first_query_ = first_query;
    queries_ = queries;
    LoadQueries();
    float totals[Params::kMostQueries];
    FindKeptKeys();
    if (!Weigh(totals)) {
      begin_ = 0;
      end_ = keys_;
      Weigh(totals);
    }
    SumValues(0, queries_, false);
    for (ptrdiff_t q = 0; q < queries_; ++q) {
      // A value that a mask drops may not be finite. Leaving it out changes no bit of the other
      // sums.
      if (params_.skips_masked && !AreFinite(ResultOf(q), value_depth_)) SumValues(q, q + 1, true);
      if (!AreFinite(ResultOf(q), value_depth_)) {
        // The weights add up to more than 1, so the sums can overflow where their mean does not.
        float* weights = ScoresOf(q);
        for (ptrdiff_t k = begin_; k < end_; ++k) weights[k] /= totals[q];
        totals[q] = 1;
        SumValues(q, q + 1, params_.skips_masked);
      }
      Write(q, totals[q]);
    }
  }

 private:
  float* ScoresOf(ptrdiff_t query) const { return scores_ + query * score_stride_; }
  // The same memory holds a query, and later the sums of a block of its values.
  float* QueryOf(ptrdiff_t query) const { return ScoresOf(most_queries_) + query * row_stride_; }
  float* ResultOf(ptrdiff_t query) const { return QueryOf(most_queries_ + query); }
  float* staged() const { return ResultOf(most_queries_); }

  template <typename T>
  Matrix<T> RowsOf(const Matrices& all, ptrdiff_t query = 0) const {
    return index_.Of<T>(all, frame_, first_query_ + query);
  }

  Rows ReadCache(const Matrices& all, const CacheFormat& format, ptrdiff_t first, ptrdiff_t count,
                 ptrdiff_t depth) const {
    const auto widen = [&]<typename Stored>(Stored) {
      return Widen(index_.Of<const Stored>(all, frame_, first), count, depth, staged());
    };
    const Rows rows = format.type == ElementType::kF32    ? widen(float{})
                      : format.type == ElementType::kF16  ? widen(F16{})
                      : format.type == ElementType::kBf16 ? widen(Bf16{})
                                                          : widen(int8_t{});
    if (!format.has_scales) return rows;
    return Scale(rows, index_.Of<const float>(format.scales, frame_, first), count, depth,
                 staged());
  }

  void LoadQueries() const {
    for (ptrdiff_t q = 0; q < queries_; ++q) {
      const Matrix<const float> from = RowsOf<const float>(p_.queries, q);
      float* query = QueryOf(q);
      for (ptrdiff_t d = 0; d < padded_depth_; ++d)
        query[d] = d < depth_ ? from.first[d * from.column] : 0;
      for (const ScoreStep& step : frame_.Get(p_.query_steps)) {
        ApplyToEach(step, frame_, query, padded_depth_);
        for (ptrdiff_t d = depth_; d < padded_depth_; ++d) query[d] = 0;
      }
    }
  }

  bool keeps_if() const { return steps_.back().kind == ScoreStep::Kind::kKeepIf; }

  void FindKeptKeys() {
    if (!params_.skips_masked) {
      end_ = keys_;
      return;
    }
    const Matrix<const uint8_t> mask = RowsOf<const uint8_t>(steps_.back().array);
    // The heads most often share a mask.
    if (mask.first != scanned_mask_ || queries_ != scanned_queries_) {
      kept_end_ = KeptPrefix(mask, keeps_if(), queries_, keys_);
      kept_begin_ = FirstKept(mask, keeps_if(), queries_, kept_end_) / kBlock * kBlock;
      scanned_mask_ = mask.first;
      scanned_queries_ = queries_;
    }
    begin_ = kept_begin_;
    end_ = kept_end_;
  }

  void Apply(const ScoreStep& step, ptrdiff_t query) const {
    float* scores = ScoresOf(query);
    if (step.kind == ScoreStep::Kind::kAdd) {
      const Matrix<const float> bias = RowsOf<const float>(step.array, query);
      for (ptrdiff_t k = begin_; k < end_; k += kLanes) {
        (VecF32::Load(scores + k) +
         LoadSome<float>(bias.first + k * bias.column, bias.column, LanesWithin<float>(end_ - k)))
            .Store(scores + k);
      }
    } else if (IsMask(step)) {
      const Matrix<const uint8_t> mask = RowsOf<const uint8_t>(step.array, query);
      const VecS32 flip = VecS32::Splat(step.kind == ScoreStep::Kind::kKeepIf ? 0 : -1);
      const VecF32 fill = VecF32::Splat(*frame_.At<float>(step.scalar));
      for (ptrdiff_t k = begin_; k < end_; k += kLanes) {
        const VecF32 x = LoadSome<float>(mask.first + k * mask.column, mask.column,
                                         LanesWithin<float>(end_ - k));
        Select((x == 0.0F) ^ flip, fill, VecF32::Load(scores + k)).Store(scores + k);
      }
    } else {
      ApplyToEach(step, frame_, scores + begin_, RoundedUp(end_ - begin_, kLanes));
    }
  }

  // Makes the weights and their totals. It gives false if a key outside the range has any weight.
  bool Weigh(float* totals) const {
    for (ptrdiff_t first = begin_; first < end_; first += kBlock) {
      const ptrdiff_t count = Least(kBlock, end_ - first);
      const Rows keys = ReadCache(p_.keys, params_.keys, first, count, depth_);
      for (ptrdiff_t q = 0; q < queries_; ++q)
        Score(QueryOf(q), keys, count, padded_depth_, ScoresOf(q) + first);
    }
    const ptrdiff_t past = RoundedUp(end_, kBlock);
    for (ptrdiff_t q = 0; q < queries_; ++q) {
      float* scores = ScoresOf(q);
      for (const ScoreStep& step : steps_) Apply(step, q);
      for (ptrdiff_t k = end_; k < past; ++k) scores[k] = -kInfinity;
      const float most = Greatest(scores, past);
      if (end_ - begin_ < keys_ && !(*frame_.At<float>(steps_.back().scalar) - most < kUnderflow))
        return false;
      for (ptrdiff_t k = begin_; k < past; k += Widest::kLanes)
        StoreWidest(Exp(LoadWidest(scores + k) - Widest::Splat(most)), scores + k);
      // With no keys at all the result is zero.
      totals[q] = keys_ == 0 ? 1 : Total(scores, past);
    }
    return true;
  }

  // A NaN score need not reach the maximum, for it reaches the total.
  float Greatest(const float* scores, ptrdiff_t past) const {
    VecF32 lanes = VecF32::Splat(-kInfinity);
    for (ptrdiff_t k = begin_; k < past; k += kLanes)
      lanes = AtLeast(VecF32::Load(scores + k), lanes);
    float most = -kInfinity;
    for (int i = 0; i < kLanes; ++i) most = lanes.Lane(i) > most ? lanes.Lane(i) : most;
    return most;
  }

  float Total(const float* weights, ptrdiff_t past) const {
    float total = 0;
    for (ptrdiff_t k = begin_; k < past;) {
      VecF32 partial[kPartialVecs][kLanes];
      Clear(partial);
      for (const ptrdiff_t end = Least(past, RoundedUp(k + 1, sum_block_)); k < end;
           k += kPartials) {
        PICOHLO_UNROLL
        for (int v = 0; v < kPartialVecs; ++v)
          partial[v][0] = partial[v][0] + VecF32::Load(weights + k + v * kLanes);
      }
      total += Totals<float>(partial).Lane(0);
    }
    return total;
  }

  [[gnu::noinline]] void AddKeptValues(ptrdiff_t query, ptrdiff_t first, Rows values,
                                       ptrdiff_t count) const {
    const Matrix<const uint8_t> mask = RowsOf<const uint8_t>(steps_.back().array, query);
    for (ptrdiff_t k = first; k < first + count; ++k, values.first += values.stride) {
      const float* weight = ScoresOf(query) + k;
      if (*weight == 0 && (mask.first[k * mask.column] != 0) != keeps_if()) continue;
      AddValues(weight, values, 1, padded_value_depth_, QueryOf(query));
    }
  }

  void SumValues(ptrdiff_t first_query, ptrdiff_t end_query, bool skips_masked) const {
    const size_t bytes = (end_query - first_query) * row_stride_ * sizeof(float);
    __builtin_memset(ResultOf(first_query), 0, bytes);
    for (ptrdiff_t first = begin_; first < end_; first += kBlock) {
      if (first == begin_ || first % sum_block_ == 0)
        __builtin_memset(QueryOf(first_query), 0, bytes);
      const ptrdiff_t count = Least(kBlock, end_ - first);
      const Rows values = ReadCache(p_.values, params_.values, first, count, value_depth_);
      const bool ends_block = first + count == end_ || (first + count) % sum_block_ == 0;
      for (ptrdiff_t q = first_query; q < end_query; ++q) {
        if (skips_masked) {
          AddKeptValues(q, first, values, count);
        } else {
          AddValues(ScoresOf(q) + first, values, count, padded_value_depth_, QueryOf(q));
        }
        for (ptrdiff_t c = 0; ends_block && c < padded_value_depth_; c += kLanes)
          (VecF32::Load(ResultOf(q) + c) + VecF32::Load(QueryOf(q) + c)).Store(ResultOf(q) + c);
      }
    }
  }

  void Write(ptrdiff_t query, float total) const {
    float* out = RowsOf<float>(p_.out, query).first;
    for (ptrdiff_t c = 0; c < value_depth_; c += kLanes) {
      (VecF32::Load(ResultOf(query) + c) / total)
          .StorePartial(out + c, LanesWithin<float>(value_depth_ - c));
    }
  }

  const Params& params_;
  const AttentionParams& p_ = params_.attention;
  const Frame& frame_;
  const List<ScoreStep> steps_ = frame_.Get(p_.score_steps);
  const ptrdiff_t depth_ = p_.depth;
  const ptrdiff_t value_depth_ = p_.value_depth;
  const ptrdiff_t padded_depth_ = RoundedUp(depth_, kPartials);
  const ptrdiff_t padded_value_depth_ = RoundedUp(value_depth_, kPartials);
  const ptrdiff_t row_stride_ = depth_ > value_depth_ ? padded_depth_ : padded_value_depth_;
  const ptrdiff_t score_stride_ = RoundedUp(p_.key_count, kBlock);
  const ptrdiff_t most_queries_ = Least(Params::kMostQueries, p_.query_count);
  // Blocks start at its multiples, so skipping keys with no weight changes no bit.
  const ptrdiff_t sum_block_ = static_cast<ptrdiff_t>(SumBlockLength(p_.key_count));
  const ptrdiff_t keys_ = KeyCount(p_, frame_);
  float* const scores_;
  BatchIndex index_;
  ptrdiff_t first_query_ = 0;
  ptrdiff_t queries_ = 0;
  // These keys are read. The first is a multiple of kBlock.
  ptrdiff_t begin_ = 0;
  ptrdiff_t end_ = 0;
  const uint8_t* scanned_mask_ = nullptr;
  ptrdiff_t scanned_queries_ = 0;
  ptrdiff_t kept_begin_ = 0;
  ptrdiff_t kept_end_ = 0;
};

}  // namespace
}  // namespace attention

void RunDecodeAttention(const void* params, Frame& frame) {
  const auto& p = *static_cast<const DecodeAttentionParams*>(params);
  attention::RunAttentionTasks<attention::Task>(p, p.attention, frame,
                                                DecodeAttentionParams::kMostQueries);
}

}  // namespace picohlo::PICOHLO_ISA
