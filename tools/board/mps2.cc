// Starts a Cortex-M4F with no OS and no heap. Output and exit go through Arm's semihosting.
#include <cstdint>

#include "tools/board/board.h"

// From mps2.ld.
extern "C" uint32_t stack_begin[], stack_end[], data_image[], data_begin[], data_end[], bss_end[];

namespace picohlo::board {
namespace {

constexpr uint32_t kUntouched = 0x5afe57ac;

enum class Request : uint32_t { kWriteText = 0x04, kExit = 0x20 };

void Semihost(Request request, const void* argument) {
  register auto r0 asm("r0") = static_cast<uint32_t>(request);
  register const void* r1 asm("r1") = argument;
  asm volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

[[noreturn]] void Exit(int status) {
  constexpr uint32_t kApplicationExit = 0x20026;
  const uint32_t report[] = {kApplicationExit, static_cast<uint32_t>(status)};
  for (;;) Semihost(Request::kExit, report);
}

[[noreturn]] void OnFault() {
  Write("processor fault\n");
  Exit(2);
}

void EnableFpu() {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* coprocessor_access = reinterpret_cast<volatile uint32_t*>(0xe000ed88);
  *coprocessor_access = *coprocessor_access | 0xf << 20;
  asm volatile("dsb; isb" : : : "memory");
}

void PrepareMemory() {
  uint32_t* in_use = nullptr;
  asm("mov %0, sp" : "=r"(in_use));
  for (volatile uint32_t* word = stack_begin; word < in_use; ++word) *word = kUntouched;
  const uint32_t* image = data_image;
  for (uint32_t* word = data_begin; word < bss_end; ++word) *word = word < +data_end ? *image++ : 0;
}

}  // namespace

extern "C" [[noreturn]] void Reset() {
  EnableFpu();
  PrepareMemory();
  const int status = Main();
  if (stack_begin[0] == kUntouched) Exit(status);
  Write("stack overflow\n");
  Exit(2);
}

void Write(const char* text) { Semihost(Request::kWriteText, text); }

size_t PeakStackBytes() {
  const uint32_t* word = stack_begin;
  while (*word == kUntouched) ++word;
  return (stack_end - word) * sizeof(*word);
}

// The faults that have no handler here become hard faults.
struct VectorTable {
  uint32_t* stack = stack_end;
  void (*reset)() = Reset;
  void (*non_maskable_interrupt)() = OnFault;
  void (*hard_fault)() = OnFault;
};
[[gnu::used, gnu::section(".vectors")]] constexpr VectorTable kVectorTable;

}  // namespace picohlo::board
