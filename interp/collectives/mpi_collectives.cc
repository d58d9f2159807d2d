// MPI's own collectives cannot be called off, and choose their own order of summing, so this uses
// only messages between two ranks. Each transfer is an offer, which says what the sender expects,
// followed by the data. A run ends, well or badly, when every rank has told every other that it is
// done, and has thrown away the data that it did not want; MPI cannot cancel a send. A rank
// that is cancelled tells the others, but puts off hearing from them until its next call.
#include "interp/collectives/mpi_collectives.h"

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <deque>
#include <thread>
#include <vector>

#include "interp/api/cancel_flag.h"

namespace picohlo {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kNoteTag = 1;
constexpr int kDataTag = 2;
// Counts are `int`.
constexpr size_t kChunkBytes = size_t{64} << 20;
constexpr std::chrono::milliseconds kSpinTime{5};
constexpr std::chrono::microseconds kNapTime{100};
constexpr std::chrono::milliseconds kFirstProbeTime{100};
constexpr unsigned kQueriesPerPoll = 64;

// All but data. Between two ranks, notes arrive in the order in which they were sent.
struct Note {
  enum class Kind : uint8_t { kOffer, kProbe, kDone, kLeft };

  bool is_end() const { return kind == Kind::kDone || kind == Kind::kLeft; }
  bool is_failure() const { return code != StatusCode::kOk; }

  Kind kind = Kind::kOffer;
  StatusCode code = StatusCode::kOk;
  // Of a probe: the rank that started it.
  int32_t origin = 0;
  // An offer's tag, or a probe's number.
  uint32_t tag = 0;
  uint64_t send_bytes = 0;
  uint64_t receive_bytes = 0;
  // Sent only with a failure.
  char text[kMessageBytes] = {};
};

struct Peer {
  // Offers and ends. A kLeft stays for good.
  std::deque<Note> inbox;
  // The transfer of the present Exchange() that waits for this peer's offer.
  const Transfer* awaited = nullptr;
  // The latest of its probes that this rank has passed on.
  uint32_t last_probe = 0;
};

// Memory for a transfer that may outlast the call that started it.
struct Buffer {
  std::vector<std::byte> bytes;
  // Where the bytes go once they have come, if anywhere.
  std::span<std::byte> destination;
};

template <typename Visit>
void ForEachChunk(size_t bytes, Visit visit) {
  for (size_t start = 0; start < bytes; start += kChunkBytes) {
    visit(start, static_cast<int>(std::min(bytes - start, kChunkBytes)));
  }
}

// A rank that waits long leaves its core to those that work.
void Pause(Clock::time_point since) {
  if (Clock::now() - since > kSpinTime) std::this_thread::sleep_for(kNapTime);
}

}  // namespace

class MpiCollectives::Rank {
 public:
  explicit Rank(MPI_Comm ranks) {
    MPI_Comm_dup(ranks, &comm_);
    MPI_Comm_set_errhandler(comm_, MPI_ERRORS_ARE_FATAL);
    int count = 0;
    MPI_Comm_size(comm_, &count);
    MPI_Comm_rank(comm_, &own_);
    peers_.resize(count);
  }
  ~Rank() { MPI_Comm_free(&comm_); }

  int own() const { return own_; }
  int count() const { return static_cast<int>(peers_.size()); }

  Status Exchange(uint32_t tag, List<Transfer> transfers) {
    if (has_left_) return kHasLeft;
    if (!settled_.ok()) return settled_;
    Status status = CatchUp() ? Offer(tag, transfers) : kCancelled;
    if (status.ok()) status = Complete(tag);
    if (status.ok()) return status;
    // The caller's memory is in use until the others have drained what was sent.
    for (Peer& peer : peers_) peer.awaited = nullptr;
    awaited_count_ = 0;
    for (Buffer& buffer : buffers_) buffer.destination = {};
    const Status verdict = Settle(Note::Kind::kDone, status);
    return settled_ = status.code() == StatusCode::kAborted ? verdict : status;
  }

