#include "interp/collectives/thread_collectives.h"

#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <mutex>
#include <utility>
#include <vector>

#include "interp/api/cancel_flag.h"
#include "interp/threads/waiting_room.h"

namespace picohlo {
namespace {

constexpr Status kCancelled = {StatusCode::kCancelled, "the run was cancelled"};

void Copy(std::span<const std::byte> from, std::span<std::byte> to) {
  if (!to.empty()) std::memcpy(to.data(), from.data(), to.size());
}

}  // namespace

// Of two partitions that exchange, the first to come leaves an offer, and the second copies both
// ways. One lock guards the offers, and is not held while copying.
//
// A partition that is cancelled does not wait for the verdict of Agree(). It stays counted among
// those that agree, and its next call waits until the others have caught up.
class ThreadCollectives::Hub {
 public:
  explicit Hub(int count) : links_(count) {
    for (int i = 0; i < count; ++i) {
      links_[i].hub = this;
      links_[i].index = i;
      links_[i].offers.resize(count);
      links_[i].taken.reserve(count);
    }
  }

  Collectives& link(int partition) { return links_[partition]; }

  Status Run(FunctionRef<Status(Collectives&)> body) {
    body_ = body;
    first_cause_.status = OkStatus();
    // Not std::thread, which can report a refusal only by throwing.
    const auto serve = [](void* erased) -> void* {
      Link& link = *static_cast<Link*>(erased);
      link.hub->Leave(link, link.hub->body_(link));
      return nullptr;
    };
    std::vector<pthread_t> threads;
    threads.reserve(links_.size());
    for (int i = 1; i < size(); ++i) {
      pthread_t thread{};
      if (pthread_create(&thread, nullptr, serve, &links_[i]) == 0) {
        threads.push_back(thread);
      } else {
        Leave(links_[i], {StatusCode::kResourceExhausted, "the system refused to start a thread"});
      }
    }
    serve(links_.data());
    for (const pthread_t thread : threads) pthread_join(thread, nullptr);
    gone_count_ = 0;
    has_failed_ = false;
    return any_body_failed_.exchange(false) ? first_cause_.status : OkStatus();
  }

 private:
  struct Message {
    Status status;
    char text[kMessageBytes] = {};

    Status Set(StatusCode code, List<Piece> pieces) {
      return status = FormatStatus(text, code, pieces);
    }
  };

  struct Link final : Collectives {
    int partition() const override { return index; }
    int partition_count() const override { return hub->size(); }
    Status Exchange(uint32_t own_tag, List<Transfer> transfers) override {
      return hub->Exchange(*this, own_tag, transfers);
    }
    Status Agree(Status own) override {
      const Status verdict = hub->Agree(*this, own);
      cancel = nullptr;
      return own.ok() ? verdict : own;
    }
    bool HasFailed() override { return hub->HasFailed(*this); }
    void Watch(const CancelFlag* flag) override { cancel = flag; }

    // Says whether all that was awaited has come.
    bool WaitUnless(const CancelFlag* flag) {
      if (flag == nullptr) {
        room.WaitUntil([this] { return awaited == 0; });
      } else {
        room.PollUntil([&] { return awaited == 0 || flag->is_set(); });
      }
      return awaited == 0;
    }
    void Release(int count) {
      if (awaited.fetch_sub(count) == count) room.Notify();
    }

    Hub* hub = nullptr;
    int index = 0;
    uint32_t tag = 0;
    // By peer: the transfers that it has not yet come for.
    std::vector<const Transfer*> offers;
    int offer_count = 0;
    // This partition's transfers that it copies itself, each with its peer's.
    std::vector<std::pair<const Transfer*, const Transfer*>> taken;
    bool is_agreeing = false;
    bool has_own_error = false;
    // The later runs that were cancelled while this partition was still counted as agreeing.
    int skipped_runs = 0;
    const CancelFlag* cancel = nullptr;
    // The offers that are open or being copied, or the verdict of Agree().
    std::atomic<int> awaited = 0;
    WaitingRoom room;
    Message outcome;
  };

  int size() const { return static_cast<int>(links_.size()); }

  bool HasFailed(const Link& link) {
    if (!has_failed_.load(std::memory_order_relaxed)) return false;
    // The failure may be that of a run which this partition has left.
    const std::lock_guard lock(mutex_);
    return has_failed_ && !link.is_agreeing;
  }

  Status Exchange(Link& link, uint32_t tag, List<Transfer> transfers) {
    if (!link.WaitUnless(link.cancel)) return kCancelled;
    std::unique_lock lock(mutex_);
    if (has_failed_) return Abort(link);
    link.tag = tag;
    if (const Status status = Check(link, transfers); !status.ok()) {
      Fail(link, status);
      return status;
    }
    link.outcome.status = OkStatus();
    link.taken.clear();
    for (const Transfer& transfer : transfers) Meet(link, transfer);
    link.awaited = link.offer_count;
    if (link.offer_count > 0) ++stuck_count_;
    EndDeadlock(link);
    lock.unlock();

    for (const auto& [own, peers] : link.taken) {
      Copy(own->send, peers->receive);
      Copy(peers->send, own->receive);
      links_[own->peer].Release(1);
    }
    if (link.WaitUnless(link.cancel)) return link.outcome.status;
    lock.lock();
    Fail(link, kCancelled);
    lock.unlock();
    // The open offers are withdrawn, but a peer may be copying one that it took.
    link.WaitUnless(nullptr);
    return kCancelled;
  }

