#include "hlo/text/printer.h"

#include "hlo/sharding/sharding.h"
#include "hlo/text/callee_spelling.h"
#include "hlo/text/print/attribute_printer.h"
#include "hlo/text/print/name_scope.h"

namespace picohlo {
namespace {

// The last of 0..count-1 whose first leaf is not after `leaf`.
int HolderOfLeaf(int count, int leaf, FunctionRef<int(int)> first_leaf) {
  int low = 0;
  for (int high = count; high - low > 1;) {
    const int middle = (low + high) / 2;
    (first_leaf(middle) <= leaf ? low : high) = middle;
  }
  return low;
}

// The path through tuples to a leaf, such as {1,0}.
void PrintLeafIndex(Shape shape, int leaf, TextWriter& out) {
  out << "{";
  for (int depth = 0; shape.tuple_size() > 0; ++depth) {
    const int index =
        HolderOfLeaf(shape.tuple_size(), leaf, [&](int i) { return shape.leaf_offset(i); });
    out << (depth > 0 ? "," : "") << index;
    leaf -= shape.leaf_offset(index);
    shape = shape.element(index);
  }
  out << "}";
}

void PrintAliases(const Module& module, TextWriter& out) {
  const Computation* entry = module.entry();
  if (module.aliases.empty() || entry == nullptr || entry->parameter_count() == 0) return;
  TempArena temp(module.arena());
  int* first_leaves = temp.NewArray<int>(entry->parameter_count() + 1);
  if (first_leaves == nullptr) return;
  for (int i = 0; i < entry->parameter_count(); ++i) {
    first_leaves[i + 1] = first_leaves[i] + entry->parameter(i)->shape().leaf_count();
  }
  out << ", input_output_alias={";
  for (int i = 0; i < module.aliases.size(); ++i) {
    const Alias& alias = module.aliases[i];
    const int number = HolderOfLeaf(entry->parameter_count(), alias.parameter_leaf,
                                    [&](int candidate) { return first_leaves[candidate]; });
    out << (i > 0 ? ", " : " ");
    PrintLeafIndex(entry->root()->shape(), alias.result_leaf, out);
    out << ": (" << number << ", ";
    PrintLeafIndex(entry->parameter(number)->shape(), alias.parameter_leaf - first_leaves[number],
                   out);
    out << ", may-alias)";
  }
  out << " }";
}

class Printer {
 public:
  Printer(TextWriter& out, const PrintOptions& options) : out_(out), options_(options) {}

  Status PrintModule(const Module& module) {
    TempArena temp(module.arena());
    ChooseNames(module, temp);
    const std::string_view name =
        NameScope(temp, temp).Invent(module.name.empty() ? "module" : module.name);
    PICOHLO_RETURN_IF_ERROR(temp.status());
    out_ << "HloModule ";
    PrintName(name, out_);
    PrintAliases(module, out_);
    if (module.num_partitions != 1) out_ << ", num_partitions=" << module.num_partitions;
    if (!module.frontend_attributes.empty()) {
      out_ << ", frontend_attributes=" << module.frontend_attributes;
    }
    out_ << "\n";
    for (const Computation* computation : module.computations()) {
      out_ << (computation == module.entry() ? "\nENTRY " : "\n");
      PrintNameOf(*computation);
      out_ << " {\n";
      for (const Instruction* instruction : computation->instructions()) {
        out_ << "  ";
        Print(*instruction);
        out_ << "\n";
      }
      out_ << "}\n";
    }
    return temp.status();
  }

  void Print(const Instruction& instruction) {
    if (instruction.is_root()) out_ << "ROOT ";
    PrintNameOf(instruction);
    out_ << " = " << instruction.shape() << " " << instruction.opcode() << "(";
    PrintOperands(instruction);
    out_ << ")";
    PrintAttributes(instruction);
    PrintCallees(instruction);
    if (instruction.sharding() != nullptr) out_ << ", sharding=" << *instruction.sharding();
    if (const Attribute* frontend = instruction.Find(AttributeId::kFrontendAttributes)) {
      PrintAttribute(*frontend);
    }
    if (options_.metadata && !instruction.source().empty()) {
      out_ << ", metadata={op_name=";
      PrintQuoted(instruction.source(), out_);
      out_ << "}";
    }
  }

 private:
  void ChooseNames(const Module& module, Arena& names) {
    instruction_names_ = names.NewArray<std::string_view>(module.id_limit());
    computation_names_ = names.NewArray<std::string_view>(module.computation_id_limit());
    if (names.exhausted()) return;
    NameScope scope(names, names);
    for (const Computation* computation : module.computations()) {
      computation_names_[computation->id()] = scope.Claim(computation->name());
    }
    for (const Computation* computation : module.computations()) {
      std::string_view& name = computation_names_[computation->id()];
      const std::string_view wanted = computation->name();
      if (name.empty()) name = scope.Invent(wanted.empty() ? "computation" : wanted);
      ChooseNames(*computation, names);
    }
  }

