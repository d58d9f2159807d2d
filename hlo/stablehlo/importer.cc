// The outer level of the text: aliases, the module, its meshes and functions, and resources.
#include "hlo/stablehlo/importer.h"

#include "hlo/base/float_environment.h"
#include "hlo/shapes/verifier.h"
#include "hlo/stablehlo/ops/annotations.h"
#include "hlo/stablehlo/read/donations.h"
#include "hlo/stablehlo/read/op_reader.h"
#include "hlo/text/write_text.h"
#include "hlo/unrefined/encoding.h"

namespace picohlo {
namespace stablehlo {
namespace {

using Frame = OpReader::Frame;

bool DependsOnDevices(const Module& module) {
  for (const Computation* computation : module.computations()) {
    for (const Instruction* op : computation->instructions()) {
      if (Info(op->opcode()).Has(OpInfo::kCollective) || op->Is(Opcode::kPartitionId)) {
        return true;
      }
    }
  }
  return false;
}

// With symbolic sizes, jax.export's `main` has no names for its arguments, but what it calls does.
void NameArgumentsOfWrapper(const Computation& entry) {
  for (const Instruction* op : entry.instructions()) {
    if (!op->Is(Opcode::kCall) || op->callee()->name() != "_wrapped_jax_export_main") continue;
    for (int i = 0; i < op->operand_count(); ++i) {
      Instruction* argument = op->operand(i);
      if (argument->source().empty()) argument->set_source(op->callee()->parameter(i)->source());
    }
  }
}

class ModuleReader {
 public:
  ModuleReader(std::string_view text, Module& module, Arena& temp)
      : module_(module),
        in_(text, module.arena(), temp),
        links_(in_, module),
        locations_(in_),
        ops_(in_, module, links_, locations_),
        fields_(in_),
        result_attributes_(temp),
        meshes_(temp),
        donations_(temp) {}

  Status Read() {
    const char* start = in_.Position();
    while (in_.ok() && !in_.AtEnd()) ReadOutermost();
    if (entry_.region == nullptr || (entry_.rank != Rank::kMain && entry_.has_rival)) {
      in_.Fail(start, {"the module needs a function named @main, or just one that is public"});
    }
    PICOHLO_RETURN_IF_ERROR(in_.status());
    module_.set_entry(entry_.region->computation);
    AddAliases(in_, *entry_.region, entry_.donations);
    AddMeshes();
    if (excess_partitions_ != nullptr && DependsOnDevices(module_)) {
      in_.Fail(excess_partitions_, {"num_partitions is not in 1..", kMaxPartitions});
    }
    links_.Resolve();
    if (in_.ok()) locations_.Resolve();
    if (in_.ok()) NameArgumentsOfWrapper(*module_.entry());
    return in_.status();
  }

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

  void ReadOutermost() {
    const char* start = in_.Position();
    if (in_.Peek() == '#' || in_.Peek() == '!') return ReadAlias();
    if (in_.Peek() == '{') return links_.ReadResources();
    const bool is_generic = in_.Consume("\"builtin.module\"");
    if (!is_generic && !in_.ConsumeWord("module") && !in_.ConsumeWord("builtin.module"))
      return ReadSymbol();
    if (has_module_) return in_.Fail(start, {"there is more than one module"});
    has_module_ = true;
    ReadModule(is_generic);
  }

  void ReadAlias() {
    const char* start = in_.Position();
    const std::string_view bare = in_.NameAfter(*start);
    in_.Expect('=');
    if (!in_.ok()) return;
    const std::string_view name(start, bare.data() + bare.size() - start);
    if (*start == '!') return in_.DefineTypeAlias(name);
    if (locations_.ReadAlias(bare)) return;
    const char* value = in_.SkipAtom().data();
    if (in_.Consume(':')) in_.SkipAtom();
    in_.DefineAlias(name, {value, static_cast<size_t>(in_.Position() - value)});
  }

