// Measures the limits that no kernel can pass on this machine.
#ifndef PICOHLO_TOOLS_CLI_MACHINE_H_
#define PICOHLO_TOOLS_CLI_MACHINE_H_

#include "interp/api/run_options.h"

namespace picohlo::cli {

// Of f32 multiply-adds, two operations each, in the instruction set that the kernels use.
double MeasurePeakGflops(ParallelFor threads, int thread_count);

// Gigabytes read plus gigabytes written each second, in a copy too large for the caches.
double MeasureMemoryBandwidth(ParallelFor threads, int thread_count);

}  // namespace picohlo::cli

#endif  // PICOHLO_TOOLS_CLI_MACHINE_H_
