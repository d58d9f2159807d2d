#ifndef PICOHLO_HLO_SHARDING_SHARDING_H_
#define PICOHLO_HLO_SHARDING_SHARDING_H_

#include <string_view>

namespace picohlo {

// How a value is spread over devices: the text of its `sharding=` annotation, with the braces.
class Sharding {
 public:
  // It keeps the view.
  explicit Sharding(std::string_view text) : text_(text) {}

  std::string_view text() const { return text_; }

 private:
  std::string_view text_;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_SHARDING_SHARDING_H_
