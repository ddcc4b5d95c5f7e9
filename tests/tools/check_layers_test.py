import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKER = Path(__file__).parents[2] / "tools/check_layers.py"


class CheckLayersTest(unittest.TestCase):
    def complaint(self, name, text):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "src", name).resolve()
            path.parent.mkdir(parents=True)
            path.write_text(text)
            done = subprocess.run([sys.executable, CHECKER, Path(folder, "src")], capture_output=True, text=True)
        self.assertEqual(done.returncode != 0, done.stderr != "")
        return done.stderr

    def test_lower_layers_and_portable_headers_pass(self):
        self.assertEqual(self.complaint("formats/fbx/a.c", '#include "scene/scene.h"\n#include <math.h>\n'), "")
        self.assertEqual(self.complaint("base/a.c", "#include <unistd.h>\n"), "")

    def test_higher_and_equal_layers_fail(self):
        self.assertIn("a.c:2", self.complaint("scene/a.c", '\n#include "motion/retarget/retarget.h"\n'))
        self.assertIn("geom is not below solve", self.complaint("solve/a.c", '#include "geom/hull.h"\n'))

    def test_ways_around_the_layers_fail(self):
        self.assertIn("only src/base", self.complaint("scene/a.c", "#include <unistd.h>\n"))
        self.assertIn("by its path", self.complaint("scene/a.c", '#include "../cli/help.h"\n'))
        self.assertIn("no layer", self.complaint("misc/a.c", ""))

    def test_calls_that_differ_on_windows_fail(self):
        self.assertIn("a.c:3: qsort", self.complaint("scene/a.c", "/* one\ntwo */\nqsort(a);\n"))
        self.assertIn("math/elementary.h", self.complaint("scene/a.c", "x = 2 * atan2(y, x);\n"))
        self.assertEqual(self.complaint("scene/a.c", 'sn_sin(a.log("cos(")); /* pow(a) */\n'), "")

    def test_the_runtime_stands_alone(self):
        self.assertEqual(self.complaint("formats/a.c", '#include "runtime/sinew_clip.h"\n'), "")
        self.assertEqual(self.complaint("../runtime/a.c", "#include <string.h>\n#include <immintrin.h>\n"), "")
        for header in '"base/arena.h"', "<stdlib.h>":
            self.assertIn("needs only itself", self.complaint("../runtime/a.c", f"#include {header}\n"))
