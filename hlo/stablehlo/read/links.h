#ifndef PICOHLO_HLO_STABLEHLO_READ_LINKS_H_
#define PICOHLO_HLO_STABLEHLO_READ_LINKS_H_

#include <string_view>

#include "hlo/ir/module.h"
#include "hlo/stablehlo/read/lexer.h"

namespace picohlo::stablehlo {

// References to functions and resources, which the text may define later, so that it is read once.
class Links {
 public:
  Links(Lexer& in, Module& module)
      : in_(&in),
        module_(&module),
        functions_(in.temp()),
        blobs_(in.temp()),
        calls_(in.temp()),
        constants_(in.temp()) {}

  void DefineFunction(const char* at, std::string_view name, Computation* function);
  // Reads `{-# ... #-}`.
  void ReadResources();

  // What an instruction calls until Resolve(). Null if there is no room.
  Computation* StandIn();
  // Reads the symbol that a callee of `user` has.
  void ReadCallee(Instruction* user, int index);
  // The constant has no data until Resolve().
  void UseResource(Instruction* constant, std::string_view name);

  // Also puts callees before their callers, and drops what the entry does not reach.
  void Resolve();

 private:
  struct Blob {
    const char* text = nullptr;
    Literal value;
  };
  struct Reference {
    Instruction* user;
    std::string_view name;
    const char* at;
    int index;
  };

  void ReadResourceGroup(int depth);
  void ResolveCall(const Reference& call);
  void ResolveConstant(const Reference& constant);
  void SortComputations();
  void FailRecursion(const Instruction* call);

  Lexer* in_;
  Module* module_;
  Computation* stand_in_ = nullptr;
  NameTable<Computation*> functions_;
  NameTable<Blob> blobs_;
  Vector<Reference> calls_;
  Vector<Reference> constants_;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_READ_LINKS_H_
