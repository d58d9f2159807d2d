#include "picohlo_runtime.hpp"

#include "interp/runtime/link.h"
#include "interp/runtime/stored_file.h"

namespace picohlo {

StatusOr<const Program*> LoadImage(std::span<const std::byte> file, List<const Kernel*> kernels,
                                   const LoadOptions& options, Arena& arena) {
  PICOHLO_ASSIGN_OR_RETURN(const StoredFile stored, StoredFile::Open(file, arena));
  if (options.verify_weights) PICOHLO_RETURN_IF_ERROR(stored.VerifyWeights(arena));
  PICOHLO_ASSIGN_OR_RETURN(const FileEntry* entry, stored.Find(options.entry, arena));
  PICOHLO_ASSIGN_OR_RETURN(const Image* image, stored.ImageOf(*entry, arena));
  if (const Target host = Target::Host(); !image->target.RunsOn(host)) {
    return arena.Fail(StatusCode::kFailedPrecondition,
                      {"the image is for a ", image->target, " CPU, and this is a ", host, " one"});
  }
  PICOHLO_ASSIGN_OR_RETURN(const BoundCall* calls, BindCalls(*image, options.custom_calls, arena));
  PICOHLO_ASSIGN_OR_RETURN(Program* const program, NewProgram(*image, arena));
  PICOHLO_RETURN_IF_ERROR(Link(*program, {stored.weights().data(), kernels, calls}, arena));
  if (options.describe_steps) PICOHLO_RETURN_IF_ERROR(DescribeSteps(*program, arena));
  return program;
}

}  // namespace picohlo
