// The outer level of the text: the computations, and the order in which they are read.
//
// A callee must be complete before an instruction that calls it is added. The text nearly always
// has them in that order, and is then read once. At the first name that is not known yet, the rest
// is outlined; from then on a computation is set aside while those that it waits for are read.
#include "hlo/text/parser.h"

#include "hlo/base/float_environment.h"
#include "hlo/base/hash_table.h"
#include "hlo/base/vector.h"
#include "hlo/shapes/verifier.h"
#include "hlo/text/parse/alias_parser.h"
#include "hlo/text/parse/header_parser.h"
#include "hlo/text/parse/instruction_parser.h"
#include "hlo/text/parse/scanner.h"
#include "hlo/text/parse/shape_parser.h"

namespace picohlo {
namespace {

struct Definition {
  enum class State : uint8_t { kUnread, kOpen, kComplete };

  Computation* computation = nullptr;
  const char* start = nullptr;
  // Its position is null for instructions that stand alone, with no computation around them.
  Scanner::Mark brace;
  Scanner::Mark next_instruction;
  Shape result;  // From the signature, if there is one.
  State state = State::kUnread;
};

class ModuleParser {
 public:
  ModuleParser(std::string_view text, Module& module, Arena& temp)
      : module_(module),
        temp_(temp),
        in_(text, module.arena()),
        shapes_(in_, temp),
        instructions_(in_, shapes_, temp),
        definitions_(temp),
        by_name_(temp),
        waiting_(temp),
        callees_(temp) {}

  Status Parse() {
    const DeferredHeader deferred = ParseHeader(in_, module_);
    for (int i = 0; in_.ok() && (i < definitions_.size() || (!outlined_ && ReadHead())); ++i) {
      ReadWithCallees(definitions_[i]);
      if (!outlined_) ReadTail();
    }
    if (definitions_.empty()) in_.FailExpecting("a computation");
    PICOHLO_RETURN_IF_ERROR(in_.status());
    if (module_.entry() == nullptr) module_.set_entry(definitions_.back()->computation);
    ParseAliases(in_, deferred.aliases, deferred.donors, module_);
    return in_.status();
  }

 private:
  // Reads `[ENTRY] name [signature] {`, and says whether there was one.
  bool ReadHead() {
    SkipDebugTables(in_);
    if (in_.AtEnd()) return false;
    Definition* definition = temp_.New<Definition>();
    if (definition == nullptr) return false;
    definition->start = in_.Position();
    const bool bare = definitions_.empty() && AtInstruction();
    const bool is_entry = !bare && in_.ConsumeWord("ENTRY");
    const bool unnamed = bare || (is_entry && in_.Peek() == '{');
    const std::string_view name = unnamed ? "main" : in_.Name("a computation");
    if (Find(name) != nullptr) in_.Fail(definition->start, {"%", name, " is already defined"});
    if (is_entry && module_.entry() != nullptr) {
      in_.Fail(definition->start, {"%", module_.entry()->name(), " is already the ENTRY"});
    }
    if (!bare) {
      if (in_.Consume('(')) definition->result = ReadSignature();
      definition->brace = in_.MarkHere();
      in_.Expect('{');
    }
    definition->next_instruction = in_.MarkHere();
    definition->computation = in_.Take(definition->start, module_.AddComputation(name));
    if (is_entry) module_.set_entry(definition->computation);
    return in_.ok() && definitions_.push_back(definition) &&
           by_name_.Insert(HashText(name), definition);
  }

  bool AtInstruction() {
    const char* start = in_.Position();
    in_.ConsumeWord("ROOT");
    in_.Consume('%');
    const bool found = !in_.Word().empty() && in_.Peek() == '=';
    in_.MoveTo(start);
    return found;
  }

  // `a: f32[], b: f32[]) -> f32[]`. As in XLA, the parameters' own instructions have the last word.
  Shape ReadSignature() {
    for (int i = 0; in_.HasItem(i, ')'); ++i) {
      in_.Name("a parameter's name");
      in_.Consume(':');
      shapes_.Parse();
    }
    in_.Expect("->");
    return shapes_.Parse();
  }

  // What may follow a computation's closing brace.
  void ReadTail() {
    if (!in_.Consume(',')) return;
    in_.Expect("execution_thread");
    in_.Expect('=');
    in_.SkipString();
  }

  // Finds the computations after `current`, without reading their instructions.
  void OutlineRest(const Definition& current) {
    outlined_ = true;
    if (current.brace.position == nullptr) return;
    do {
      in_.ReturnTo(definitions_.back()->brace);
      in_.SkipNested();
      ReadTail();
    } while (ReadHead());
  }