  void ReadModule(bool is_generic) {
    Fields fields(in_);
    if (is_generic) {
      in_.Expect("()");
      if (in_.Consume('<')) {
        fields.ReadDictionary();
        in_.Expect('>');
      }
      in_.Expect('(');
    } else {
      if (in_.Peek() == '@') module_.name = in_.Symbol();
      if (in_.ConsumeWord("attributes")) fields.ReadDictionary();
    }
    in_.Expect('{');
    while (in_.ok() && !in_.Consume('}')) ReadSymbol();
    if (is_generic) {
      in_.Expect(')');
      if (in_.Peek() == '{') fields.ReadDictionary();
      for (const char* signs : {":", "()", "->", "()"}) in_.Expect(signs);
    }
    locations_.ReadOptional();
    const char* end = in_.Position();
    ReadModuleAttributes(fields);
    in_.MoveTo(end);
  }

  void ReadModuleAttributes(Fields& fields) {
    if (fields.Seek("sym_name")) module_.name = in_.Unquoted();
    if (fields.Integer("mhlo.num_replicas", 1) != 1) {
      in_.FailUnsupported(in_.Position(), {"more than one replica is not supported"});
    }
    const int64_t partitions = fields.Integer("mhlo.num_partitions", 1);
    if (partitions < 1) return in_.Fail(in_.Position(), {"num_partitions is not positive"});
    // An export for a mesh past the limit still runs whole, if it never asks about its devices.
    if (partitions > kMaxPartitions) excess_partitions_ = in_.Position();
    module_.num_partitions = partitions > kMaxPartitions ? 1 : static_cast<int>(partitions);
    const std::string_view frontend = Annotations::Read(in_, fields, Shape::Token()).frontend;
    module_.frontend_attributes = WithHloEscapes(module_.arena(), frontend);
  }

  void ReadSymbol() {
    Frame* frame = ops_.Outermost();
    const char* start = in_.Position();
    const bool is_generic = in_.Peek() == '"';
    const std::string_view op = is_generic ? in_.Quoted() : in_.Identifier();
    if (op != "func.func" && op != "sdy.mesh") {
      if (op.find('.') != std::string_view::npos || op == "module") FailUnknownOp(in_, op);
      in_.MoveTo(start);
      in_.FailExpecting("a function");
    }
    if (!in_.ok()) return;
    frame->op.name = op;
    result_attributes_.clear();
    if (is_generic) {
      ops_.ReadGeneric(*frame);
    } else if (op == "func.func") {
      ReadPrettyFunction(*frame);
    } else {
      ReadPrettyMesh(frame->op.fields);
    }
    locations_.ReadOptional();
    const char* end = in_.Position();
    const std::string_view name = ReadName(frame->op);
    if (op == "sdy.mesh") {
      if (Require(frame->op, "mesh")) meshes_.push_back({name, in_.SkipAtom()});
    } else if (in_.ok() && !frame->op.regions.empty()) {
      if (is_generic) ReadGenericSignature(*frame);
      if (in_.ok()) FinishFunction(*frame, name);
    }
    in_.MoveTo(end);
  }

  bool Require(Operation& op, std::string_view field) {
    if (!op.fields.Seek(field)) in_.Fail(op.name.data(), {op.name, " needs the attribute ", field});
    return in_.ok();
  }

  std::string_view ReadName(Operation& op) {
    if (!Require(op, "sym_name")) return {};
    return in_.Peek() == '@' ? in_.Symbol() : in_.Unquoted();
  }

  // @name = <["a"=2]> {attributes}
  void ReadPrettyMesh(Fields& fields) {
    fields.AddHere("sym_name");
    in_.Symbol();
    in_.Expect('=');
    fields.AddHere("mesh");
    in_.SkipAtom();
    if (in_.Peek() == '{' && !in_.Rest().starts_with("{-#")) in_.SkipBrackets();
  }

  // private @name(arguments) -> (type {attributes}, ...) attributes {...} { body }
  void ReadPrettyFunction(Frame& frame) {
    Operation& op = frame.op;
    if (in_.Peek() != '@') {
      op.fields.AddHere("sym_visibility");
      in_.Word();
    }
    op.fields.AddHere("sym_name");
    const std::string_view name = in_.Symbol();
    ops_.ReadArguments(frame);
    if (in_.Consume("->")) {
      const bool is_list = in_.Consume('(');
      for (int i = 0; is_list ? in_.HasItem(i, ')') : i == 0; ++i) {
        op.types.push_back(in_.Type());
        result_attributes_.push_back(is_list && in_.Peek() == '{' ? in_.SkipBrackets().data()
                                                                  : nullptr);
      }
    }
    if (in_.ConsumeWord("attributes")) in_.SkipBrackets();
    if (in_.Peek() == '{') ops_.ReadRegion(frame, name);
  }

