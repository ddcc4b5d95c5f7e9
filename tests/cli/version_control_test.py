"""The outputs of single commands in git and in Perforce, and `sinew sync`."""

import http.server
import json
import os
import shutil
import threading
import unittest

from harness import bvh
from workspaces import GitTest, PerforceTest

IN_GIT = ["--version-control", "git"]
IN_PERFORCE = ["--version-control", "perforce", "--changelist", "Anim | export #1"]
CHANGELIST = IN_PERFORCE[-1]


class OneLock(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        lock = {"id": "1", "path": "out/a.glb", "owner": {"name": "other"}, "locked_at": "2020-01-01T00:00:00Z"}
        self.send_response(200)
        self.send_header("Content-Type", "application/vnd.git-lfs+json")
        self.end_headers()
        self.wfile.write(json.dumps({"locks": [lock]}).encode())

    def log_message(self, *words):
        pass


class CommandInGitTest(GitTest):
    def setUp(self):
        super().setUp()
        self.write("a.bvh", bvh())

    def test_every_output_is_staged_and_nothing_else(self):
        said = self.sinew("convert", "a.bvh", "-o", "out/a.gltf", *IN_GIT).stderr
        self.assertEqual(self.staged(), {"out/a.gltf", "out/a.bin"})
        self.assertIn("staged 2 files", said)
        self.sinew("audit", "out", "-o", "audit.csv", *IN_GIT)
        self.assertEqual(self.staged(), {"out/a.gltf", "out/a.bin", "audit.csv"})
        self.assertEqual(self.git("rev-list", "--all"), "")

    def test_a_project_decides_for_its_own_folder_unless_a_flag_does(self):
        self.write("art/sinew.json", {"version-control": "git"})
        self.sinew("convert", "a.bvh", "-o", "art/new/a.glb")
        self.sinew("convert", "a.bvh", "-o", "art/b.glb", "--version-control", "none")
        self.sinew("convert", "../a.bvh", "-o", "../c.glb", cwd=self.folder / "art")
        self.assertEqual(self.staged(), {"art/new/a.glb"})

    def test_a_file_goes_to_the_nearest_repository(self):
        self.git("init", "inner")
        (self.folder / "link").symlink_to("inner")
        self.sinew("convert", "a.bvh", "-o", "link/a.glb", *IN_GIT)
        self.assertEqual((self.staged(), self.staged("inner")), (set(), {"a.glb"}))

    def test_what_git_cannot_take_is_written_with_a_warning(self):
        self.write(".gitignore", "*.glb\n")
        self.assertIn("a.glb: not staged: ignored", self.sinew("convert", "a.bvh", "-o", "a.glb", *IN_GIT).stderr)
        self.assertIn("in no git repo", self.sinew("convert", "a.bvh", "-o", self.aside / "a.fbx", *IN_GIT).stderr)
        self.assertEqual(self.staged(), set())

    def test_an_index_that_is_held_for_a_moment_is_waited_for(self):
        release = threading.Timer(0.3, self.write(".git/index.lock", "").unlink)
        release.start()
        self.sinew("convert", "a.bvh", "-o", "a.glb", *IN_GIT)
        release.join()
        self.assertEqual(self.staged(), {"a.glb"})

    @unittest.skipUnless(shutil.which("git-lfs"), "git-lfs is not installed")
    def test_the_holder_of_a_lock_is_named(self):
        server = http.server.HTTPServer(("127.0.0.1", 0), OneLock)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.git("config", "lfs.url", f"http://127.0.0.1:{server.server_port}/")
        self.git("commit", "--allow-empty", "-m", "start")
        for name, words in [("out/a.glb", "is locked in Git LFS by other"), ("out/b.glb", "is read-only")]:
            self.write(name, "theirs").chmod(0o444)
            self.assertIn(f"{name}: {words}", self.sinew("convert", "a.bvh", "-o", name, *IN_GIT, status=1).stderr)
            self.assertEqual((self.read(name), self.is_read_only(name)), (b"theirs", True))

    def test_wrong_settings(self):
        convert = ["convert", "a.bvh", "-o", "a.glb"]
        self.assert_refused([*convert, "--changelist", "x"], 2, "needs --version-control perforce")
        self.assert_refused([*convert, *IN_GIT, "--changelist", "x\nFiles:"], 2, "one line")
        os.environ["PATH"] = str(self.aside)
        self.assert_refused([*convert, *IN_PERFORCE], 1, "no p4 on the PATH")
        self.write("sinew.json", {"version-control": "svn"})
        self.assert_refused(convert, 1, "sinew.json", "none, git, perforce")

    def test_sync_pulls_but_never_merges(self):
        def commit(repository, name):
            self.write(f"{repository}/recipes/{name}", name)
            self.git("-C", repository, "add", ".")
            self.git("-C", repository, "commit", "-m", name)

        self.write("sinew.json", {"version-control": "git", "recipes": ["recipes"], "scripts": ["scripts"]})
        commit(".", "first")
        mine = self.aside / "mine"
        self.git("clone", ".", mine)
        commit(".", "second")
        self.sinew("sync", cwd=mine)
        self.assertEqual((set(self.files(mine / "recipes")), self.git_calls()), ({"first", "second"}, 1))
        commit(".", "third")
        commit(mine, "own")
        self.assertIn("fast-forward", self.sinew("sync", cwd=mine, status=1).stderr)
        self.assertEqual(set(self.files(mine / "recipes")), {"first", "second", "own"})


class CommandInPerforceTest(PerforceTest):
    def setUp(self):
        super().setUp()
        self.write("a.bvh", bvh())

    def convert(self, output="a.glb", *options, **keys):
        return self.sinew("convert", "a.bvh", "-o", output, *IN_PERFORCE, *options, **keys).stderr

    def test_new_files_are_added_and_known_ones_edited_in_one_changelist(self):
        self.set(changes={"3": CHANGELIST + " and more"})
        self.write("out/a.bin", "old")
        self.submit("out/a.bin", headType="binary+l")
        self.assertIn(f"changelist 11 ({CHANGELIST}) holds 2 files", self.convert("out/a.gltf"))
        self.assertIn("holds 3 files", self.convert("b.glb"))
        self.assertEqual(self.opened(CHANGELIST), {"out/a.gltf": "add", "out/a.bin": "edit", "b.glb": "add"})
        self.assertNotEqual(self.read("out/a.bin"), b"old")

    def test_an_unchanged_file_is_given_back_and_leaves_no_changelist(self):
        self.sinew("convert", "a.bvh", "-o", "a.glb")
        self.submit("a.glb")
        self.convert()
        self.assertEqual((self.get("opened"), self.get("changes"), self.is_read_only("a.glb")), ({}, {}, True))

    def test_a_file_that_cannot_be_had_stops_all_and_stays_as_it_is(self):
        self.write("a.gltf", "mine")
        self.write("a.bin", "theirs")
        two = {"otherOpen0": "first@one", "otherOpen1": "second@two"}
        for fields, words in [
            ({"headType": "binary+Fl", "otherOpen0": "other@desk"}, "is locked in Perforce by other@desk"),
            ({**two, "otherLock": "", "otherLock1": "second@two"}, "is locked in Perforce by second@two"),
            ({"haveRev": None}, "is in the depot, but not in your workspace"),
            ({"headAction": None, "otherOpen0": "other@desk"}, "is being added to Perforce by other@desk"),
            ({}, "cannot be checked out: //depot/a.bin - no permission"),
        ]:
            with self.subTest(words):
                self.set(protected=["a.bin"])
                self.submit("a.gltf")
                self.submit("a.bin", **fields)
                self.assert_refused(["convert", "a.bvh", "-o", "a.gltf", *IN_PERFORCE], 1, f"a.bin: {words}")
                self.assertEqual((self.get("opened"), self.get("changes")), ({}, {}))
                self.assertTrue(self.is_read_only("a.bin") and self.is_read_only("a.gltf"))

    def test_a_read_only_file_that_perforce_does_not_know_is_not_forced(self):
        self.write("a.glb", "kept").chmod(0o444)
        self.assert_refused(["convert", "a.bvh", "-o", "a.glb", *IN_PERFORCE], 1, "a.glb: is read-only")
        self.assert_refused(["convert", "a.bvh", "-o", "b...glb", *IN_PERFORCE], 1, 'no name with "..."')

    def test_warnings(self):
        self.write("a.gltf", "old")
        self.write("a.bin", "old")
        self.submit("a.gltf", otherOpen0="other@desk")
        self.submit("a.bin", headRev="2")
        said = self.convert("a.gltf")
        self.assertIn("a.gltf: also checked out by other@desk", said)
        self.assertIn("a.bin: the depot has a newer revision", said)
        self.set(ignored=["b.glb"])
        self.assertIn("ignored file can't be added", self.convert("b.glb"))
        self.assertIn("outside the workspace ws", self.convert(self.aside / "c.glb"))
        self.assertEqual(set(self.get("opened")), {"a.gltf", "a.bin"})

    def test_an_open_file_moves_only_to_a_named_changelist(self):
        self.sinew("convert", "a.bvh", "-o", "a.glb", *IN_PERFORCE[:2])
        self.assertEqual(self.opened(), {"a.glb": "add"})
        self.set(rivals=1)
        self.convert()
        self.sinew("convert", "a.bvh", "-o", "a.glb", *IN_PERFORCE[:2])
        self.assertEqual((self.opened(CHANGELIST), self.get("changes")), ({"a.glb": "add"}, {"11": CHANGELIST}))

    def test_a_workspace_whose_root_is_a_link(self):
        (self.aside / "root").symlink_to(self.folder)
        self.set(root=str(self.aside / "root"))
        self.convert()
        self.assertEqual(self.opened(CHANGELIST), {"a.glb": "add"})

    def test_nothing_is_written_without_the_server(self):
        convert = ["convert", "a.bvh", "-o", "a.glb", *IN_PERFORCE]
        for state, words in [({"logged out": True}, "please login"), ({"root": None}, "set P4CLIENT"),
                             ({"down": True}, "Connect to server failed")]:
            self.set(**state)
            self.assert_refused(convert, 1, words)
        for garbage in ["words", r"{s\377\377\377\177", "{i"]:
            self.install("p4", f"#!/bin/sh\nprintf '{garbage}'\n")
            self.assert_refused(convert, 1, "not in the form that -G asks for")

    def test_sync_takes_just_the_folders(self):
        names = ["recipes@2/a.json", "recipes@2x/b.json", "scripts/c.py"]
        for name in names:
            self.write(name, "")
        self.submit(*names, haveRev=None)
        said = self.sinew("sync", "recipes@2", "scripts", "absent", *IN_PERFORCE[:2]).stderr
        self.assertEqual(said, "note: synced 2 files\n")
        self.assertEqual([name for name in names if "haveRev" in self.get("depot")[name]], [names[0], names[2]])
