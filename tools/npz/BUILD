load("//tools/bazel:defs.bzl", "picohlo_host_library", "picohlo_test")

package(default_visibility = ["//tools/bazel:project"])

picohlo_host_library(
    name = "npz",
    srcs = [
        "npy.cc",
        "npz_reader.cc",
        "npz_writer.cc",
    ],
    hdrs = [
        "npy.h",
        "npz_reader.h",
        "npz_writer.h",
    ],
    deps = [
        "//hlo/base",
        "//hlo/types",
        "//sharding/layout",
        "//tools/files:write_file",
        "@libzip//:lib",
    ],
)

picohlo_test(
    name = "npz_test",
    srcs = ["npz_test.cc"],
    deps = [
        ":npz",
        "@libzip//:lib",
    ],
)
