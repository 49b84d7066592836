#!/usr/bin/env python3
"""Usage: scripts/lint_draws.py FILE...

Reports C++ expressions that draw twice from one generator in an order that the compiler chooses, such as
`place(rng.next(), rng.next())`. One build always chooses alike, so no check on one machine can find them.

A generator is anything whose name contains "rng". A draw is a call of one of its methods, or a call that is given it.
`NOLINT(two-draws)` on the line of the second draw silences the report.
"""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|\d[\w.']*|'(?:\\.|[^'\\\n])*'"""
    r"|\w+|&&|\|\||::|->|[=!<>]=|\S",
    re.DOTALL,
)
CLOSERS = {"(": ")", "[": "]", "{": "}"}
# C++ fixes the order of what stands on either side of these. `+=` and its kin end in the token `=`.
SEQUENCING = {";", "&&", "||", "?", ":", "="}
HEADINGS = {"if", "for", "while", "switch"}

# The line on which each generator is drawn from, by its name.
Draws = dict[str, int]


@dataclass
class Node:
    """A token, or an opening bracket with all that it encloses."""

    text: str
    line: int
    inside: list["Node"] = field(default_factory=list)


def parse(source: str) -> Node:
    open_nodes = [Node("{", 1)]
    line, counted = 1, 0
    for token in TOKEN.finditer(source):
        line += source.count("\n", counted, token.start())
        counted = token.start()
        node = Node(token.group(), line)
        if len(open_nodes) > 1 and node.text == CLOSERS[open_nodes[-1].text]:
            open_nodes.pop()
        elif not node.text.startswith(("//", "/*")):
            open_nodes[-1].inside.append(node)
            if node.text in CLOSERS:
                open_nodes.append(node)
    return open_nodes[0]


def split(nodes: list[Node], separators: set[str]) -> Iterator[list[Node]]:
    """Also splits after a statement's heading and after a block."""
    part: list[Node] = []
    for node in nodes:
        is_heading = node.text == "(" and bool(part) and part[-1].text in HEADINGS
        is_block = node.text == "{" and any(inner.text == ";" for inner in node.inside)
        if node.text not in separators:
            part.append(node)
        if node.text in separators or (";" in separators and (is_heading or is_block)):
            yield part
            part = []
    yield part


def generator_ending(nodes: list[Node]) -> str:
    """The generator that `nodes` end with, as in `step.rng()`, unless they declare it."""
    words = [node.text for node in nodes if node.text != "(" or node.inside]
    is_named = bool(words) and re.fullmatch(r"\w*rng\w*", words[-1]) is not None
    return words[-1] if is_named and words[-2:-1] not in (["&"], ["Rng"]) else ""


class Linter:
    def __init__(self) -> None:
        self.lines: set[int] = set()

    def unordered(self, operands: list[Draws]) -> Draws:
        all_draws: Draws = {}
        for draws in operands:
            self.lines.update(line for name, line in draws.items() if name in all_draws)
            all_draws.update(draws)
        return all_draws

    def expression(self, nodes: list[Node]) -> Draws:
        draws: Draws = {}
        for part in split(nodes, SEQUENCING):
            draws.update(self.unordered([self.brackets(part, index) for index, node in enumerate(part) if node.text in CLOSERS]))
        return draws

    def brackets(self, part: list[Node], index: int) -> Draws:
        node = part[index]
        arguments = list(split(node.inside, {","}))
        each = [self.expression(argument) for argument in arguments]
        if node.text == "{":  # A braced list is evaluated from left to right.
            is_block = any(inner.text == ";" for inner in node.inside)
            return {} if is_block else {name: line for draws in each for name, line in draws.items()}

        draws = self.unordered(each)
        # The call itself comes after all of its arguments.
        users = [generator_ending(argument[-4:]) for argument in arguments]
        if index >= 3 and part[index - 2].text in (".", "->"):
            users.append(generator_ending(part[max(0, index - 6) : index - 2]))
        return draws | {name: node.line for name in users if name}


def faulty_lines(source: str) -> list[int]:
    linter = Linter()
    linter.brackets([parse(source)], 0)
    text = source.split("\n")
    return sorted(line for line in linter.lines if "NOLINT(two-draws)" not in text[line - 1])


def main(paths: list[str]) -> int:
    status = 0
    for path in paths:
        for line in faulty_lines(Path(path).read_text(encoding="utf-8-sig", errors="replace")):
            print(f"{path}:{line}: error: two draws in an order that compilers disagree on; draw once per statement")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
