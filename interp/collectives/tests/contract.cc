#include "interp/collectives/tests/contract.h"

#include <chrono>
#include <cstring>
#include <thread>
#include <vector>

#include "interp/api/cancel_flag.h"

namespace picohlo::test {
namespace {

// More than MPI sends without waiting for the receiver.
constexpr size_t kLarge = size_t{1} << 18;
constexpr Status kBroken = {StatusCode::kResourceExhausted, "broken"};

Status SwapWithAll(Collectives& link, size_t bytes, uint32_t tag = 0) {
  const int own = link.partition();
  return Swap(link, {own ^ 1, own ^ 2, own ^ 3}, bytes, tag);
}

struct Scenario {
  const char* name;
  // What the error of every partition says; null if all succeed.
  const char* error;
  Status (*run)(Collectives& link, int own);
};

constexpr Scenario kScenarios[] = {
    {"small and large transfers", nullptr,
     [](Collectives& link, int /*own*/) {
       for (uint32_t i = 0; i < 50; ++i) PICOHLO_RETURN_IF_ERROR(SwapWithAll(link, 1 + i, i));
       return SwapWithAll(link, kLarge);
     }},
    {"pairs at their own pace", nullptr,
     [](Collectives& link, int own) {
       for (int i = 0; i < own / 2 * 5; ++i) PICOHLO_RETURN_IF_ERROR(Swap(link, {own ^ 1}, 8));
       return SwapWithAll(link, 8);
     }},
    {"a long wait in a chain is no deadlock", nullptr,
     [](Collectives& link, int own) {
       if (own == 0) std::this_thread::sleep_for(std::chrono::milliseconds(250));
       if (own > 0) PICOHLO_RETURN_IF_ERROR(Swap(link, {own - 1}, 8));
       return own < 3 ? Swap(link, {own + 1}, 8) : OkStatus();
     }},
    {"a failure before the first collective", "broken",
     [](Collectives& link, int own) { return own == 2 ? kBroken : SwapWithAll(link, kLarge); }},
    {"a failure after the last collective", "broken",
     [](Collectives& link, int own) {
       PICOHLO_RETURN_IF_ERROR(SwapWithAll(link, 8));
       return own == 3 ? kBroken : OkStatus();
     }},
    {"a failure outside a group that never stops", "broken",
     [](Collectives& link, int own) {
       while (own < 2) PICOHLO_RETURN_IF_ERROR(Swap(link, {own ^ 1}, 8));
       return own == 2 ? kBroken : OkStatus();
     }},
    {"a failure while others compute", "broken",
     [](Collectives& link, int own) {
       while (own != 1 && !link.HasFailed()) std::this_thread::yield();
       return own == 1 ? kBroken : OkStatus();
     }},
    {"different tags", "collectives",
     [](Collectives& link, int own) { return SwapWithAll(link, kLarge, own == 1 ? 7 : 0); }},
    {"different sizes", "collectives",
     [](Collectives& link, int own) { return SwapWithAll(link, own == 0 ? kLarge : 8); }},
    {"a partition that skips a collective", "collectives",
     [](Collectives& link, int own) { return own == 3 ? OkStatus() : SwapWithAll(link, kLarge); }},
    {"partitions that wait in a ring", "collectives",
     [](Collectives& link, int own) {
       return own == 3 ? OkStatus() : Swap(link, {(own + 1) % 3}, kLarge);
     }},
    {"an error that is dropped", "collectives",
     [](Collectives& link, int own) {
       (void)SwapWithAll(link, 8, own);
       return OkStatus();
     }},
};

// One run, whose collective may be left out.
Status RunWatching(Collectives& link, const CancelFlag& cancel, bool exchanges) {
  link.Watch(&cancel);
  return link.Agree(exchanges ? SwapWithAll(link, kLarge) : OkStatus());
}

// Partition 0 is cancelled, and tries two more runs, all before the others start their first.
std::string CheckCancelling(Collectives& link, bool exchanges, FunctionRef<void()> barrier) {
  constexpr int kRuns = 3;
  const bool is_first = link.partition() == 0;
  CancelFlag cancel;
  const std::jthread timer([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    if (is_first) cancel.Set();
  });
  std::string faults;
  if (!is_first) barrier();
  for (int run = 0; run < kRuns; ++run) {
    const Status status = RunWatching(link, cancel, exchanges);
    // With no collective, the others need nothing more from a partition that had finished.
    const bool may_succeed = !is_first && !exchanges && status.ok();
    if (status.code() != (is_first ? StatusCode::kCancelled : StatusCode::kAborted) &&
        !may_succeed) {
      faults += std::string("a cancelled run: '") + status.message() + "'\n";
    }
  }
  if (is_first && link.HasFailed()) faults += "a cancelled run spoils the next\n";
  if (is_first) barrier();
  if (!RunWatching(link, CancelFlag(), true).ok()) faults += "a cancelled link is not as new\n";
  return faults;
}

}  // namespace

Status Swap(Collectives& link, List<int> peers, size_t bytes, uint32_t tag) {
  const auto message = [&](int from, int to) {
    return std::vector(bytes, static_cast<std::byte>(1 + 16 * from + to));
  };
  std::vector<std::vector<std::byte>> sent(peers.size());
  std::vector<std::vector<std::byte>> received(peers.size(), std::vector<std::byte>(bytes));
  std::vector<Transfer> transfers(peers.size());
  for (int i = 0; i < peers.size(); ++i) {
    sent[i] = message(link.partition(), peers[i]);
    transfers[i] = {peers[i], sent[i], received[i]};
  }
  PICOHLO_RETURN_IF_ERROR(link.Exchange(tag, transfers));
  for (int i = 0; i < peers.size(); ++i) {
    if (std::memcmp(received[i].data(), message(peers[i], link.partition()).data(), bytes) != 0) {
      return {StatusCode::kInternal, "the wrong bytes came"};
    }
  }
  return OkStatus();
}

std::string CheckContract(Collectives& link, FunctionRef<void()> barrier) {
  std::string faults;
  for (const Scenario& scenario : kScenarios) {
    const Status status = link.Agree(scenario.run(link, link.partition()));
    if (scenario.error != nullptr ? std::strstr(status.message(), scenario.error) == nullptr
                                  : !status.ok()) {
      faults += std::string(scenario.name) + ": '" + status.message() + "'\n";
    }
    if (!link.Agree(SwapWithAll(link, 3)).ok()) {
      faults += std::string(scenario.name) + ": the link is not as new\n";
    }
  }
  for (const bool exchanges : {true, false}) faults += CheckCancelling(link, exchanges, barrier);
  return faults;
}

}  // namespace picohlo::test