  void ReadWithCallees(Definition* outermost) {
    waiting_.push_back(outermost);
    while (in_.ok() && !waiting_.empty()) {
      Definition& definition = *waiting_.back();
      if (definition.state == Definition::State::kComplete) {
        waiting_.pop_back();
        continue;
      }
      if (definition.state == Definition::State::kUnread && ++open_count_ > kMaxCallDepth) {
        in_.Fail(definition.start, {"calls are nested deeper than the limit of ", kMaxCallDepth});
      }
      definition.state = Definition::State::kOpen;
      if (ReadInstructions(definition)) Complete(definition);
    }
  }

  // Says whether it reached the end, rather than an error or a callee that is not complete.
  bool ReadInstructions(Definition& definition) {
    in_.ReturnTo(definition.next_instruction);
    while (definition.brace.position != nullptr ? !in_.Consume('}') : !in_.AtEnd()) {
      definition.next_instruction = in_.MarkHere();
      instructions_.Read(definition.computation);
      if (!in_.ok() || !FindCallees(definition)) return false;
      instructions_.Add(callees_);
    }
    return in_.ok();
  }

  // Says whether they are all complete. Those that are not are put in line.
  bool FindCallees(const Definition& caller) {
    callees_.clear();
    bool ready = true;
    for (const std::string_view name : instructions_.callee_names()) {
      if (!outlined_ && Find(name) == nullptr) OutlineRest(caller);
      Definition* callee = Find(name);
      if (callee == nullptr) {
        in_.Fail(name.data(), {"there is no computation %", name});
        return false;
      }
      if (callee->state == Definition::State::kOpen) {
        in_.Fail(name.data(), {"%", name, " calls itself, and recursion is not allowed"});
      } else if (callee->state == Definition::State::kUnread) {
        waiting_.push_back(callee);
        ready = false;
      }
      callees_.push_back(callee->computation);
    }
    return ready && in_.ok();
  }

  void Complete(Definition& definition) {
    Computation* computation = definition.computation;
    const char* at = definition.start;
    const std::string_view name = computation->name();
    if (computation->last() == nullptr) return in_.Fail(at, {"%", name, " has no instructions"});
    if (computation->root() == nullptr) computation->set_root(computation->last());
    if (const int gap = computation->parameters().IndexOf(nullptr); gap >= 0) {
      return in_.Fail(at, {"%", name, " has no parameter ", gap});
    }
    const Shape result = computation->root()->shape();
    if (definition.result.valid() && !SameBounds(definition.result, result)) {
      return in_.Fail(
          at, {"%", name, " gives ", result, ", but its signature says ", definition.result});
    }
    module_.MoveBefore(computation, nullptr);
    definition.state = Definition::State::kComplete;
    --open_count_;
  }

  Definition* Find(std::string_view name) const {
    Definition* const* found = by_name_.Find(HashText(name), [&](const Definition* other) {
      return other->computation->name() == name;
    });
    return found != nullptr ? *found : nullptr;
  }

  Module& module_;
  Arena& temp_;
  Scanner in_;
  ShapeParser shapes_;
  InstructionParser instructions_;
  Vector<Definition*> definitions_;  // In the order of the text.
  HashTable<Definition*> by_name_;
  Vector<Definition*> waiting_;  // The last is read first.
  Vector<Computation*> callees_;
  int open_count_ = 0;
  bool outlined_ = false;
};

// Not inlined, so that the parser is off the stack when the verifier runs.
[[gnu::noinline]] Status ParseInto(std::string_view text, Module& module) {
  const ScopedFloatEnvironment environment;
  TempArena temp(module.arena());
  return ModuleParser(text, module, temp).Parse();
}

}  // namespace

StatusOr<Module*> ParseHlo(std::string_view text, Arena& arena) {
  if (text.size() > kMaxTextBytes) {
    return InvalidArgument(arena, "the text is above the limit of ", kMaxTextBytes, " bytes");
  }
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (text.size() >= kByteOrderMark.size() &&
      std::string_view(text.data(), kByteOrderMark.size()) == kByteOrderMark) {
    text.remove_prefix(kByteOrderMark.size());
  }
  // A C string's terminator is harmless.
  if (!text.empty() && text.back() == '\0') text.remove_suffix(1);

  PICOHLO_ASSIGN_OR_RETURN(Module * module, Module::Create(arena));
  PICOHLO_RETURN_IF_ERROR(ParseInto(text, *module));
  PICOHLO_RETURN_IF_ERROR(Verify(*module));
  return module;
}

}  // namespace picohlo
