#ifndef PICOHLO_HLO_STABLEHLO_OPS_MODULE_BUILDER_H_
#define PICOHLO_HLO_STABLEHLO_OPS_MODULE_BUILDER_H_

#include <string_view>

#include "hlo/stablehlo/ops/annotations.h"
#include "hlo/stablehlo/ops/donations.h"
#include "hlo/stablehlo/ops/operation.h"

namespace picohlo::stablehlo {

// The outer level of a module, which a reader hands over piece by piece.
class ModuleBuilder {
 public:
  ModuleBuilder(Source& in, Module& module)
      : in_(in),
        module_(module),
        scopes_(in, module),
        links_(in, module),
        fields_(in),
        meshes_(in.temp()),
        donations_(in.temp()) {}

  Source& in() const { return in_; }
  Scopes& scopes() { return scopes_; }
  Links& links() { return links_; }
  // Null until Finish().
  Computation* entry() const { return module_.entry(); }

  // The ops have the fields of their generic forms. A function's types are those of its results.
  void AddMesh(Operation& op);
  void AddFunction(Operation& op);
  void SetAttributes(const char* at, Fields& fields);
  // Chooses the entry, and links the calls.
  void Finish(const char* at);
  // Comes last, once the arguments have their locations.
  void NameArgumentsOfWrapper();

 private:
  // A function's claim to be the entry.
  enum class Rank : uint8_t { kPrivate, kPublic, kMain };
  struct Entry {
    Region* region = nullptr;
    List<Donation> donations;
    Rank rank = Rank::kPrivate;
    bool has_rival = false;
  };
  struct NamedMesh {
    std::string_view name;
    std::string_view text;
  };

  Annotations ReadAnnotations(List<Item> dictionaries, int index, Shape shape);
  void AnnotateArguments(Builder& b, List<Item> dictionaries, const Region& body);
  Instruction* AnnotateResults(Builder& b, List<Item> dictionaries, Region& body);
  void AddMeshes();

  Source& in_;
  Module& module_;
  Scopes scopes_;
  Links links_;
  Fields fields_;  // Of one argument or result.
  Vector<NamedMesh> meshes_;
  Vector<Donation> donations_;
  Entry entry_;
  bool has_too_many_partitions_ = false;
};

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_OPS_MODULE_BUILDER_H_
