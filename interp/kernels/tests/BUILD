load("//tools/bazel:defs.bzl", "picohlo_test")

picohlo_test(
    name = "families_test",
    srcs = ["families_test.cc"],
    deps = [
        "//hlo/text:parser",
        "//interp/kernels:complex",
        "//interp/kernels:convert",
        "//interp/kernels:convert_any",
        "//interp/kernels:f32",
        "//interp/kernels:f32_math",
        "//interp/kernels:f32_products",
        "//interp/kernels:f32_rare_math",
        "//interp/kernels:f64",
        "//interp/kernels:f64_products",
        "//interp/kernels:general_products",
        "//interp/kernels:int32",
        "//interp/kernels:int64",
        "//interp/kernels:int8_products",
        "//interp/kernels:linalg",
        "//interp/kernels:narrow_products",
        "//interp/kernels:random",
        "//interp/kernels:sorting",
        "//interp/lower",
        "//tools/testing:arenas",
    ],
)
