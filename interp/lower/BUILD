load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//tools/bazel:above_interp"])

# The interface alone, for kernel families.
picohlo_library(
    name = "lowering",
    hdrs = [
        "lower.h",
        "lowering.h",
    ],
    deps = [
        "//hlo/ir",
        "//interp/api",
        "//interp/kernels/simd:isa",
        "//interp/runtime:frame",
        "//interp/runtime:program",
    ],
)

picohlo_library(
    name = "lower",
    srcs = [
        "control_flow.cc",
        "lower.cc",
        "lowerer.cc",
        "lowerer.h",
        "movement.cc",
        "reductions.cc",
        "rule_interface.cc",
        "views.cc",
    ],
    hdrs = ["lower.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":lowering",
        "//interp/kernels/loop",
        "//interp/lower/fusion",
        "//interp/lower/schedule",
    ],
)
