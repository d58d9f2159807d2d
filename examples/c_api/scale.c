// Compiles a model with a weight once, from C, and runs it on batches of two sizes.
#include <stdio.h>

#include "picohlo.h"

static const char kModule[] =
    "ENTRY main {\n"
    "  w = f32[2] parameter(0)\n"
    "  x = f32[<=4,2] parameter(1)\n"
    "  ROOT y = f32[<=4] dot(x, w), lhs_contracting_dims={1}, rhs_contracting_dims={0}\n"
    "}\n";

static char scratch_bytes[256 << 10];
static char program_bytes[32 << 10];

static int Failed(picohlo_status status) {
  if (status.code == PICOHLO_OK) return 0;
  fprintf(stderr, "%s: %s\n", picohlo_code_name(status.code), status.message);
  return 1;
}

int main(void) {
  const picohlo_memory scratch = {scratch_bytes, sizeof(scratch_bytes)};
  const picohlo_memory persistent = {program_bytes, sizeof(program_bytes)};
  const float w[2] = {10, 1};
  const picohlo_input weights[] = {{.data = w, .bytes = sizeof(w)}};
  const picohlo_compile_options options = {
      .struct_size = sizeof(options), .weights = weights, .weight_count = 1};
  const picohlo_program* program = NULL;
  if (Failed(
          picohlo_compile(kModule, sizeof(kModule) - 1, &options, scratch, persistent, &program))) {
    return 1;
  }

  const float x[3][2] = {{1, 2}, {3, 4}, {5, 6}};
  for (int rows = 1; rows <= 3; rows += 2) {
    // The input has its actual size, and the output has room for the bound.
    const int64_t dims[] = {rows, 2};
    const picohlo_input input = {x, (size_t)rows * sizeof(x[0]), dims, 2};
    float y[4];
    picohlo_dims y_dims;
    const picohlo_output output = {y, sizeof(y), &y_dims};
    // The scratch is free by now, and serves as the workspace.
    if (Failed(picohlo_run(program, &input, 1, &output, 1, scratch, NULL))) return 1;
    printf("%s[%d]:", picohlo_array_type(picohlo_output_info(program, 0)), (int)y_dims.sizes[0]);
    for (int i = 0; i < y_dims.sizes[0]; ++i) printf(" %g", (double)y[i]);
    printf("\n");
  }
  return 0;
}
