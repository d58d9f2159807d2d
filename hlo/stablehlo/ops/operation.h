// One op of the text, on its way to becoming instructions.
#ifndef PICOHLO_HLO_STABLEHLO_OPS_OPERATION_H_
#define PICOHLO_HLO_STABLEHLO_OPS_OPERATION_H_

#include <string_view>

#include "hlo/build/builder.h"
#include "hlo/stablehlo/read/fields.h"
#include "hlo/stablehlo/read/links.h"
#include "hlo/stablehlo/read/scopes.h"

namespace picohlo::stablehlo {

struct Operation;

// Adds the instructions of an op, and gives its result. Unless it has exactly one, that is a tuple.
// It may give null after an error, which goes to the lexer or the builder.
using Converter = Instruction*(Operation& op);

struct OpRule {
  // What its pretty form and its regions need beyond the usual.
  enum class Form : uint8_t {
    kPlain,
    kReturn,
    kReduce,
    kWhile,
    kBranches,
    kBody,  // `(%argument: type) { ... }` comes before the types.
  };
  static constexpr int8_t kAny = -1;
  static constexpr int8_t kSome = -2;

  // Without "stablehlo.", "mhlo.", "chlo." or "func.".
  std::string_view name;
  Converter* convert;
  // What a converter that serves several ops should make.
  Opcode opcode;
  int8_t operands;
  int8_t regions = 0;
  Form form = Form::kPlain;
};

// Null if there is none. `name` may have its dialect.
const OpRule* FindRule(std::string_view name);

struct Operation {
  Operation(Lexer& lexer, Scopes& all_scopes, Links& all_links)
      : in(lexer),
        scopes(all_scopes),
        links(all_links),
        fields(lexer),
        operands(lexer.temp()),
        types(lexer.temp()),
        regions(lexer.temp()),
        attributes(lexer.temp()),
        callees(lexer.temp()) {}

  void Clear();
  bool ok() const { return in.ok() && b.ok(); }
  // These put the op's name and place in front, and give null.
  Instruction* Fail(List<Piece> message, StatusCode code = StatusCode::kInvalidArgument);
  Instruction* FailUnsupported(List<Piece> message) {
    return Fail(message, StatusCode::kUnimplemented);
  }
  // Moves to a field that the op must have.
  bool Require(std::string_view names);

  // Runs the rule's converter, if there are as many operands and regions as it takes.
  Instruction* Convert();
  // Appends to `attributes` those of the opcode that are spelled as one plain field.
  void ReadAttributes(Opcode opcode);
  // An instruction with the op's shape, operands, attributes and callees.
  Instruction* Emit(Opcode opcode);
  // The same made in another element type, and converted to the op's.
  Instruction* EmitAs(Opcode opcode, ElementType type);
  // The same as a call that waits for shape refinement. See hlo/unrefined/calls.h.
  Instruction* EmitUnrefined(std::string_view call);

  Lexer& in;
  Scopes& scopes;
  Links& links;
  Builder b{nullptr};
  const OpRule* rule = nullptr;
  std::string_view name;
  Fields fields;
  Vector<Instruction*> operands;
  Vector<Shape> types;  // Of the results.
  Shape shape;          // The one of those, or their tuple.
  Vector<Region*> regions;
  Vector<Attribute> attributes;
  Vector<Computation*> callees;
};

// The sole value, or else their tuple.
Instruction* OneOrTuple(Builder& b, List<Instruction*> values);

}  // namespace picohlo::stablehlo

#endif  // PICOHLO_HLO_STABLEHLO_OPS_OPERATION_H_
