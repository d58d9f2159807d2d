// The board of any platform with a C library that can print.
#include <cstdio>

#include "tools/board/board.h"

namespace picohlo::board {

void Write(const char* text) { std::fputs(text, stdout); }

size_t PeakStackBytes() { return 0; }

}  // namespace picohlo::board

int main() { return picohlo::board::Main(); }
