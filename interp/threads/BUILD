load("//tools/bazel:defs.bzl", "picohlo_host_library", "picohlo_test")

# Not part of the library proper: starting a thread uses the heap.
picohlo_host_library(
    name = "threads",
    srcs = ["thread_pool.cc"],
    hdrs = ["thread_pool.h"],
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        ":waiting_room",
        "//interp/api",
    ],
)

picohlo_host_library(
    name = "waiting_room",
    hdrs = ["waiting_room.h"],
    visibility = ["//tools/bazel:above_interp"],
)

picohlo_test(
    name = "threads_test",
    srcs = ["thread_pool_test.cc"],
    deps = [":threads"],
)
