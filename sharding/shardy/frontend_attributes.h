// The entries of `frontend_attributes={key="value",other={...}}`.
#ifndef PICOHLO_SHARDING_SHARDY_FRONTEND_ATTRIBUTES_H_
#define PICOHLO_SHARDING_SHARDY_FRONTEND_ATTRIBUTES_H_

#include <string_view>

#include "hlo/base/arena.h"
#include "hlo/base/status.h"

namespace picohlo {

// The value without its quotes and escapes, or empty. `attributes` may be empty too.
StatusOr<std::string_view> FindFrontendAttribute(std::string_view attributes, std::string_view key,
                                                 Arena& arena);

// The other entries; empty if there are none.
StatusOr<std::string_view> WithoutFrontendAttribute(std::string_view attributes,
                                                    std::string_view key, Arena& arena);

}  // namespace picohlo

#endif  // PICOHLO_SHARDING_SHARDY_FRONTEND_ATTRIBUTES_H_
