// Continues a text with a language model. One mapped file has both entries and their weights.
//
//   generate model.phlo "The compiler " [TEMPERATURE [SEED]]
#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "picohlo.h"

// These are as in export.py.
enum { kVocabulary = 128, kContext = 128, kChunk = 32, kLayers = 2, kCacheRow = 2 * 24 };

// All that a text needs from one run to the next.
typedef struct {
  float keys[kLayers][kContext][kCacheRow];
  float values[kLayers][kContext][kCacheRow];
  int32_t length;  // The rows of each layer's cache that are filled.
  uint32_t seed;
  float temperature;
} Sequence;

// The entries never run at the same time, so they share this.
static char workspace[512 << 10];

static void Check(picohlo_status status) {
  if (status.code == PICOHLO_OK) return;
  fprintf(stderr, "%s: %s\n", picohlo_code_name(status.code), status.message);
  exit(1);
}

static picohlo_memory Map(const char* path) {
  struct stat status;
  const int file = open(path, O_RDONLY);
  void* data = MAP_FAILED;
  if (file >= 0 && fstat(file, &status) == 0) {
    data = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
  }
  if (data == MAP_FAILED) {
    perror(path);
    exit(1);
  }
  close(file);
  return (picohlo_memory){data, (size_t)status.st_size};
}

// The program runs where it lies in the file, so `memory` holds only its description.
static const picohlo_program* Load(picohlo_memory file, const char* entry, picohlo_memory memory) {
  const picohlo_load_options options = {.struct_size = sizeof(options), .entry = entry};
  const picohlo_program* program = NULL;
  Check(
      picohlo_load_image(file.data, file.bytes, picohlo_all_kernels(), &options, memory, &program));
  return program;
}

// Appends the first `count` tokens to the sequence, and gives the token that the model samples
// next. The array `tokens` has the `capacity` that the entry was exported with.
static int32_t Step(const picohlo_program* entry, Sequence* sequence, const int32_t* tokens,
                    size_t capacity, int32_t count) {
  int32_t next = 0;
  const picohlo_input inputs[] = {
      {.data = sequence->keys, .bytes = sizeof(sequence->keys)},
      {.data = sequence->values, .bytes = sizeof(sequence->values)},
      {.data = tokens, .bytes = capacity * sizeof(*tokens)},
      {.data = &sequence->length, .bytes = sizeof(sequence->length)},
      {.data = &count, .bytes = sizeof(count)},
      {.data = &sequence->seed, .bytes = sizeof(sequence->seed)},
      {.data = &sequence->temperature, .bytes = sizeof(sequence->temperature)},
  };
  // The cache is donated, so it may be its own output. Only its new rows are then written.
  const picohlo_output outputs[] = {
      {.data = sequence->keys, .bytes = sizeof(sequence->keys)},
      {.data = sequence->values, .bytes = sizeof(sequence->values)},
      {.data = &next, .bytes = sizeof(next)},
  };
  Check(picohlo_run(entry, inputs, sizeof(inputs) / sizeof(*inputs), outputs,
                    sizeof(outputs) / sizeof(*outputs),
                    (picohlo_memory){workspace, sizeof(workspace)}, NULL));
  sequence->length += count;
  return next;
}

// Reads a text a chunk at a time, and gives the token after it.
static int32_t ReadPrompt(const picohlo_program* prompt, Sequence* sequence, const char* text) {
  int32_t next = 0;
  while (*text != '\0') {
    int32_t tokens[kChunk] = {0};
    int32_t count = 0;
    while (count < kChunk && *text != '\0') {
      const unsigned char byte = (unsigned char)*text++;
      tokens[count++] = byte < kVocabulary ? byte : '?';
    }
    next = Step(prompt, sequence, tokens, kChunk, count);
  }
  return next;
}

int main(int argc, char** argv) {
  if (argc < 3 || argc > 5 || argv[2][0] == '\0' || strlen(argv[2]) >= kContext) {
    fprintf(stderr, "usage: %s MODEL PROMPT [TEMPERATURE [SEED]]\n", argv[0]);
    fprintf(stderr, "The prompt has 1 to %d characters.\n", kContext - 1);
    return 2;
  }
  static char memory[2][4 << 10];
  const picohlo_memory file = Map(argv[1]);
  const picohlo_program* prompt =
      Load(file, "prompt", (picohlo_memory){memory[0], sizeof(memory[0])});
  const picohlo_program* decode =
      Load(file, "decode", (picohlo_memory){memory[1], sizeof(memory[1])});

  static Sequence sequence;  // The cache starts as zeros.
  sequence.temperature = argc > 3 ? strtof(argv[3], NULL) : 0.7f;
  sequence.seed = argc > 4 ? (uint32_t)strtoul(argv[4], NULL, 10) : 1;

  int32_t token = ReadPrompt(prompt, &sequence, argv[2]);
  printf("%s%c", argv[2], (char)token);
  while (sequence.length + 1 < kContext) {
    token = Step(decode, &sequence, &token, 1, 1);
    putchar(token);
  }
  putchar('\n');
  return 0;
}
