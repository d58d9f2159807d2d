#include "hlo/stablehlo/text/resources.h"

#include "hlo/stablehlo/text/elements.h"

namespace picohlo::stablehlo {

// {-# dialect_resources: { builtin: { name: "0x..." } } #-}
void Resources::Read() {
  in_->Expect("{-#");
  ReadGroup(0);
  in_->Expect("-}");
}

void Resources::ReadGroup(int depth) {
  Lexer& in = *in_;
  for (int i = 0; in.HasItem(i, depth == 0 ? '#' : '}'); ++i) {
    const std::string_view name = in.Peek() == '"' ? in.Quoted() : in.Identifier();
    in.Expect(':');
    if (depth < 2) {
      in.Expect('{');
      ReadGroup(depth + 1);
      continue;
    }
    if (blobs_.Find(name) != nullptr) in.Fail(name.data(), {name, " is already defined"});
    blobs_.Insert(name, {in.Position()});
    in.SkipAtom();
  }
}

void Resources::Resolve(const Links::Reference& constant) {
  const Shape shape = constant.user->shape();
  Blob* blob = blobs_.Find(constant.name);
  if (blob == nullptr) {
    return in_->Fail(constant.at, {"the text does not have the resource ", constant.name,
                                   ". Print the whole module, with no large_resource_limit"});
  }
  const Shape decoded = blob->value.shape();
  if (!decoded.valid()) {
    in_->MoveTo(blob->text);
    blob->value = {shape, ReadBlob(*in_, *source_, shape)};
  } else if (decoded.type() != shape.type() || decoded.byte_size() != shape.byte_size()) {
    in_->Fail(constant.at, {"the resource is used as both ", decoded, " and ", shape});
  }
  const Literal value(shape, blob->value.data());
  in_->Update(constant.at, constant.user->Set(attr::kLiteral(&value)));
}

}  // namespace picohlo::stablehlo
