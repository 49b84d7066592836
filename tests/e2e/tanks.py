"""Runs the desync tool of games/tanks.hpp, whose rules each have one planted fault."""

import shlex

from harness import BIN, EndToEnd, Process

TOOL = shlex.quote(str(BIN / "tanks-desync"))


class TanksTest(EndToEnd):
    def tanks(self, rule: str, *args: object, status: int = 1, mended: bool = False, windows: bool = False) -> Process:
        env = {"TANKS_RULE": rule, **({"TANKS_MENDED": "1"} if mended else {})}
        return self.expect_exit(self.start("tanks-desync", *args, env=env, windows=windows), status)

    def record(self, rule: str, *args: object, status: int = 0) -> str:
        """Returns the name of a replay of bots."""
        name = f"{rule}.replay"
        self.tanks(rule, "record", name, *args, status=status)
        return name
