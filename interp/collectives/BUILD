load("//tools/bazel:defs.bzl", "picohlo_host_library")

# Implementations of interp/api/collectives.h. They use the heap, so are not in the library proper.
picohlo_host_library(
    name = "threads",
    srcs = ["thread_collectives.cc"],
    hdrs = ["thread_collectives.h"],
    linkopts = ["-pthread"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//interp/api",
        "//interp/api:collectives",
        "//interp/threads:waiting_room",
    ],
)

# Where MPI is not installed, wildcards skip this and all that depends on it.
picohlo_host_library(
    name = "mpi",
    srcs = ["mpi_collectives.cc"],
    hdrs = ["mpi_collectives.h"],
    # MPI's C++ bindings are a library of their own.
    defines = ["OMPI_SKIP_MPICXX"],
    visibility = ["//visibility:public"],
    deps = [
        "//hlo/base",
        "//interp/api",
        "//interp/api:collectives",
        "@mpi//:lib",
    ],
)
