// Ops that reach outside the program.
#include "hlo/base/numbered_text.h"
#include "hlo/dynamic/size_calls.h"
#include "interp/reference/ops/rules.h"

namespace picohlo::reference {
namespace {

// The shapes and addresses of the arrays of some values.
struct Flattened {
  Flattened(Op& op, List<Literal> values) {
    for (const Literal& value : values) ForEachArray(value, [&](const Literal&) { ++count; });
    shapes = op.Scratch<Shape>(count);
    data = op.Scratch<void*>(count);
    if (shapes == nullptr || data == nullptr) return;
    int i = 0;
    for (const Literal& value : values) {
      ForEachArray(value, [&](const Literal& array) {
        new (shapes + i) Shape(array.shape().WithDynamicDims(0));
        data[i++] = Output(array).at(0);
      });
    }
  }
  size_t bytes(int i) const { return static_cast<size_t>(shapes[i].byte_size()); }

  int count = 0;
  Shape* shapes;
  void** data;
};

Status NoCallback(const Op& op) {
  return Located(op, {StatusCode::kFailedPrecondition, "RunOptions::feeds has no callback for it"});
}

// What `prepare` takes from the arena is given back, as a loop may come here often.
StatusOr<size_t> Prepare(const CustomCall& call, const CustomCallSite& site, Arena& arena) {
  if (call.prepare == nullptr) return size_t{0};
  TempArena temp(arena);
  return call.prepare(site, call.context, temp);
}

// The check that bounding or the padder leaves in a module.
Status AssertSizes(Op& op, Arena& arena) {
  if (!IsWellFormedAssertion(op.instruction())) {
    return InvalidArgument(arena, kAssertSizes, " takes a pred and sizes, and gives a token");
  }
  if (op.operand(0).GetInteger() != 0) return OkStatus();
  const auto number = [&](int i) { return op.operand(1 + i).GetInteger(); };
  return InvalidArgument(
      arena, NumberedText{MessageOfAssertion(op.instruction()), op.operands().size() - 1, number});
}

}  // namespace

Status CallCustom(Op& op) {
  Arena& arena = op.interpreter().arena();
  const std::string_view target = op.Get(attr::kCustomCallTarget);
  if (target == kAssertSizes) return AssertSizes(op, arena);
  const StatusOr<const CustomCall*> found =
      FindCustomCall(op.interpreter().options().custom_calls, target, arena);
  PICOHLO_RETURN_IF_ERROR(Located(op, found.status()));
  const CustomCall& call = **found;
  const Flattened operands(op, op.operands());
  const Flattened results(op, {op.result()});
  PICOHLO_RETURN_IF_ERROR(op.status());
  int64_t settings[kCustomCallSettings] = {};
  const CustomCallSite site = {target,
                               op.Get(attr::kBackendConfig),
                               {operands.shapes, operands.count},
                               {results.shapes, results.count},
                               settings};
  const StatusOr<size_t> scratch_bytes = Prepare(call, site, arena);
  PICOHLO_RETURN_IF_ERROR(Located(op, scratch_bytes.status()));
  std::byte* scratch = op.ScratchBytes(*scratch_bytes);
  PICOHLO_RETURN_IF_ERROR(op.status());
  return Located(op, call.run(site, {operands.data, operands.count}, {results.data, results.count},
                              {scratch, *scratch_bytes}, call.context));
}

Status Infeed(Op& op) {
  const Feeds& feeds = op.interpreter().options().run.feeds;
  if (feeds.infeed == nullptr) return NoCallback(op);
  const Flattened arrays(op, {op.result()});
  PICOHLO_RETURN_IF_ERROR(op.status());
  for (int i = 0; i < arrays.count; ++i) {
    const OutputArray array = {arrays.data[i], arrays.bytes(i)};
    PICOHLO_RETURN_IF_ERROR(Located(op, feeds.infeed(feeds.context, arrays.shapes[i], array)));
  }
  return OkStatus();
}

Status Outfeed(Op& op) {
  const Feeds& feeds = op.interpreter().options().run.feeds;
  if (feeds.outfeed == nullptr) return NoCallback(op);
  const Flattened arrays(op, {op.operand(0)});
  PICOHLO_RETURN_IF_ERROR(op.status());
  for (int i = 0; i < arrays.count; ++i) {
    const InputArray array = {arrays.data[i], arrays.bytes(i)};
    PICOHLO_RETURN_IF_ERROR(Located(op, feeds.outfeed(feeds.context, arrays.shapes[i], array)));
  }
  return OkStatus();
}

}  // namespace picohlo::reference
