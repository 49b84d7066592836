"""Uses the packages as a stranger would, outside the checkout. Run it with scripts/check_packages.sh."""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path
from unittest import mock

import harness
from harness import ROOT, EndToEnd, wait_until

PROGRAMS = ("instep-server", "instep-client", "instep-desync")


def run(*command, cwd=None):
    done = subprocess.run([str(word) for word in command], cwd=cwd, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{command} gave status {done.returncode}\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout


def package(preset, pattern):
    (found,) = (ROOT / "build" / preset / "packages").glob(pattern)
    return found


class Stranger(EndToEnd):
    def unpack(self, preset, pattern):
        """Returns the prefix that the package installs to."""
        archive, target = package(preset, pattern), self.folder / "a folder with spaces"
        if archive.suffix == ".deb":
            run("dpkg-deb", "--extract", archive, target)
        else:
            shutil.unpack_archive(archive, target)
        (prefix,) = target.iterdir()
        return prefix

    def configure(self, project, *options):
        build = self.folder / "build"
        run("cmake", "-G", "Ninja", "-S", project, "-B", build, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
        return build

    def build_example(self, name, *options, tree=ROOT):
        """Builds a copy of an example and runs its tests. Returns the folder of its programs."""
        build = self.configure(shutil.copytree(tree / "examples" / name, self.folder / name), *options)
        run("cmake", "--build", build, "--parallel", os.cpu_count())
        run("ctest", "--test-dir", build, "--output-on-failure", "--no-tests=error")
        return build


class Programs(Stranger):
    def play_and_verify(self, prefix, windows=False):
        with mock.patch.object(harness, "WINDOWS_BIN" if windows else "BIN", prefix / "bin"):
            for program in PROGRAMS:
                self.assertRegex(self.finish(program, "--version", windows=windows).stdout, r"\d+\.\d+\.\d+")
            server = self.server("--once", "--ticks", 120, "--record", "replays", windows=windows)
            bot = self.finish(
                "instep-client", "--connect", server.address, "--headless", "--bot", 1, "--json", windows=windows
            )
            self.expect_exit(server)
            verifier = self.finish("instep-desync", "verify", "replays", "--json", windows=windows)
        hashes = {process.event("finished", tick=120)["hash"] for process in (server, bot, verifier)}
        self.assertEqual(len(hashes), 1)

    def test_the_deb_plays_and_verifies_a_match(self):
        self.play_and_verify(self.unpack("release", "*.deb"))

    def test_the_zip_plays_and_verifies_a_match_under_wine(self):
        self.play_and_verify(self.unpack("mingw", "*.zip"), windows=True)

    def test_the_tarball_needs_only_the_c_and_cpp_runtimes(self):
        prefix = self.unpack("release", "*.tar.gz")
        for program in PROGRAMS:
            needed = [line for line in run("readelf", "-d", prefix / "bin" / program).splitlines() if "NEEDED" in line]
            self.assertTrue(needed)
            for line in needed:
                self.assertRegex(line, r"\[(libc|libm|libstdc\+\+|libgcc_s|ld-linux.*)\.so")


class Libraries(Stranger):
    def play_in_a_window(self, build, game, *server_options):
        """Returns the server's `finished` event, for a match with one client."""
        server = self.server("--once", *server_options, program=build / f"{game}-server")
        self.start(build / f"{game}-client", server.address, env=self.virtual_display())
        server.event("joined", seat=0)
        return self.expect_exit(server).event("finished", desyncs=0)

    def test_pong_builds_against_the_deb_and_plays(self):
        build = self.build_example("pong", f"-DCMAKE_PREFIX_PATH={self.unpack('release', '*.deb')}")
        self.assertEqual(self.play_in_a_window(build, "pong", "--ticks", 120)["tick"], 120)
        self.assertIn("instep::Window", run("nm", "--demangle", build / "pong-client"))
        self.assertNotIn("instep::Window", run("nm", "--demangle", build / "pong-server"))

    def test_skirmish_builds_against_the_tarball_and_plays_with_settings_from_a_config_file(self):
        prefix = self.unpack("release", "*.tar.gz")
        build = self.build_example("skirmish", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_FLAGS=-O1")
        (self.folder / "walkover.toml").write_text("[set]\nunits = 1\n")
        finished = self.play_in_a_window(build, "skirmish", "--config", "walkover.toml")
        self.assertEqual(finished["result"], {"winner": 0, "survivors": 1})
        wait_until((self.folder / "results.txt").exists, "the server's own record of the result")

    def test_pong_builds_from_a_git_url(self):
        repository = self.folder / "instep"
        for name in run("git", "ls-files", "-z", cwd=ROOT).split("\0")[:-1]:
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
        run("git", "init", "--initial-branch=main", cwd=repository)
        run("git", "add", ".", cwd=repository)
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "All", cwd=repository)
        self.expect_only_the_library(self.build_example("pong", f"-DINSTEP_GIT_URL={repository.as_uri()}"))

    def test_add_subdirectory_gives_the_same_targets(self):
        project = shutil.copytree(ROOT / "examples/skirmish", self.folder / "game")
        lists = project / "CMakeLists.txt"
        lists.write_text(lists.read_text().replace("find_package(instep 0.1 REQUIRED)", f'add_subdirectory("{ROOT}" i)'))
        self.expect_only_the_library(self.configure(project))

    def expect_only_the_library(self, build):
        steps = json.loads((build / "compile_commands.json").read_text())
        ours = [step for step in steps if "/CMakeFiles/instep" in step["command"]]
        self.assertTrue(0 < len(ours) < len(steps))
        for step in ours:
            self.assertNotRegex(step["command"], r"CMakeFiles/(instep-|instep_test|\w*arena)|-Werror")
        for step in steps:
            if step not in ours:
                self.assertNotRegex(step["command"], r" -W|_tests\.dir")


class Engines(Stranger):
    def play(self, build, game):
        """Two matches on one server. One has a window, a bot that joins late and a spectator, and is then verified."""
        server = self.server("--ticks", 300, "--record", "replays", program=build / f"{game}-server")
        connect = (build / f"{game}-client", "--connect", server.address, "--json")
        window = self.start(*connect, "--bot", 1, env=self.virtual_display())
        server.event("started")
        others = [
            self.start(*connect, "--headless", *options)
            for options in (("--bot", 2), ("--spectate",), ("--bot", 3, "--match", "other"))
        ]
        hashes = [client.event("finished", tick=300, desyncs=0)["hash"] for client in (window, *others)]
        self.assertEqual(hashes[:3], hashes[:1] * 3)
        for client in others:
            self.expect_exit(client)
        (replay,) = self.folder.glob("replays/*default*.replay")
        self.finish(build / f"{game}-desync", "verify", replay, "--json").event("finished", hash=hashes[0])

    def test_retro_plays_a_libretro_core(self):
        (core,) = Path("/usr/lib").glob("*/libretro/nestopia_libretro.so")
        prefix = self.unpack("release", "*.tar.gz")
        with mock.patch.dict(os.environ, RETRO_CORE=str(core), RETRO_GAME="/usr/share/nes/efp.nes"):
            self.play(self.build_example("retro", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_FLAGS=-O1"), "retro")

    def test_tumble_plays_with_entt_and_jolt(self):
        prefixes = f"{self.unpack('release', '*.tar.gz')};{ROOT / 'build/engines'}"
        build = self.build_example("tumble", f"-DCMAKE_PREFIX_PATH={prefixes}", "-DCMAKE_CXX_FLAGS_RELEASE=-O1")
        self.play(build, "tumble")


class Released(Stranger):
    """The archive holds the examples and server.toml of 0.1.0, and a replay and a report that its server wrote.

    Never change it: it stands for what users have.
    """

    def setUp(self):
        super().setUp()
        self.release = self.folder / "0.1.0"
        shutil.unpack_archive(ROOT / "tests/e2e/packages/release-0.1.0.tar.gz", self.release)
        self.prefix = self.unpack("release", "*.tar.gz")

    def test_pong_builds_unchanged_and_passes(self):
        self.build_example("pong", f"-DCMAKE_PREFIX_PATH={self.prefix}", tree=self.release)

    def test_skirmish_builds_unchanged_and_passes(self):
        self.build_example("skirmish", f"-DCMAKE_PREFIX_PATH={self.prefix}", "-DCMAKE_CXX_FLAGS=-O1", tree=self.release)

    def test_a_replay_a_report_and_a_config_file_open_whole(self):
        with mock.patch.object(harness, "BIN", self.prefix / "bin"):
            replay = self.finish("instep-desync", "verify", self.release / "match.replay", "--json")
            report = self.finish("instep-desync", "diff", self.release / "report.replay", "--json", status=1)
            self.finish("instep-server", "--config", self.release / "server.toml", "--check-config")
        replay.event("finished", tick=180, hash="223d0d5aa146c2be", truncated=False)
        field = {"path": "scenes.current<0>.time_left", "server": "3.00000", "client": "3.00002"}
        report.event("desync", tick=60, fields=[field])


if __name__ == "__main__":
    unittest.main()
