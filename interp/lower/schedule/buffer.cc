#include "interp/lower/schedule/buffer.h"

#include <algorithm>

namespace picohlo {
namespace {

// Giving up costs a copy, and keeps the time linear.
constexpr int kMaxMembersCompared = 1024;

bool EndsBefore(const Buffer& a, const Buffer& b) {
  if (a.last != b.first) return a.last < b.first;
  for (const Buffer::Predecessor* p = b.predecessors; p != nullptr; p = p->next) {
    if (p->buffer == &a) return true;
  }
  return false;
}

bool CanInterleave(const Buffer* a, const Buffer* b) {
  for (int compared = 0; a != nullptr && b != nullptr; ++compared) {
    if (compared == kMaxMembersCompared) return false;
    if (EndsBefore(*a, *b)) {
      a = a->next_member;
    } else if (EndsBefore(*b, *a)) {
      b = b->next_member;
    } else {
      return false;
    }
  }
  return true;
}

void InterleaveMembers(Buffer& leader, const Buffer& other) {
  Buffer* a = leader.first_member;
  Buffer* b = other.first_member;
  Buffer** link = &leader.first_member;
  while (a != nullptr && b != nullptr) {
    Buffer*& earlier = EndsBefore(*a, *b) ? a : b;
    *link = earlier;
    link = &earlier->next_member;
    earlier = earlier->next_member;
  }
  *link = a != nullptr ? a : b;
  if (a == nullptr) leader.last_member = other.last_member;
}

void AppendMembers(Buffer& leader, const Buffer& other) {
  leader.last_member->next_member = other.first_member;
  leader.last_member = other.last_member;
}

void Adopt(Buffer& leader, Buffer& other) {
  other.joined_to = &leader;
  leader.alignment = std::max(leader.alignment, other.alignment);
  if (other.home != Buffer::Home::kWorkspace) {
    leader.home = other.home;
    leader.address = other.address;
  }
}

// The caller's memory is aligned only as its own type is.
bool CanHold(const Buffer& host, const Buffer& guest) {
  if (host.home == Buffer::Home::kWorkspace) return true;
  return host.home == Buffer::Home::kOutput && guest.home == Buffer::Home::kWorkspace &&
         guest.alignment <= host.alignment;
}

}  // namespace

Buffer& Leader(Buffer& buffer) {
  Buffer* leader = &buffer;
  while (leader->joined_to != nullptr) {
    if (leader->joined_to->joined_to != nullptr) leader->joined_to = leader->joined_to->joined_to;
    leader = leader->joined_to;
  }
  return *leader;
}

void JoinAfter(Buffer& earlier, Buffer& later) {
  Buffer& leader = Leader(earlier);
  if (&leader == &later) return;
  AppendMembers(leader, later);
  Adopt(leader, later);
}

bool TryJoin(Buffer& a, Buffer& b) {
  Buffer& leader = Leader(a);
  Buffer& other = Leader(b);
  if (&leader == &other) return true;
  if (leader.bytes != other.bytes || !CanHold(leader, other) || !CanHold(other, leader)) {
    return false;
  }
  if (EndsBefore(*leader.last_member, *other.first_member)) {
    AppendMembers(leader, other);
  } else if (CanInterleave(leader.first_member, other.first_member)) {
    InterleaveMembers(leader, other);
  } else {
    return false;
  }
  Adopt(leader, other);
  return true;
}

}  // namespace picohlo
