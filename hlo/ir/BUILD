load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

package(default_visibility = ["//visibility:public"])

# The op and attribute tables alone, for code that names ops but sees no instructions.
picohlo_library(
    name = "ops",
    srcs = [
        "attribute.cc",
        "opcode.cc",
    ],
    hdrs = [
        "attribute.h",
        "opcode.h",
    ],
    textual_hdrs = ["op_table.inc"],
    visibility = ["//tools/bazel:project"],
    deps = [
        "//hlo/base",
        "//hlo/types",
    ],
)

picohlo_library(
    name = "ir",
    srcs = [
        "computation.cc",
        "instruction.cc",
        "module.cc",
    ],
    hdrs = [
        "computation.h",
        "instruction.h",
        "intrusive_list.h",
        "module.h",
    ],
    deps = [
        ":ops",
        "//hlo/base",
        "//hlo/types",
    ],
)

picohlo_library(
    name = "attention",
    srcs = ["attention.cc"],
    hdrs = ["attention.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        "//hlo/base",
        "//hlo/types",
    ],
)

picohlo_library(
    name = "linear_algebra_calls",
    hdrs = ["linear_algebra_calls.h"],
    visibility = ["//tools/bazel:project"],
)

picohlo_library(
    name = "dequantize",
    hdrs = ["dequantize.h"],
    visibility = ["//tools/bazel:project"],
    deps = [":ir"],
)

picohlo_library(
    name = "quantized",
    hdrs = ["quantized.h"],
    visibility = ["//tools/bazel:project"],
    deps = [":ops"],
)

picohlo_library(
    name = "ragged_dot",
    srcs = ["ragged_dot.cc"],
    hdrs = ["ragged_dot.h"],
    visibility = ["//tools/bazel:project"],
    deps = [
        ":ir",
        "//hlo/base",
    ],
)

picohlo_test(
    name = "ir_test",
    srcs = ["ir_test.cc"],
    deps = [
        ":ir",
        "//tools/testing:arenas",
    ],
)