  // Puts what a generic function has in attributes where a pretty one has it.
  void ReadGenericSignature(Frame& frame) {
    Operation& op = frame.op;
    if (op.regions.size() != 1) return in_.Fail(op.name.data(), {"a function has one region"});
    if (!Require(op, "function_type")) return;
    in_.SkipBrackets();
    in_.Expect("->");
    const bool is_list = in_.Consume('(');
    op.types.clear();
    for (int i = 0; is_list ? in_.HasItem(i, ')') : i == 0; ++i) op.types.push_back(in_.Type());
    if (op.fields.Seek("arg_attrs")) {
      in_.Expect('[');
      for (int i = 0; in_.HasItem(i, ']'); ++i) {
        if (i == frame.arguments.size())
          return in_.FailExpecting("no more attributes than arguments");
        frame.arguments[i].attributes = in_.SkipAtom().data();
      }
    }
    if (op.fields.Seek("res_attrs")) {
      in_.Expect('[');
      for (int i = 0; in_.HasItem(i, ']'); ++i) result_attributes_.push_back(in_.SkipAtom().data());
    }
  }

  Annotations ReadAnnotations(const char* dictionary, Shape shape) {
    fields_.Clear();
    if (dictionary == nullptr || !in_.ok()) return {};
    in_.MoveTo(dictionary);
    in_.FollowAlias();
    fields_.ReadDictionary();
    return Annotations::Read(in_, fields_, shape);
  }

  void AnnotateArguments(Builder& b, const Frame& frame, const Region& body) {
    donations_.clear();
    for (int i = 0; i < body.arguments.size(); ++i) {
      const char* at = frame.arguments[i].attributes;
      ReadAnnotations(at, body.arguments[i]->shape()).ApplyTo(b, body.arguments[i]);
      const int64_t result = fields_.Integer("tf.aliasing_output", Donation::kAnyResult);
      if (result >= 0 || fields_.Bool("jax.buffer_donor")) donations_.push_back({at, i, result});
    }
  }

  // The plain shardings of the results are that of the root.
  Instruction* AnnotateResults(Builder& b, Region& body) {
    Vector<const Sharding*> leaves(in_.temp());
    bool has_sharding = false;
    for (int i = 0; i < body.results.size(); ++i) {
      Instruction*& result = body.results[i];
      const char* at = i < result_attributes_.size() ? result_attributes_[i] : nullptr;
      const Annotations annotations = ReadAnnotations(at, result->shape());
      if (!annotations.sdy_sharding.empty())
        result = WithResultSharding(b, result, annotations.sdy_sharding);
      has_sharding |= annotations.sharding != nullptr;
      for (int leaf = 0;
           leaf < result->shape().leaf_count() && leaves.size() < kMaxTupleNodes && in_.ok();
           ++leaf) {
        leaves.push_back(annotations.sharding != nullptr ? annotations.sharding->leaf(leaf)
                                                         : Sharding::Unknown());
      }
    }
    Instruction* root = OneOrTuple(b, body.results);
    if (!has_sharding || leaves.empty() || !in_.ok() || !b.ok()) return root;
    const Sharding* sharding =
        root->shape().is_tuple() ? Sharding::Tuple(b.arena(), leaves) : leaves[0];
    if (SameSharding(root->sharding(), sharding)) return root;
    if (body.results.size() == 1)
      root = unrefined::OpOrCall(b, {Opcode::kCopy, root->shape(), {root}});
    Annotations{sharding}.ApplyTo(b, root);
    return root;
  }

