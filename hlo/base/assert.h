// PICOHLO_ASSERT(condition, "the rule") states an invariant that only a mistake in the code can
// break. No input may reach one: a bad model or a full arena is a Status.
//
// Assertions are on unless NDEBUG is defined, and -DPICOHLO_ASSERTIONS=1 or =0 overrides that. When
// they are off, the condition is compiled but not evaluated. They change no type's layout, so
// objects that were built with and without them can be linked together.
#ifndef PICOHLO_HLO_BASE_ASSERT_H_
#define PICOHLO_HLO_BASE_ASSERT_H_

#ifndef PICOHLO_ASSERTIONS
#ifdef NDEBUG
#define PICOHLO_ASSERTIONS 0
#else
#define PICOHLO_ASSERTIONS 1
#endif
#endif

#if PICOHLO_ASSERTIONS

// On a microcontroller stdio would bring in the heap, so there a debugger shows the place instead.
#if defined(__unix__) || defined(__APPLE__)
#include <cstdio>
#define PICOHLO_ASSERT_REPORT(text) std::fputs(text, stderr)
#else
#define PICOHLO_ASSERT_REPORT(text) static_cast<void>(text)
#endif

#define PICOHLO_ASSERT_QUOTE(token) #token
#define PICOHLO_ASSERT_PLACE(line) __FILE__ ":" PICOHLO_ASSERT_QUOTE(line)
#define PICOHLO_ASSERT(condition, rule)                                                           \
  (__builtin_expect(static_cast<bool>(condition), true)                                           \
       ? static_cast<void>(0)                                                                     \
       : (PICOHLO_ASSERT_REPORT(PICOHLO_ASSERT_PLACE(__LINE__) ": assertion failed: " rule "\n"), \
          __builtin_trap()))

#else

#define PICOHLO_ASSERT(condition, rule) static_cast<void>(false && (condition) && "" rule)

#endif

#endif  // PICOHLO_HLO_BASE_ASSERT_H_
