load("//tools/bazel:defs.bzl", "picohlo_host_library")

picohlo_host_library(
    name = "arrays",
    srcs = [
        "compare.cc",
        "seeded.cc",
    ],
    hdrs = [
        "compare.h",
        "random.h",
        "seeded.h",
    ],
    visibility = ["//tools/bazel:project"],
    deps = [
        "//hlo/base",
        "//hlo/ir",
        "//hlo/types",
    ],
)
