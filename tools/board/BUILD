load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//tools/bazel:project"])

exports_files([
    "mps2.ld",
    "run_mps2.sh",
    "run_wasi.sh",
])

picohlo_library(
    name = "board",
    srcs = select({
        "@platforms//os:none": ["mps2.cc"],
        "//conditions:default": ["hosted.cc"],
    }),
    hdrs = ["board.h"],
    deps = ["//hlo/base"],
    alwayslink = True,
)
