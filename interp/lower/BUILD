load("//tools/bazel:defs.bzl", "picohlo_host_library", "picohlo_library", "picohlo_test")

package(default_visibility = ["//tools/bazel:above_interp"])

picohlo_library(
    name = "kernel_family",
    srcs = ["image_writer.cc"],
    hdrs = [
        "image_writer.h",
        "kernel_family.h",
    ],
    deps = [
        "//hlo/base",
        "//interp/runtime:image",
        "//interp/simd:isa",
    ],
)

# The interface alone, for kernel families.
picohlo_library(
    name = "lowering",
    hdrs = [
        "lower.h",
        "lowering.h",
    ],
    deps = [
        ":kernel_family",
        "//hlo/ir",
        "//interp/api",
        "//interp/runtime:frame",
        "//interp/runtime:program",
        "//interp/simd:isa",
    ],
)

picohlo_library(
    name = "lower",
    srcs = [
        "control_flow.cc",
        "demand_table.h",
        "lower.cc",
        "lowerer.cc",
        "lowerer.h",
        "missing_family.cc",
        "movement.cc",
        "reducers.cc",
        "reducers.h",
        "reductions.cc",
        "rule_interface.cc",
        "views.cc",
    ],
    hdrs = ["lower.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":lowering",
        "//hlo/analysis",
        "//hlo/clone:instruction_map",
        "//hlo/dynamic:size_calls",
        "//hlo/match",
        "//hlo/types:broadcast",
        "//interp/kernels:sum_order",
        "//interp/kernels/loop",
        "//interp/lower/fusion",
        "//interp/lower/schedule",
        "//interp/lower/tile:select",
    ],
)

picohlo_library(
    name = "file_writer",
    srcs = ["file_writer.cc"],
    hdrs = ["file_writer.h"],
    deps = [
        ":lowering",
        "//interp/runtime:stored_file",
    ],
)

# For the families that work inside the lowerer.
picohlo_library(
    name = "lowerer",
    hdrs = [
        "demand_table.h",
        "lowerer.h",
        "reducers.h",
    ],
    visibility = [":__subpackages__"],
    deps = [
        ":lower",
        ":lowering",
        "//interp/lower/fusion",
    ],
)

picohlo_host_library(
    name = "compiled",
    testonly = True,
    hdrs = ["compiled.h"],
    deps = [
        "//:picohlo",
        "//tools/testing:arenas",
    ],
)

picohlo_library(
    name = "cumulative",
    srcs = ["cumulative.cc"],
    deps = [
        ":lowerer",
        "//hlo/analysis",
        "//interp/kernels:families",
    ],
)

picohlo_library(
    name = "unranked",
    srcs = ["unranked.cc"],
    deps = [
        ":lowerer",
        "//hlo/types:broadcast",
        "//interp/kernels:families",
        "//interp/kernels/unranked:kernels",
        "//interp/lower/tile:select",
    ],
)

picohlo_test(
    name = "lower_test",
    srcs = [
        "extremes_test.cc",
        "fusion_test.cc",
        "memory_test.cc",
        "program_test.cc",
        "sums_test.cc",
        "unranked_test.cc",
    ],
    deps = [
        ":compiled",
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
