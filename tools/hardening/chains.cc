#include "tools/hardening/chains.h"

#include <pthread.h>

#include <ctime>

#include "hlo/text/parser.h"
#include "interp/reference/evaluator.h"
#include "picohlo.hpp"
#include "tools/testing/heap_arena.h"

namespace picohlo::hardening {
namespace {

size_t ArenaBytes(int instruction_count) {
  return test::kDefaultArenaBytes + size_t{8192} * instruction_count;
}

constexpr char kPreamble[] = R"(
  max { a = f32[] parameter(0)  b = f32[] parameter(1)  ROOT c = maximum(a, b) }
  flip { a = f32[4,4] parameter(0)  ROOT b = negate(a) }
  small {
    a = f32[4,4] parameter(0)  b = slice(a), slice={[0:1], [0:1]}  c = f32[] reshape(b)
    limit = f32[] constant(0)  ROOT d = compare(c, limit), direction=LT
  }
  ENTRY chain {
    v0 = f32[4,4] parameter(0)  y = f32[4,4] parameter(1)  i = s32[] parameter(2)
    zero = f32[] constant(0)  low = f32[] constant(-inf)  p = pred[] convert(i)
    row = f32[1,4] slice(y), slice={[0:1], [0:4]}  rows = s32[4] broadcast(i), dimensions={}
)";

// All values stay small whole numbers, so that the engines agree exactly.
constexpr float kStart[16] = {-1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16};
constexpr float kRotation[16] = {0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0};
constexpr int32_t kOne = 1;

std::string ChainText(const std::string& link, int instruction_count) {
  int length = 0;
  for (size_t at = 0; (at = link.find(" = ", at + 1)) != std::string::npos;) ++length;
  std::string text = kPreamble;
  int value = 0;
  for (int number = 0; number * length < instruction_count; ++number) {
    for (const char sign : link) {
      if (sign == '#') {
        text += std::to_string(number);
      } else if (sign == '<' || sign == '>') {
        text += "v" + std::to_string(sign == '<' ? value : value + 1);
      } else {
        text += sign;
        value += sign == '\n' ? 1 : 0;
      }
    }
  }
  return text + "}";
}

double ThreadSeconds() {
  timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

struct Job {
  Job(const ChainKind& kind, int instruction_count)
      : text(kind.callees + ChainText(kind.link, instruction_count)),
        scratch(ArenaBytes(instruction_count)),
        persistent(ArenaBytes(instruction_count)) {}

  Status Run() {
    float result[16];
    const double start = ThreadSeconds();
    PICOHLO_ASSIGN_OR_RETURN(const Program* program, Compile(text, {}, scratch, persistent));
    cost.bytes = scratch.peak_bytes() + persistent.peak_bytes() + program->workspace_bytes();
    const std::span<std::byte> spare = scratch.Release();
    PICOHLO_RETURN_IF_ERROR(program->Run(
        {{kStart, sizeof(kStart)}, {kRotation, sizeof(kRotation)}, {&kOne, sizeof(kOne)}},
        {{result, sizeof(result)}}, spare));
    cost.seconds = ThreadSeconds() - start;

    Arena arena(spare);
    PICOHLO_ASSIGN_OR_RETURN(const Module* module, ParseHlo(text, arena));
    const Shape matrix = module->entry()->root()->shape();
    const Literal one(Shape::Scalar(ElementType::kS32), &kOne);
    PICOHLO_ASSIGN_OR_RETURN(
        const Literal expected,
        EvaluateModule(*module, {{matrix, kStart}, {matrix, kRotation}, one}, arena));
    for (int i = 0; i < 16; ++i) {
      if (result[i] != expected.GetDouble(i)) return {StatusCode::kInternal, "the engines differ"};
    }
    return OkStatus();
  }

  std::string text;
  test::HeapArena scratch;
  test::HeapArena persistent;
  ChainCost cost;
};

void* RunJob(void* argument) {
  Job& job = *static_cast<Job*>(argument);
  const Status status = job.Run();
  if (!status.ok()) job.cost.fault = status.message();
  return nullptr;
}

}  // namespace

std::vector<ChainKind> ChainKinds() {
  std::vector<ChainKind> kinds = {
      {"elementwise", "a# = subtract(y, <)  b# = abs(a#)  > = maximum(b#, y)\n"},
      {"views",
       "c# = transpose(<), dimensions={1,0}  d# = f32[2,8] reshape(c#)  "
       "e# = reverse(d#), dimensions={1}  > = f32[4,4] reshape(e#)\n"},
      {"slices",
       "f# = concatenate(<, y), dimensions={0}  g# = pad(f#, zero), padding=0_0x1_0  "
       "> = slice(g#), slice={[1:5], [0:4]}\n"},
      {"dots", "> = dot(<, y), lhs_contracting_dims={1}, rhs_contracting_dims={0}\n"},
      {"reductions",
       "h# = reduce(<, low), dimensions={1}, to_apply=max  "
       "> = f32[4,4] broadcast(h#), dimensions={1}\n"},
      {"updates", "> = dynamic-update-slice(<, row, i, i)\n"},
      {"gathers",
       "> = gather(<, rows), offset_dims={0}, collapsed_slice_dims={0}, start_index_map={0}, "
       "index_vector_dim=1, slice_sizes={1,4}\n"},
      {"constants",
       "j# = f32[] constant(#)  k# = f32[4,4] broadcast(j#), dimensions={}  l# = negate(k#)  "
       "> = maximum(<, l#)\n"},
      {"tuples", "m# = tuple(y, <)  > = get-tuple-element(m#), index=1\n"},
      {"calls", "> = call(<), to_apply=flip\n"},
      {"branches", "> = conditional(p, <, y), true_computation=flip, false_computation=flip\n"},
      {"loops", "> = while(<), condition=small, body=flip\n"},
  };
  ChainKind mixed = {"mixed"};
  for (const ChainKind& kind : kinds) mixed.link += kind.link;
  kinds.push_back(mixed);
  return kinds;
}

ChainCost MeasureChain(const ChainKind& kind, int instruction_count, size_t stack_kib) {
  Job job(kind, instruction_count);
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  if (pthread_attr_setstacksize(&attributes, stack_kib << 10) == 0 &&
      pthread_create(&thread, &attributes, RunJob, &job) == 0) {
    pthread_join(thread, nullptr);
  } else {
    job.cost.fault = "this system has no thread with so small a stack";
  }
  pthread_attr_destroy(&attributes);
  return job.cost;
}

}  // namespace picohlo::hardening
