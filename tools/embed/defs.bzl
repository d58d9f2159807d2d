"""Puts a model in a program's read-only data."""

load("@rules_cc//cc:defs.bzl", "cc_library")

def picohlo_embed(name, files, **kwargs):
    """A library with the one header `name`.h, in which each file is a constant.

    Args:
      name: the target, and the header's stem.
      files: a label for each constant's name. A .npz becomes an array of picohlo::InputArray,
        and any other file a std::string_view.
      **kwargs: for the cc_library.
    """
    tool = Label("//tools/embed")
    words = ["%s $(location %s)" % pair for pair in files.items()]
    native.genrule(
        name = name + "_header",
        srcs = files.values(),
        outs = [name + ".h"],
        cmd = "$(location %s) %s > $@" % (tool, " ".join(words)),
        tools = [tool],
    )
    cc_library(name = name, hdrs = [name + ".h"], deps = [Label("//interp/api")], **kwargs)
