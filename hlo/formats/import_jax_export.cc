#include "hlo/formats/import_jax_export.h"

#include "hlo/build/builder.h"
#include "hlo/build/parameters.h"
#include "hlo/formats/jax_export.h"
#include "hlo/formats/json.h"
#include "hlo/stablehlo/importer.h"
#include "hlo/text/write_text.h"

namespace picohlo {
namespace {

// The names of the results are the module's first frontend attribute, so they survive its copies.
constexpr std::string_view kResultNames = "{jax.result_names={";

struct Platforms {
  List<std::string_view> names;
};

void AppendTo(TextWriter& out, Platforms platforms) {
  for (int i = 0; i < platforms.names.size(); ++i) {
    out << (i > 0 ? ", " : "") << CutName(platforms.names[i]);
  }
}

StatusOr<int> ChoosePlatform(const JaxExport& exported, Arena& arena) {
  const int cpu = exported.platforms.IndexOf("cpu");
  if (cpu >= 0) return cpu;
  // JAX takes the first too, when it is told not to check.
  if (exported.any_platform) return 0;
  return Unimplemented(arena, "the artifact was exported only for ", Platforms{exported.platforms},
                       ", and picohlo runs what is lowered for a CPU. Export it again with ",
                       "jax.export.export(jax.jit(f), platforms=['cpu'])");
}

// A result may have a static size in the module that is symbolic in the tree, or the reverse.
bool Agree(Shape a, Shape b) {
  bool agree = a.type() == b.type() && a.rank() == b.rank() && !a.is_unranked();
  for (int i = 0; agree && i < a.rank(); ++i) {
    agree = a.dim(i) == b.dim(i) || a.is_dynamic_dim(i) || b.is_dynamic_dim(i);
  }
  return agree;
}

Status Disagreement(const JaxExport& exported, const char* part, Arena& arena) {
  return InvalidArgument(arena, "the artifact's module does not have the ", part,
                         " that its trees describe; its calling convention is version ",
                         exported.calling_convention, ", and picohlo knows 9 and 10");
}

// The module's parameters are the platform index if there are several platforms, a token for each
// ordered effect, and the kept arguments. Gives the new order, in which the arguments come last.
Status ListParameters(const JaxExport& exported, int platform, Computation& entry,
                      Vector<Instruction*>& order) {
  Arena& arena = entry.arena();
  const int count = entry.parameter_count();
  Builder b(&entry);
  int next = 0;
  if (exported.platforms.size() > 1) {
    if (count == 0 || !entry.parameter(0)->shape().is_scalar() ||
        !IsInteger(entry.parameter(0)->type())) {
      return Disagreement(exported, "platform index", arena);
    }
    Instruction* index = entry.parameter(next++);
    Builder before = Builder::Before(index);
    PICOHLO_RETURN_IF_ERROR(before.Replace(index, before.Scalar(index->type(), platform)));
  }
  while (next < count && entry.parameter(next)->shape().is_token()) {
    order.push_back(entry.parameter(next++));
  }
  for (const ExportedArray& argument : exported.arguments) {
    if (!argument.is_kept) {
      order.push_back(b.Parameter(entry.parameter_count(), argument.shape));
    } else if (next < count && Agree(entry.parameter(next)->shape(), argument.shape)) {
      order.push_back(entry.parameter(next++));
    } else {
      return Disagreement(exported, "arguments", arena);
    }
  }
  return next == count ? b.status() : Disagreement(exported, "arguments", arena);
}

std::string_view WithoutEnd(std::string_view text, std::string_view end) {
  return text.ends_with(end) ? std::string_view(text.data(), text.size() - end.size()) : "";
}

// Only the module's locations have the names of the Python function's parameters. A leaf that has
// no location takes the name of its argument from one that does.
void NameArguments(List<ExportedArray> arguments, List<Instruction*> parameters, Arena& arena) {
  const auto position_of = [&](int i) {
    return WithoutEnd(arguments[i].path, arguments[i].inner_path);
  };
  for (int first = 0, end = 0; first < arguments.size(); first = end) {
    std::string_view name;
    for (; end < arguments.size() && position_of(end) == position_of(first); ++end) {
      if (name.empty()) name = WithoutEnd(parameters[end]->source(), arguments[end].inner_path);
    }
    if (name.empty()) name = position_of(first);
    for (int i = first; i < end; ++i) {
      parameters[i]->set_name(arguments[i].path);
      if (!parameters[i]->source().empty()) continue;
      parameters[i]->set_source(WriteText(
          arena, [&](TextWriter& out) { out << CutName(name) << arguments[i].inner_path; }));
    }
  }
}

Status NameResults(const JaxExport& exported, Module& module) {
  const List<ExportedArray> results = exported.results;
  int count = 0;
  bool agree = true;
  module.entry()->root()->shape().ForEachLeaf([&](Shape leaf) {
    if (leaf.is_array()) agree &= count < results.size() && Agree(leaf, results[count++].shape);
  });
  if (!agree || count != results.size()) return Disagreement(exported, "results", module.arena());
  std::string_view others = module.frontend_attributes;
  others.remove_prefix(others.empty() ? 0 : 1);
  module.frontend_attributes = WriteText(module.arena(), [&](TextWriter& out) {
    out << kResultNames;
    for (int i = 0; i < count; ++i) out << (i > 0 ? "," : "") << JsonString{results[i].path};
    out << '}' << (others.size() > 1 ? "," : "") << (others.empty() ? "}" : others);
  });
  return module.arena().status();
}

}  // namespace

StatusOr<Module*> ImportJaxExport(std::string_view bytes, Arena& arena) {
  PICOHLO_ASSIGN_OR_RETURN(const JaxExport exported, ReadJaxExport(bytes, arena));
  PICOHLO_ASSIGN_OR_RETURN(const int platform, ChoosePlatform(exported, arena));
  const StatusOr<Module*> imported = ImportStableHlo(exported.module, arena);
  if (!imported.ok()) return Prefixed(arena, imported.status(), "in the artifact's module: ");
  Module& module = **imported;

  TempArena temp(arena);
  Vector<Instruction*> order(temp);
  PICOHLO_RETURN_IF_ERROR(ListParameters(exported, platform, *module.entry(), order));
  NameArguments(exported.arguments, order.list().from(order.size() - exported.arguments.size()),
                arena);
  if (order.list() != module.entry()->parameters()) {
    PICOHLO_RETURN_IF_ERROR(ReorderParameters(module, order));
  }
  PICOHLO_RETURN_IF_ERROR(NameResults(exported, module));
  return &module;
}

List<std::string_view> ResultNames(const Module& module, Arena& arena) {
  JsonReader in(module.frontend_attributes, arena);
  if (!in.Take(kResultNames)) return {};
  Vector<std::string_view> names(arena);
  for (int i = 0; in.HasItem(i, "}"); ++i) names.push_back(in.String());
  return in.ok() && !arena.exhausted() ? names.list() : List<std::string_view>();
}

}  // namespace picohlo
