// Functions of the user's that `custom-call` instructions name, on either engine.
#ifndef PICOHLO_INTERP_API_CUSTOM_CALL_H_
#define PICOHLO_INTERP_API_CUSTOM_CALL_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/list.h"
#include "hlo/base/status.h"
#include "hlo/types/shape.h"

namespace picohlo {

inline constexpr int kCustomCallSettings = 8;

// One `custom-call` instruction. Tuples are flattened, and tokens left out.
struct CustomCallSite {
  std::string_view target;
  // As written, with its braces or quotes.
  std::string_view backend_config;
  List<Shape> operands;
  List<Shape> results;
  // `prepare` may write here what it has read from the configuration, for `run`, which only reads.
  // There are kCustomCallSettings of them, 0 at first.
  int64_t* settings = nullptr;
};

struct CustomCall {
  std::string_view target;
  // Called once for each site, when a program is compiled or loaded. It refuses a site that `run`
  // cannot handle, for the model is untrusted, with an error made in `arena`; or gives the bytes of
  // scratch that it needs.
  StatusOr<size_t> (*prepare)(const CustomCallSite& site, void* context, Arena& arena) = nullptr;
  // The arrays are dense and row-major, and no result overlaps anything. The scratch is aligned to
  // 16 bytes. Runs may be concurrent. An error ends the run; its message must outlive the call.
  Status (*run)(const CustomCallSite& site, List<const void*> operands, List<void*> results,
                std::span<std::byte> scratch, void* context) = nullptr;
  void* context = nullptr;
};

// A site with its function, ready to run.
struct BoundCall {
  CustomCall function;
  CustomCallSite site;
  size_t scratch_bytes = 0;
};

// Finds the function for a site that has no settings yet, and prepares it. The settings go in
// `persistent`, and an error in `arena`.
StatusOr<BoundCall> BindCall(List<CustomCall> registry, CustomCallSite site, Arena& persistent,
                             Arena& arena);

// The last of `registry` with this target. The error for an unknown one is UNIMPLEMENTED, and gives
// the remedy where there is one.
StatusOr<const CustomCall*> FindCustomCall(List<CustomCall> registry, std::string_view target,
                                           Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_INTERP_API_CUSTOM_CALL_H_
