load("//tools/bazel:defs.bzl", "picohlo_binary", "picohlo_host_library", "picohlo_test")

package(default_testonly = True)

picohlo_host_library(
    name = "chains",
    srcs = ["chains.cc"],
    hdrs = ["chains.h"],
    linkopts = ["-pthread"],
    deps = [
        "//:picohlo",
        "//hlo/text:parser",
        "//interp/reference:evaluator",
        "//tools/testing:arenas",
    ],
)

picohlo_binary(
    name = "chains_benchmark",
    srcs = ["chains_benchmark.cc"],
    deps = [":chains"],
)

# A sanitizer's frames and shadow memory are over these bounds on their own.
picohlo_test(
    name = "bounds_test",
    srcs = [
        "allocation_test.cc",
        "chains_test.cc",
        "limits_test.cc",
    ],
    data = ["//tools:picohlo"],
    tags = ["no-sanitizer"],
    deps = [
        ":chains",
        "//:picohlo",
        "//hlo/base",
        "//hlo/text:parser",
        "//tools/testing:arenas",
    ],
)

picohlo_test(
    name = "long_lists_test",
    srcs = ["long_lists_test.cc"],
    deps = [
        "//hlo/stablehlo:importer",
        "//hlo/text:parser",
        "//passes/bounding",
        "//tools/testing:arenas",
    ],
)

picohlo_test(
    name = "threads_test",
    srcs = ["threads_test.cc"],
    deps = [
        "//hlo/text:parser",
        "//interp/api",
        "//interp/kernels:convert",
        "//interp/kernels:f32",
        "//interp/kernels:f32_products",
        "//interp/kernels:int32",
        "//interp/lower",
        "//interp/threads",
        "//tools/testing:arenas",
    ],
)
