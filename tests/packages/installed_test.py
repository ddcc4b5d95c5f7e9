"""`cmake --install` into a staging folder, which is then moved; and the Debian package, unpacked."""

import hashlib
import json
import os
import re
import shlex
import subprocess
import tempfile
import urllib.request
from pathlib import Path

from consumers import STRICT_C, STRICT_CXX, ConsumerTest
from harness import BUILD, PATIENCE_SECONDS, REPOSITORY, SINEW

VERSION = subprocess.check_output([SINEW, "--version"], text=True).split()[1]


def files_under(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


class AnyTree:
    """What holds however the tree came to be. `unpack` makes it, and returns its prefix."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.root = Path(folder.name)
        cls.prefix = cls.unpack()
        cls.program = cls.prefix / "bin/sinew"
        cls.libraries = next(cls.prefix.rglob("libsinew.so")).parent

    def installed(self, *arguments, **options):
        return self.run_program(self.program, *arguments, **options)

    def flags(self, *words):
        environment = {**os.environ, "PKG_CONFIG_LIBDIR": str(self.libraries / "pkgconfig")}
        command = ["pkg-config", *self.relocation, "--cflags", "--libs", *words]
        return shlex.split(self.run_program(*command, env=environment).stdout)

    def test_the_main_job(self):
        for project in "here", "there":
            self.run_program(BUILD / "make_sample_project", project)
        self.installed("batch", "here/recipe.json", "--jobs", 2)
        self.sinew("batch", "there/recipe.json")
        made = {name: content for name, content in self.files("here/out").items() if not name.startswith(".")}
        want = {f"{clip}.{kind}" for clip in ("walk", "run", "turn") for kind in ("fbx", "events.json", "png")}
        self.assertEqual(set(made), want)
        self.assertEqual(made, {name: self.read(f"there/out/{name}") for name in want})
        events = json.loads(made["walk.events.json"])["takes"][0]["events"]
        self.assertLessEqual({"LeftFootstep", "RightFootstep"}, {event["name"] for event in events})

    def test_stock_rigs_recipes_and_the_page_come_with_the_program(self):
        self.installed("rig", "bake", "parachute", "--take", "range-of-motion", "-o", "chute.glb")
        self.assertEqual(self.read("chute.glb")[:4], b"glTF")
        self.run_program(BUILD / "make_sample_project", ".", 10)
        self.installed("batch", "animation-export", "--from", "mocap", "--into", "game")
        self.assertEqual({path.name for path in self.folder.glob("game/*.fbx")}, {"walk.fbx", "run.fbx", "turn.fbx"})
        command = [self.program, "ui", "--no-browser"]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                with direct.open(server.stdout.readline().decode().strip(), timeout=PATIENCE_SECONDS) as page:
                    self.assertEqual(page.read(), (REPOSITORY / "web/index.html").read_bytes())
            finally:
                server.terminate()

    def test_c_and_cpp_link_by_pkg_config(self):
        shared = {"env": {"LD_LIBRARY_PATH": str(self.libraries)}}
        for compiler, source in (["cc", *STRICT_C], "run_job.c"), (["c++", *STRICT_CXX], "tool.cpp"):
            self.run_program(*compiler, "-c", source, "-o", "main.o", *self.flags("sinew"))
            self.run_program(compiler[0], "main.o", "-o", "shared", *self.flags("sinew"))
            self.assert_runs_jobs("./shared", True, **shared)
            self.run_program(compiler[0], "main.o", "-o", "static", *self.flags("sinew-static"))
            self.assert_runs_jobs("./static", False)
        archive = ["-l:libsinew.a" if flag == "-lsinew" else flag for flag in self.flags("--static", "sinew")]
        self.run_program("c++", "main.o", "-o", "private", *archive)
        self.assert_runs_jobs("./private", False)
        self.run_program("cc", "pinned_hash.c", "-ffp-contract=off", "-o", "game", *self.flags("sinew-runtime"))
        self.assert_plays_to_the_bit("./game")

    def test_python_finds_the_library_of_its_own_tree(self):
        packages = self.prefix / "lib/python3/dist-packages"
        self.assertTrue((packages / "sinew/py.typed").is_file())
        self.run_program(BUILD / "make_sample_project", ".", 10)
        code = "import sinew; sinew.convert('mocap/run.bvh', output='run.glb'); print(open('/proc/self/maps').read())"
        done = self.run_program("/usr/bin/python3", "-B", "-c", code, env={"PYTHONPATH": str(packages)})
        self.assertIn(str(self.libraries / "libsinew.so.0"), done.stdout)
        self.assertEqual(self.read("run.glb")[:4], b"glTF")

    def test_the_man_page_renders_with_every_command_and_example(self):
        environment = {**os.environ, "MANWIDTH": "80", "LC_ALL": "C.UTF-8"}
        done = self.run_program("man", "--warnings=w", "-M", self.prefix / "share/man", "sinew", env=environment)
        self.assertEqual(done.stderr, "")
        reference = self.installed("ops", "--markdown").stdout
        self.assertEqual(
            re.findall(r"^   ([a-z].*)", done.stdout, re.MULTILINE), re.findall(r"^## (.*)", reference, re.MULTILINE)
        )
        text = "".join(done.stdout.split())
        examples = "".join(re.findall(r"```sh\n(.*?)```", reference, re.DOTALL)).splitlines()
        flags = re.findall(r"^\| `(-[^ `]+)", reference, re.MULTILINE)
        self.assertTrue(examples and flags)
        self.assertEqual([each for each in examples + flags if "".join(each.split()) not in text], [])

    def test_each_shell_finds_its_script(self):
        for shell, path in {
            "bash": "bash-completion/completions/sinew",
            "zsh": f"zsh/{self.zsh_folder}/_sinew",
            "fish": "fish/vendor_completions.d/sinew.fish",
        }.items():
            self.assertEqual((self.prefix / "share" / path).read_text(), self.installed("completion", shell).stdout)

    def test_the_manual_has_all_that_it_links_to(self):
        manual = self.prefix / "share/doc/sinew"
        links = [
            (page, link)
            for page in manual.rglob("*.md")
            for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text(encoding="utf-8"))
        ]
        self.assertIn((manual / "README.md", "docs/commands.md"), links)
        self.assertEqual([(page.name, link) for page, link in links if not (page.parent / link).exists()], [])


class InstalledTest(AnyTree, ConsumerTest):
    zsh_folder = "site-functions"
    relocation = []

    @classmethod
    def unpack(cls):
        command = ["cmake", "--install", BUILD, "--prefix", "/opt/first", "--component", "sinew"]
        subprocess.run(command, env={**os.environ, "DESTDIR": str(cls.root)}, stdout=subprocess.DEVNULL, check=True)
        return (cls.root / "opt/first").rename(cls.root / "moved here")

    def test_nothing_lands_outside_the_prefix_or_names_where_it_came_from(self):
        self.assertEqual(files_under(self.root / "opt"), set())
        for path in *self.libraries.glob("pkgconfig/*"), *self.libraries.glob("cmake/sinew/*"):
            for place in "/opt/first", "/usr/local", str(REPOSITORY):
                self.assertNotIn(place, path.read_text(), path)
        for binary in self.program, self.libraries / "libsinew.so":
            self.assertNotRegex(self.run_program("readelf", "-d", binary).stdout, "RPATH|RUNPATH")

    def test_every_integration_is_there(self):
        want = {name for name in files_under(REPOSITORY / "integrations") if not re.search(r"(^|/)(\.|__pyc)", name)}
        self.assertEqual(files_under(self.prefix / "share/sinew/integrations"), want)

    def test_cpp_links_by_find_package(self):
        built = self.build_project(
            f"""find_package(sinew {VERSION} REQUIRED)
            foreach(kind sinew static)
                add_executable(with_${{kind}} tool.cpp)
                target_link_libraries(with_${{kind}} sinew::${{kind}})
            endforeach()
            add_executable(game game.cpp)
            target_link_libraries(game sinew::runtime)""",
            f"-DCMAKE_PREFIX_PATH={self.prefix}",
            language="CXX",
        )
        self.assert_runs_jobs(built / "with_sinew", True)
        self.assert_runs_jobs(built / "with_static", False)
        self.assert_plays_a_clip(built / "game")

    def test_the_runtime_drops_into_a_game_as_source(self):
        source = self.prefix / "share/sinew/runtime"
        for c, cxx in ("gcc", "g++"), ("clang", "clang++"):
            with self.subTest(c):
                self.run_program(c, *STRICT_C, "-O2", "-ffp-contract=off", "-c", *source.glob("*.c"))
                objects = list(self.folder.glob("*.o"))
                self.run_program(c, "-ffp-contract=off", "-I", source, "pinned_hash.c", *objects, "-lm", "-o", "from_c")
                self.assert_plays_to_the_bit("./from_c")
                self.run_program(cxx, *STRICT_CXX, "-I", source, "game.cpp", *objects, "-o", "from_cpp")
                self.assert_plays_a_clip("./from_cpp")


class DebianTest(AnyTree, ConsumerTest):
    zsh_folder = "vendor-completions"
    relocation = ["--define-prefix"]  # it is not unpacked at /usr

    @classmethod
    def unpack(cls):
        architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
        cls.package = BUILD / f"sinew_{VERSION}_{architecture}.deb"
        subprocess.run(["dpkg-deb", "--raw-extract", cls.package, cls.root / "package"], check=True)
        cls.control = cls.root / "package/DEBIAN"
        return cls.root / "package/usr"

    def test_c_links_by_find_package_even_through_the_link_from_lib(self):
        (self.folder / "root").mkdir()
        (self.folder / "root/lib").symlink_to(self.prefix / "lib")
        built = self.build_project(
            """find_package(sinew 0.1 REQUIRED)
            foreach(kind sinew static)
                add_executable(with_${kind} run_job.c)
                target_link_libraries(with_${kind} sinew::${kind})
            endforeach()""",
            f"-DCMAKE_PREFIX_PATH={self.folder / 'root'}",
            language="C",
        )
        self.assert_runs_jobs(built / "with_sinew", True)
        self.assert_runs_jobs(built / "with_static", False)

    def test_it_depends_on_the_owner_of_each_library_that_it_loads(self):
        dynamic = self.run_program("readelf", "-d", self.program, self.libraries / "libsinew.so").stdout
        needed = set(re.findall(r"Shared library: \[(.*)\]", dynamic))
        owners = self.run_program("dpkg-query", "--search", *(f"*-linux-gnu*/{name}" for name in needed)).stdout
        depends = self.run_program("dpkg-deb", "--field", self.package, "Depends").stdout
        by_library = {name: set() for name in needed}
        for owner, path in re.findall(r"^([^:\s]+)\S* (/.*)", owners, re.MULTILINE):
            by_library[Path(path).name].add(owner)
        named = {each.split()[0] for each in depends.split(",")}
        self.assertIn("libjansson.so.4", needed)
        self.assertEqual([name for name in needed if not by_library[name] & named], [])

    def test_its_files_are_roots_stripped_and_summed(self):
        listing = self.run_program("dpkg-deb", "--contents", self.package).stdout.splitlines()
        kinds = {tuple(line.split()[:2]) for line in listing}
        modes = "drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--", "lrwxrwxrwx"
        self.assertEqual(kinds, {(mode, "root/root") for mode in modes})
        for binary in self.program, self.libraries / "libsinew.so":
            self.assertNotIn(".symtab", self.run_program("readelf", "--sections", binary).stdout)
        files = [path for path in self.prefix.rglob("*") if path.is_file() and not path.is_symlink()]
        sums = {f"{hashlib.md5(path.read_bytes()).hexdigest()}  usr/{path.relative_to(self.prefix)}" for path in files}
        self.assertEqual(set((self.control / "md5sums").read_text().splitlines()), sums)
        self.assertIn("ldconfig", (self.control / "triggers").read_text())

    def test_it_carries_the_licences_of_all_that_is_in_it(self):
        text = (self.prefix / "share/doc/sinew/copyright").read_text()
        for licence in "LICENSE", "web/node_modules/three/LICENSE":
            self.assertIn((REPOSITORY / licence).read_text(), text)
