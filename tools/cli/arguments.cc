#include "tools/cli/arguments.h"

#include <algorithm>
#include <map>
#include <string>

#include "hlo/types/broadcast.h"
#include "tools/arrays/seeded.h"
#include "tools/cli/support/failure.h"
#include "tools/npz/npz_reader.h"

namespace picohlo::cli {
namespace {

// One array of a parameter.
struct Slot {
  const Instruction* parameter = nullptr;
  int number = 0;
  // Its position among the leaves of a tuple, or -1.
  int leaf = -1;
  Shape shape;
};

// The name that the Python function had for it: JAX prints `x` as "x.1", with the op_name "x".
std::string_view Keyword(const Instruction& parameter) {
  if (!parameter.source().empty()) return parameter.source();
  const std::string_view name = parameter.name();
  const size_t end = name.find_last_not_of("0123456789");
  return end != std::string_view::npos && name[end] == '.' ? name.substr(0, end) : name;
}

std::string Describe(const Slot& slot) {
  return Text(slot.leaf >= 0 ? Text("leaf ", slot.leaf, " of ") : "", "parameter ", slot.number,
              " (", Keyword(*slot.parameter), ")");
}

std::vector<Slot> SlotsOf(const Computation& entry) {
  std::vector<Slot> slots;
  for (int number = 0; number < entry.parameter_count(); ++number) {
    const Instruction* parameter = entry.parameter(number);
    int leaf = 0;
    parameter->shape().ForEachLeaf([&](Shape shape) {
      const int position = parameter->shape().is_tuple() ? leaf++ : -1;
      if (shape.is_array()) slots.push_back({parameter, number, position, shape});
    });
  }
  return slots;
}

// A file of arrays; with an empty path, of none.
class ArrayFile {
 public:
  ArrayFile(const std::string& path, Arena& arena) : path_(path), reader_(arena) {
    if (!path.empty()) Check(reader_.Open(path), path);
  }

  int size() const { return static_cast<int>(reader_.entries().size()); }

  // `slots` are all the module's, of which this file fills the next size().
  void AppendTo(std::vector<Literal>& arrays, List<Slot> slots, const Share& share) {
    for (const NpzEntry* entry : InOrderOf(slots, static_cast<int>(arrays.size()))) {
      const Slot& slot = slots[static_cast<int>(arrays.size())];
      CheckFit(*entry, slot);
      const auto i = static_cast<int>(arrays.size());
      arrays.push_back(Check(share.IsWhole(i)
                                 ? reader_.Read(*entry, slot.shape.type())
                                 : reader_.ReadShard(*entry, share.layouts[i], share.partition),
                             path_));
    }
  }

  // The same, but it reads the elements only of those that could be dimension variables.
  void AppendSizesTo(std::vector<ArraySizes>& sizes, List<Slot> slots) {
    for (const NpzEntry* entry : InOrderOf(slots, static_cast<int>(sizes.size()))) {
      const Slot& slot = slots[static_cast<int>(sizes.size())];
      CheckFit(*entry, slot);
      const Shape shape = entry->header.shape;
      ArraySizes& array = sizes.emplace_back(ArraySizes{shape.dims()});
      if (!IsInteger(slot.shape.type()) || slot.leaf >= 0 || slot.shape.dynamic_dims() != 0 ||
          shape.rank() > 1 || shape.element_count() > kMaxSizeElements) {
        continue;
      }
      const Literal values = Check(reader_.Read(*entry, slot.shape.type()), path_);
      for (int i = 0; i < shape.element_count(); ++i) array.values.push_back(values.GetInteger(i));
    }
  }

 private:
  // A keyword that names a parameter goes to it. If none does, the arrays go as they are stored.
  std::vector<const NpzEntry*> InOrderOf(List<Slot> slots, int first) const {
    std::vector<const NpzEntry*> order;
    for (const NpzEntry& entry : reader_.entries()) order.push_back(&entry);
    if (reader_.positional()) return order;

    std::multimap<std::string_view, int> positions;
    for (int i = 0; i < slots.size(); ++i) positions.emplace(Keyword(*slots[i].parameter), i);
    std::vector<const NpzEntry*> by_name(size());
    const NpzEntry* unknown = nullptr;
    for (const NpzEntry* entry : order) {
      if (positions.count(entry->name) != 1) {
        unknown = entry;
        continue;
      }
      const int position = positions.find(entry->name)->second;
      if (position < first || position >= first + size()) {
        throw Failure(StatusCode::kInvalidArgument, path_, "it has ", Describe(slots[position]),
                      ", but not ", Describe(slots[FirstUnnamed(slots, first)]),
                      "; the weights must be the first parameters, and the inputs the rest");
      }
      by_name[position - first] = entry;
    }
    if (unknown == nullptr) return by_name;
    for (int i = 0; i < size(); ++i) {
      if (by_name[i] == nullptr || by_name[i] == order[i]) continue;
      throw Failure(StatusCode::kInvalidArgument, path_, "no parameter is named ", unknown->name,
                    ", and the arrays are not stored in the parameters' order; there is none for ",
                    Describe(slots[FirstUnnamed(slots, first)]));
    }
    Warn(path_, ": no parameter is named ", unknown->name, "; taking the arrays as stored");
    return order;
  }

