load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "schedule",
    srcs = [
        "buffer.cc",
        "constants.cc",
        "finish.cc",
        "schedule.cc",
    ],
    hdrs = [
        "buffer.h",
        "constants.h",
        "schedule.h",
    ],
    visibility = ["//interp/lower:__subpackages__"],
    deps = [
        "//interp/kernels/loop",
        "//interp/lower:lowering",
        "//interp/plan:offsets",
        "//interp/weights:weight_store",
    ],
)
