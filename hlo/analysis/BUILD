load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

# Questions about the IR that passes and lowering share. The reference evaluator answers its own.
picohlo_library(
    name = "analysis",
    hdrs = [
        "dimensions.h",
        "loops.h",
        "reducers.h",
    ],
    visibility = [
        "//hlo:__subpackages__",
        "//tools/bazel:above_interp",
        "//tools/bazel:above_passes",
    ],
    deps = ["//hlo/ir"],
)

picohlo_test(
    name = "analysis_test",
    srcs = ["analysis_test.cc"],
    deps = [
        ":analysis",
        "//hlo/text:parser",
        "//tools/testing:arenas",
    ],
)
