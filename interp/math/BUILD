load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//tools/bazel:above_interp"])

picohlo_library(
    name = "series",
    hdrs = ["series.h"],
    visibility = ["//visibility:private"],
)

picohlo_library(
    name = "large_angle",
    srcs = ["large_angle.cc"],
    hdrs = ["large_angle.h"],
    visibility = ["//visibility:private"],
    deps = [":series"],
)

picohlo_library(
    name = "vector_math",
    hdrs = ["vector_math.h"],
    deps = [
        ":large_angle",
        "//interp/kernels/simd:batch",
        "//interp/kernels/simd:vec",
        "//interp/kernels/simd:vec_float",
    ],
)

picohlo_library(
    name = "scalar",
    srcs = [
        "complex.cc",
        "f32_by_double.cc",
        "f32_by_vector.cc",
        "f64.cc",
        "reduce_precision.cc",
    ],
    hdrs = ["scalar.h"],
    copts = ["-Wno-ignored-attributes"],
    deps = [
        ":large_angle",
        ":series",
        ":vector_math",
    ],
)
