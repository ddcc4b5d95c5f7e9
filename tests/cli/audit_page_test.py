"""The audit's page in a browser: a script that is added to it uses the table as a person would."""

from browser import BrowserTest
from faulty_clips import Clip
from harness import BUILD


class PageTest(BrowserTest):
    def test_pages_filters_and_sorts(self):
        self.run_program(BUILD / "make_sample_project", ".", 20)
        walk, popping = self.read("mocap/walk.bvh").decode(), "<img src=x>.bvh"
        for number in range(102):
            self.write(f"clips/clean{number:03}.bvh", walk)
        for depth in (6, 9):
            self.write(f"clips/sunk{depth}.bvh", str(Clip(walk).sunk(depth)))
        self.write(f"clips/{popping}", str(Clip(walk).teleported(10, 90)))
        self.sinew("audit", "clips", "-o", "audit.html")
        seen = self.use_page("audit.html", "use_audit_page.js")
        self.assertEqual(seen["first"][:3], [popping, "sunk9.bvh", "sunk6.bvh"])
        self.assertEqual((len(seen["first"]), len(seen["second"]), seen["plots"], seen["images"]), (100, 5, 3, 0))
        self.assertEqual(seen["sunk"], ["sunk9.bvh", "sunk6.bvh"])
        self.assertEqual(seen["found"], ["clean010.bvh", "clean100.bvh", "clean101.bvh"])
