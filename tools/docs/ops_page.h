#ifndef PICOHLO_TOOLS_DOCS_OPS_PAGE_H_
#define PICOHLO_TOOLS_DOCS_OPS_PAGE_H_

#include <string>

namespace picohlo::docs {

// The text of docs/ops.md, from the tables of ops, element types and math functions.
std::string OpsPage();

}  // namespace picohlo::docs

#endif  // PICOHLO_TOOLS_DOCS_OPS_PAGE_H_
