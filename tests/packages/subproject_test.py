"""Other CMake projects take sinew from a git URL."""

import json
import os
import shutil

from consumers import ConsumerTest
from local_repository import local_repository


class SubprojectTest(ConsumerTest):
    def fetching(self):
        url = local_repository(self.folder / "sinew.git")
        return f"""include(FetchContent)
            FetchContent_Declare(sinew GIT_REPOSITORY {url} GIT_TAG main)
            FetchContent_MakeAvailable(sinew)
            """

    def commands(self):
        """How each file was compiled, by its name."""
        entries = json.loads(self.read("built/compile_commands.json"))
        return {os.path.basename(entry["file"]): entry["command"].split() for entry in entries}

    def headers_in_reach(self, name):
        folders = [self.folder / word[2:] for word in self.commands()[name] if word.startswith("-I")]
        return {str(path.relative_to(folder)) for folder in folders for path in folder.rglob("*.h")}

    def test_a_c_project_links_the_library_and_keeps_its_own_ways(self):
        built = self.build_project(
            self.fetching()
            + """foreach(kind sinew static)
                configure_file(run_job.c with_${kind}.c COPYONLY)
                add_executable(with_${kind} with_${kind}.c)
                set_target_properties(with_${kind} PROPERTIES UNITY_BUILD OFF)
                target_link_libraries(with_${kind} sinew::${kind})
            endforeach()
            install(TARGETS with_static)""",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            "-DCMAKE_C_VISIBILITY_PRESET=hidden",
            "-DCMAKE_UNITY_BUILD=ON",
            language="C",
        )
        self.assert_runs_jobs(built / "with_sinew", True)
        self.assert_runs_jobs(built / "with_static", False)

        public = {f"sinew/{path.name}" for path in built.glob("_deps/sinew-src/include/sinew/*.h")}
        for name in "with_sinew.c", "with_static.c":
            self.assertEqual(self.headers_in_reach(name), public)
            flags = {word for word in self.commands()[name] if word.startswith("-") and not word.startswith("-I")}
            self.assertEqual(flags, {"-fvisibility=hidden", "-o", "-c"})
        self.assertNotIn("-Werror", self.commands()["arena.c"])
        self.assertNotIn("main.c", self.commands())
        cache = (built / "CMakeCache.txt").read_text()
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", cache)
        self.assertNotRegex(cache, r"(?m)^(NODE|CIVETWEB)")
        self.run_program("cmake", "--install", built, "--prefix", "installed")
        self.assertEqual(list(self.files("installed")), ["bin/with_static"])

    def test_a_game_takes_the_runtime_with_a_c_compiler_alone_and_its_fast_math_stays_out(self):
        missing = shutil.which("false")
        built = self.build_project(
            "set(SINEW_RUNTIME_ONLY ON)\nadd_compile_options(-O1 -ffast-math)\n"
            + self.fetching()
            + """add_executable(game pinned_hash.c)
            target_compile_options(game PRIVATE -fno-fast-math -ffp-contract=off)
            target_link_libraries(game sinew::runtime)""",
            "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
            f"-DCMAKE_CXX_COMPILER={missing}",
            f"-DPKG_CONFIG_EXECUTABLE={missing}",
            language="C",
        )
        self.assert_plays_to_the_bit(built / "game")
        self.assertEqual(self.headers_in_reach("pinned_hash.c"), {"sinew_clip.h", "sinew_level.h"})
