// The version of picohlo, for C and C++. CHANGELOG.md says what each one changes.
#ifndef PICOHLO_PICOHLO_VERSION_H_
#define PICOHLO_PICOHLO_VERSION_H_

// NOLINTBEGIN: the preprocessor needs macros.
#define PICOHLO_VERSION_MAJOR 0
#define PICOHLO_VERSION_MINOR 2
#define PICOHLO_VERSION_PATCH 0

// One number to compare in an `#if`: version 1.2.3 is 10203.
#define PICOHLO_VERSION \
  (PICOHLO_VERSION_MAJOR * 10000 + PICOHLO_VERSION_MINOR * 100 + PICOHLO_VERSION_PATCH)

// A string literal such as "1.2.3".
#define PICOHLO_VERSION_STRING \
  PICOHLO_EXPAND_VERSION(PICOHLO_VERSION_MAJOR, PICOHLO_VERSION_MINOR, PICOHLO_VERSION_PATCH)
#define PICOHLO_EXPAND_VERSION(major, minor, patch) PICOHLO_QUOTE_VERSION(major, minor, patch)
#define PICOHLO_QUOTE_VERSION(major, minor, patch) #major "." #minor "." #patch
// NOLINTEND

#endif  // PICOHLO_PICOHLO_VERSION_H_
