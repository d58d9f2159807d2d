#ifndef PICOHLO_HLO_TEXT_TESTS_TEXT_TEST_UTIL_H_
#define PICOHLO_HLO_TEXT_TESTS_TEXT_TEST_UTIL_H_

#include <string>
#include <string_view>

#include "gtest/gtest.h"
#include "hlo/ir/module.h"
#include "hlo/text/printer.h"

namespace picohlo {

std::string Printed(const Module& module, const PrintOptions& options = {});

// The text as it is printed after parsing, or "CODE: message". It also checks that printing and
// parsing that once more changes nothing.
std::string Reprinted(std::string_view text);

// Whether Reprinted(text) contains `part`.
testing::AssertionResult Gives(std::string_view text, std::string_view part);

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_TESTS_TEXT_TEST_UTIL_H_