  Status Agree(Status own) {
    if (has_left_) return kHasLeft;
    const Status verdict = settled_.ok() ? Settle(Note::Kind::kDone, own) : settled_;
    settled_ = OkStatus();
    cancel_ = nullptr;
    return own.ok() ? verdict : own;
  }

  Status Leave(Status own) {
    if (has_left_) return own;
    has_left_ = true;
    cancel_ = nullptr;
    const Status verdict = Settle(Note::Kind::kLeft, own);
    return own.ok() ? verdict : own;
  }

  bool HasFailed() {
    if (++queries_ % kQueriesPerPoll == 0) {
      while (Poll() >= 0) {
      }
      while (unsettled_runs_ > 0 && AllHaveEnded(Note::Kind::kDone)) ForgetRun();
    }
    return unsettled_runs_ == 0 && failures_ > 0;
  }

  void Watch(const CancelFlag* cancel) { cancel_ = cancel; }

 private:
  static constexpr Status kHasLeft = {StatusCode::kFailedPrecondition, "this rank has left"};
  static constexpr Status kCancelled = {StatusCode::kCancelled, "the run was cancelled"};

  bool IsCancelled() const { return cancel_ != nullptr && cancel_->is_set(); }

  std::span<std::byte> NewBuffer(size_t bytes, std::span<std::byte> destination = {}) {
    return buffers_.emplace_back(Buffer{std::vector<std::byte>(bytes), destination}).bytes;
  }

  void Receive(int from, std::span<std::byte> room) {
    ForEachChunk(room.size(), [&](size_t start, int bytes) {
      MPI_Irecv(&room[start], bytes, MPI_BYTE, from, kDataTag, comm_, &requests_.emplace_back());
    });
  }

  Status Offer(uint32_t tag, List<Transfer> transfers) {
    for (const Transfer& transfer : transfers) {
      const int to = transfer.peer;
      if (to < 0 || to >= count() || to == own_) {
        return FormatStatus(own_text_, StatusCode::kInvalidArgument, {to, " is not a peer"});
      }
      Send(to, {.tag = tag,
                .send_bytes = transfer.send.size(),
                .receive_bytes = transfer.receive.size()});
      std::span<const std::byte> data = transfer.send;
      if (cancel_ != nullptr)
        data = buffers_.emplace_back(Buffer{{data.begin(), data.end()}}).bytes;
      ForEachChunk(data.size(), [&](size_t start, int bytes) {
        MPI_Isend(&data[start], bytes, MPI_BYTE, to, kDataTag, comm_, &requests_.emplace_back());
      });
      peers_[to].awaited = &transfer;
      ++awaited_count_;
    }
    return OkStatus();
  }

  Status Complete(uint32_t tag) {
    for (int peer = 0; peer < count(); ++peer) PICOHLO_RETURN_IF_ERROR(Match(peer, tag));
    const Clock::time_point start = Clock::now();
    Clock::duration next_probe = kFirstProbeTime;
    while (awaited_count_ > 0 || !RequestsAreDone()) {
      if (IsCancelled()) return kCancelled;
      if (failures_ > 0) return {StatusCode::kAborted, "another partition has failed"};
      if (const int from = Poll(); from >= 0) {
        PICOHLO_RETURN_IF_ERROR(Match(from, tag));
        PICOHLO_RETURN_IF_ERROR(FollowProbe(from));
      } else if (awaited_count_ > 0) {
        Pause(start);
        if (Clock::now() - start < next_probe) continue;
        next_probe *= 2;
        Probe({.kind = Note::Kind::kProbe, .origin = own_, .tag = ++probe_count_});
      }
    }
    return OkStatus();
  }

