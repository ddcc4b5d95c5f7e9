import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKER = Path(__file__).parents[2] / "tools/check_symbols.py"


class CheckSymbolsTest(unittest.TestCase):
    def complaint(self, text, names=("a.c", "b.c")):
        """About files that all hold the text."""
        with tempfile.TemporaryDirectory() as folder:
            for name in names:
                Path(folder, name).write_text(text)
            done = subprocess.run([sys.executable, CHECKER, folder], capture_output=True, text=True)
        self.assertEqual(done.returncode != 0, done.stderr != "")
        return done.stderr

    def test_functions_and_data_clash(self):
        for text in [
            "const char **twice(int a,\n                   void (*b)(void)) {\n}\n",
            'const sn_op twice = {\n    .name = "a",\n};\n',
            "const char *const twice[2][N] = {0};\n",
            "int twice;\n",
        ]:
            self.assertRegex(self.complaint(text), r"^twice is defined in .*a\.c and .*b\.c\n$")

    def test_what_stays_in_its_file_or_only_declares_does_not(self):
        for text in [
            "static int own(void) {\n    int local = 1;\n}\nstatic const int table[] = {1};\n",
            "extern const char text[];\nint declared(void);\nstruct later;\nenum { FIRST = 1 };\n",
            "typedef struct pair {\n    int a;\n} pair;\n/*\nint remark = 1;\n*/\n",
        ]:
            self.assertEqual(self.complaint(text), "")

    def test_each_system_has_each_symbol_once(self):
        text = "int twin;\n"
        self.assertEqual(self.complaint(text, ["a_posix.c", "a_win32.c"]), "")
        self.assertIn("a_win32.c and", self.complaint(text, ["a_posix.c", "a_win32.c", "b_win32.c"]))
        self.assertIn("not for the other system", self.complaint(text, ["a_posix.c"]))
        self.assertEqual(self.complaint(text, ["a_win32.c", "win32.h"]), "")
