// Every kernel that an image can import.
#ifndef PICOHLO_INTERP_KERNELS_CATALOG_CATALOG_H_
#define PICOHLO_INTERP_KERNELS_CATALOG_CATALOG_H_

// A build that lists only an image's kernels gets their declarations from here.
#include "hlo/base/list.h"
#include "interp/kernels/collective/kernels.h"
#include "interp/kernels/dynamic/kernels.h"
#include "interp/kernels/host/kernels.h"
#include "interp/kernels/image/kernels.h"
#include "interp/kernels/image/layer_group.h"
#include "interp/kernels/indexing/gather.h"
#include "interp/kernels/indexing/scatter.h"
#include "interp/kernels/indexing/select_and_scatter.h"
#include "interp/kernels/linalg/fft_kernel.h"
#include "interp/kernels/linalg/triangular_kernels.h"
#include "interp/kernels/loop/apply.h"
#include "interp/kernels/loop/control.h"
#include "interp/kernels/loop/loop.h"
#include "interp/kernels/loop/movement.h"
#include "interp/kernels/random/kernels.h"
#include "interp/kernels/small/machine.h"
#include "interp/kernels/sorting/sort.h"
#include "interp/kernels/sorting/top_k.h"
#include "interp/kernels/tile/kernels.h"
#include "interp/kernels/tile/register_chain.h"
#include "interp/kernels/transformer/attention.h"
#include "interp/kernels/transformer/gelu.h"
#include "interp/kernels/unranked/dispatch.h"
#include "interp/runtime/kernel.h"

namespace picohlo {

// Calling it links them all.
List<const Kernel*> AllKernels();

}  // namespace picohlo

#endif  // PICOHLO_INTERP_KERNELS_CATALOG_CATALOG_H_
