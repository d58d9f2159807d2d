#ifndef PICOHLO_TOOLS_CLI_SUPPORT_RESERVED_ARENA_H_
#define PICOHLO_TOOLS_CLI_SUPPORT_RESERVED_ARENA_H_

#include <cstddef>
#include <optional>
#include <span>

#include "hlo/base/arena.h"

namespace picohlo::cli {

// An arena in address space that costs memory only where it is written, so that nobody has to
// guess its size.
class ReservedArena {
 public:
  // If `bytes` is 0, as large as the machine's memory, or as near to that as the system allows.
  // Where address space is limited, `sharers` arenas together take the usual part of one.
  explicit ReservedArena(size_t bytes = 0, int sharers = 1)
      : mapping_(bytes, sharers), arena_(std::in_place, mapping_.bytes()) {}

  Arena& operator*() { return *arena_; }
  Arena* operator->() { return &*arena_; }

  // Starts a new arena in the same pages.
  void Clear() { arena_.emplace(mapping_.bytes()); }

 private:
  class Mapping {
   public:
    Mapping(size_t bytes, int sharers);
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    std::span<std::byte> bytes() const { return bytes_; }

   private:
    std::span<std::byte> bytes_;
  };

  Mapping mapping_;
  std::optional<Arena> arena_;
};

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_SUPPORT_RESERVED_ARENA_H_
