// All that a program needs of its platform, so that one source runs with or without an OS.
#ifndef PICOHLO_TOOLS_BOARD_BOARD_H_
#define PICOHLO_TOOLS_BOARD_BOARD_H_

#include <cstddef>

#include "hlo/base/text_writer.h"

namespace picohlo::board {

// The program defines it. It gives the exit status.
int Main();

void Write(const char* text);

// The most stack that has been in use, or 0 where that is not measured.
size_t PeakStackBytes();

inline void PrintPieces(List<Piece> pieces) {
  char line[448] = {};
  TextWriter out(line, sizeof(line) - 1);
  for (const Piece& piece : pieces) out << piece;
  Write(line);
}

template <typename... Pieces>
void Print(const Pieces&... pieces) {
  PrintPieces({Piece(pieces)...});
}

}  // namespace picohlo::board

#endif  // PICOHLO_TOOLS_BOARD_BOARD_H_
