load("//tools/bazel:defs.bzl", "picohlo_library")

_TILE = [
    "//interp/kernels/tile:interface",
    "//interp/kernels/tile:scalar",
    "//interp/kernels/tile:vector",
]

# The kernel families, which families.h describes. These are defined in families/.
[picohlo_library(
    name = name,
    srcs = ["families/%s.cc" % name],
    hdrs = ["families.h"],
    visibility = ["//visibility:public"],
    deps = deps + ["//interp/lower:kernel_family"],
) for name, deps in {
    "complex": _TILE,
    "convert": _TILE,
    "convert_any": _TILE,
    "f32": _TILE,
    "f32_math": _TILE,
    "f32_rare_math": _TILE,
    "f64": _TILE,
    "int32": _TILE,
    "int64": _TILE,
}.items()]

# And these beside their rules.
[picohlo_library(
    name = name,
    hdrs = ["families.h"],
    visibility = ["//visibility:public"],
    deps = [rules],
) for name, rules in {
    "collectives": "//interp/lower/collective",
    "attention": "//interp/kernels/transformer:attention",
    "cumulative": "//interp/lower:cumulative",
    "dynamic": "//interp/lower/dynamic",
    "f32_products": "//interp/lower/contraction:f32_products",
    "f64_products": "//interp/lower/contraction:f64_products",
    "general_products": "//interp/lower/contraction:general_products",
    "int8_products": "//interp/lower/contraction:int8_products",
    "matmul": "//interp/lower/contraction:matmul",
    "narrow_products": "//interp/lower/contraction:narrow_products",
    "winograd": "//interp/lower/contraction:winograd",
    "gelu": "//interp/kernels/transformer:gelu",
    "host": "//interp/lower/host",
    "image": "//interp/kernels/image:family",
    "indexing": "//interp/lower/indexing",
    "linalg": "//interp/lower/linalg",
    "random": "//interp/lower/random",
    "small_arrays": "//interp/lower/small",
    "sorting": "//interp/lower/sorting",
    "unranked": "//interp/lower:unranked",
}.items()]

picohlo_library(
    name = "families",
    hdrs = ["families.h"],
    visibility = ["//tools/bazel:above_interp"],
    deps = ["//interp/lower:kernel_family"],
)

picohlo_library(
    name = "sum_order",
    hdrs = ["sum_order.h"],
    visibility = ["//interp:__subpackages__"],
)
