load("//tools/bazel:defs.bzl", "picohlo_library")

package(default_visibility = ["//visibility:public"])

picohlo_library(
    name = "clustering",
    srcs = ["clustering.cc"],
    hdrs = ["clustering.h"],
    deps = [
        "//hlo/build:builder",
        "//hlo/types:broadcast",
        "//passes:pass",
    ],
)

picohlo_library(
    name = "specialization",
    srcs = ["specialization.cc"],
    hdrs = ["specialization.h"],
    deps = [
        "//hlo/build:builder",
        "//hlo/types:broadcast",
        "//passes:pass",
    ],
)
