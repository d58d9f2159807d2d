load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

exports_files(["MODULE.bazel"])

picohlo_library(
    name = "version",
    hdrs = ["picohlo_version.h"],
    visibility = ["//visibility:public"],
)

# LoadImage() and Program, with no compiler and no kernel.
picohlo_library(
    name = "runtime",
    srcs = ["picohlo_runtime.cc"],
    hdrs = ["picohlo_runtime.hpp"],
    visibility = ["//visibility:public"],
    deps = [
        ":version",
        "//hlo/base",
        "//interp/api",
        "//interp/runtime:program",
        "//interp/runtime:stored_file",
    ],
)

# The kernels that an image can name. A link keeps only those that it refers to.
alias(
    name = "all_kernels",
    actual = "//interp/kernels:catalog",
    visibility = ["//visibility:public"],
)

# The part of a stored file that only the compiler reads.
picohlo_library(
    name = "source",
    srcs = ["picohlo_source.cc"],
    hdrs = [
        "picohlo.hpp",
        "picohlo_source.h",
    ],
    visibility = ["//tools/bazel:project"],
    deps = [
        ":runtime",
        "//interp/lower",
        "//interp/lower:file_writer",
        "//interp/runtime:stored_file",
        "//passes/bounding",
        "//passes/dynamic:options",
        "//passes/refinement",
        "//sharding/layout",
    ],
)

# Compile() with every pass and kernel.
picohlo_library(
    name = "picohlo",
    srcs = [
        "picohlo.cc",
        "picohlo_file.cc",
        "picohlo_partition.cc",
        "picohlo_stages.h",
    ],
    hdrs = ["picohlo.hpp"],
    visibility = ["//visibility:public"],
    deps = [
        ":all_kernels",
        ":runtime",
        ":source",
        "//hlo/base",
        "//hlo/ir",
        "//hlo/shapes:verifier",
        "//hlo/stablehlo:importer",
        "//hlo/text:parser",
        "//interp/kernels:families",
        "//interp/lower",
        "//interp/lower:file_writer",
        "//interp/runtime:overlap",
        "//interp/runtime:program",
        "//passes:algebraic_simplification",
        "//passes:batch_norm_expansion",
        "//passes:bind_weights",
        "//passes:cse",
        "//passes:dce",
        "//passes:feed_forward_splitting",
        "//passes:identity_calls",
        "//passes:inlining",
        "//passes:pipeline",
        "//passes:ragged_dot_expansion",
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

# The part of the C API that loads an image and runs it.
picohlo_library(
    name = "c_runtime",
    srcs = ["picohlo_c_runtime.cc"],
    hdrs = [
        "picohlo.h",
        "picohlo_c.h",
    ],
    copts = ["-fno-strict-aliasing"],
    visibility = ["//visibility:public"],
    deps = [
        ":runtime",
        ":version",
        "//interp/api",
        "//interp/runtime:overlap",
    ],
)

# The whole C API.
picohlo_library(
    name = "c_api",
    srcs = ["picohlo_c.cc"],
    hdrs = ["picohlo.h"],
    copts = ["-fno-strict-aliasing"],
    visibility = ["//visibility:public"],
    deps = [
        ":c_runtime",
        ":picohlo",
        "//interp/lapack",
        "//interp/runtime:overlap",
    ],
)

picohlo_test(
    name = "c_api_test",
    srcs = ["picohlo_c_test.cc"],
    deps = [":c_api"],
)

picohlo_test(
    name = "file_test",
    srcs = ["picohlo_file_test.cc"],
    deps = [
        ":c_api",
        ":picohlo",
        "//interp/runtime:program",
        "//interp/runtime:stored_file",
        "//tools/testing:arenas",
    ],
)
