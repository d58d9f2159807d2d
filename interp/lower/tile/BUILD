load("//tools/bazel:defs.bzl", "picohlo_library", "picohlo_test")

_FAMILIES = [
    "complex",
    "convert",
    "convert_any",
    "f32",
    "f32_math",
    "f32_rare_math",
    "f64",
    "int32",
    "int64",
]

picohlo_library(
    name = "select",
    srcs = ["select.cc"],
    hdrs = ["select.h"],
    visibility = ["//interp:__subpackages__"],
    deps = [
        "//hlo/ir",
        "//interp/kernels/tile",
        "//interp/lower/schedule",
    ],
)

[picohlo_library(
    name = name,
    srcs = ["families/%s.cc" % name],
    visibility = ["//interp/kernels:__pkg__"],
    deps = [
        ":select",
        "//interp/kernels/tile",
        "//interp/lower/schedule",
    ],
) for name in _FAMILIES]

picohlo_library(
    name = "all_tile_ops",
    hdrs = ["all_tile_ops.h"],
    visibility = ["//tools/accuracy:__pkg__"],
    deps = _FAMILIES + [
        ":select",
        "//interp/lower/schedule",
    ],
)

picohlo_test(
    name = "tile_test",
    srcs = glob(["tests/*"]),
    deps = [
        ":all_tile_ops",
        "//hlo/text:parser",
        "//interp/kernels:small_arrays",
        "//interp/lower",
        "//interp/reference:evaluator",
        "//tools/arrays",
        "//tools/testing:arenas",
    ],
)
