load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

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
        "//interp/kernels:kernel_family",
        "//interp/kernels/simd:isa",
        "//interp/runtime:frame",
        "//interp/runtime:program",
    ],
)

picohlo_library(
    name = "lower",
    srcs = [
        "control_flow.cc",
        "demand.cc",
        "demand.h",
        "lower.cc",
        "lowerer.cc",
        "lowerer.h",
        "missing_family.cc",
        "movement.cc",
        "reductions.cc",
        "rule_interface.cc",
        "views.cc",
    ],
    hdrs = ["lower.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":lowering",
        "//hlo/clone:instruction_map",
        "//hlo/dynamic:size_calls",
        "//hlo/types:broadcast",
        "//interp/kernels/loop",
        "//interp/lower/fusion",
        "//interp/lower/schedule",
    ],
)

picohlo_library(
    name = "unranked",
    srcs = [
        "demand.h",
        "lowerer.h",
        "unranked.cc",
    ],
    deps = [
        ":lower",
        "//hlo/types:broadcast",
        "//interp/kernels:families",
        "//interp/kernels/unranked:kernels",
    ],
)

picohlo_test(
    name = "lower_test",
    srcs = [
        "compiled.h",
        "demand_test.cc",
        "extremes_test.cc",
        "fusion_test.cc",
        "memory_test.cc",
        "program_test.cc",
        "unranked_test.cc",
    ],
    deps = [
        "//:picohlo",
        "//hlo/text:parser",
        "//hlo/text:printer",
        "//hlo/types:broadcast",
        "//interp/kernels/unranked:kernels",
        "//interp/reference:evaluator",
        "//interp/weights:weight_store",
        "//passes:pipeline",
        "//passes/unranked:clustering",
        "//passes/unranked:specialization",
        "//tools/arrays",
        "//tools/testing:arenas",
        "//tools/testing:engines",
    ],
)