  void ChooseNames(const Computation& computation, Arena& names) {
    TempArena temp(names);
    NameScope scope(names, temp);
    for (const Instruction* instruction : computation.instructions()) {
      instruction_names_[instruction->id()] = scope.Claim(instruction->name());
    }
    for (const Instruction* instruction : computation.instructions()) {
      std::string_view& name = instruction_names_[instruction->id()];
      const std::string_view wanted = instruction->name();
      if (name.empty()) name = scope.Invent(wanted.empty() ? Name(instruction->opcode()) : wanted);
    }
  }

  void PrintNameOf(const Instruction& instruction) {
    if (instruction_names_ != nullptr) return PrintName(instruction_names_[instruction.id()], out_);
    if (!instruction.name().empty()) return out_.Append(instruction.name());
    out_ << instruction.opcode() << "." << instruction.id();
  }

  void PrintNameOf(const Computation& computation) {
    if (computation_names_ != nullptr) return PrintName(computation_names_[computation.id()], out_);
    if (!computation.name().empty()) return out_.Append(computation.name());
    out_ << "computation." << computation.id();
  }

  void PrintOperands(const Instruction& instruction) {
    if (instruction.Is(Opcode::kParameter)) out_ << instruction.Get(attr::kParameterNumber);
    if (instruction.Is(Opcode::kConstant) && instruction.Get(attr::kLiteral) != nullptr) {
      PrintLiteral(instruction.literal(), out_, options_.max_constant_elements);
    }
    for (int i = 0; i < instruction.operand_count(); ++i) {
      if (i > 0) out_ << ", ";
      PrintNameOf(*instruction.operand(i));
    }
  }

  void PrintAttributes(const Instruction& instruction) {
    if (instruction.Is(Opcode::kParameter) || instruction.Is(Opcode::kConstant)) return;
    // XLA requires these two, which the IR has no use for.
    if (instruction.Is(Opcode::kFusion)) out_ << ", kind=kLoop";
    if (instruction.Is(Opcode::kOutfeed) && instruction.operand_count() > 0) {
      out_ << ", outfeed_shape=" << instruction.operand(0)->shape();
    }
    const OpInfo& info = Info(instruction.opcode());
    for (int i = 0; i < info.attributes().size(); ++i) {
      const AttributeId id = info.attributes()[i];
      if (const Attribute* attribute = instruction.Find(id)) {
        PrintAttribute(*attribute);
      } else if (i < info.required_attributes && id != AttributeId::kPadding) {
        Attribute absent;
        absent.id = id;
        if (absent.is_number()) {
          absent.number = +Info(id).default_number;
        } else {
          absent.data = nullptr;
        }
        PrintAttribute(absent);
      }
    }
  }

  void PrintAttribute(const Attribute& attribute) {
    out_ << ", " << Info(attribute.id).name << "=";
    PrintAttributeValue(attribute, out_);
  }

  void PrintCallees(const Instruction& instruction) {
    const List<Computation*> callees = instruction.callees();
    if (callees.empty()) return;
    const CalleeSpelling& spelling = CalleeSpellingOf(instruction.opcode());
    const bool on_pred = instruction.Is(Opcode::kConditional) && instruction.operand_count() > 0 &&
                         instruction.operand(0)->type() == ElementType::kPred;
    if (*spelling.list == '\0' || on_pred) {
      for (int i = 0; i < callees.size() && i < 2; ++i) {
        out_ << ", " << spelling.single[i] << "=";
        PrintNameOf(*callees[i]);
      }
      return;
    }
    out_ << ", " << spelling.list << "={";
    for (int i = 0; i < callees.size(); ++i) {
      if (i > 0) out_ << ", ";
      PrintNameOf(*callees[i]);
    }
    out_ << "}";
  }

  TextWriter& out_;
  const PrintOptions& options_;
  // By id; null when names are printed as they are.
  std::string_view* instruction_names_ = nullptr;
  std::string_view* computation_names_ = nullptr;
};

}  // namespace

Status PrintHlo(const Module& module, TextWriter& out, const PrintOptions& options) {
  return Printer(out, options).PrintModule(module);
}

void PrintInstruction(const Instruction& instruction, TextWriter& out,
                      const PrintOptions& options) {
  Printer(out, options).Print(instruction);
}

}  // namespace picohlo
