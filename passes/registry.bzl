"""Makes a table of passes, whose targets cannot differ from what it links."""

load("//tools/bazel:defs.bzl", "picohlo_library")

_SOURCE = """// Written by pass_registry() in {package}/BUILD.
{includes}
namespace picohlo {{
constexpr Pass kPasses[] = {{{passes}}};
constexpr PassLink kLinks[] = {{{links}}};
PassRegistry {function}() {{ return {{kPasses, kLinks}}; }}
}}  // namespace picohlo
"""

def registered_pass(constant, target, header = None):
    """A row of a registry.

    Args:
      constant: a C++ constant expression of type Pass.
      target: the absolute label of the library that has it.
      header: the file that declares it, if that is not named after the target.

    Returns:
      An item for the `passes` of pass_registry().
    """
    label = Label(target)
    return struct(
        constant = constant,
        target = target,
        header = label.package + "/" + (header or label.name + ".h"),
    )

def pass_registry(name, hdr, function, passes, deps, **kwargs):
    """A library that links some passes, and lists them.

    Args:
      name: the target.
      hdr: the header that declares `PassRegistry function()`.
      function: the function to define.
      passes: rows from registered_pass(), sorted by the passes' names.
      deps: the dependencies of `hdr`.
      **kwargs: for the target `name`.
    """
    headers = [native.package_name() + "/" + hdr] + [row.header for row in passes]
    source = _SOURCE.format(
        package = native.package_name(),
        includes = "".join(['#include "%s"\n' % header for header in headers]),
        passes = ", ".join([row.constant for row in passes]),
        links = ", ".join(['{"%s", "%s"}' % (row.target, row.constant) for row in passes]),
        function = function,
    )
    native.genrule(
        name = name + "_source",
        outs = [name + "_rows.cc"],
        cmd = "cat > $@ <<'END'\n" + source + "END\n",
        visibility = ["//visibility:private"],
    )
    picohlo_library(
        name = name,
        srcs = [name + "_rows.cc"],
        hdrs = [hdr],
        deps = deps + {row.target: None for row in passes}.keys(),
        **kwargs
    )
