#include "hlo/formats/matching.h"

#include <algorithm>

#include "hlo/base/vector.h"
#include "hlo/formats/key_paths.h"
#include "hlo/text/write_text.h"
#include "hlo/types/broadcast.h"

namespace picohlo {
namespace {

constexpr size_t kNotFound = std::string_view::npos;
// An error lists this many of each kind of fault, and counts the rest.
constexpr int kMaxListed = 24;
// More inputs than this must go by their names.
constexpr int kMaxNamelessInputs = 16;

// The start of the slot's path that all the leaves of its argument share.
std::string_view ArgumentOf(const Slot& slot) {
  const std::string_view path = IsByPosition(slot.other_name) ? slot.other_name : slot.name;
  size_t end = path.find(']');
  if (!IsByPosition(path)) {
    // The leaves of a tuple, such as "x.0", count as arguments of their own.
    const size_t dot = WithoutNumber(path).find('.');
    end = std::min({path.find('['), path.find("__", 1), dot});
  }
  return {path.data(), std::min(end, path.size())};
}

bool HasIndex(std::string_view path) {
  const auto is_index = [](char a, char b) { return a == '[' && b >= '0' && b <= '9'; };
  return std::adjacent_find(path.begin(), path.end(), is_index) != path.end();
}

bool Fits(const NamedArray& array, Shape shape, bool is_weight) {
  if (is_weight && IsPacked(array, shape)) return true;
  const bool has_type = array.type != ElementType::kInvalid;
  if (has_type && array.type != shape.type()) return false;
  const Dims dims =
      !has_type && array.dims.empty() && shape.is_static() ? shape.dims() : array.dims;
  const int64_t count = CheckedCount(dims);
  if (count < 0 || !Admits(shape, dims)) return false;
  // An input may be given for its shape alone.
  return array.bytes == static_cast<uint64_t>(count * ByteWidth(shape.type())) ||
         (!is_weight && array.data == nullptr);
}

struct Misfit {
  const NamedArray& array;
  const Slot& slot;
};

void AppendTo(TextWriter& out, const Misfit& misfit) {
  const auto& [array, slot] = misfit;
  out << CutName(array.name) << " is ";
  if (array.type != ElementType::kInvalid) out << array.type;
  out << '[';
  for (int i = 0; i < array.dims.size(); ++i) out << (i > 0 ? "," : "") << array.dims[i];
  out << ']';
  if (array.type == ElementType::kInvalid ||
      (array.type == slot.shape.type() && Admits(slot.shape, array.dims))) {
    out << " in " << array.bytes << " bytes";
  }
  out << " but " << CutName(slot.name) << " wants " << slot.shape;
  if (BitWidth(slot.shape.type()) == 4) out << " (or as a weight u8, with the last size halved)";
}

// One kind of fault in an error.
class Listing {
 public:
  Listing(TextWriter& out, const char* title) : out_(out), title_(title) {}
  ~Listing() {
    if (count_ > kMaxListed) out_ << " and " << count_ - kMaxListed << " more";
  }

  void Add(List<Piece> pieces) {
    if (++count_ > kMaxListed) return;
    out_ << (count_ == 1 ? title_ : ", ");
    for (const Piece& piece : pieces) out_ << piece;
  }

 private:
  TextWriter& out_;
  const char* title_;
  int count_ = 0;
};

// The weights or the inputs.
struct ArraySet {
  List<NamedArray> arrays;
  bool is_weight = false;
  bool* is_claimed = nullptr;
};

struct SlotState {
  int argument = 0;
  Placement placement;
  bool is_ambiguous = false;
  bool is_missing = false;
};

class Matcher {
 public:
  Matcher(List<Slot> slots, List<NamedArray> weights, List<NamedArray> inputs, Arena& temp)
      : slots_(slots),
        temp_(temp),
        weights_{weights, true, temp.NewArray<bool>(weights.size())},
        inputs_{inputs, false, temp.NewArray<bool>(inputs.size())},
        states_(temp.NewArray<SlotState>(slots.size())),
        has_weight_(temp.NewArray<bool>(slots.size())) {}

  // The weights are for slots below `weights_end`, and the inputs for those from `inputs_start`.
  Status Run(int weights_end, int inputs_start, bool complete) {
    PICOHLO_RETURN_IF_ERROR(temp_.status());
    for (int i = 1; i < slots_.size(); ++i) {
      const bool goes_on = ArgumentOf(slots_[i]) == ArgumentOf(slots_[i - 1]);
      states_[i].argument = goes_on ? states_[i - 1].argument : i;
    }
    PICOHLO_RETURN_IF_ERROR(Match(weights_, 0, weights_end));
    PICOHLO_RETURN_IF_ERROR(Match(inputs_, inputs_start, slots_.size()));
    PlaceNamelessInputs();
    PlaceUnused(weights_);
    PlaceUnused(inputs_);
    for (int i = 0; i < slots_.size(); ++i) {
      has_weight_[states_[i].argument] |= states_[i].placement.is_weight;
    }
    for (int i = 0; i < slots_.size(); ++i) {
      SlotState& state = states_[i];
      if (state.placement.array >= 0) continue;
      state.placement.is_weight = has_weight_[state.argument];
      state.is_missing = !slots_[i].is_unused && (complete || state.placement.is_weight);
    }
    return temp_.status();
  }

