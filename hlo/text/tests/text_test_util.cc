#include "hlo/text/tests/text_test_util.h"

#include <vector>

#include "hlo/text/parser.h"
#include "tools/testing/heap_arena.h"

namespace picohlo {
namespace {

std::string ReprintedOnce(std::string_view text) {
  // With no terminator after it, so that ASan sees a read past the end.
  const std::vector<char> exact(text.begin(), text.end());
  test::HeapArena arena((size_t{1} << 16) + 32 * text.size());
  const StatusOr<Module*> module = ParseHlo({exact.data(), exact.size()}, arena);
  if (module.ok()) return Printed(**module);
  return std::string(StatusCodeName(module.status().code())) + ": " + module.status().message();
}

}  // namespace

std::string Printed(const Module& module, const PrintOptions& options) {
  TextWriter counter;
  EXPECT_TRUE(PrintHlo(module, counter, options).ok());
  std::string text(counter.needed_bytes(), '\0');
  TextWriter out(text.data(), text.size());
  EXPECT_TRUE(PrintHlo(module, out, options).ok());
  EXPECT_EQ(out.needed_bytes(), text.size());
  return text;
}

std::string Reprinted(std::string_view text) {
  std::string printed = ReprintedOnce(text);
  if (printed.starts_with("HloModule")) {
    EXPECT_EQ(ReprintedOnce(printed), printed);
  }
  return printed;
}

testing::AssertionResult Gives(std::string_view text, std::string_view part) {
  const std::string printed = Reprinted(text);
  if (printed.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no \"" << part << "\" in:\n" << printed;
}

}  // namespace picohlo
