#include "tools/cli/arguments.h"

#include <algorithm>
#include <string>

#include "hlo/types/broadcast.h"
#include "tools/arrays/seeded.h"
#include "tools/cli/keywords.h"
#include "tools/cli/support/failure.h"
#include "tools/npz/npz_reader.h"

namespace picohlo::cli {
namespace {

// One array of a parameter.
struct Slot {
  std::string_view keyword;
  int number = 0;
  // Its position among the leaves of a tuple, or -1.
  int leaf = -1;
  Shape shape;
};

// The name that the Python function had for it: JAX prints `x` as "x.1", with the op_name "x".
std::string_view Keyword(std::string_view name, std::string_view source) {
  if (!source.empty()) return source;
  const size_t end = name.find_last_not_of("0123456789");
  return end != std::string_view::npos && name[end] == '.' ? name.substr(0, end) : name;
}

std::string Describe(const Slot& slot) {
  return Text(slot.leaf >= 0 ? Text("leaf ", slot.leaf, " of ") : "", "parameter ", slot.number,
              " (", slot.keyword, ")");
}

// A tuple's leaves are "x.0", "x.1" and so on.
std::vector<std::string> NamesOf(List<Slot> slots) {
  std::vector<std::string> names;
  for (const Slot& slot : slots) {
    names.push_back(Text(slot.keyword, slot.leaf >= 0 ? Text(".", slot.leaf) : ""));
  }
  return names;
}

// Of a long list, it gives the start.
std::string Listed(const std::vector<std::string>& names) {
  constexpr size_t kMaxListed = 24;
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), kMaxListed); ++i) {
    text += Text(i > 0 ? ", " : "", names[i]);
  }
  if (names.size() > kMaxListed) text += Text(" and ", names.size() - kMaxListed, " more");
  return text;
}

// The names that found no match come first.
std::string WantedAndGiven(const std::vector<std::string>& wanted,
                           const std::vector<std::string>& given) {
  const std::vector<int> matches = MatchKeywords(wanted, given);
  std::vector<bool> is_taken(given.size());
  for (const int match : matches) {
    if (match != kNoKeyword) is_taken[match] = true;
  }
  std::vector<std::string> parameters;
  std::vector<std::string> keywords;
  for (const bool matched : {false, true}) {
    for (size_t i = 0; i < wanted.size(); ++i) {
      if ((matches[i] != kNoKeyword) == matched) parameters.push_back(wanted[i]);
    }
    for (size_t i = 0; i < given.size(); ++i) {
      if (is_taken[i] == matched) keywords.push_back(given[i]);
    }
  }
  return Text("the names wanted are ", Listed(parameters), "; those given are ", Listed(keywords));
}

// A stored program's parameters are counted after its weights.
std::vector<Slot> SlotsOf(const Image& image) {
  const PartReader parts(&image);
  std::vector<Slot> slots;
  int number = -1;
  for (const ImageArray& input : parts.Get(image.inputs)) {
    if (slots.empty() || slots.back().leaf < 0 || input.leaf <= slots.back().leaf) ++number;
    slots.push_back({Keyword(parts.Get(input.name), parts.Get(input.source)), number, input.leaf,
                     parts.Get(input.shape)});
  }
  return slots;
}

std::vector<Slot> SlotsOf(const Model& model) {
  if (model.is_stored()) return SlotsOf(model.stored_program().image());
  const Computation& entry = *model.module().entry();
  std::vector<Slot> slots;
  for (int number = 0; number < entry.parameter_count(); ++number) {
    const Instruction* parameter = entry.parameter(number);
    int leaf = 0;
    parameter->shape().ForEachLeaf([&](Shape shape) {
      const int position = parameter->shape().is_tuple() ? leaf++ : -1;
      if (!shape.is_array()) return;
      slots.push_back({Keyword(parameter->name(), parameter->source()), number, position, shape});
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

  // A file of arr_0, arr_1 and so on has none.
  std::vector<std::string> Keywords() const {
    std::vector<std::string> keywords;
    if (reader_.positional()) return keywords;
    for (const NpzEntry& entry : reader_.entries()) keywords.push_back(entry.name);
    return keywords;
  }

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
  // The order in which named arrays are stored means nothing: JAX sorts a dict, and NumPy does not.
  std::vector<const NpzEntry*> InOrderOf(List<Slot> slots, int first) const {
    const std::vector<int> matches =
        MatchKeywords(NamesOf(slots.from(first).first(size())), Keywords());
    std::vector<const NpzEntry*> order;
    for (int i = 0; i < size(); ++i) {
      const int position = reader_.positional() ? i : matches[i];
      if (position == kNoKeyword) throw Unnamed(slots, first, slots[first + i], matches);
      order.push_back(&reader_.entries()[position]);
    }
    return order;
  }

  Failure Unnamed(List<Slot> slots, int first, const Slot& missing, List<int> own_matches) const {
    const std::string names = WantedAndGiven(NamesOf(slots.from(first).first(size())), Keywords());
    const std::vector<int> matches = MatchKeywords(NamesOf(slots), Keywords());
    for (int i = 0; i < slots.size(); ++i) {
      if (matches[i] == kNoKeyword || own_matches.IndexOf(matches[i]) >= 0) continue;
      return {StatusCode::kInvalidArgument, path_,
              Text("it has ", Describe(slots[i]), ", but not ", Describe(missing),
                   "; the weights must be the first parameters, and the inputs the rest: ", names)};
    }
    return {
        StatusCode::kInvalidArgument, path_,
        Text("no array's name fits ", Describe(missing), " and no other: ", names,
             ". Rename them, export the module with debug_info=True to keep its names, or save ",
             "them in order with numpy.savez(path, *jax.tree.leaves(tree))")};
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

Failure WrongCount(const Model& model, List<Slot> slots, const ArrayFile& weights_file,
                   const ArrayFile& inputs_file) {
  const int weights = weights_file.size();
  const int inputs = inputs_file.size();
  const int given = weights + inputs;
  std::vector<std::string> keywords = weights_file.Keywords();
  for (const std::string& keyword : inputs_file.Keywords()) keywords.push_back(keyword);
  std::string detail;
  if (!keywords.empty()) {
    detail = ": " + WantedAndGiven(NamesOf(slots), keywords);
  } else if (given < slots.size()) {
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
  const std::vector<Slot> slots = SlotsOf(model);
  ArrayFile weights(options.weights, model.arena());
  ArrayFile inputs(options.inputs, model.arena());
  const size_t given = weights.size() + inputs.size();
  const bool must_be_all = missing == MissingInputs::kError || !options.inputs.empty();
  if (given > slots.size() || (given < slots.size() && must_be_all)) {
    throw WrongCount(model, slots, weights, inputs);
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
  const std::vector<Slot> slots = SlotsOf(model);
  ArrayFile weights(model.options().weights, model.arena());
  ArrayFile inputs(model.options().inputs, model.arena());
  if (weights.size() + inputs.size() != static_cast<int>(slots.size())) {
    throw WrongCount(model, slots, weights, inputs);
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
