"""The headers that the manual and the examples use compile after system headers that define common words as macros."""

import re
import unittest

from compile_docs import MINGW, ROOT, compiler_errors

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.?pp")]
HEADERS = sorted({name for page in PAGES for name in re.findall(r"<(instep/\S+\.hpp)>", page.read_text("utf-8"))})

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
