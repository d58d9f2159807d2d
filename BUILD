load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

exports_files(["MODULE.bazel"])

picohlo_library(
    name = "version",
    hdrs = ["picohlo_version.h"],
    visibility = ["//visibility:public"],
)

# Compile() with every pass and kernel.
picohlo_library(
    name = "picohlo",
    srcs = [
        "picohlo.cc",
        "picohlo_partition.cc",
    ],
    hdrs = ["picohlo.hpp"],
    visibility = ["//visibility:public"],
    deps = [
        ":version",
        "//hlo/base",
        "//hlo/ir",
        "//hlo/shapes:verifier",
        "//hlo/stablehlo:importer",
        "//hlo/text:parser",
        "//interp/kernels:attention",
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
        "//interp/kernels:gelu",
        "//interp/kernels:general_products",
        "//interp/kernels:host",
        "//interp/kernels:image",
        "//interp/kernels:indexing",
        "//interp/kernels:int32",
        "//interp/kernels:int64",
        "//interp/kernels:int8_products",
        "//interp/kernels:linalg",
        "//interp/kernels:matmul",
        "//interp/kernels:narrow_products",
        "//interp/kernels:random",
        "//interp/kernels:small_arrays",
        "//interp/kernels:sorting",
        "//interp/kernels:unranked",
        "//interp/kernels:winograd",
        "//interp/lower",
        "//interp/runtime:program",
        "//passes:algebraic_simplification",
        "//passes:batch_norm_expansion",
        "//passes:bind_weights",
        "//passes:cse",
        "//passes:dce",
        "//passes:feed_forward_splitting",
        "//passes:inlining",
        "//passes:pipeline",
        "//passes:standard",
        "//passes:tuple_simplification",
        "//passes/bounding",
        "//passes/dynamic:bind_sizes",
        "//passes/dynamic:dimension_simplifier",
        "//passes/dynamic:options",
        "//passes/dynamic:padder",
        "//passes/dynamic:tensorflow_idioms",
        "//passes/refinement",
        "//passes/unranked:clustering",
        "//passes/unranked:specialization",
        "//sharding:annotations",
        "//sharding:bind_partition",
        "//sharding/layout",
        "//sharding/partition",
        "//sharding/shardy",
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
        ":version",
        "//interp/api",
        "//interp/lapack",
        "//interp/runtime:overlap",
    ],
)

picohlo_test(
    name = "c_api_test",
    srcs = ["picohlo_c_test.cc"],
    deps = [":c_api"],
)
