load("//tools/bazel:defs.bzl", "picohlo_library")

# Compile() with every pass and kernel.
picohlo_library(
    name = "picohlo",
    srcs = ["picohlo.cc"],
    hdrs = ["picohlo.hpp"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//hlo/ir",
        "//hlo/shapes:verifier",
        "//hlo/text:parser",
        "//interp/kernels/contraction:families",
        "//interp/kernels/dynamic:family",
        "//interp/kernels/host:family",
        "//interp/kernels/indexing:family",
        "//interp/kernels/linalg:family",
        "//interp/kernels/random:family",
        "//interp/kernels/sorting:family",
        "//interp/lower",
        "//interp/runtime:program",
        "//passes:bind_weights",
        "//passes:mark_dynamic",
        "//passes:pipeline",
        "//passes:standard",
        "//passes/dynamic:bind_sizes",
        "//passes/dynamic:dimension_simplifier",
        "//passes/dynamic:options",
        "//passes/dynamic:padder",
        "//passes/unranked:clustering",
        "//passes/unranked:specialization",
    ],
)