  Status Check(Link& link, List<Transfer> transfers) {
    for (const Transfer& own : transfers) {
      if (own.peer < 0 || own.peer >= size() || own.peer == link.index) {
        return link.outcome.Set(StatusCode::kInvalidArgument, {own.peer, " is not a peer"});
      }
      const Link& peer = links_[own.peer];
      const Transfer* offer = peer.offers[link.index];
      if (offer != nullptr && (peer.tag != link.tag || offer->send.size() != own.receive.size() ||
                               offer->receive.size() != own.send.size())) {
        return link.outcome.Set(
            StatusCode::kFailedPrecondition,
            {"partitions ", link.index, " and ", own.peer, " are in different collectives"});
      }
    }
    return OkStatus();
  }

  void Meet(Link& link, const Transfer& transfer) {
    Link& peer = links_[transfer.peer];
    if (const Transfer*& offer = peer.offers[link.index]; offer != nullptr) {
      link.taken.emplace_back(&transfer, offer);
      offer = nullptr;
      if (--peer.offer_count == 0) --stuck_count_;
    } else {
      link.offers[transfer.peer] = &transfer;
      ++link.offer_count;
    }
  }

  Status Agree(Link& link, Status own) {
    link.WaitUnless(link.cancel);
    std::unique_lock lock(mutex_);
    if (link.is_agreeing) {
      ++link.skipped_runs;
      return kCancelled;
    }
    if (!own.ok()) Fail(link, own);
    link.is_agreeing = true;
    link.awaited = 1;
    ++agreeing_count_;
    link.has_own_error = !own.ok();
    EndDeadlock(link);
    Conclude();
    lock.unlock();
    if (link.WaitUnless(link.cancel)) return link.outcome.status;
    lock.lock();
    if (!link.is_agreeing) return link.outcome.status;
    Fail(link, kCancelled);
    link.has_own_error = true;
    return kCancelled;
  }

  // The partition will call nothing more in this Run().
  void Leave(Link& link, Status status) {
    link.cancel = nullptr;
    link.WaitUnless(nullptr);
    const std::lock_guard lock(mutex_);
    if (!status.ok()) {
      any_body_failed_ = true;
      Fail(link, status);
    }
    ++gone_count_;
    EndDeadlock(link);
    Conclude();
  }

  // Once no partition is running, the offers that are open will never be taken.
  void EndDeadlock(const Link& last) {
    if (stuck_count_ == 0 || stuck_count_ + agreeing_count_ + gone_count_ < size()) return;
    Fail(last,
         {StatusCode::kFailedPrecondition,
          "the partitions' collectives do not match: one waits for another that never comes"},
         /*is_shared=*/true);
  }

  void Conclude() {
    while (agreeing_count_ > 0 && agreeing_count_ + gone_count_ == size()) {
      const Link* skipper = nullptr;
      for (Link& link : links_) {
        if (link.skipped_runs > 0) {
          --link.skipped_runs;
          skipper = &link;
        } else if (link.is_agreeing) {
          GiveVerdict(link);
        }
      }
      if (gone_count_ == 0) has_failed_ = false;
      if (skipper != nullptr) Fail(*skipper, kCancelled);
    }
  }

  void GiveVerdict(Link& link) {
    if (gone_count_ > 0) {
      Fail(link, {StatusCode::kFailedPrecondition, "another partition has already ended"}, true);
    }
    // Its own error may lie in its outcome.
    if (!link.has_own_error) link.outcome.status = has_failed_ ? Abort(link) : OkStatus();
    link.is_agreeing = false;
    --agreeing_count_;
    link.Release(1);
  }

  // Only the first failure counts. One that `is_shared` is no partition's in particular.
  void Fail(const Link& culprit, Status status, bool is_shared = false) {
    if (has_failed_) return;
    if (is_shared) {
      (void)cause_.Set(status.code(), {status.message()});
    } else {
      (void)cause_.Set(status.code(), {"partition ", culprit.index, ": ", status.message()});
    }
    cause_is_shared_ = is_shared;
    if (first_cause_.status.ok()) (void)first_cause_.Set(status.code(), {cause_.text});
    has_failed_ = true;
    for (Link& link : links_) {
      if (link.offer_count == 0) continue;
      std::fill(link.offers.begin(), link.offers.end(), nullptr);
      (void)Abort(link);
      link.Release(std::exchange(link.offer_count, 0));
    }
    stuck_count_ = 0;
  }

  Status Abort(Link& link) const {
    return link.outcome.Set(cause_is_shared_ ? cause_.status.code() : StatusCode::kAborted,
                            {cause_.text});
  }

  std::vector<Link> links_;
  FunctionRef<Status(Collectives&)> body_;
  std::atomic<bool> any_body_failed_ = false;

  std::mutex mutex_;
  // The partitions with open offers, those in Agree(), and those that have left.
  int stuck_count_ = 0;
  int agreeing_count_ = 0;
  int gone_count_ = 0;
  std::atomic<bool> has_failed_ = false;
  // Of the present failure, and of the first in this Run().
  Message cause_;
  Message first_cause_;
  bool cause_is_shared_ = false;
};

ThreadCollectives::ThreadCollectives(int partition_count)
    : hub_(std::make_unique<Hub>(std::max(partition_count, 1))) {}

ThreadCollectives::~ThreadCollectives() = default;

Collectives& ThreadCollectives::link(int partition) { return hub_->link(partition); }

Status ThreadCollectives::Run(FunctionRef<Status(Collectives&)> body) { return hub_->Run(body); }

}  // namespace picohlo
