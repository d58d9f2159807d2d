#include "hlo/stablehlo/ops/annotations.h"

#include "hlo/stablehlo/ops/converters.h"
#include "hlo/text/characters.h"
#include "hlo/text/write_text.h"
#include "hlo/unrefined/encoding.h"

namespace picohlo::stablehlo {
namespace {

constexpr std::string_view kShardingKey = "xla.sdy.sharding";

void AddEntry(Builder& b, Instruction* op, std::string_view key, std::string_view value) {
  if (!b.ok()) return;
  TempArena temp(b.arena());
  b.Update(op->Set(
      attr::kFrontendAttributes(WithEntry(temp, op->Get(attr::kFrontendAttributes), key, value))));
}

// Where the values of a manual computation change between their global and their local shapes.
Instruction* Boundary(Operation& op, std::string_view target, std::string_view key,
                      std::string_view field) {
  op.attributes.clear();
  op.callees.clear();
  op.attributes.push_back(attr::kHasSideEffect(true));
  Instruction* boundary = convert::EmitCustomCall(op, target);
  AddEntry(op.b, boundary, key, op.fields.Spelling(field));
  AddEntry(op.b, boundary, "xla.sdy.manual_axes", op.fields.Spelling("manual_axes"));
  return boundary;
}

void SetOperandsToResultsOf(Operation& op, Instruction* value, int count) {
  op.operands.clear();
  for (int i = 0; i < count; ++i)
    op.operands.push_back(count == 1 ? value : op.b.Element(value, i));
}

}  // namespace

Annotations Annotations::Read(Source& in, Fields& fields, Shape shape) {
  Annotations result;
  if (!fields.HasDialectAttributes()) return result;
  result.sdy_sharding = fields.Spelling("sdy.sharding");
  if (Node* frontend = fields.Find("mhlo.frontend_attributes")) {
    result.frontend = in.Spell(*frontend);
    if (!result.frontend.starts_with('{')) in.Fail(frontend->at, {"expected a dictionary"});
  }
  Node* node = fields.Find("mhlo.sharding");
  if (node == nullptr) return result;
  const char* at = node->at;
  const std::string_view text = in.Text(*node);
  if (text.empty()) return result;
  if (text[0] == '\b') in.FailUnsupported(at, {"this sharding is a serialized proto, not text"});
  const Sharding* sharding = in.ok() ? in.ParseSharding(at, text) : nullptr;
  if (sharding != nullptr) in.Update(at, CheckShardingFits(in.arena(), *sharding, shape));
  result.sharding = sharding;
  return result;
}

void Annotations::ApplyTo(Builder& b, Instruction* instruction) const {
  if (!b.ok()) return;
  if (sharding != nullptr) instruction->set_sharding(sharding);
  if (!frontend.empty() && instruction->Get(attr::kFrontendAttributes).empty()) {
    TempArena temp(b.arena());
    b.Update(instruction->Set(attr::kFrontendAttributes(WithHloEscapes(temp, frontend))));
  }
  if (!sdy_sharding.empty()) AddEntry(b, instruction, kShardingKey, sdy_sharding);
}

Instruction* WithResultSharding(Builder& b, Instruction* value, std::string_view sdy_sharding) {
  std::string_view target = "xla.sdy.FuncResultSharding";
  if (!value->shape().is_bounded()) target = unrefined::Target(b, unrefined::kCall, target);
  Instruction* call = b.Op(value->shape(), Opcode::kCustomCall, {value},
                           {attr::kCustomCallTarget(target), attr::kHasSideEffect(true)});
  AddEntry(b, call, kShardingKey, sdy_sharding);
  return call;
}

// MLIR's `\22` is `\x22`.
std::string_view WithHloEscapes(Arena& arena, std::string_view text) {
  if (text.find('\\') == std::string_view::npos) return text;
  return WriteText(arena, [&](TextWriter& out) {
    for (size_t i = 0; i < text.size(); ++i) {
      out << text[i];
      if (text[i] != '\\' || ++i == text.size()) continue;
      if (HexValue(text[i]) >= 0) out << 'x';
      out << text[i];
    }
  });
}

std::string_view WithEntry(Arena& arena, std::string_view dictionary, std::string_view key,
                           std::string_view value) {
  const bool has_entries = dictionary.find('=') != std::string_view::npos;
  if (has_entries) dictionary.remove_suffix(1);
  return WriteText(arena, [&](TextWriter& out) {
    out << (has_entries ? dictionary : "") << (has_entries ? ',' : '{') << key << "=\"";
    for (const char c : value) {
      if (c == '"' || c == '\\') out << '\\';
      out << c;
    }
    out << "\"}";
  });
}

namespace convert {

// Shardy's own collectives change only where a value lies, so each is a constraint on its result.
Instruction* ShardingConstraint(Operation& op) {
  for (const char* hint : {"list", "allowed_direction"}) op.fields.Find(hint);
  const std::string_view sharding = op.fields.Spelling("angles sharding out_sharding");
  if (sharding.empty()) return op.operands[0];
  Instruction* call = EmitCustomCall(op, "Sharding");
  AddEntry(op.b, call, kShardingKey, sharding);
  return call;
}

Instruction* ShardingGroup(Operation& op) {
  op.attributes.push_back(attr::kHasSideEffect(true));
  Instruction* call = EmitCustomCall(op, "xla.sdy.ShardingGroup");
  AddEntry(op.b, call, "xla.sdy.sharding_group_id", op.fields.Spelling("group_id"));
  return call;
}

Instruction* ManualComputation(Operation& op) {
  const Region& body = *op.regions[0];
  const Shape global = op.shape;
  if (!body.captures.empty() || body.arguments.size() != op.operands.size() ||
      body.results.size() != op.types.size()) {
    return op.Fail({"its body must take its operands, use nothing else, and give its results"});
  }
  for (const char* field : {"in_shardings", "out_shardings", "manual_axes"}) op.Require(field);
  Vector<Shape> local(op.in.temp());
  for (const Instruction* argument : body.arguments) local.push_back(argument->shape());
  if (!local.empty() && op.ok()) {
    op.shape = local.size() == 1 ? local[0] : op.b.TupleShape(local);
    SetOperandsToResultsOf(
        op, Boundary(op, "xla.sdy.GlobalToLocalShape", "xla.sdy.in_shardings", "in_shardings"),
        local.size());
  }
  Instruction* call = op.ok() ? CallRegion(op, op.operands) : nullptr;
  if (!op.ok()) return nullptr;
  AddEntry(op.b, call, "inlineable", "false");
  if (op.types.empty()) return call;
  SetOperandsToResultsOf(op, call, op.types.size());
  op.shape = global;
  return Boundary(op, "xla.sdy.LocalToGlobalShape", "xla.sdy.out_shardings", "out_shardings");
}

}  // namespace convert
}  // namespace picohlo::stablehlo
