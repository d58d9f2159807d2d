load("//tools/bazel:defs.bzl", "picohlo_library")
load(":defs.bzl", "picohlo_board_test")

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

picohlo_board_test(
    name = "word_size_test",
    srcs = ["word_size_test.cc"],
    deps = [
        "//hlo/text:parser",
        "//interp/kernels:f32",
        "//interp/kernels:f32_products",
        "//interp/kernels:general_products",
        "//interp/lower",
    ],
)

picohlo_board_test(
    name = "recompile",
    srcs = ["recompile.cc"],
    stack_bytes = 262144,
    tags = ["manual"],
    whole_board = True,
    deps = [
        "//:picohlo",
        "//interp/lapack",
        "//interp/runtime:stored_file",
    ],
)