  int FirstUnnamed(List<Slot> slots, int first) const {
    for (int i = first; i < first + size(); ++i) {
      const auto& entries = reader_.entries();
      const std::string_view keyword = Keyword(*slots[i].parameter);
      if (std::ranges::find(entries, keyword, &NpzEntry::name) == entries.end()) return i;
    }
    return first;
  }

  void CheckFit(const NpzEntry& entry, const Slot& slot) const {
    const bool type_fits = entry.header.Holds(slot.shape.type());
    if (type_fits && Admits(slot.shape, entry.header.shape.dims())) return;
    const std::string remedy =
        type_fits ? "" : Text("; convert it with .astype('", NumPyName(slot.shape.type()), "')");
    throw Failure(StatusCode::kInvalidArgument, path_, Describe(slot), " wants ", slot.shape,
                  ", but ", entry.name, " is ", entry.header.Describe(), remedy);
  }

  const std::string& path_;
  NpzReader reader_;
};

Failure WrongCount(const Model& model, List<Slot> slots, int weights, int inputs) {
  const int given = weights + inputs;
  std::string detail;
  if (given < slots.size()) {
    detail = Text("; there is none for ", Describe(slots[given]), ", ", slots[given].shape);
  }
  return {StatusCode::kInvalidArgument, model.path(),
          Text("it takes ", Counted(slots.size(), "array"), ", but got ", given, " (", weights,
               " from --weights, ", inputs, " from --inputs)", detail),
          ". Note that jax.jit drops the arguments that a function does not use, ",
          "unless it is given keep_unused=True"};
}

Literal Cut(const Model& model, const Literal& whole, const Share& share, int i, Arena& arena) {
  if (share.IsWhole(i)) return whole;
  const ShardLayout& layout = share.layouts[i];
  std::byte* shard = AllocateElements(arena, layout.shard);
  Check(arena.status(), model.path());
  layout.Cut(share.partition, whole.data(), shard);
  return {layout.shard, shard};
}

}  // namespace

Arguments LoadArguments(const Model& model, MissingInputs missing, const Share& share) {
  const Options& options = model.options();
  const std::vector<Slot> slots = SlotsOf(*model.module().entry());
  ArrayFile weights(options.weights, model.arena());
  ArrayFile inputs(options.inputs, model.arena());
  const size_t given = weights.size() + inputs.size();
  const bool must_be_all = missing == MissingInputs::kError || !options.inputs.empty();
  if (given > slots.size() || (given < slots.size() && must_be_all)) {
    throw WrongCount(model, slots, weights.size(), inputs.size());
  }

  Arguments arguments{.weight_count = weights.size()};
  weights.AppendTo(arguments.arrays, slots, share);
  inputs.AppendTo(arguments.arrays, slots, share);
  arrays::Random random(options.seed);
  for (size_t i = given; missing == MissingInputs::kSeeded && i < slots.size(); ++i) {
    if (!slots[i].shape.is_bounded()) {
      throw Failure(StatusCode::kInvalidArgument, model.path(), Describe(slots[i]), " is ",
                    slots[i].shape, ", so --inputs must give its size");
    }
    const Shape shape = slots[i].shape.WithDynamicDims(0);
    const auto index = static_cast<int>(i);
    TempArena temp(model.arena());
    std::byte* elements = AllocateElements(share.IsWhole(index) ? model.arena() : temp, shape);
    Check(model.arena().status(), model.path());
    arrays::FillSeeded(shape, arrays::Values::kModerate, random, elements);
    arguments.arrays.push_back(Cut(model, {shape, elements}, share, index, model.arena()));
  }
  return arguments;
}

std::vector<ArraySizes> ReadSizes(const Model& model) {
  const std::vector<Slot> slots = SlotsOf(*model.module().entry());
  ArrayFile weights(model.options().weights, model.arena());
  ArrayFile inputs(model.options().inputs, model.arena());
  if (weights.size() + inputs.size() != static_cast<int>(slots.size())) {
    throw WrongCount(model, slots, weights.size(), inputs.size());
  }
  std::vector<ArraySizes> sizes;
  weights.AppendSizesTo(sizes, slots);
  inputs.AppendSizesTo(sizes, slots);
  return sizes;
}

Arguments CutArguments(const Model& model, const Arguments& whole, const Share& share,
                       Arena& arena) {
  Arguments shards = whole;
  for (int i = 0; Literal & array : shards.arrays) array = Cut(model, array, share, i++, arena);
  return shards;
}

}  // namespace picohlo::cli