  Placement placement(int slot) const { return states_[slot].placement; }

  bool HasFaults() const {
    TextWriter measure;
    ListFaults(measure);
    return measure.needed_bytes() > 0;
  }

  void ListFaults(TextWriter& out) const {
    ListSlots(out, ". Missing: ", [&](Listing& list, int i) {
      if (states_[i].is_missing) list.Add({CutName(slots_[i].name), ' ', slots_[i].shape});
    });
    for (const ArraySet* set : {&weights_, &inputs_}) {
      Listing list(out, set->is_weight ? ". Extra weights: " : ". Extra inputs: ");
      for (int i = 0; i < set->arrays.size(); ++i) {
        if (!set->is_claimed[i]) list.Add({CutName(set->arrays[i].name)});
      }
    }
    ListSlots(out, ". Misshapen: ", [&](Listing& list, int i) {
      const auto [is_weight, array] = states_[i].placement;
      if (array < 0 || states_[i].is_ambiguous || Fits(ArrayOf(i), slots_[i].shape, is_weight)) {
        return;
      }
      list.Add({Misfit{ArrayOf(i), slots_[i]}});
    });
    ListSlots(out, ". Ambiguous, and in need of a longer name: ", [&](Listing& list, int i) {
      if (!states_[i].is_ambiguous) return;
      list.Add({CutName(ArrayOf(i).name), " fits ", CutName(slots_[i].name)});
    });
  }

 private:
  const NamedArray& ArrayOf(int slot) const {
    const Placement from = states_[slot].placement;
    return (from.is_weight ? weights_ : inputs_).arrays[from.array];
  }

  void ListSlots(TextWriter& out, const char* title, FunctionRef<void(Listing&, int)> add) const {
    Listing list(out, title);
    for (int i = 0; i < slots_.size(); ++i) add(list, i);
  }

  // A file spells all its names in one way, so this takes the first way that places the most.
  Status Match(ArraySet& set, int start, int end) {
    if (set.arrays.empty()) return OkStatus();
    TempArena temp(temp_);
    auto* names = temp.NewArray<std::string_view>(set.arrays.size());
    auto* paths = temp.NewArray<KeyPath>(slots_.size());
    auto* best = temp.NewArray<NameMatch>(slots_.size());
    auto* matches = temp.NewArray<NameMatch>(slots_.size());
    PICOHLO_RETURN_IF_ERROR(temp.status());
    for (int i = 0; i < set.arrays.size(); ++i) names[i] = set.arrays[i].name;
    int most = 0;
    for (int way = 0; way < 4 && most < set.arrays.size(); ++way) {
      for (int i = 0; i < slots_.size(); ++i) {
        const bool is_open = i >= start && i < end && states_[i].placement.array < 0;
        const std::string_view name = way < 2 ? slots_[i].name : slots_[i].other_name;
        paths[i] = {is_open ? name : "", states_[i].argument};
      }
      PICOHLO_RETURN_IF_ERROR(MatchKeyPaths({paths, slots_.size()}, {names, set.arrays.size()},
                                            way % 2 == 0 ? Spelling::kKeys : Spelling::kWords,
                                            matches, temp));
      // An ambiguous name counts as placed, lest another way settle it by chance.
      std::fill_n(set.is_claimed, set.arrays.size(), false);
      for (int i = 0; i < slots_.size(); ++i) {
        if (matches[i].name >= 0) set.is_claimed[matches[i].name] = true;
      }
      const auto count = std::count(set.is_claimed, set.is_claimed + set.arrays.size(), true);
      if (count <= most) continue;
      most = static_cast<int>(count);
      std::swap(best, matches);
    }
    std::fill_n(set.is_claimed, set.arrays.size(), false);
    for (int i = 0; i < slots_.size(); ++i) {
      if (best[i].name < 0) continue;
      set.is_claimed[best[i].name] = true;
      states_[i].placement = {set.is_weight, best[i].name};
      states_[i].is_ambiguous = best[i].is_ambiguous;
    }
    return OkStatus();
  }

