// The C structs of lists have the layouts of their C++ twins, so that nothing is copied, and a C
// caller needs exactly the memory that `picohlo plan` reports.
#include <algorithm>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "interp/api/cancel_flag.h"
#include "interp/lapack/lapack.h"
#include "interp/runtime/overlap.h"
#include "picohlo.h"
#include "picohlo.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): it is C's name.
struct picohlo_custom_calls {
  picohlo::List<picohlo::CustomCall> (*list)();
};

namespace picohlo {
namespace {

static_assert(PICOHLO_MAX_RANK == kMaxRank);
static_assert(sizeof(picohlo_input) == sizeof(InputArray) &&
              offsetof(picohlo_input, bytes) == offsetof(InputArray, bytes) &&
              offsetof(picohlo_input, dims) == offsetof(InputArray, dims));
static_assert(sizeof(picohlo_output) == sizeof(OutputArray) &&
              offsetof(picohlo_output, bytes) == offsetof(OutputArray, bytes) &&
              offsetof(picohlo_output, dims) == offsetof(OutputArray, dims));
static_assert(sizeof(picohlo_input_shape) == sizeof(InputShape) &&
              offsetof(picohlo_input_shape, values) == offsetof(InputShape, values));
// A later field must not land in padding, which an older caller need not have zeroed.
static_assert(std::has_unique_object_representations_v<picohlo_compile_options> &&
              std::has_unique_object_representations_v<picohlo_run_options>);
static_assert(sizeof(picohlo_dims) == sizeof(DimVector));
static_assert(sizeof(picohlo_dynamic_mark) == sizeof(DynamicMark) &&
              offsetof(picohlo_dynamic_mark, bound) == offsetof(DynamicMark, bound));
static_assert(sizeof(picohlo_size_binding) == sizeof(SizeBinding) &&
              offsetof(picohlo_size_binding, dimension) == offsetof(SizeBinding, dimension));
static_assert(sizeof(picohlo_cancel_flag) >= sizeof(CancelFlag));

constexpr size_t kArenaAlignment = 64;
constexpr picohlo_custom_calls kLapack = {LapackCustomCalls};

Status Invalid(const char* message) { return {StatusCode::kInvalidArgument, message}; }

picohlo_status ToC(Status status) { return {static_cast<int>(status.code()), status.message()}; }

const Program& FromC(const picohlo_program* program) {
  static constexpr Program kNone;
  return program != nullptr ? *reinterpret_cast<const Program*>(program) : kNone;
}

const ArrayInfo& FromC(const picohlo_array_info* array) {
  static constexpr ArrayInfo kNone;
  return array != nullptr ? *reinterpret_cast<const ArrayInfo*>(array) : kNone;
}

std::span<std::byte> FromC(picohlo_memory memory) {
  return {static_cast<std::byte*>(memory.data), memory.data != nullptr ? memory.bytes : 0};
}

template <typename Twin, typename Item>
StatusOr<List<Twin>> ListOf(const Item* items, int count) {
  if (count < 0 || (count > 0 && items == nullptr)) {
    return Invalid("a list is null, or its count is negative");
  }
  return List<Twin>(reinterpret_cast<const Twin*>(items), count);
}

Status CheckDims(const int64_t* dims, int rank) {
  if (rank >= 0 && rank <= kMaxRank && (rank == 0 || dims != nullptr)) return OkStatus();
  return Invalid("an array's `rank` is out of range, or its `dims` are null");
}

StatusOr<List<InputArray>> InputsOf(const picohlo_input* inputs, int count) {
  PICOHLO_ASSIGN_OR_RETURN(const List<InputArray> list, ListOf<InputArray>(inputs, count));
  for (int i = 0; i < count; ++i) {
    PICOHLO_RETURN_IF_ERROR(CheckDims(inputs[i].dims, inputs[i].rank));
  }
  return list;
}

StatusOr<List<InputShape>> ShapesOf(const picohlo_input_shape* shapes, int count) {
  PICOHLO_ASSIGN_OR_RETURN(const List<InputShape> list, ListOf<InputShape>(shapes, count));
  for (int i = 0; i < count; ++i) {
    PICOHLO_RETURN_IF_ERROR(CheckDims(shapes[i].dims, shapes[i].rank));
    PICOHLO_RETURN_IF_ERROR(ListOf<int64_t>(shapes[i].values, shapes[i].value_count).status());
  }
  return list;
}

// An older caller's options lack fields, which stay zero. A newer one's may have more, if unused.
template <typename Options>
Status ReadOptions(const Options* given, Options& options) {
  if (given == nullptr) return OkStatus();
  constexpr size_t kLargestEver = 4096;
  const size_t size = given->struct_size;
  if (size < sizeof(size) || size > kLargestEver || size % sizeof(int) != 0) {
    return Invalid("the options' struct_size must be set to their sizeof");
  }
  const auto* bytes = reinterpret_cast<const std::byte*>(given);
  for (size_t i = sizeof(options); i < size; ++i) {
    if (bytes[i] == std::byte{0}) continue;
    return {StatusCode::kUnimplemented, "an option is set that is newer than this library"};
  }
  std::memcpy(&options, bytes, size < sizeof(options) ? size : sizeof(options));
  return OkStatus();
}

Status Translate(const picohlo_compile_options& given, CompileOptions& options) {
  constexpr ShapeCheck kChecks[] = {ShapeCheck::kRunTime, ShapeCheck::kCompileTime,
                                    ShapeCheck::kIgnore};
  if (given.shape_check < 0 || given.shape_check > PICOHLO_CHECK_SHAPES_NEVER) {
    return Invalid("shape_check is none of PICOHLO_CHECK_SHAPES_...");
  }
  options.shape_check = kChecks[given.shape_check];
  PICOHLO_ASSIGN_OR_RETURN(options.weights, InputsOf(given.weights, given.weight_count));
  PICOHLO_ASSIGN_OR_RETURN(options.dynamic_marks,
                           ListOf<DynamicMark>(given.dynamic_marks, given.dynamic_mark_count));
  PICOHLO_ASSIGN_OR_RETURN(options.size_bindings,
                           ListOf<SizeBinding>(given.size_bindings, given.size_binding_count));
  PICOHLO_ASSIGN_OR_RETURN(options.input_shapes,
                           ShapesOf(given.input_shapes, given.input_shape_count));
  if (given.max_target_rank != 0) options.max_target_rank = given.max_target_rank;
  if (given.threads != 0) options.lower.threads = given.threads;
  if (given.custom_calls != nullptr) options.lower.custom_calls = given.custom_calls->list();
  options.lower.max_elements = static_cast<int64_t>(given.max_elements);
  options.lower.weights_in_place = given.weights_in_place != 0;
  return OkStatus();
}

StatusOr<const Program*> CompileForC(std::string_view text, const picohlo_compile_options* given,
                                     picohlo_memory scratch_memory,
                                     picohlo_memory persistent_memory) {
  picohlo_compile_options known = {};
  CompileOptions options;
  PICOHLO_RETURN_IF_ERROR(ReadOptions(given, known));
  PICOHLO_RETURN_IF_ERROR(Translate(known, options));
  const InputArray source = {text.data(), text.size()};
  const auto is_in_memory = [&](const InputArray& array) {
    return Overlap(array, scratch_memory) || Overlap(array, persistent_memory);
  };
  if (Overlap(scratch_memory, persistent_memory) || is_in_memory(source) ||
      std::any_of(options.weights.begin(), options.weights.end(), is_in_memory)) {
    return Invalid("`scratch` or `persistent` overlaps the other, the text or a weight");
  }
  Arena scratch(FromC(scratch_memory));
  Arena persistent(FromC(persistent_memory));
  PICOHLO_ASSIGN_OR_RETURN(const Program* program, Compile(text, options, scratch, persistent));
  if (known.sizes != nullptr) {
    // Another start or end moves the padding, by less than an alignment each.
    *known.sizes = {scratch.peak_bytes() + 2 * kArenaAlignment,
                    persistent.peak_bytes() + kArenaAlignment};
  }
  return program;
}

Status RunForC(const picohlo_program* program, StatusOr<List<InputArray>> inputs,
               StatusOr<List<OutputArray>> outputs, picohlo_memory workspace,
               const picohlo_run_options* given) {
  if (program == nullptr) return Invalid("the program is null");
  PICOHLO_RETURN_IF_ERROR(inputs.status());
  PICOHLO_RETURN_IF_ERROR(outputs.status());
  picohlo_run_options options = {};
  PICOHLO_RETURN_IF_ERROR(ReadOptions(given, options));
  return FromC(program).Run(*inputs, *outputs, FromC(workspace),
                            {.parallel_for = {options.parallel_for, options.parallel_for_context},
                             .rng_seed = options.rng_seed,
                             .max_loop_iterations = options.max_loop_iterations,
                             .cancel = reinterpret_cast<const CancelFlag*>(options.cancel)});
}

const picohlo_array_info* InfoAt(List<ArrayInfo> arrays, int index) {
  if (index < 0 || index >= arrays.size()) return nullptr;
  return reinterpret_cast<const picohlo_array_info*>(&arrays[index]);
}

bool HasDimension(Shape shape, int dimension) { return dimension >= 0 && dimension < shape.rank(); }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): these are C's names.
extern "C" {

const char* picohlo_code_name(int code) {
  if (code < 0 || code > PICOHLO_INTERNAL) return "INTERNAL";
  return StatusCodeName(static_cast<StatusCode>(code)).data();
}

const picohlo_custom_calls* picohlo_lapack() { return &kLapack; }

picohlo_status picohlo_compile(const char* text, size_t text_bytes,
                               const picohlo_compile_options* options, picohlo_memory scratch,
                               picohlo_memory persistent, const picohlo_program** program) {
  if (program != nullptr) *program = nullptr;
  if (program == nullptr || text == nullptr) return ToC(Invalid("`text` or `program` is null"));
  const StatusOr<const Program*> result =
      CompileForC({text, text_bytes}, options, scratch, persistent);
  *program = reinterpret_cast<const picohlo_program*>(*result);
  return ToC(result.status());
}

size_t picohlo_workspace_bytes(const picohlo_program* program) {
  return FromC(program).workspace_bytes();
}

int picohlo_input_count(const picohlo_program* program) { return FromC(program).inputs().size(); }

int picohlo_output_count(const picohlo_program* program) { return FromC(program).outputs().size(); }

const picohlo_array_info* picohlo_input_info(const picohlo_program* program, int index) {
  return InfoAt(FromC(program).inputs(), index);
}

const picohlo_array_info* picohlo_output_info(const picohlo_program* program, int index) {
  return InfoAt(FromC(program).outputs(), index);
}

const char* picohlo_array_name(const picohlo_array_info* array, size_t* length) {
  const std::string_view name = FromC(array).name;
  if (length != nullptr) *length = name.size();
  return name.empty() ? "" : name.data();
}

const char* picohlo_array_type(const picohlo_array_info* array) {
  return array != nullptr ? Info(FromC(array).shape.type()).name : "";
}

size_t picohlo_array_element_bytes(const picohlo_array_info* array) {
  return array != nullptr ? ByteWidth(FromC(array).shape.type()) : 0;
}

int picohlo_array_rank(const picohlo_array_info* array) {
  const Shape shape = FromC(array).shape;
  return array == nullptr || shape.is_unranked() ? -1 : shape.rank();
}

int64_t picohlo_array_dim(const picohlo_array_info* array, int dimension) {
  const Shape shape = FromC(array).shape;
  return HasDimension(shape, dimension) ? shape.dim(dimension) : -1;
}

int picohlo_array_dim_is_dynamic(const picohlo_array_info* array, int dimension) {
  const Shape shape = FromC(array).shape;
  return HasDimension(shape, dimension) && shape.is_dynamic_dim(dimension) ? 1 : 0;
}

int64_t picohlo_array_bytes(const picohlo_array_info* array) {
  const Shape shape = FromC(array).shape;
  return array != nullptr && shape.is_bounded() ? shape.byte_size() : -1;
}

int picohlo_array_alias(const picohlo_array_info* array) { return FromC(array).alias; }

picohlo_status picohlo_output_dims(const picohlo_program* program, int output,
                                   const picohlo_input* inputs, int input_count,
                                   picohlo_dims* dims) {
  if (program == nullptr || dims == nullptr) return ToC(Invalid("`program` or `dims` is null"));
  const StatusOr<List<InputArray>> list = InputsOf(inputs, input_count);
  if (!list.ok()) return ToC(list.status());
  const StatusOr<DimVector> found = FromC(program).OutputDims(output, *list);
  dims->rank = found->size();
  for (int i = 0; i < found->size(); ++i) dims->sizes[i] = (*found)[i];
  return ToC(found.status());
}

void picohlo_cancel_set(picohlo_cancel_flag* flag) {
  if (flag != nullptr) reinterpret_cast<CancelFlag*>(flag)->Set();
}

void picohlo_cancel_clear(picohlo_cancel_flag* flag) {
  if (flag != nullptr) reinterpret_cast<CancelFlag*>(flag)->Clear();
}

picohlo_status picohlo_run(const picohlo_program* program, const picohlo_input* inputs,
                           int input_count, const picohlo_output* outputs, int output_count,
                           picohlo_memory workspace, const picohlo_run_options* options) {
  return ToC(RunForC(program, InputsOf(inputs, input_count),
                     ListOf<OutputArray>(outputs, output_count), workspace, options));
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace picohlo
