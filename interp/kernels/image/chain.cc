#include "interp/kernels/image/chain.h"

#include <algorithm>
#include <cstring>

namespace picohlo {
namespace {

void Activate(const Activation& activation, const Frame& frame, std::byte* registers, float* data,
              ptrdiff_t count) {
  constexpr ptrdiff_t kWidth = sizeof(float);
  constexpr ptrdiff_t kTile = Activation::kRegisterBytes / kWidth;
  TileSlot slots[Activation::kFirstConstant + Activation::kMaxConstants];
  for (int i = 0; i < activation.registers; ++i) {
    slots[1 + i] = {registers + i * Activation::kRegisterBytes, 0, kWidth};
  }
  for (int i = 0; i < activation.constants.size(); ++i) {
    auto* constant = const_cast<float*>(&activation.constants[i]);
    slots[Activation::kFirstConstant + i] = {reinterpret_cast<std::byte*>(constant), 0, 0};
  }
  for (ptrdiff_t at = 0; at < count; at += kTile) {
    slots[0] = {reinterpret_cast<std::byte*>(data + at), 0, kWidth};
    for (const TileOp& op : activation.ops)
      frame.Get(op.function)(op, slots, 1, std::min(kTile, count - at));
  }
}

ptrdiff_t WholeRuns(ptrdiff_t lines, const LineWindow& window) {
  return static_cast<ptrdiff_t>(RoundUp(lines, window.granule));
}

// One task's way down one image.
class Descent {
 public:
  Descent(const LayerChain& chain, const Frame& frame, int task, ptrdiff_t image)
      : chain_(chain), frame_(frame), task_(task), image_(image) {}

  // Makes these lines of the last layer, which follow any that were made before.
  void Make(ptrdiff_t begin, ptrdiff_t end) {
    const int last = chain_.layers.size() - 1;
    states_[last].begin = begin;
    states_[last].end = end;
    int first = last;
    while (first > 0 && Prepare(first - 1)) --first;
    for (int i = first; i <= last; ++i) Run(i);
  }

 private:
  // A layer holds the lines from `first_held`, and is to make those from `begin` to `end`.
  struct State {
    ptrdiff_t first_held = 0;
    ptrdiff_t begin = 0;
    ptrdiff_t end = 0;
  };

  float* Held(int i, ptrdiff_t line) const {
    const ChainLayer& layer = chain_.layers[i];
    return frame_.At<float>(layer.held) + task_ * layer.held_elements +
           (line - states_[i].first_held) * layer.line_elements;
  }

  ptrdiff_t Shift(int i) const {
    if (i < 0 || i == chain_.layers.size() - 1) return 0;
    const ChainLayer& layer = chain_.layers[i];
    return task_ * layer.held_elements -
           (image_ * layer.lines + states_[i].first_held) * layer.line_elements;
  }

  // Finds the lines that the next layer lacks, and makes room for them. False if there are none.
  bool Prepare(int i) {
    const ChainLayer& layer = chain_.layers[i];
    const LineWindow& reader = chain_.layers[i + 1].window;
    const ptrdiff_t needed = std::max<ptrdiff_t>(reader.First(states_[i + 1].begin), 0);
    const ptrdiff_t needed_end = reader.End(WholeRuns(states_[i + 1].end, reader));
    const ptrdiff_t end = std::min(WholeRuns(needed_end, layer.window), layer.lines);
    State& state = states_[i];
    if (end <= state.end) return false;
    if (needed < state.end) {
      std::memmove(Held(i, state.first_held), Held(i, needed),
                   (state.end - needed) * layer.line_elements * sizeof(float));
      state = {needed, state.end, end};
    } else {
      const ptrdiff_t begin = needed - needed % layer.window.granule;
      state = {begin, begin, end};
    }
    return true;
  }

  void Run(int i) const {
    const ChainLayer& layer = chain_.layers[i];
    const State& state = states_[i];
    const bool is_held = i < chain_.layers.size() - 1;
    layer.run(frame_.Get(layer.params), frame_,
              {image_, state.begin, state.end, Shift(i - 1), Shift(i), task_, is_held});
    if (layer.activation.ops.empty()) return;
    Activate(layer.activation, frame_,
             frame_.At(chain_.registers) + task_ * chain_.register_bytes_per_task,
             Held(i, state.begin), (state.end - state.begin) * layer.line_elements);
  }

  const LayerChain& chain_;
  const Frame& frame_;
  int task_;
  ptrdiff_t image_;
  State states_[LayerChain::kMaxLayers];
};

void RunTask(const LayerChain& chain, const Frame& frame, int task) {
  const ChainLayer& last = chain.layers.back();
  const ptrdiff_t granule = last.window.granule;
  const int64_t runs = CeilDiv(chain.needed_lines.Of(last.lines, frame), granule);
  const int64_t all = chain.needed_images.Of(chain.images, frame) * runs;
  const int64_t past = all * (task + 1) / chain.tasks;
  for (int64_t run = all * task / chain.tasks; run < past;) {
    const int64_t count = std::min(runs - run % runs, past - run);
    const auto begin = static_cast<ptrdiff_t>(run % runs * granule);
    const ptrdiff_t end = std::min(static_cast<ptrdiff_t>(begin + count * granule), last.lines);
    Descent descent(chain, frame, task, static_cast<ptrdiff_t>(run / runs));
    for (ptrdiff_t line = begin; line < end; line += chain.band_lines) {
      descent.Make(line, std::min(line + chain.band_lines, end));
    }
    run += count;
  }
}

}  // namespace

void RunLayerChain(const LayerChain& chain, Frame& frame) {
  frame.Parallel(chain.tasks, [&](int task) { RunTask(chain, frame, task); });
}

}  // namespace picohlo
