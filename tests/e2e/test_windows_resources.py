"""What Windows reads from the client's file before it runs."""

import struct

from harness import WINDOWS_BIN, EndToEnd, Process, command_for, needs_wine

GUI, CONSOLE = 2, 3


def subsystem(program):
    (header,) = struct.unpack_from("<I", program, 0x3C)
    return struct.unpack_from("<H", program, header + 92)[0]


@needs_wine
class Resources(EndToEnd):
    def test_the_client_opens_no_console_and_its_twin_does(self):
        self.assertEqual(subsystem((WINDOWS_BIN / "instep-client.exe").read_bytes()), GUI)
        self.assertEqual(subsystem((WINDOWS_BIN / "instep-client.com").read_bytes()), CONSOLE)

    def test_both_print_where_their_output_is_redirected(self):
        self.assertIn("Instep", self.finish("instep-client", "--version", windows=True).stdout)
        _, wine = command_for("instep-client", windows=True)
        twin = Process(["wine", WINDOWS_BIN / "instep-client.com", "--version"], wine, self.folder)
        self.assertIn("Instep", self.expect_exit(twin).stdout)

    def test_the_client_has_a_version_and_a_manifest(self):
        program = (WINDOWS_BIN / "instep-client.exe").read_bytes()
        version = self.finish("instep-server", "--version").stdout.split("Instep ")[1].split(",")[0]
        self.assertTrue(f"FileVersion\0\0{version}".encode("utf-16-le") in program)
        self.assertTrue(b"PerMonitorV2" in program)
