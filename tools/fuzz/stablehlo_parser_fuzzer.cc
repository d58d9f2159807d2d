#include "hlo/stablehlo/importer.h"
#include "tools/fuzz/round_trip.h"
#include "tools/fuzz/support.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static std::byte bytes[1 << 19];
  picohlo::Arena arena(bytes);
  const auto module = picohlo::ImportStableHlo(picohlo::fuzz::AsText(data, size), arena);
  if (picohlo::fuzz::Accepted(module.status())) picohlo::fuzz::CheckRoundTrip(**module);
  return 0;
}
