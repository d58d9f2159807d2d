#include <cstdio>

#include "tools/docs/ops_page.h"

int main() { return std::fputs(picohlo::docs::OpsPage().c_str(), stdout) < 0 ? 1 : 0; }
