#include "picohlo_source.h"

#include <cstring>

namespace picohlo {
namespace {

// These structs are part of the file format. Changing one takes a new kFileVersion, and a reader
// for each earlier version.

struct StoredWeight {
  // It counts from the start of the file's weights.
  uint64_t offset = 0;
  uint64_t bytes = 0;
  ImageList<int64_t> dims;
};

struct StoredInputShape {
  ImageList<int64_t> dims;
  ImageList<int64_t> values;
};

struct StoredSource {
  ImageText text;
  ImageList<StoredWeight> weights;
  ImageList<int> weight_positions;
  ImageList<StoredInputShape> input_shapes;
  ImageList<DynamicMark> dynamic_marks;
  ImageList<SizeBinding> size_bindings;
  int64_t max_elements = 0;
  int max_target_rank = 0;
  int partition = 0;
  int threads = 0;
  ShapeCheck shape_check = ShapeCheck::kIgnore;
  // Each of these is 0 or 1.
  uint8_t weights_in_place = 0;
  uint8_t padded_inputs = 0;
  uint8_t unroll_small_arrays = 0;
  uint8_t shares_weights = 0;
  Padding<7> padding;
};

static_assert(sizeof(StoredSource) == 80 && sizeof(DynamicMark) == 16 &&
              sizeof(SizeBinding) == 20 && ShapeCheck::kCompileTime == ShapeCheck{1} &&
              ShapeCheck::kRunTime == ShapeCheck{2});

}  // namespace

StatusOr<ImageRef<void>> WriteSource(const Source& source, ImageText text, FileWriter& file) {
  const CompileOptions& options = source.options;
  PartWriter& tables = file.tables();
  StoredSource stored = {.text = text,
                         .weight_positions = tables.Copy(options.weight_positions),
                         .dynamic_marks = tables.Copy(options.dynamic_marks),
                         .size_bindings = tables.Copy(options.size_bindings),
                         .max_elements = options.lower.max_elements,
                         .max_target_rank = options.max_target_rank,
                         .partition = options.partition,
                         .threads = options.lower.threads,
                         .shape_check = options.shape_check,
                         .weights_in_place = options.lower.weights_in_place,
                         .padded_inputs = options.lower.padded_inputs,
                         .unroll_small_arrays = options.lower.unroll_small_arrays,
                         .shares_weights = source.shares_weights};
  StoredWeight* weights = tables.NewList(stored.weights, options.weights.size());
  for (int i = 0; i < stored.weights.size(); ++i) {
    const InputArray& weight = options.weights[i];
    const auto copy = [&](std::byte* to) {
      if (weight.bytes > 0) std::memcpy(to, weight.data, weight.bytes);
    };
    PICOHLO_ASSIGN_OR_RETURN(const std::byte* data, file.Add(weight.bytes, kDataAlignment, copy));
    weights[i] = {static_cast<uint64_t>(data - file.start()), weight.bytes,
                  tables.Copy(weight.dims)};
  }
  StoredInputShape* shapes = tables.NewList(stored.input_shapes, options.input_shapes.size());
  for (int i = 0; i < stored.input_shapes.size(); ++i) {
    const InputShape& shape = options.input_shapes[i];
    shapes[i] = {tables.Copy(shape.dims), tables.Copy(shape.values)};
  }
  return ImageRef<void>{tables.Copy(List<StoredSource>({stored})).offset};
}

StatusOr<Source> ReadSource(const StoredFile& file, ImageRef<void> ref, Arena& arena) {
  const auto malformed = [&] { return InvalidArgument(arena, "the file's source is malformed"); };
  PartChecker tables = file.tables();
  const StoredSource* stored = tables.Get(ImageRef<StoredSource>{ref.offset});
  if (stored == nullptr) return malformed();
  const auto dims_of = [&](ImageList<int64_t> dims) {
    tables.Require(dims.size() <= kMaxRank);
    return tables.Get(dims);
  };
  Vector<InputArray> weights(arena);
  for (const StoredWeight& weight : tables.Get(stored->weights)) {
    const size_t room = file.weights().size();
    if (weight.offset > room || weight.bytes > room - weight.offset) return malformed();
    weights.push_back({file.weights().data() + weight.offset, static_cast<size_t>(weight.bytes),
                       dims_of(weight.dims)});
  }
  Vector<InputShape> shapes(arena);
  for (const StoredInputShape& shape : tables.Get(stored->input_shapes)) {
    shapes.push_back({dims_of(shape.dims), tables.Get(shape.values)});
  }
  const Source source = {tables.Get(stored->text),
                         {.weights = weights,
                          .weight_positions = tables.Get(stored->weight_positions),
                          .input_shapes = shapes,
                          .max_target_rank = stored->max_target_rank,
                          .size_bindings = tables.Get(stored->size_bindings),
                          .dynamic_marks = tables.Get(stored->dynamic_marks),
                          .shape_check = stored->shape_check,
                          .partition = stored->partition,
                          .lower = {.threads = stored->threads,
                                    .max_elements = stored->max_elements,
                                    .weights_in_place = stored->weights_in_place != 0,
                                    .padded_inputs = stored->padded_inputs != 0,
                                    .unroll_small_arrays = stored->unroll_small_arrays != 0}},
                         stored->shares_weights != 0};
  PICOHLO_RETURN_IF_ERROR(arena.status());
  if (!tables.ok() || stored->shape_check > ShapeCheck::kRunTime) return malformed();
  return source;
}

}  // namespace picohlo