  void FinishFunction(Frame& frame, std::string_view name) {
    Operation& op = frame.op;
    Region& body = *op.regions[0];
    const char* at = op.name.data();
    if (body.results.size() != op.types.size()) {
      return in_.Fail(at, {"@", name, " returns ", body.results.size(),
                           " values, but its signature has ", op.types.size()});
    }
    for (int i = 0; i < op.types.size(); ++i) {
      if (SameBounds(body.results[i]->shape(), op.types[i])) continue;
      return in_.Fail(at, {"@", name, " returns ", body.results[i]->shape(),
                           ", but its signature says ", op.types[i]});
    }
    Builder b(body.computation);
    AnnotateArguments(b, frame, body);
    in_.Update(at, b.SetRoot(AnnotateResults(b, body)));
    links_.DefineFunction(at, name, body.computation);

    const bool is_public =
        !op.fields.Seek("sym_visibility") || op.fields.ReadEnum("public private nested") == 0;
    const Rank rank = name == "main" ? Rank::kMain : (is_public ? Rank::kPublic : Rank::kPrivate);
    if (entry_.region == nullptr || rank > entry_.rank) {
      entry_ = {&body, in_.temp().Copy(donations_.list()), rank};
    } else if (rank == entry_.rank) {
      entry_.has_rival = true;
    }
  }

  void AddMeshes() {
    if (meshes_.empty()) return;
    const std::string_view all = WriteText(in_.temp(), [&](TextWriter& out) {
      char opener = '{';
      for (const NamedMesh& mesh : meshes_) {
        out << opener << '"' << mesh.name << "\" = " << mesh.text;
        opener = ',';
      }
      out << '}';
    });
    module_.frontend_attributes =
        WithEntry(module_.arena(), module_.frontend_attributes, "xla.sdy.meshes", all);
  }

  Module& module_;
  Lexer in_;
  Links links_;
  Locations locations_;
  OpReader ops_;
  Fields fields_;  // Of one argument or result.
  Vector<const char*> result_attributes_;
  Vector<NamedMesh> meshes_;
  Vector<Donation> donations_;
  Entry entry_;
  bool has_module_ = false;
  // Where the module gives a num_partitions above the limit, or null.
  const char* excess_partitions_ = nullptr;
};

// Not inlined, so that the reader is off the stack when the verifier runs.
[[gnu::noinline]] Status ReadInto(std::string_view text, Module& module) {
  const ScopedFloatEnvironment environment;
  TempArena temp(module.arena());
  return ModuleReader(text, module, temp).Read();
}

std::string_view Trimmed(std::string_view text) {
  unrefined::TakePrefix(text, "\xef\xbb\xbf");
  // A C string's terminator is harmless.
  if (text.ends_with('\0')) text.remove_suffix(1);
  return text;
}

std::string_view SkipSpacesAndComments(std::string_view text) {
  for (bool in_comment = false; !text.empty(); text.remove_prefix(1)) {
    in_comment = text.starts_with("//") || (in_comment && text[0] != '\n' && text[0] != '\r');
    if (!in_comment && !IsSpace(text[0])) break;
  }
  return text;
}

}  // namespace
}  // namespace stablehlo

bool IsStableHlo(std::string_view text) {
  using stablehlo::SkipSpacesAndComments;
  text = SkipSpacesAndComments(stablehlo::Trimmed(text));
  // HLO may have a computation named `module`, which goes on with an instruction.
  if (unrefined::TakePrefix(text, "module")) {
    text = SkipSpacesAndComments(text);
    if (text.starts_with('@') || text.starts_with("attributes")) return true;
    if (!unrefined::TakePrefix(text, "{")) return false;
    text = SkipSpacesAndComments(text);
  }
  if (text.size() > 1 && (text[0] == '#' || text[0] == '!' || text[0] == '"')) {
    return ToLower(text[1]) >= 'a' && ToLower(text[1]) <= 'z';
  }
  for (const char* start :
       {"func.func ", "sdy.mesh ", "vhlo.func", "builtin.module ", "module ", "{-#"}) {
    if (text.starts_with(start)) return true;
  }
  return false;
}

StatusOr<Module*> ImportStableHlo(std::string_view text, Arena& arena) {
  if (text.size() > kMaxTextBytes) {
    return InvalidArgument(arena, "the text is above the limit of ", kMaxTextBytes, " bytes");
  }
  PICOHLO_ASSIGN_OR_RETURN(Module * module, Module::Create(arena));
  PICOHLO_RETURN_IF_ERROR(stablehlo::ReadInto(stablehlo::Trimmed(text), *module));
  PICOHLO_RETURN_IF_ERROR(Verify(*module));
  return module;
}

}  // namespace picohlo
