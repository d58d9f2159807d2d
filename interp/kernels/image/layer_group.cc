#include "interp/kernels/image/layer_group.h"

#include <algorithm>
#include <cstring>

namespace picohlo {
namespace {

void Activate(const Loop& loop, const Frame& frame, std::byte* scratch, float* data,
              ptrdiff_t count) {
  auto* slots = reinterpret_cast<TileSlot*>(scratch);
  const ptrdiff_t tile = loop.cols.size;
  for (ptrdiff_t at = 0; at < count; at += tile) {
    TileSlot* next = slots;
    for (const LoopSlot& slot : frame.Get(loop.slots)) {
      const auto [space, padding, offset] = slot.address;
      std::byte* first = space == LoopSlot::kRegisters ? scratch + loop.state_bytes + offset
                         : space == Address::kNone     ? reinterpret_cast<std::byte*>(data + at)
                                                       : frame.At(slot.address);
      *next++ = {first, slot.row_stride, slot.col_stride};
    }
    RunTile(loop, frame, slots, 1, std::min(tile, count - at));
  }
}

ptrdiff_t WholeRuns(ptrdiff_t lines, const LineWindow& window) {
  return static_cast<ptrdiff_t>(RoundUp(lines, window.granule));
}

// It follows one task's way down one image.
class Descent {
 public:
  Descent(const LayerGroup& group, const Frame& frame, int task, ptrdiff_t image)
      : group_(group),
        layers_(frame.Get(group.layers)),
        frame_(frame),
        task_(task),
        image_(image) {}

  // Makes these lines of the last layer, which follow any that were made before.
  void Make(ptrdiff_t begin, ptrdiff_t end) {
    const int last = layers_.size() - 1;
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
    const Layer& layer = layers_[i];
    return frame_.At<float>(layer.held) + task_ * layer.held_elements +
           (line - states_[i].first_held) * layer.line_elements;
  }

  ptrdiff_t Shift(int i) const {
    if (i < 0 || i == layers_.size() - 1) return 0;
    const Layer& layer = layers_[i];
    return task_ * layer.held_elements -
           (image_ * layer.lines + states_[i].first_held) * layer.line_elements;
  }

  // Finds the lines that the next layer lacks, and makes room for them. It gives false if there are
  // none.
  bool Prepare(int i) {
    const Layer& layer = layers_[i];
    const LineWindow& reader = layers_[i + 1].window;
    const ptrdiff_t needed = std::max<ptrdiff_t>(reader.First(states_[i + 1].begin), 0);
    const ptrdiff_t needed_end = reader.End(WholeRuns(states_[i + 1].end, reader));
    const ptrdiff_t end = std::min<ptrdiff_t>(WholeRuns(needed_end, layer.window), layer.lines);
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
    const Layer& layer = layers_[i];
    const State& state = states_[i];
    const bool is_held = i < layers_.size() - 1;
    frame_.Get(layer.run)(frame_.Get(layer.parameters), frame_,
                          {image_, state.begin, state.end, Shift(i - 1), Shift(i), task_, is_held});
    if (!layer.activation) return;
    Activate(*frame_.Get(layer.activation), frame_,
             frame_.At(group_.scratch) + task_ * group_.bytes_per_task, Held(i, state.begin),
             (state.end - state.begin) * layer.line_elements);
  }

  const LayerGroup& group_;
  List<Layer> layers_;
  const Frame& frame_;
  int task_;
  ptrdiff_t image_;
  State states_[LayerGroup::kMaxLayers];
};

void RunTask(const LayerGroup& group, const Frame& frame, int task) {
  const Layer& last = frame.Get(group.layers).back();
  const ptrdiff_t granule = last.window.granule;
  const int64_t runs = CeilDiv(group.needed_lines.Of(last.lines, frame), granule);
  const int64_t all = group.needed_images.Of(group.images, frame) * runs;
  const int64_t past = all * (task + 1) / group.tasks;
  for (int64_t run = all * task / group.tasks; run < past;) {
    const int64_t count = std::min(runs - run % runs, past - run);
    const auto begin = static_cast<ptrdiff_t>(run % runs * granule);
    const ptrdiff_t end =
        static_cast<ptrdiff_t>(std::min<int64_t>(begin + count * granule, last.lines));
    Descent descent(group, frame, task, static_cast<ptrdiff_t>(run / runs));
    for (ptrdiff_t line = begin; line < end; line += group.band_lines) {
      descent.Make(line, std::min(line + group.band_lines, end));
    }
    run += count;
  }
}

void RunLayerGroup(const LayerGroup& group, Frame& frame) {
  frame.Parallel(group.tasks, [&](int task) { RunTask(group, frame, task); });
}

}  // namespace

PICOHLO_DEFINE_STEP(kLayerGroupKernel, RunLayerGroup);

}  // namespace picohlo
