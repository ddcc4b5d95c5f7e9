"""Operations as functions: the same bytes as the program's, and errors as exceptions."""

import inspect
import os
import pickle
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy

from package import REPOSITORY, PackageTest, sinew
from harness import SINEW

MAIN_JOB = [{"op": "retarget", "to": "mannequin.fbx"}, {"op": "footsteps"}]


class OperationsTest(PackageTest):
    def test_the_generated_functions_are_current(self):
        fresh = self.run_program(sys.executable, REPOSITORY / "tools/write_python_operations.py", SINEW).stdout
        advice = "run: python3 tools/write_python_operations.py build/sinew > python/sinew/_operations.py"
        self.assertTrue(fresh == (REPOSITORY / "python/sinew/_operations.py").read_text(encoding="utf-8"), advice)

    def test_every_operation_is_a_function_that_tells_its_options(self):
        for operation in self.result("ops")["operations"]:
            name = operation["name"].replace(" ", "_").replace("-", "_")
            function = getattr(sinew, name)
            self.assertIn(name, sinew.__all__)
            self.assertIn(operation["summary"], function.__doc__)
            parameters = {each.rstrip("_").replace("_", "-") for each in inspect.signature(function).parameters}
            self.assertLessEqual({each["name"] for each in operation["options"]}, parameters)

    def test_the_library_takes_every_default_that_a_signature_shows(self):
        for tool in sinew.tools():
            if tool.kind != "operation" or any(each.required for each in tool.options):
                continue
            function = getattr(sinew, tool.name.replace(" ", "_").replace("-", "_"))
            output = [] if tool.output != "required" else [f"out{tool.product_suffix or '.fbx'}"]
            with self.subTest(tool.name), self.refuses("absent", (sinew.FileError, sinew.InputError)):
                function("absent.json", *output)

    def test_the_main_job_gives_the_bytes_of_a_batch(self):
        self.make_demo()
        self.write("r.json", {"rootdir": "mocap", "extensions": ["bvh"], "steps": MAIN_JOB, "output": "o/{stem}.fbx"})
        self.sinew("batch", "r.json")
        report = sinew.run(Path("mocap/walk.bvh"), MAIN_JOB, Path("steps/walk.fbx"))
        self.assertEqual(report.outputs, ["steps/walk.fbx", "steps/walk.events.json"])
        with sinew.open("mocap/walk.bvh") as scene:
            self.assertIn("inferred centimetres", scene.notes[0].text)
            sinew.retarget(scene, to=Path("mannequin.fbx"))
            tagged = sinew.footsteps(scene)
            scene.save("scene/walk.fbx")
        sinew.run_recipe("mocap/walk.bvh", "r.json", output="recipe/walk.fbx")
        self.assertEqual((tagged.result, tagged.notes), (report.result, []))
        self.assertIn("LeftFootstep", tagged.text)
        for folder in ("steps", "scene", "recipe"):
            for name in ("walk.fbx", "walk.events.json"):
                self.assertEqual(self.read(f"{folder}/{name}"), self.read(f"o/{name}"), f"{folder}/{name}")

    def test_options_take_python_values(self):
        self.sinew("trim", "slide.bvh", "--range", "2..0.6s", "--for", "unity", "-o", "program.fbx")
        sinew.trim("slide.bvh", "größe 走.fbx", range=(numpy.int64(2), "0.6s"), for_="unity")
        self.assertEqual(self.read("größe 走.fbx"), self.read("program.fbx"))
        times = numpy.array([0, 0.5], numpy.float32)
        samples = sinew.sample("slide.bvh", take_index=0, times=times).result["samples"]
        self.assertEqual([each["world"][0][3] for each in samples], [0, 50])

    def test_each_kind_of_failure_has_its_exception_and_writes_nothing(self):
        self.write("cut.bvh", "HIERARCHY\nROOT")
        before = self.files()
        with self.refuses("absent.bvh", sinew.FileError):
            sinew.convert("absent.bvh", "out.fbx")
        with self.refuses("cut.bvh", sinew.InputError):
            sinew.convert("cut.bvh", "out.fbx")
        with self.refuses('did you mean "ascii"'):
            sinew.convert("slide.bvh", "out.fbx", encoding="asci")
        with self.refuses("needs an output"):
            sinew.convert("slide.bvh")
        with self.refuses("is none"):
            sinew.convert("slide.bvh", "out.fbx", fps=object())
        with self.refuses("nan"):
            sinew.convert("slide.bvh", "out.fbx", fps=float("nan"))
        with self.refuses("not valid Unicode"):
            sinew.info(os.fsdecode(b"\xff.bvh"))
        with self.refuses("null character"):
            sinew.convert("slide.bvh", "out.fbx\0.glb")
        with self.refuses("works on files"):
            sinew.run(self.slide(), [{"op": "cutscene list"}])
        with self.refuses("give them when opening"):
            sinew.convert(self.slide(), "out.fbx", units=1)
        with self.refuses("need an output"):
            sinew.convert(self.slide(), to_up="z")
        self.assertEqual(self.files(), before)

    def test_a_failed_check_still_gives_its_findings(self):
        self.make_demo()
        with self.refuses("walk.bvh", sinew.InputError) as caught:
            sinew.quality("mocap/walk.bvh", max_penetration=1, floor=0.5)
        error = pickle.loads(pickle.dumps(caught.exception))  # as multiprocessing hands it back
        self.assertEqual(f"{type(error).__module__}.{type(error).__name__}", "sinew.InputError")
        self.assertGreater(error.report.result["takes"][0]["penetration"]["value"], 400)

    def test_progress_rises_and_may_cancel_or_raise(self):
        seen = []
        sinew.convert("slide.bvh", "told.fbx", progress=seen.append)
        self.assertEqual((seen[0], seen[-1], seen), (0, 1, sorted(seen)))
        with self.refuses("nothing was written", sinew.Cancelled):
            sinew.convert("slide.bvh", "out.fbx", progress=lambda done: done < 0.5)
        with self.refuses("nothing was written", sinew.Cancelled):
            sinew.convert("slide.bvh", "out.fbx", progress=lambda done: numpy.float64(done) < 0.5)
        with self.assertRaises(ZeroDivisionError):
            sinew.convert("slide.bvh", "out.fbx", progress=lambda done: 1 / done)
        with self.assertRaises(KeyboardInterrupt):
            sinew.convert("slide.bvh", "out.fbx", progress=lambda done: os.kill(os.getpid(), signal.SIGINT))
        self.assertIs(signal.getsignal(signal.SIGINT), signal.default_int_handler)
        self.assertFalse(Path("out.fbx").exists())

    def test_progress_may_call_sinew_but_not_touch_the_scene_at_work(self):
        scene, rates = self.slide(), []
        sinew.bake(scene, progress=lambda done: rates.append(sinew.info("slide.bvh").result["fps"]))
        self.assertEqual(set(rates), {10})
        with self.refuses("while a job is running"):
            sinew.bake(scene, progress=lambda done: scene.close())
        self.assertEqual(scene.fps, 10)

    def test_threads_give_the_same_bytes(self):
        self.make_demo()
        shared = sinew.open("mocap/run.bvh")
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda n: sinew.run([shared, "mocap/run.bvh"][n % 2], MAIN_JOB, f"{n}/a.glb"), range(12)))
        self.assertEqual(len({self.read(f"{n}/a.glb") for n in range(12)}), 1)

    def test_outputs_go_into_the_projects_version_control(self):
        self.run_program("git", "init", "-q", "game")
        self.write("game/sinew.json", {"version-control": "git"})
        sinew.convert("slide.bvh", "game/staged.fbx")
        sinew.run("slide.bvh", [], "game/left.fbx", version_control="none")
        self.assertEqual(self.run_program("git", "-C", "game", "ls-files").stdout.split(), ["staged.fbx"])

    def test_a_missing_library_is_an_error_that_names_it(self):
        code = "import sinew; sinew.version()"
        done = self.run_program(sys.executable, "-c", code, status=1, env={**os.environ, "SINEW_LIBRARY": "no.so"})
        self.assertRegex(done.stderr, "no.so: sinew's library does not load")
        self.assertEqual(f"sinew {sinew.version()}\n", self.sinew("--version").stdout)