  // Starts to receive, if the peer's offer is awaited and has come.
  Status Match(int from, uint32_t tag) {
    Peer& peer = peers_[from];
    if (peer.awaited == nullptr || peer.inbox.empty()) return OkStatus();
    const Transfer& transfer = *peer.awaited;
    const Note& note = peer.inbox.front();
    if (note.is_failure()) return {StatusCode::kAborted, "another partition has failed"};
    if (note.is_end() || note.tag != tag || note.send_bytes != transfer.receive.size() ||
        note.receive_bytes != transfer.send.size()) {
      return FormatStatus(own_text_, StatusCode::kFailedPrecondition,
                          {"partitions ", own_, " and ", from, " are in different collectives"});
    }
    const std::span<std::byte> room = transfer.receive;
    Receive(from, cancel_ != nullptr ? NewBuffer(room.size(), room) : room);
    peer.inbox.pop_front();
    peer.awaited = nullptr;
    --awaited_count_;
    return OkStatus();
  }

  // A probe goes from each rank to those that it waits for. If it comes back, they wait in a ring.
  // A timer only starts the search: a slow rank is never taken for a stuck one.
  void Probe(const Note& probe) {
    for (int to = 0; to < count(); ++to) {
      if (peers_[to].awaited != nullptr) Send(to, probe);
    }
  }

  Status FollowProbe(int from) {
    // The sender really waits for this rank only if its offer has had no answer.
    if (latest_.kind != Note::Kind::kProbe || awaited_count_ == 0 || peers_[from].inbox.empty()) {
      return OkStatus();
    }
    if (latest_.origin == own_) {
      return {StatusCode::kFailedPrecondition,
              "the partitions' collectives do not match: one waits for another that never comes"};
    }
    if (uint32_t& last = peers_[latest_.origin].last_probe; latest_.tag > last) {
      last = latest_.tag;
      Probe(latest_);
    }
    return OkStatus();
  }

  // Tells every rank how this one has ended, and waits to hear the same of each.
  Status Settle(Note::Kind kind, Status own) {
    Note end = {.kind = kind, .code = own.code()};
    (void)FormatStatus(end.text, own.code(), {own.message()});
    for (int to = 0; to < count(); ++to) {
      const std::deque<Note>& inbox = peers_[to].inbox;
      // One that has left stays until it has heard that all have.
      const bool is_gone = !inbox.empty() && inbox.back().kind == Note::Kind::kLeft;
      if (to != own_ && (!is_gone || kind == Note::Kind::kLeft)) Send(to, end);
    }
    if (CatchUp() && AwaitEnds(kind)) return Verdict(kind);
    ++unsettled_runs_;
    return kCancelled;
  }

  // Hears the ends of the runs that this rank left early. It fails only if it is cancelled.
  bool CatchUp() {
    while (unsettled_runs_ > 0 && AwaitEnds(Note::Kind::kDone)) ForgetRun();
    return unsettled_runs_ == 0;
  }

  void ForgetRun() {
    (void)Verdict(Note::Kind::kDone);
    --unsettled_runs_;
  }

  bool AwaitEnds(Note::Kind kind) {
    const Clock::time_point start = Clock::now();
    while (!AllHaveEnded(kind)) {
      if (Poll() >= 0) continue;
      if (IsCancelled()) return false;
      Pause(start);
    }
    return true;
  }

  bool AllHaveEnded(Note::Kind kind) {
    int waiting = 0;
    for (int from = 0; from < count(); ++from) waiting += Drain(from, kind) ? 0 : 1;
    return waiting == 0 && RequestsAreDone();
  }

  // Throws away what a peer sent before its end, and says whether that end has come.
  bool Drain(int from, Note::Kind kind) {
    std::deque<Note>& inbox = peers_[from].inbox;
    for (; !inbox.empty(); Pop(inbox)) {
      const Note& note = inbox.front();
      if (note.kind == kind || note.kind == Note::Kind::kLeft) return true;
      Receive(from, NewBuffer(note.send_bytes));
    }
    return from == own_;
  }

