load("//tools/bazel:defs.bzl", "picohlo_library")

picohlo_library(
    name = "mesh",
    srcs = [
        "mesh.cc",
        "tiling.cc",
    ],
    hdrs = [
        "mesh.h",
        "tiling.h",
    ],
    visibility = ["//sharding:__subpackages__"],
    deps = [
        "//hlo/base",
        "//hlo/sharding",
        "//hlo/types",
    ],
)
