#include "hlo/base/status.h"

#include <cstring>

namespace picohlo {

std::string_view StatusCodeName(StatusCode code) {
  switch (code) {
    case StatusCode::kOk:
      return "OK";
    case StatusCode::kCancelled:
      return "CANCELLED";
    case StatusCode::kInvalidArgument:
      return "INVALID_ARGUMENT";
    case StatusCode::kDeadlineExceeded:
      return "DEADLINE_EXCEEDED";
    case StatusCode::kNotFound:
      return "NOT_FOUND";
    case StatusCode::kResourceExhausted:
      return "RESOURCE_EXHAUSTED";
    case StatusCode::kFailedPrecondition:
      return "FAILED_PRECONDITION";
    case StatusCode::kAborted:
      return "ABORTED";
    case StatusCode::kUnimplemented:
      return "UNIMPLEMENTED";
    case StatusCode::kInternal:
      break;
  }
  return "INTERNAL";
}

void AppendTo(TextWriter& out, const Status& status) {
  out << StatusCodeName(status.code());
  if (!status.ok()) out << ": " << status.message();
}

Status FormatStatus(char* buffer, StatusCode code, List<Piece> pieces) {
  char draft[kMessageBytes - 1];
  TextWriter out(draft, sizeof(draft));
  for (const Piece& piece : pieces) out << piece;
  const size_t size = out.text().size();
  std::memcpy(buffer, draft, size);
  if (out.truncated()) std::memset(buffer + size - 3, '.', 3);
  buffer[size] = '\0';
  return {code, buffer};
}

}  // namespace picohlo
