#include "hlo/base/status.h"

#include <string>

#include "gtest/gtest.h"
#include "hlo/base/arena.h"

namespace picohlo {
namespace {

TEST(TextWriterTest, WritesEachKindOfPiece) {
  char buffer[128];
  TextWriter out(buffer, sizeof(buffer));
  out << INT64_MIN << ' ' << UINT64_MAX << " " << uint8_t{0} << Dims({1, -2}) << Dims()
      << OkStatus() << Status(StatusCode::kNotFound, "it");
  EXPECT_EQ(out.text(), "-9223372036854775808 18446744073709551615 0{1,-2}{}OKNOT_FOUND: it");
}

TEST(TextWriterTest, CountsWhatDoesNotFit) {
  char buffer[3];
  TextWriter out(buffer, sizeof(buffer));
  EXPECT_FALSE((out << "ab" << 1).truncated());
  EXPECT_TRUE((out << "cd").truncated());
  EXPECT_EQ(out.text(), "ab1");
  EXPECT_EQ(out.needed_bytes(), 5);
}

TEST(StatusTest, APrefixKeepsTheCodeAndTheMessageInTheSameBuffer) {
  std::byte bytes[kMessageBytes];
  Arena arena(bytes);
  const Status status = Prefixed(arena, Unimplemented(arena, "rank ", 17), "line ", 3, ": ");
  EXPECT_EQ(status.code(), StatusCode::kUnimplemented);
  EXPECT_STREQ(status.message(), "line 3: rank 17");
}

TEST(StatusTest, OnlyAMessageThatDoesNotFitIsCut) {
  char buffer[kMessageBytes];
  const std::string longest(kMessageBytes - 1, 'x');
  const std::string_view piece = longest;
  EXPECT_EQ(FormatStatus(buffer, StatusCode::kInternal, {piece}).message(), longest);
  EXPECT_EQ(FormatStatus(buffer, StatusCode::kInternal, {piece, "y"}).message(),
            longest.substr(3) + "...");
}

StatusOr<int> Sum(StatusOr<int> a, Status then) {
  PICOHLO_ASSIGN_OR_RETURN(const int value, a);
  PICOHLO_RETURN_IF_ERROR(then);
  return value + 1;
}

TEST(StatusTest, MacrosPassOnTheFirstError) {
  const Status aborted(StatusCode::kAborted, "a");
  const Status cancelled(StatusCode::kCancelled, "c");
  EXPECT_EQ(*Sum(1, OkStatus()), 2);
  EXPECT_EQ(Sum(aborted, cancelled).status().code(), StatusCode::kAborted);
  EXPECT_EQ(Sum(1, cancelled).status().code(), StatusCode::kCancelled);
  EXPECT_EQ(*Sum(1, cancelled), 0);
  EXPECT_STREQ(OkStatus().message(), "");
  static_assert(sizeof(Status) <= 2 * sizeof(void*));
}

}  // namespace
}  // namespace picohlo
