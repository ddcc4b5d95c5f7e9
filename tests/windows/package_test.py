"""What the zip holds: two binaries that need only Windows, and what a programmer builds on."""

import json
import re
import shutil
import zipfile

from determinism_test import HASHES
from harness import BUILD, REPOSITORY, SINEW, bvh
from wine import COMPILER, EXE, PACKAGE, WindowsTest


class PackageTest(WindowsTest):
    def headers(self, binary):
        return self.run_program("x86_64-w64-mingw32-objdump", "-p", PACKAGE / binary).stdout

    def test_both_binaries_import_only_what_windows_has(self):
        for binary in "sinew.exe", "sinew.dll":
            imports = set(re.findall(r"dll name: (\S+)", self.headers(binary).lower()))
            self.assertEqual(imports, {"kernel32.dll", "msvcrt.dll", "bcrypt.dll", "ws2_32.dll"})

    def test_the_dll_exports_what_the_linux_library_does(self):
        table = self.headers("sinew.dll").split("[Ordinal/Name Pointer] Table")[1].split("\n\n")[0]
        symbols = self.run_program("nm", "-D", "--defined-only", "-j", BUILD / "libsinew.so").stdout
        self.assertEqual(set(re.findall(r"\] (\w+)", table)), set(symbols.split()))

    def test_the_program_has_its_version_its_manifest_and_its_stack(self):
        version = self.run_program(SINEW, "--version").stdout
        self.assertEqual(self.sinew("--version").stdout, version)
        self.assertIn(f"ProductVersion\0{version.split()[1]}\0".encode("utf-16-le"), EXE.read_bytes())
        self.assertIn(b">true</longPathAware>", EXE.read_bytes())
        self.assertRegex(self.headers("sinew.exe"), r"SizeOfStackReserve\s+0*800000\n")

    def test_it_names_each_work_that_it_holds_and_brings_the_python_package(self):
        named = re.findall(r"^======== ([\w.]+)", (PACKAGE / "THIRD-PARTY.txt").read_text(), re.MULTILINE)
        built = {folder.name for folder in (BUILD / "windows/sources").iterdir()}
        self.assertLessEqual(built | {"three.js"}, set(named))
        for path in "LICENSE.txt", "python/sinew/__init__.py", "docs/windows.md":
            self.assertTrue((PACKAGE / path).is_file(), path)

    def test_the_wheel_and_the_add_on_hold_that_dll_with_its_notices(self):
        (wheel,) = BUILD.glob("sinew-*-py3-none-win_amd64.whl")
        for path in wheel, PACKAGE / "sinew_blender.zip":
            with zipfile.ZipFile(path) as archive:
                held = {name.split("/")[-1]: archive.read(name) for name in archive.namelist()}
            for name in "sinew.dll", "THIRD-PARTY.txt":
                self.assertTrue(held[name] == (PACKAGE / name).read_bytes(), f"{path.name}: {name}")

    def test_a_c_program_runs_a_job_on_the_dll(self):
        self.run_program(*COMPILER, REPOSITORY / "examples/run_job.c", "-I", PACKAGE / "include",
                         PACKAGE / "lib/sinew.lib", "-o", "run_job.exe")
        shutil.copy(PACKAGE / "sinew.dll", self.folder)
        self.write("走る.bvh", bvh())
        job = {"input": "走る.bvh", "steps": [{"op": "convert", "fps": 30}], "output": "é\\a.glb"}
        self.assertEqual(len(json.loads(self.wine("run_job.exe", json.dumps(job)).stdout)["outputs"]), 1)
        self.run_program(SINEW, "convert", "走る.bvh", "--fps", 30, "-o", "linux/a.glb")
        self.assertEqual(self.files("é"), self.files("linux"))
        failed = self.wine("run_job.exe", json.dumps({**job, "input": "gone.bvh"}), status=1)
        self.assertIn("gone.bvh: cannot read: no such file", failed.stderr)

    def test_the_runtimes_sources_give_the_pinned_hash(self):
        sources = [REPOSITORY / "tests/runtime/pinned_hash.c", *PACKAGE.glob("runtime/*.c")]
        self.run_program(*COMPILER, "-Wno-missing-field-initializers", "-ffp-contract=off", "-I", PACKAGE, *sources,
                         "-o", "pinned_hash.exe")
        done = self.wine("pinned_hash.exe", *(REPOSITORY / "tests/fixtures/v1" / name for name in HASHES))
        self.assertEqual(dict(zip(HASHES, done.stdout.split())), HASHES)
