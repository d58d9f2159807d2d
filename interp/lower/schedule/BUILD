load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "schedule",
    srcs = [
        "buffer.cc",
        "constants.cc",
        "finish.cc",
        "image_writer.cc",
        "kernel_family.cc",
        "schedule.cc",
    ],
    hdrs = [
        "buffer.h",
        "constants.h",
        "image_writer.h",
        "kernel_family.h",
        "options.h",
        "schedule.h",
    ],
    textual_hdrs = ["families.inc"],
    visibility = [
        "//interp/kernels:__pkg__",
        "//interp/lower:__subpackages__",
    ],
    deps = [
        "//hlo/ir",
        "//interp/api",
        "//interp/kernels/loop",
        "//interp/plan:offsets",
        "//interp/runtime:program",
        "//interp/weights:weight_store",
    ],
)
