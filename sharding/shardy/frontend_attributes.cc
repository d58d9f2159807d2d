#include "sharding/shardy/frontend_attributes.h"

#include "hlo/text/parse/scanner.h"

namespace picohlo {
namespace {

// Moves to the value of the entry, and gives where its key starts; null if there is none.
const char* Seek(Scanner& in, std::string_view key) {
  in.Expect('{');
  for (int i = 0; in.HasItem(i, '}'); ++i) {
    const char* start = in.Position();
    const std::string_view name = in.Name("a frontend attribute");
    in.Expect('=');
    if (name == key) return start;
    in.SkipValue();
  }
  return nullptr;
}

}  // namespace

StatusOr<std::string_view> FindFrontendAttribute(std::string_view attributes, std::string_view key,
                                                 Arena& arena) {
  std::string_view value;
  if (attributes.find(key) == std::string_view::npos) return value;
  Scanner in(attributes, arena);
  if (Seek(in, key) != nullptr) value = in.Peek() == '"' ? in.String() : in.SkipValue();
  PICOHLO_RETURN_IF_ERROR(in.status());
  return value;
}

StatusOr<std::string_view> WithoutFrontendAttribute(std::string_view attributes,
                                                    std::string_view key, Arena& arena) {
  Scanner in(attributes, arena);
  const char* start = Seek(in, key);
  if (start != nullptr) in.SkipValue();
  PICOHLO_RETURN_IF_ERROR(in.status());
  if (start == nullptr) return attributes;

  std::string_view before(attributes.data(), start - attributes.data());
  if (!in.Consume(',')) {
    const size_t comma = before.rfind(',');
    if (comma == std::string_view::npos) return std::string_view();
    before.remove_suffix(before.size() - comma);
  }
  const std::string_view after = in.Rest();
  const size_t size = before.size() + after.size();
  auto* joined = static_cast<char*>(arena.Allocate(size, 1));
  if (joined == nullptr) return arena.status();
  TextWriter out(joined, size);
  out << before << after;
  return out.text();
}

}  // namespace picohlo
