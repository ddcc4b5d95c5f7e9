"""Tagging footsteps changes no record of an FBX file but its events, as a reader that is not sinew sees it."""

import os
from pathlib import Path

from fbx_records import read_records
from harness import BUILD, REPOSITORY, ProgramTest

REAL_FILES = Path(os.environ.get("SINEW_FBX_FOLDER", REPOSITORY.parent / "shared/corpus"))


def is_events(record):
    return record.name in ("P", "Property") and record.values[0].startswith("sinew_events")


def without_events(record):
    """A list of properties that holds nothing else may have been added for them."""
    children = [without_events(child) for child in record.children if not is_events(child)]
    kept = [child for child in children if child.children or not child.name.startswith("Properties")]
    return record._replace(children=tuple(kept))


class UntouchedTest(ProgramTest):
    def assert_only_events_differ(self, path):
        takes = self.result("footsteps", path, "-o", "tagged.fbx")["takes"]
        counts = [len(take["events"]) for take in self.result("info", "tagged.fbx")["takes"]]
        self.assertEqual(counts, [len(take["events"]) for take in takes])
        before, after = read_records(path), read_records(self.folder / "tagged.fbx")
        self.assertTrue(without_events(before) == without_events(after), path)
        return before != after

    def test_generated_clips(self):
        self.run_program(BUILD / "make_sample_project", self.folder)
        for encoding in ("ascii", "binary"):
            self.sinew("retarget", "mocap/run.bvh", "--to", "mannequin.fbx", "-o", "clip.fbx", "--encoding", encoding)
            self.assertTrue(self.assert_only_events_differ(self.folder / "clip.fbx"))

    def test_real_clips(self):
        clips = sorted(REAL_FILES.glob("mocap/*.fbx"))
        if not clips:
            self.skipTest(f"there are no clips in {REAL_FILES}/mocap")
        self.assertTrue(any([self.assert_only_events_differ(path) for path in clips]))
