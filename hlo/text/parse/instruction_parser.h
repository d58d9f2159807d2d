#ifndef PICOHLO_HLO_TEXT_PARSE_INSTRUCTION_PARSER_H_
#define PICOHLO_HLO_TEXT_PARSE_INSTRUCTION_PARSER_H_

#include <optional>
#include <string_view>

#include "hlo/base/hash_table.h"
#include "hlo/base/vector.h"
#include "hlo/expand/accuracy.h"
#include "hlo/ir/module.h"
#include "hlo/text/parse/attribute_parser.h"
#include "hlo/text/parse/scanner.h"
#include "hlo/text/parse/shape_parser.h"

namespace picohlo {

// Reads instructions in two steps, between which its user finds the computations that they call.
// It keeps the names of all the instructions so far.
class InstructionParser {
 public:
  InstructionParser(Scanner& in, ShapeParser& shapes, Arena& temp);

  // Reads `[ROOT] name = [shape] opcode(operands), attributes`, and changes no computation.
  void Read(Computation* computation);
  // Of the latest Read(), in the order of Instruction::callees(). They are views of the text.
  List<std::string_view> callee_names() const { return callee_names_; }
  // Adds what the latest Read() found to its computation.
  void Add(List<Computation*> callees);

 private:
  struct Head {
    Computation* computation = nullptr;
    Scanner::Mark start;
    bool is_root = false;
    std::string_view name;
    Shape shape;
    DeclaredLayout layout;
    std::string_view spelling;
    Opcode opcode = Opcode::kCopy;
    bool is_bitcast = false;
    // The two halves of an asynchronous op.
    bool is_start = false;
    bool is_done = false;
    std::string_view source;
    const Sharding* sharding = nullptr;
    std::string_view sharding_text;
    Literal literal;
    std::optional<DotAlgorithm> algorithm;
    // It is set for the mode `highest` too, which has no tolerance.
    bool has_accuracy = false;
    std::optional<ResultTolerance> tolerance;
  };
  struct LaidOut {
    const Instruction* instruction = nullptr;
    DeclaredLayout layout;
  };

  void ReadOpcode();
  std::optional<Opcode> ReadAsynchronous(std::string_view spelling);
  void ReadParameterNumber();
  void ReadOperands();
  void ReadAttribute();
  bool ReadTableAttribute(std::string_view name);
  bool ReadCallees(std::string_view name);
  std::string_view ReadCalleeName();
  void ReadComparisonType();
  void ReadAlgorithm();
  void ReadResultAccuracy();
  void ReadMetadata();
  void CheckComplete();
  bool Has(AttributeId id) const;

  Instruction* Create(List<Computation*> callees);
  Instruction* CreateWithAccuracy(Builder& b);
  Instruction* Find(std::string_view name) const;
  uint64_t HashName(std::string_view name) const;
  DeclaredLayout LayoutOf(const Instruction* instruction) const;

  Scanner& in_;
  ShapeParser& shapes_;
  AttributeParser values_;
  HashTable<Instruction*> by_name_;
  HashTable<LaidOut> layouts_;  // Only those that are not plain.
  Head head_;
  Vector<Instruction*> operands_;
  Vector<Attribute> attributes_;
  Vector<std::string_view> callee_names_;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_TEXT_PARSE_INSTRUCTION_PARSER_H_
