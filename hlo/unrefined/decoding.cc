#include "hlo/unrefined/decoding.h"

#include "hlo/text/parse/scanner.h"

namespace picohlo::unrefined {
namespace {

// The rules that read a list keep an item for each dimension, so a longer one is refused here.
int MostNumbers(AttributeKind kind) {
  if (kind == AttributeKind::kGroups) return INT32_MAX;
  if (kind == AttributeKind::kWindow) return kMaxRank * int{sizeof(WindowDim) / sizeof(int64_t)};
  return kind == AttributeKind::kDims ? kMaxRank : 3 * kMaxRank;
}

AttributeId AttributeNamed(std::string_view name) {
  for (int i = 1; i < static_cast<int>(AttributeId::kCount); ++i) {
    const AttributeInfo& info = Info(static_cast<AttributeId>(i));
    if (name.starts_with(info.name[0]) && name == info.name) return static_cast<AttributeId>(i);
  }
  return AttributeId::kNone;
}

}  // namespace

Status DecodeAttributes(const Instruction& call, Vector<Attribute>& attributes,
                        Vector<int64_t>& numbers) {
  const std::string_view config = call.Get(attr::kBackendConfig);
  if (config.empty()) return OkStatus();
  Scanner in(config, call.parent()->arena());
  in.Expect('{');
  for (int i = 0; in.HasItem(i, '}'); ++i) {
    const char* at = in.Position();
    Attribute attribute;
    attribute.id = AttributeNamed(in.Word());
    in.Expect('=');
    if (attribute.id != AttributeId::kNone && attribute.is_number()) {
      attribute.number = in.Integer();
    } else if (IsList(Info(attribute.id).kind)) {
      const int first = numbers.size();
      in.Expect('[');
      for (int j = 0; in.HasItem(j, ']'); ++j) numbers.push_back(in.Integer());
      if (numbers.size() - first > MostNumbers(Info(attribute.id).kind))
        in.Fail(at, {"rank is above the limit of ", kMaxRank});
      attribute = AttributeKey<Dims>{attribute.id, 0}(numbers.list().from(first));
    } else {
      in.Fail(at, {"expected an attribute that is a number or a list"});
    }
    attributes.push_back(attribute);
  }
  return in.ok() ? OkStatus() : Prefixed(in.arena(), in.status(), "backend_config:");
}

}  // namespace picohlo::unrefined