  // An array that was passed through `*args`, as in Flax's `apply`, has only a position for a name.
  // It takes an input that is left over if their shapes allow no other pairing.
  void PlaceNamelessInputs() {
    InlineVector<int, kMaxNamelessInputs + 1> open;
    InlineVector<int, kMaxNamelessInputs + 1> left;
    for (int i = 0; i < slots_.size() && !open.full(); ++i) {
      const std::string_view name = slots_[i].name;
      const bool is_nameless = name.starts_with("args[") && name.find(']') + 1 == name.size();
      if (is_nameless && states_[i].placement.array < 0) open.push_back(i);
    }
    for (int i = 0; i < inputs_.arrays.size() && !left.full(); ++i) {
      if (!inputs_.is_claimed[i]) left.push_back(i);
    }
    if (open.full() || left.full()) return;
    const auto fits = [&](int array, int slot) {
      return Fits(inputs_.arrays[array], slots_[slot].shape, /*is_weight=*/false);
    };
    for (const int slot : open) {
      for (const int array : left) {
        int pairings = 0;
        for (const int other : open) pairings += fits(array, other) ? 1 : 0;
        for (const int other : left) pairings += fits(other, slot) ? 1 : 0;
        if (!fits(array, slot) || pairings != 2) continue;
        inputs_.is_claimed[array] = true;
        states_[slot].placement = {false, array};
      }
    }
  }

  // An artifact has only an index for a dropped argument, or field of a custom node. Nothing reads
  // such a slot, so it may take any array of its shape that is left over.
  void PlaceUnused(ArraySet& set) {
    Vector<int> open(temp_);
    for (int i = 0; i < slots_.size(); ++i) {
      if (slots_[i].is_unused && states_[i].placement.array < 0 && HasIndex(slots_[i].name))
        open.push_back(i);
    }
    for (int array = 0, left = 0; array < set.arrays.size() && left <= kMaxListed; ++array) {
      if (set.is_claimed[array]) continue;
      int* slot = std::find_if(open.begin(), open.end(), [&](int i) {
        return Fits(set.arrays[array], slots_[i].shape, set.is_weight);
      });
      left += slot == open.end() ? 1 : 0;
      if (slot == open.end()) continue;
      set.is_claimed[array] = true;
      states_[*slot].placement = {set.is_weight, array};
      *slot = open.back();
      open.pop_back();
    }
  }

  List<Slot> slots_;
  Arena& temp_;
  ArraySet weights_;
  ArraySet inputs_;
  SlotState* states_;
  // By argument.
  bool* has_weight_;
};

// The text is too long for the arena's usual place for an error.
Status Mismatch(const Matcher& matcher, Arena& arena) {
  const std::string_view message = WriteText(arena, [&](TextWriter& out) {
    out << "the arrays do not match the parameters";
    matcher.ListFaults(out);
    out << '\0';
  });
  PICOHLO_RETURN_IF_ERROR(arena.status());
  return {StatusCode::kInvalidArgument, message.data()};
}

}  // namespace

StatusOr<List<Placement>> MatchArrays(List<Slot> slots, List<NamedArray> weights,
                                      List<NamedArray> inputs, bool complete, Arena& arena) {
  auto* placements = arena.NewArray<Placement>(slots.size());
  // Weights usually come first, which tells apart the weight and the input that share a name.
  for (bool in_order = complete && weights.size() + inputs.size() == slots.size();;) {
    TempArena temp(arena);
    Matcher matcher(slots, weights, inputs, temp);
    PICOHLO_RETURN_IF_ERROR(in_order ? matcher.Run(weights.size(), weights.size(), complete)
                                     : matcher.Run(slots.size(), 0, complete));
    if (!matcher.HasFaults()) {
      for (int i = 0; i < slots.size(); ++i) placements[i] = matcher.placement(i);
      return List<Placement>(placements, slots.size());
    }
    if (!in_order) return Mismatch(matcher, arena);
    in_order = false;
  }
}

bool IsPacked(const NamedArray& array, Shape shape) {
  if (BitWidth(shape.type()) != 4 || !shape.is_static() || shape.element_count() == 0) return false;
  const int64_t bytes = CeilDiv(shape.element_count(), 2);
  if (array.bytes != static_cast<uint64_t>(bytes)) return false;
  const bool has_type = array.type != ElementType::kInvalid;
  if (!has_type || array.type == shape.type()) {
    if (array.dims == shape.dims() || (!has_type && array.dims.empty())) return true;
    if (has_type) return false;
  } else if (array.type != ElementType::kU8 && array.type != ElementType::kS8) {
    return false;
  }
  DimVector halved = shape.dims();
  if (!halved.empty()) halved.back() /= 2;
  return array.dims == Dims({bytes}) || (array.dims == halved.list() && Product(halved) == bytes);
}

std::string_view WithoutNumber(std::string_view name) {
  const size_t end = name.find_last_not_of("0123456789");
  return end != kNotFound && name[end] == '.' ? std::string_view(name.data(), end) : name;
}

}  // namespace picohlo
