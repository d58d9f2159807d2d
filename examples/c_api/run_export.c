// Runs a jax.export artifact on weights and inputs from safetensors files, all of which it maps.
//
//   run_export net.jaxexport net.safetensors inputs.safetensors
#define _POSIX_C_SOURCE 200809L

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "picohlo.h"

static void Check(picohlo_status status, const char* path) {
  if (status.code == PICOHLO_OK) return;
  fprintf(stderr, "%s: %s: %s\n", picohlo_code_name(status.code), path, status.message);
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

// Only the pages that are written cost anything. On a device these would be static arrays, of the
// sizes that `picohlo plan` prints.
static picohlo_memory Take(size_t bytes) {
  static uint64_t pool[64 << 20];
  static size_t used;
  if (bytes > sizeof(pool) - used)
    Check((picohlo_status){PICOHLO_RESOURCE_EXHAUSTED, "full"}, "pool");
  const picohlo_memory memory = {(char*)pool + used, bytes};
  used += (bytes + 63) / 64 * 64;
  return memory;
}

static void Print(const picohlo_array_info* info, const picohlo_output* output) {
  size_t length = 0;
  const char* name = picohlo_array_name(info, &length);
  const char* type = picohlo_array_type(info);
  printf("%.*s %s:", (int)length, name, type);
  for (size_t i = 0; i < output->bytes / picohlo_array_element_bytes(info); ++i) {
    if (strcmp(type, "f32") == 0) printf(" %.9g", (double)((const float*)output->data)[i]);
    if (strcmp(type, "s32") == 0) printf(" %ld", (long)((const int32_t*)output->data)[i]);
  }
  printf("\n");
}

int main(int argc, char** argv) {
  if (argc != 4) {
    fprintf(stderr, "usage: %s ARTIFACT WEIGHTS INPUTS\n", argv[0]);
    return 2;
  }
  const picohlo_memory artifact = Map(argv[1]);
  const picohlo_memory weights = Map(argv[2]);
  const picohlo_memory inputs = Map(argv[3]);

  // The weights are read where they lie, and the inputs give the symbolic sizes.
  picohlo_compile_options options = {.struct_size = sizeof(options), .weights_in_place = 1};
  Check(picohlo_read_safetensors(weights.data, weights.bytes, Take(4 << 20), &options.named_weights,
                                 &options.named_weight_count),
        argv[2]);
  Check(picohlo_read_safetensors(inputs.data, inputs.bytes, Take(1 << 20), &options.example_inputs,
                                 &options.example_input_count),
        argv[3]);
  const picohlo_program* program = NULL;
  Check(picohlo_compile(artifact.data, artifact.bytes, &options, Take(128 << 20), Take(64 << 20),
                        &program),
        argv[1]);

  const int input_count = picohlo_input_count(program);
  const picohlo_input* arguments = NULL;
  Check(picohlo_match_inputs(program, options.example_inputs, options.example_input_count,
                             Take(16 << 20), &arguments),
        argv[3]);
  const int output_count = picohlo_output_count(program);
  picohlo_output* outputs = Take(sizeof(picohlo_output) * (size_t)output_count).data;
  for (int i = 0; i < output_count; ++i) {
    const picohlo_memory memory =
        Take((size_t)picohlo_array_bytes(picohlo_output_info(program, i)));
    outputs[i] = (picohlo_output){memory.data, memory.bytes, NULL};
  }
  Check(picohlo_run(program, arguments, input_count, outputs, output_count,
                    Take(picohlo_workspace_bytes(program)), NULL),
        argv[1]);
  for (int i = 0; i < output_count; ++i) Print(picohlo_output_info(program, i), &outputs[i]);
  return 0;
}
