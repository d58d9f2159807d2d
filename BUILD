load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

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
        "//interp/kernels:collectives",
        "//interp/kernels:complex",
        "//interp/kernels:convert",
        "//interp/kernels:convert_any",
        "//interp/kernels:dynamic",
        "//interp/kernels:f32",
        "//interp/kernels:f32_math",
        "//interp/kernels:f32_products",
        "//interp/kernels:f32_rare_math",
        "//interp/kernels:f64",
        "//interp/kernels:f64_products",
        "//interp/kernels:general_products",
        "//interp/kernels:host",
        "//interp/kernels:indexing",
        "//interp/kernels:int32",
        "//interp/kernels:int64",
        "//interp/kernels:int8_products",
        "//interp/kernels:linalg",
        "//interp/kernels:narrow_products",
        "//interp/kernels:random",
        "//interp/kernels:sorting",
        "//interp/kernels:unranked",
        "//interp/kernels:winograd",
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

# The same for C.
picohlo_library(
    name = "c_api",
    srcs = ["picohlo_c.cc"],
    hdrs = ["picohlo.h"],
    copts = ["-fno-strict-aliasing"],
    visibility = ["//visibility:public"],
    deps = [
        ":picohlo",
        "//interp/api",
        "//interp/lapack",
    ],
)

picohlo_test(
    name = "c_api_test",
    srcs = ["picohlo_c_test.cc"],
    deps = [":c_api"],
)
