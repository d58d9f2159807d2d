load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "scalar",
    hdrs = ["scalar.h"],
)

picohlo_library(
    name = "matrices",
    srcs = [
        "matrix.cc",
        "triangular.cc",
        "vectors.cc",
    ],
    hdrs = [
        "matrix.h",
        "triangular.h",
        "vectors.h",
    ],
    visibility = ["//interp/lapack:__pkg__"],
    deps = [
        ":scalar",
        "//hlo/types",
        "//interp/kernels:sum_order",
        "@eigen",
    ],
)

picohlo_library(
    name = "kernels",
    srcs = [
        "fft_kernel.cc",
        "fourier.cc",
        "triangular_kernels.cc",
    ],
    hdrs = [
        "fft_kernel.h",
        "fourier.h",
        "triangular_kernels.h",
    ],
    deps = [
        ":matrices",
        ":scalar",
        "//hlo/base",
        "//interp/runtime:frame",
    ],
)

picohlo_library(
    name = "family",
    srcs = ["family.cc"],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":kernels",
        "//hlo/ir",
        "//interp/kernels:families",
        "//interp/lower:lowering",
    ],
)

picohlo_test(
    name = "linalg_test",
    srcs = ["linalg_test.cc"],
    deps = ["//tools/testing:engines"],
)
