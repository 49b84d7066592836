"""The public headers are few, are those of the reference page, and compile alone and after system headers' macros."""

import re
import unittest
from concurrent.futures import ThreadPoolExecutor

from compile_docs import INCLUDES, MINGW, ROOT, compiler_errors

INSTALLED = {
    path.relative_to(folder).as_posix(): path
    for folder in INCLUDES
    if ROOT / "arena" not in folder.parents
    for path in folder.rglob("*.hpp")
}
HEADERS = sorted(name for name in INSTALLED if "/detail/" not in name)


def named_in(*files):
    return {name for file in files for name in re.findall(r"<(instep/\w+/[\w/]+\.hpp)>", file.read_text("utf-8"))}


# MinGW's windows.h leaves these out of C++, and Microsoft's does not. Microsoft's standard library copes with them
# and MinGW's does not, so that is included first.
MICROSOFT_SDK = """
#include <bits/stdc++.h>
#include <windows.h>
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
"""
XLIB = "#include <X11/Xlib.h>\n#include <X11/Xutil.h>\n"


def includes(without):
    return "".join(f"#include <{header}>\n" for header in HEADERS if without not in header)


class Boundary(unittest.TestCase):
    def test_the_reference_lists_each_public_header_and_they_are_at_most_45(self):
        self.assertEqual(sorted(named_in(ROOT / "docs/reference.md")), HEADERS)
        self.assertLessEqual(len(HEADERS), 45)

    def test_the_manual_the_examples_and_arena_use_only_public_headers(self):
        files = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.?pp"), *ROOT.glob("arena/**/*.?pp")]
        self.assertLessEqual({name for name in named_in(*files) if "/arena" not in name}, set(HEADERS))

    def test_a_header_under_detail_is_there_because_a_public_one_needs_it(self):
        needed = set(HEADERS)
        while (more := named_in(*(INSTALLED[name] for name in needed))) - needed:
            needed |= more
        self.assertEqual(needed, set(INSTALLED))

    def test_installed_headers_need_no_library_but_cereal(self):
        for name, path in INSTALLED.items():
            for included in re.findall(r"#include (\S+)", path.read_text("utf-8")):
                self.assertRegex(included, r"<(\w+|instep/.*|cereal/.*|SDL\w*\.h)>", name)

    def test_each_public_header_compiles_alone(self):
        with ThreadPoolExecutor(2) as pool:
            errors = pool.map(lambda header: compiler_errors(f"#include <{header}>"), HEADERS)
        self.assertEqual("".join(errors), "")


class Macros(unittest.TestCase):
    def expect_to_compile(self, *code_and_compiler):
        errors = compiler_errors(*code_and_compiler)
        self.assertFalse(errors, "\n" + errors[:4000])

    def test_after_the_macros_of_the_windows_sdk(self):
        self.expect_to_compile(MICROSOFT_SDK + includes(without="sdl_keys"), MINGW)

    def test_after_xlib(self):
        both_names = "Status theirs = Success; instep::Status ours = instep::Status::playing;"
        self.expect_to_compile(XLIB + includes(without="win32_keys") + both_names)

    def test_the_macros_break_code_that_does_not_allow_for_them(self):
        self.assertIn("error", compiler_errors(MICROSOFT_SDK + "int least = std::min(1, 2);", MINGW))
        self.assertIn("error", compiler_errors(XLIB + "struct None {};"))
