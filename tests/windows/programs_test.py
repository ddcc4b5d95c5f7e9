"""Workers and the programs that they run: words, crashes, time-outs, Ctrl-C and orphans."""

import shutil
import signal

from harness import PATIENCE_SECONDS, bvh, report_of
from wine import HOME, WindowsTest, on_drive, stand_in


class ProgramsTest(WindowsTest):
    def setUp(self):
        super().setUp()
        for name in "abc":
            self.write(f"in/{name}.bvh", bvh())

    def states(self, report):
        return [clip["state"] for clip in report["clips"]]

    def assert_nothing_is_left(self):
        self.wait_until(lambda: not self.running_here())
        self.assertEqual([*self.folder.rglob(".sinew-*"), *HOME.glob("prefix/drive_c/users/**/.sinew-*")], [])

    def told(self, text):
        self.environment.update(STUDIO="ours", PythonIOEncoding="cp1252")
        report = self.result("batch", "r.json", "--force", f"--text={text}")
        words, *variables = report["clips"][0]["results"][0]["printed"].rsplit(" ", 2)
        self.assertEqual(variables, ["utf-8", "ours\n"])
        return words

    def start_and_hang(self, *options):
        self.use_stand_in("hang")
        run = self.start("batch", "r.json", "--jobs", 1, "--json", *options)
        self.wait_until((self.folder / "hung").exists)
        return run

    def test_words_reach_a_program_as_they_are(self):
        self.use_stand_in("tell")
        text = 'a "b" \\"c\\\\" %PATH% & 走る\tend\\'
        self.assertEqual(self.told(text), f"<--text><{text}>")
        self.assert_nothing_is_left()

    def test_a_batch_file_takes_no_word_for_a_command(self):
        self.write("my tools/run.bat", f'@"{on_drive(stand_in())}" %*\r\n')
        self.use_stand_in("tell", program="./my tools/run")
        text = "a&mkdir made|b>made"
        self.assertEqual(self.told(text), f"<--text><{text}>")
        for text in 'a"&mkdir made&"', "%PATH%":
            self.assertIn("cannot safely be given", self.sinew("batch", "r.json", f"--text={text}", status=1).stderr)
        self.assertFalse((self.folder / "made").exists())

    def test_ffmpeg_is_found_on_the_path_and_fed_every_byte(self):
        (self.folder / "bin").mkdir()
        shutil.copy(stand_in(), self.folder / "bin/ffmpeg.exe")
        self.environment["WINEPATH"] = on_drive(self.folder / "bin")
        self.sinew("playblast", "in/a.bvh", "--width", 640, "--height", 360, "-o", "a.mp4")
        self.assertEqual(int(self.read("a.mp4")), 11 * 640 * 360 * 3 // 2)
        self.assert_nothing_is_left()

    def test_a_crash_costs_one_clip(self):
        self.use_stand_in("crash")
        report = self.result("batch", "r.json", "--jobs", 1, status=1)
        self.assertEqual(self.states(report), ["built", "failed", "built"])
        self.assertEqual(report["clips"][1]["error"], "in/b.bvh: its worker crashed with exception 0xC0000005")
        self.assert_nothing_is_left()

    def test_a_time_out_ends_the_worker_and_all_that_it_started(self):
        for name in "ac":
            (self.folder / f"in/{name}.bvh").unlink()
        self.use_stand_in("hang")
        (clip,) = self.result("batch", "r.json", "--timeout", 2, status=1)["clips"]
        self.assertIn("longer than the time-out of 2 s", clip["error"])
        self.assert_nothing_is_left()

    def test_ctrl_c_keeps_what_is_built(self):
        run = self.start_and_hang()
        run.send_signal(signal.SIGINT)
        report = report_of(run.communicate(timeout=PATIENCE_SECONDS)[0])
        self.assertEqual(self.states(report), ["built", "waiting", "waiting"])
        self.assert_nothing_is_left()

    def test_nothing_outlives_a_killed_parent_and_the_next_run_tidies_up(self):
        run = self.start_and_hang()
        self.wait_until(lambda: len(self.running_here()) == 4)
        run.kill()
        self.wait_until(lambda: not self.running_here())
        self.use_stand_in("tell")
        self.assertNotIn("failed", self.states(self.result("batch", "r.json")))
        self.assert_nothing_is_left()

    def test_only_a_batch_starts_a_worker(self):
        self.use_stand_in("tell")
        self.assertIn("only a batch can start", self.sinew("--worker", "batch", "r.json", input="", status=2).stderr)
