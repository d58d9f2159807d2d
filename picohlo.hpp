// picohlo in one call: an exported model in, a Program out.
//
//   Arena scratch(scratch_bytes), persistent(program_bytes);
//   PICOHLO_ASSIGN_OR_RETURN(const List<NamedArray> weights, ReadSafetensors(file, scratch));
//   PICOHLO_ASSIGN_OR_RETURN(const Program* program,
//                            Compile(artifact, {.named_weights = weights}, scratch, persistent));
//   PICOHLO_RETURN_IF_ERROR(program->Run(inputs, outputs, scratch.Release()));
//
// This links every pass and kernel. To choose them, call ParseHlo() or ImportStableHlo(), the
// passes and Lower().
#ifndef PICOHLO_PICOHLO_HPP_
#define PICOHLO_PICOHLO_HPP_

#include <cstddef>
#include <span>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"
#include "hlo/ir/module.h"
#include "interp/lower/lower.h"
#include "interp/runtime/program.h"
#include "passes/bounding/bounding.h"
#include "passes/dynamic/options.h"
#include "passes/refinement/refinement.h"
#include "picohlo_runtime.hpp"
#include "sharding/layout/shard_layout.h"

namespace picohlo {

// A symbolic size of a jax.export artifact, such as "batch", may be anything up to `bound` in a
// run.
struct SizeBound {
  std::string_view name;
  int64_t bound = 0;
};

struct CompileOptions {
  // The first arrays among the entry's parameters. They are folded and packed while compiling, and
  // not needed afterwards. The other parameters are the program's inputs. A 4-bit weight may be
  // packed two elements to a byte, the first in the low bits.
  List<InputArray> weights;
  // If the weights are not the first arrays, these are their positions among them, increasing.
  List<int> weight_positions;
  // In the place of `weights`: each is for the parameter that it names. See docs/weights.md.
  List<NamedArray> named_weights;
  // In the place of `input_shapes`: every input by name. Their data is not read, and may be null.
  List<NamedArray> example_inputs;
  // The same as `dynamic_marks`, by the names that an artifact has for its sizes.
  List<SizeBound> size_bounds;
  // For a module with symbolic sizes (`?`): what the inputs will be, in order. The program is for
  // those sizes alone. Programs for several can share their weights through `lower.weight_store`.
  List<InputShape> input_shapes;
  // Checks the module after each pass, to find a faulty one.
  bool verify_passes = false;
  // For unranked arrays: see passes/unranked/specialization.h.
  int max_target_rank = 8;
  // For bounded dynamic dimensions.
  List<SizeBinding> size_bindings;
  // Bounds for symbolic sizes, which then need no `input_shapes`. One program serves them all.
  List<DynamicMark> dynamic_marks;
  ShapeCheck shape_check = ShapeCheck::kRunTime;
  // For a partitioned module: the one partition that the program is for, whose offsets and share of
  // the constants then fold. Run() refuses the link of another. With -1 any can run it.
  int partition = -1;
  // Called with the name of each pass that changes the module.
  FunctionRef<void(std::string_view)> on_pass;
  LowerOptions lower;
};

// Reads a serialized jax.export artifact, StableHLO as bytecode or text, or HLO text, into a
// verified module that refers to those bytes. Every `text` below may be any of these.
StatusOr<Module*> ParseModule(std::string_view text, Arena& arena);

// The program goes in `persistent`. Nothing in `scratch`, and not the text, is needed afterwards.
StatusOr<const Program*> Compile(std::string_view text, const CompileOptions& options,
                                 Arena& scratch, Arena& persistent);

// The same from a module, which it changes, and whose arena is the scratch.
StatusOr<const Program*> Compile(Module& module, const CompileOptions& options, Arena& persistent);

// One of the programs of a stored file. Of its options, `lower.weight_store` and
// `lower.baseline_kernels` are not used: entries share their weights anyway, and the target says
// which kernels there are.
struct EntryPoint {
  std::string_view name = "main";
  std::string_view text;
  CompileOptions options;
};

struct StoreOptions {
  // See Target::Named() for another machine's. Every host makes the same bytes for one target.
  Target target = Target::Host();
  // Leaves out the source, without which only this build of picohlo can run the file.
  bool strip = false;
};

// Compiles the entries into `file`, which is aligned to 64 bytes, and gives how many bytes it used.
// They are ready to save, and to load where they lie. Nothing else is needed afterwards.
StatusOr<size_t> CompileToFile(List<EntryPoint> entries, const StoreOptions& options,
                               Arena& scratch, std::span<std::byte> file);

// The entries that made a file which is not stripped, with which CompileToFile() makes it anew for
// this build or another target. They refer to the file and to `arena`. Of the options, they take
// `custom_calls` and `describe_steps`.
StatusOr<List<EntryPoint>> EntriesOf(std::span<const std::byte> file, const LoadOptions& options,
                                     Arena& arena);

struct LoadedProgram {
  const Program* program = nullptr;
  // If it is not null, it says why the image could not be used, and the source was compiled. The
  // text is in the persistent arena.
  const char* compiled_because = nullptr;
};

// LoadImage() with every kernel. If the image is of another build of picohlo or for another CPU,
// and the file is not stripped, this compiles the file's source instead, which takes the arenas
// that Compile() would. The file outlives the program in either case.
StatusOr<LoadedProgram> Load(std::span<const std::byte> file, const LoadOptions& options,
                             Arena& scratch, Arena& persistent);

// Splits a module among `partitions` as its sharding annotations ask; Compile() alone ignores them.
// The module becomes the one that each partition runs, and takes and gives shards. The result says
// which, so that a partition can then read and Compile() just its own share of the weights.
// It applies the options for dynamic dimensions, which are not to be given again, and no others.
// Symbolic sizes that no mark bounds need RefineShapes() or BoundShapes() first.
StatusOr<Partitioning> Partition(Module& module, int partitions,
                                 const CompileOptions& options = {});

}  // namespace picohlo

#endif  // PICOHLO_PICOHLO_HPP_
