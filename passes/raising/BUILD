load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

picohlo_library(
    name = "outline",
    srcs = ["outline.cc"],
    hdrs = ["outline.h"],
    visibility = ["//visibility:private"],
    deps = ["//hlo/ir"],
)

picohlo_library(
    name = "epilogues",
    srcs = ["epilogues.cc"],
    hdrs = ["epilogues.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":outline",
        "//hlo/analysis:call_graph",
        "//hlo/analysis:epilogue",
        "//passes:pass",
    ],
)

picohlo_library(
    name = "layer_groups",
    srcs = ["layer_groups.cc"],
    hdrs = ["layer_groups.h"],
    visibility = ["//visibility:public"],
    deps = [
        ":outline",
        "//hlo/analysis:call_graph",
        "//hlo/analysis:epilogue",
        "//hlo/clone",
        "//passes:pass",
    ],
)

picohlo_test(
    name = "layers_test",
    srcs = [
        "epilogues_test.cc",
        "layer_groups_test.cc",
    ],
    deps = [
        ":epilogues",
        ":layer_groups",
        "//passes/tests:pass_test",
    ],
)
