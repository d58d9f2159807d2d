// What the fuzzers share.
#ifndef PICOHLO_TOOLS_FUZZ_SUPPORT_H_
#define PICOHLO_TOOLS_FUZZ_SUPPORT_H_

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "hlo/base/status.h"

namespace picohlo::fuzz {

inline std::string_view AsText(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// Ends the process as a crash would, so that libFuzzer keeps the input.
[[noreturn]] inline void Report(const std::string& finding) {
  std::fprintf(stderr, "finding: %s\n", finding.c_str());
  std::abort();
}

// Whether it is OK. Any input may be refused, but with a message, and not as picohlo's own fault.
inline bool Accepted(Status status) {
  if (status.ok()) return true;
  if (status.code() == StatusCode::kInternal || *status.message() == '\0') {
    Report(std::string(StatusCodeName(status.code())) + ": " + status.message());
  }
  return false;
}

}  // namespace picohlo::fuzz

#endif  // PICOHLO_TOOLS_FUZZ_SUPPORT_H_
