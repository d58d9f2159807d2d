// The C functions for arrays with names.
#include <cstring>

#include "hlo/formats/safetensors.h"
#include "hlo/text/write_text.h"
#include "interp/runtime/overlap.h"
#include "picohlo_c.h"

namespace picohlo::c_api {
namespace {

StatusOr<List<picohlo_named_array>> ReadForC(const void* file, size_t file_bytes,
                                             picohlo_memory memory) {
  if (Overlap(memory, InputArray{file, file_bytes})) return Invalid("`memory` overlaps the file");
  Arena arena(FromC(memory));
  PICOHLO_ASSIGN_OR_RETURN(
      const List<NamedArray> arrays,
      ReadSafetensors({static_cast<const std::byte*>(file), file_bytes}, arena));
  auto* list = arena.AllocateArray<picohlo_named_array>(arrays.size());
  for (int i = 0; i < arrays.size() && list != nullptr; ++i) {
    const NamedArray& array = arrays[i];
    // As a C string it would pass for another name.
    if (array.name.find('\0') != std::string_view::npos) return Invalid("a name has a 0 in it");
    const auto terminated = [&](TextWriter& out) { out << array.name << '\0'; };
    list[i] = {WriteText(arena, terminated).data(),
               Info(array.type).name,
               {array.data, array.bytes, array.dims.data(), array.dims.size()}};
  }
  PICOHLO_RETURN_IF_ERROR(arena.status());
  return List<picohlo_named_array>(list, arrays.size());
}

StatusOr<List<InputArray>> MatchForC(const Program& program, const picohlo_named_array* arrays,
                                     int count, picohlo_memory memory) {
  PICOHLO_RETURN_IF_ERROR(CheckNamedArrays(arrays, count, memory));
  Arena arena(FromC(memory));
  const List<NamedArray> named = NamedArraysOf(arrays, count, arena);
  return MatchInputs(program, named, arena);
}

}  // namespace

Status CheckNamedArrays(const picohlo_named_array* arrays, int count, picohlo_memory memory) {
  PICOHLO_ASSIGN_OR_RETURN(const auto list, ListOf<picohlo_named_array>(arrays, count));
  bool overlaps = Overlap(memory, InputArray{arrays, sizeof(*arrays) * count});
  for (const picohlo_named_array& named : list) {
    if (named.name == nullptr) return Invalid("an array's `name` is null");
    if (named.type != nullptr && ElementTypeNamed(named.type) == ElementType::kInvalid) {
      return Invalid("an array's `type` is not one that HLO has, such as \"f32\"");
    }
    PICOHLO_RETURN_IF_ERROR(CheckDims(named.array.dims, named.array.rank));
    overlaps |= Overlap(memory, named.array);
  }
  return overlaps ? Invalid("the memory to write overlaps a named array, or the list of them")
                  : OkStatus();
}

List<NamedArray> NamedArraysOf(const picohlo_named_array* arrays, int count, Arena& arena) {
  auto* list = count > 0 ? arena.AllocateArray<NamedArray>(count) : nullptr;
  if (list == nullptr) return {};
  for (int i = 0; i < count; ++i) {
    const auto& [name, type, array] = arrays[i];
    list[i] = {name, array.data, array.bytes, ElementTypeNamed(type != nullptr ? type : ""),
               Dims(array.dims, array.rank)};
  }
  return {list, count};
}

// NOLINTBEGIN(readability-identifier-naming): these are C's names.
extern "C" {

picohlo_status picohlo_read_safetensors(const void* file, size_t file_bytes, picohlo_memory memory,
                                        const picohlo_named_array** arrays, int* count) {
  if (file == nullptr || arrays == nullptr || count == nullptr) {
    return ToC(Invalid("`file`, `arrays` or `count` is null"));
  }
  const StatusOr<List<picohlo_named_array>> list = ReadForC(file, file_bytes, memory);
  *arrays = list->data();
  *count = list->size();
  return ToC(list.status());
}

picohlo_status picohlo_match_inputs(const picohlo_program* program,
                                    const picohlo_named_array* arrays, int count,
                                    picohlo_memory memory, const picohlo_input** inputs) {
  if (program == nullptr || inputs == nullptr) return ToC(Invalid("`program` or `inputs` is null"));
  const StatusOr<List<InputArray>> list =
      MatchForC(*reinterpret_cast<const Program*>(program), arrays, count, memory);
  *inputs = reinterpret_cast<const picohlo_input*>(list->data());
  return ToC(list.status());
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming)

}  // namespace picohlo::c_api