  // Takes each peer's end. A cause is preferred to a rank that only stopped because of it.
  Status Verdict(Note::Kind kind) {
    Status verdict;
    bool has_cause = false;
    for (int from = 0; from < count(); ++from) {
      if (from == own_) continue;
      const Note& end = peers_[from].inbox.front();
      if (!has_cause && (end.is_failure() || end.kind != kind)) {
        has_cause = end.code != StatusCode::kAborted;
        verdict = FormatStatus(
            verdict_text_, StatusCode::kAborted,
            {"partition ", from, ": ", end.is_failure() ? end.text : "it has already ended"});
      }
      if (end.kind == Note::Kind::kDone) Pop(peers_[from].inbox);
    }
    return verdict;
  }

  void Pop(std::deque<Note>& inbox) {
    failures_ -= inbox.front().is_failure() ? 1 : 0;
    inbox.pop_front();
  }

  void Send(int to, const Note& note) {
    const size_t bytes = note.is_failure() ? sizeof(Note) : offsetof(Note, text);
    MPI_Isend(&outbox_.emplace_back(note), static_cast<int>(bytes), MPI_BYTE, to, kNoteTag, comm_,
              &requests_.emplace_back());
  }

  // Takes one note, and gives its sender; or -1 if there is none.
  int Poll() {
    int has_come = 0;
    MPI_Status status;
    MPI_Iprobe(MPI_ANY_SOURCE, kNoteTag, comm_, &has_come, &status);
    if (has_come == 0) return -1;
    const int from = status.MPI_SOURCE;
    MPI_Recv(&latest_, sizeof(Note), MPI_BYTE, from, kNoteTag, comm_, MPI_STATUS_IGNORE);
    if (latest_.kind != Note::Kind::kProbe) peers_[from].inbox.push_back(latest_);
    failures_ += latest_.is_failure() ? 1 : 0;
    return from;
  }

  bool RequestsAreDone() {
    int done = 0;
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &done, MPI_STATUSES_IGNORE);
    if (done == 0) return false;
    requests_.clear();
    outbox_.clear();
    for (const Buffer& buffer : buffers_) {
      std::copy_n(buffer.bytes.begin(), buffer.destination.size(), buffer.destination.begin());
    }
    buffers_.clear();
    return true;
  }

  MPI_Comm comm_ = MPI_COMM_NULL;
  int own_ = 0;
  std::vector<Peer> peers_;
  std::vector<MPI_Request> requests_;
  // The notes that `requests_` are sending.
  std::deque<Note> outbox_;
  std::vector<Buffer> buffers_;
  Note latest_;
  const CancelFlag* cancel_ = nullptr;
  // The runs whose ends this rank has sent, but has not yet heard from all the others.
  int unsettled_runs_ = 0;
  int awaited_count_ = 0;
  // Among the notes in the inboxes.
  int failures_ = 0;
  uint32_t probe_count_ = 0;
  unsigned queries_ = 0;
  // If a failed Exchange() has ended the run already: its error, for the Agree() that follows.
  Status settled_;
  bool has_left_ = false;
  char own_text_[kMessageBytes] = {};
  char verdict_text_[kMessageBytes] = {};
};

MpiCollectives::MpiCollectives(MPI_Comm ranks) : rank_(std::make_unique<Rank>(ranks)) {}

MpiCollectives::~MpiCollectives() { (void)Leave(OkStatus()); }

int MpiCollectives::partition() const { return rank_->own(); }

int MpiCollectives::partition_count() const { return rank_->count(); }

Status MpiCollectives::Exchange(uint32_t tag, List<Transfer> transfers) {
  return rank_->Exchange(tag, transfers);
}

Status MpiCollectives::Agree(Status own) { return rank_->Agree(own); }

bool MpiCollectives::HasFailed() { return rank_->HasFailed(); }

void MpiCollectives::Watch(const CancelFlag* cancel) { rank_->Watch(cancel); }

Status MpiCollectives::Leave(Status own) { return rank_->Leave(own); }

}  // namespace picohlo
