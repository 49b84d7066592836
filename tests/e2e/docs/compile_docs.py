#!/usr/bin/env python3
"""Compile the C++ in the manual.

A page's ```cpp blocks are joined, in order, into one file, which may have several `main` functions.
Comments, which readers do not see, adjust that:

    <!-- from PATH -->       the next block is a quotation: it must appear in that file, indentation aside
    <!-- not compiled -->    the next block is meant to be wrong or foreign
    <!-- windows -->         the next block stands alone, and is compiled with MinGW
    <!-- cpp CODE -->        code to join in at this point, such as an include or a brace; may span lines
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
INCLUDES = [folder for folder in (*ROOT.glob("*/include"), *ROOT.glob("*/*/include")) if ROOT / "build" not in folder.parents]
NATIVE = (os.environ.get("CXX", "c++"), "-I/usr/include/SDL2")
MINGW = ("x86_64-w64-mingw32-g++-posix", "-idirafter", "/usr/include")  # For cereal.
PIECE = re.compile(
    r"<!-- cpp\b(?P<hidden>.*?)-->"
    r"|(?:<!-- (?:from (?P<source>\S+)|(?P<skipped>not compiled)|(?P<windows>windows)) -->\s*)?```(?:cpp|c\+\+)\n(?P<shown>.*?)```",
    re.DOTALL,
)


def unindented(code: str) -> str:
    return "\n".join(line.strip() for line in code.splitlines())


def extract(page: Path) -> tuple[str, list[str]]:
    """Return the page's code, with #line marks that point errors at the page, and what is wrong with the rest."""
    text = page.read_text(encoding="utf-8")
    pieces, problems = [], []
    for piece in PIECE.finditer(text):
        kind = "hidden" if piece["shown"] is None else "shown"
        line = text.count("\n", 0, piece.start(kind)) + 1
        if piece["source"]:
            if unindented(piece["shown"]) not in unindented((ROOT / piece["source"]).read_text(encoding="utf-8")):
                problems.append(f"{page}:{line}: this block is not in {piece['source']}")
        elif not piece["skipped"]:
            code = piece[kind].replace("int main(", f"int main_at_line_{line}(")
            code = f'#line {line} "{page.as_posix()}"\n{code}\n'
            if not piece["windows"]:
                pieces.append(code)
            elif errors := compiler_errors(code, MINGW):
                problems.append(errors)
    return "".join(pieces), problems


def compiler_errors(code: str, compiler: Sequence[str] = NATIVE) -> str:
    """Return what the compiler says against the code: nothing if it compiles."""
    command = [*compiler, "-std=c++23", "-fsyntax-only", "-w", "-x", "c++", "-"]
    command += [f"-I{folder}" for folder in (*INCLUDES, ROOT / "tests")]
    done = subprocess.run(command, input=code, capture_output=True, encoding="utf-8", check=False)
    return "" if done.returncode == 0 else done.stderr or f"{command[0]} failed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, help="default: README.md and docs/*.md")
    failed = False
    for page in parser.parse_args().pages or [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        code, problems = extract(page)
        if code and (errors := compiler_errors(code)):
            problems.append(errors)
        print("\n".join(problems) or f"{page}: ok", flush=True)
        failed = failed or bool(problems)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
