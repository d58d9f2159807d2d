#ifndef PICOHLO_HLO_STABLEHLO_TEXT_RESOURCES_H_
#define PICOHLO_HLO_STABLEHLO_TEXT_RESOURCES_H_

#include "hlo/stablehlo/ops/links.h"
#include "hlo/stablehlo/text/lexer.h"

namespace picohlo::stablehlo {

// The blobs that `dense_resource` names. They come at the end of the text.
class Resources {
 public:
  Resources(Lexer& in, Source& source) : in_(&in), source_(&source), blobs_(in.temp()) {}

  // Reads `{-# ... #-}`.
  void Read();
  // Gives a constant its data.
  void Resolve(const Links::Reference& constant);

 private:
  struct Blob {
    const char* text = nullptr;
    Literal value;
  };

  void ReadGroup(int depth);

  Lexer* in_;
  Source* source_;
  NameTable<Blob> blobs_;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_TEXT_RESOURCES_H_
