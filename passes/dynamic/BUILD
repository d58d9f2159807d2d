load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//visibility:public"])

picohlo_library(
    name = "options",
    hdrs = ["options.h"],
)

picohlo_library(
    name = "dimension_sizes",
    srcs = ["dimension_sizes.cc"],
    hdrs = ["dimension_sizes.h"],
    visibility = ["//tools/bazel:above_passes"],
    deps = ["//hlo/ir"],
)

picohlo_library(
    name = "bind_sizes",
    srcs = ["bind_sizes.cc"],
    hdrs = ["bind_sizes.h"],
    deps = [
        ":options",
        "//hlo/ir",
        "//passes/dynamic/support",
    ],
)

picohlo_library(
    name = "dimension_inference",
    srcs = ["dimension_inference.cc"] + glob(["inference/*"]),
    hdrs = ["dimension_inference.h"],
    deps = [
        ":dimension_sizes",
        ":options",
        "//hlo/analysis",
        "//hlo/build:builder",
        "//hlo/clone",
        "//hlo/clone:instruction_map",
        "//hlo/dynamic:size_calls",
        "//hlo/text:write_text",
        "//passes:batch_norm_expansion",
        "//passes/dynamic/support",
    ],
)

picohlo_library(
    name = "padder",
    srcs = ["padder.cc"] + glob(["rewrites/*"]),
    hdrs = ["padder.h"],
    deps = [
        ":dimension_inference",
        "//hlo/analysis",
        "//hlo/clone",
        "//hlo/clone:instruction_map",
        "//hlo/dynamic:size_calls",
        "//passes:dce",
        "//passes:pass",
        "//passes/dynamic/support",
    ],
)

picohlo_library(
    name = "dimension_simplifier",
    srcs = ["dimension_simplifier.cc"],
    hdrs = ["dimension_simplifier.h"],
    deps = [
        "//passes:pass",
        "//passes/support:rewriter",
    ],
)

picohlo_library(
    name = "tensorflow_idioms",
    srcs = ["tensorflow_idioms.cc"],
    hdrs = ["tensorflow_idioms.h"],
    deps = [
        "//hlo/build:builder",
        "//passes:pass",
    ],
)
