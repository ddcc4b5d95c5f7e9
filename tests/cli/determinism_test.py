"""The runtime gives the same bits with each compiler, vector unit and processor. A hash changes only on purpose."""

import platform
import unittest

from harness import REPOSITORY, SANITIZED, ProgramTest

HASHES = {
    "actor.snclip": "079a8a824f827994",
    "debris.snclip": "8944aecd62bc5eab",
    "level/yard.snlevel": "37fedae46ea6af4c",
    "level/yard.state": "6e54b47522c321fe",
}
SOURCES = [REPOSITORY / "tests/runtime/pinned_hash.c", *sorted(REPOSITORY.glob("runtime/*.c"))]
FLAGS = ["-std=c17", "-O2", "-ffp-contract=off", "-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers"]


@unittest.skipIf(SANITIZED, "it builds programs of its own, so the plain run covers it")
class DeterminismTest(ProgramTest):
    def check(self, compiler, *flags, runner=()):
        program = self.folder / "pinned_hash"
        self.run_program(compiler, *FLAGS, *flags, "-I", REPOSITORY, *SOURCES, "-lm", "-o", program)
        done = self.run_program(*runner, program, *(REPOSITORY / "tests/fixtures/v1" / name for name in HASHES))
        self.assertEqual(dict(zip(HASHES, done.stdout.split())), HASHES, (compiler, flags))

    def test_each_vector_unit_with_each_compiler(self):
        for compiler in "gcc", "clang":
            for flags in [], ["-DSN_RT_NO_AVX2"], ["-DSN_RT_SCALAR"]:
                self.check(compiler, *flags)

    def test_aarch64(self):
        self.check("aarch64-linux-gnu-gcc", "-static", runner=["qemu-aarch64"])

    @unittest.skipUnless(platform.machine() == "x86_64", "it emulates an older processor of this kind")
    def test_a_processor_without_avx2_is_given_none(self):
        self.check("gcc", runner=["qemu-x86_64", "-cpu", "Nehalem"])
