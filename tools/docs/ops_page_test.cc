#include "tools/docs/ops_page.h"

#include <gtest/gtest.h>

#include <fstream>
#include <sstream>

namespace picohlo::docs {
namespace {

TEST(OpsPageTest, IsCurrent) {
  std::ostringstream page;
  page << std::ifstream("docs/ops.md").rdbuf();
  EXPECT_EQ(page.str(), OpsPage()) << "./bazelw run //tools/docs:print_ops_page > docs/ops.md";
}

}  // namespace
}  // namespace picohlo::docs
