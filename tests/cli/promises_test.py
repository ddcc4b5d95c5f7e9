"""The build keeps the promises in tests/promises, and the check finds each kind of break."""

import copy
import json
import shutil
import sys
import types
import unittest

from harness import BUILD, REPOSITORY, SANITIZED, ProgramTest

sys.path.insert(0, str(REPOSITORY / "tools"))
import check_promises  # noqa: E402
from promises import c_interface, commands, facts, python_interface, results  # noqa: E402

HEADER = """#include <stddef.h>
#define SINEW_MOST 8
typedef enum sinew_kind { SINEW_A, SINEW_B = 4, SINEW_C } sinew_kind;
typedef struct sinew_pair { char tag; int left, right; } sinew_pair;
typedef struct sinew_def { size_t size; int count; } sinew_def;
typedef void (*sinew_hook)(int);
int sinew_go(const char *text, int count);
"""
PACKAGE = """import dataclasses, enum
class Error(ValueError): pass
class Mode(enum.IntEnum): SLOW = 1
@dataclasses.dataclass
class Note: kind: str
class Scene:
    def __init__(self): self.notes = []
    def save(self, path, **options): pass
    name = property(len, len)
def trim(source, output=None, *, extend=False): pass
__all__ = ["Error", "Mode", "Note", "Scene", "trim"]
"""
ROUTES = """const sn_route sn_some_routes[] = {
    {"open", open_document, {"path", "force"}},
    {"runs", list_runs},
    {0},
};"""
RESULT = '{"fps": 30, "joint": null, "notes": [], "takes": [{"name": "Run", "at": [1, 2]}, {"loops": true}]}'


@unittest.skipIf(SANITIZED, "the plain build holds the promises")
class PromisesTest(ProgramTest):
    def assert_judged(self, part, read, before, cases):
        """Each case is a text, what replaces it, and words of the complaint; or no words, for an addition."""
        recorded = facts.from_text(facts.to_text(read(before)))
        self.assertEqual(check_promises.complaints({part: recorded}, {part: read(before)}), [])
        for old, new, words in cases:
            with self.subTest(new or old):
                self.assertIn(old, before)
                found = read(before.replace(old, new))
                self.assertNotEqual(found, recorded)
                said = "\n".join(check_promises.complaints({part: recorded}, {part: found}))
                self.assertIn(words, said) if words else self.assertEqual(said, "")

    def test_the_build_keeps_them(self):
        self.run_program(sys.executable, "-B", REPOSITORY / "tools/check_promises.py", "--build", BUILD)

    def test_the_tour_calls_every_command_that_prints_json(self):
        calls = [line.lstrip("! ") + " " for line in (check_promises.BASELINE / "tour.txt").read_text().splitlines()]
        missing = {command["name"] for command in self.result("help")["commands"]
                   if any(option["name"] == "json" for option in command["options"])
                   and not any(call.startswith(command["name"] + " ") for call in calls)}
        self.assertEqual(missing, {"project", "record"}, "tour.txt lacks a call")  # results.py calls these two

    def test_breaks_in_commands(self):
        def read(text):
            described = json.loads(text)
            return commands.command_facts(described["commands"], described["steps"])

        described = self.result("help", "preview") | {"steps": [{"name": "preview", "product_suffix": ".png"}]}
        new = '"options": [{"name": "tint", "type": "text", "required": %s}, '
        self.assert_judged("commands", read, json.dumps(described), [
            ('"commands": [{"name": "preview"', '"commands": [{"name": "sheet"', "commands: preview is gone"),
            ('"steps": [{"name": "preview"', '"steps": [{"name": "sheet"', "preview: step was yes, and is gone"),
            ('".png"}', '".jpg"}', "product was .png, and is now .jpg"),
            ('"columns"', '"rows"', "preview --columns is gone"),
            ('"name": "quiet"', '"name": "hush"', "preview: shares lost quiet"),
            ('"type": "range"', '"type": "time"', "preview --range: type was range, and is now time"),
            ('"default": 12', '"default": 9', "preview --frames: default was 12, and is now 9"),
            ('"default": false', '"default": true', "preview --skeleton: default was not stated, and is now true"),
            ('"pixels"', '"cm"', "preview --height: unit was pixels"),
            ('"back", ', "", "preview --view: choices lost back"),
            ('"least": 120', '"least": 121', "least was 120"),
            ('"most": 2160', '"most": 2000', "most was 2160"),
            ('"least": 0.0001', '"least": 0.01', "(shared) --units: least"),
            ('"options": [', new % "true", "preview: needs gained tint"),
            ('"options": [', new % "false", ""),
            ('"back", ', '"back", "below", ', ""),
            ('"most": 2160', '"most": 4320', ""),
            ('"least": 120, ', "", ""),
            ('"required": true', '"required": false', ""),
            ('"type": "int"', '"type": "number"', ""),
        ])

    def test_breaks_in_stock_recipes_and_rigs(self):
        recipes = json.dumps(self.result("recipes")["recipes"])
        self.assert_judged("stock", lambda text: commands.recipe_facts(json.loads(text)), recipes, [
            ('"name": "playblasts"', '"name": "videos"', "recipe playblasts is gone"),
            ('"flag": "height"', '"flag": "size"', "recipe playblasts --height is gone"),
            ('"default": 720', '"default": 1080', "default was 720"),
            ('"required": false', '"required": true', "recipe playblasts: needs gained comment, role"),
            ('"glb"]', '"glb", "bvh"]', ""),
        ])
        rigs = json.dumps(self.result("rig", "info", "grapple")["rigs"])
        self.assert_judged("stock", lambda text: commands.rig_facts(json.loads(text)), rigs, [
            ('"name": "wrist"', '"name": "hand"', "controls lost wrist"),
            ('"name": "slack"', '"name": "sag"', "rig grapple root.slack is gone"),
            ('"value": 96', '"value": 48', "--param joints: default was 96"),
        ])

    def test_breaks_in_routes(self):
        self.assert_judged("routes", commands.route_facts, ROUTES, [
            ('"runs"', '"jobs"', "route runs is gone"),
            (', "force"', "", "route open: takes lost force"),
            ("list_runs", 'list_runs, {"since"}', ""),
        ])

    def test_breaks_in_results(self):
        self.assert_judged("results", lambda text: results.shape_facts([("info", json.loads(text))]), RESULT, [
            ('"fps"', '"rate"', "info: fps was number, and is gone"),
            ("30", '"30"', "fps was number, and is now text"),
            ("30", "null", "fps was number, and is now null"),
            ('"joint": null, ', "", "info: joint"),
            ('"loops"', '"cycles"', "info.takes[]: loops was bool"),
            ("[1, 2]", "[[1, 2]]", "at was [number], and is now [[number]]"),
            ("[]", "3", "notes was [], and is now number"),
            ("[]", '["odd"]', ""),
            ("null", '"Hips"', ""),
            ("30", '29.97, "up": "y"', ""),
        ])

    def test_breaks_in_headers(self):
        self.assert_judged("c", lambda text: c_interface.header_facts([self.write("a.h", text)]), HEADER, [
            ("sinew_go", "sinew_run", "function sinew_go is gone"),
            ("int count);", "long count);", "function sinew_go: type was int (const char *, int), and is now"),
            ("(int)", "(int, int)", "typedef sinew_hook: type"),
            ("MOST 8", "MOST 9", "constant SINEW_MOST: value was 8"),
            ("SINEW_C", "SINEW_NEW, SINEW_C", "constant SINEW_C: value was 5, and is now 6"),
            ("left, right", "right, left", "struct sinew_pair.left: offset was 4, and is now 8"),
            ("left, right", "left, right, more", "struct sinew_pair: bytes was 12, and is now 16"),
            ("int left, right", "float left, right", "struct sinew_pair.left: type was int"),
            ("#define", "#pragma pack(1)\n#define", "struct sinew_pair.left: offset was 4, and is now 1"),
            ("size; int", "size; int first,", "struct sinew_def: first_fields"),
            ("int count; }", "int count; double more; }", ""),
            ("SINEW_C", "SINEW_C, SINEW_NEW", ""),
            ("int sinew_go", "void sinew_new(void);\nint sinew_go", ""),
        ])

    def test_a_function_that_is_no_longer_exported(self):
        def read(text):
            self.run_program("clang", "-shared", self.write("a.c", text), "-o", "libsinew.so")
            declared = {"function sinew_go": {"type": "void (void)"}}
            return c_interface.with_symbols(declared, self.folder / "libsinew.so", BUILD / "libsinew_runtime.a")

        hidden = '__attribute__((visibility("hidden"))) void sinew_go'
        self.assert_judged("c", read, "void sinew_go(void) {}\nvoid other(void) {}\n", [
            ("void sinew_go", hidden, "function sinew_go: in was libsinew.so, and is gone"),
        ])

    def test_breaks_in_python(self):
        def read(text):
            package = types.ModuleType("sinew")
            exec(text, vars(package))
            return python_interface.package_facts(package)

        self.assert_judged("python", read, PACKAGE, [
            (', "trim"', "", "sinew.trim is gone"),
            ("extend", "grow", "sinew.trim: keywords lost extend"),
            ("extend=False", "extend=True", "defaults lost extend=False"),
            ("output=None", "output", "needs gained output"),
            ("source, output=None", "source, take=None, output=None", "positional was source output"),
            ("(ValueError)", "(Exception)", "sinew.Error: bases lost ValueError"),
            ("SLOW = 1", "SLOW = 2", "sinew.Mode.SLOW: value was 1"),
            ("kind: str", "kind: str; text: str", "sinew.Note(): needs gained text"),
            ("self.notes", "self._notes", "sinew.Scene.notes is gone"),
            (", **options", "", "sinew.Scene.save: any_keywords"),
            ("len, len", "len", "sinew.Scene.name: settable"),
            ("extend=False", "extend=False, ease=0", ""),
            ("kind: str", "kind: str; text: str = ''", ""),
        ])

    def test_breaks_in_fixtures(self):
        def read(text):
            shutil.rmtree(self.folder / "v1", ignore_errors=True)
            for name, content in json.loads(text).items():
                self.write(name, content)
            return check_promises.fixture_facts(self.folder)

        self.assert_judged("fixtures", read, '{"v1/level/a.json": "old"}', [
            ("old", "new", "fixtures: v1/level/a.json: sha256"),
            ("a.json", "b.json", "v1/level/a.json is gone"),
            ("}", ', "v2/a.json": "new"}', ""),
        ])

    def test_recording_takes_additions_and_refuses_a_break(self):
        found = {"routes": {"route open": {"takes": "path"}}, "results": {"odd: name": {"a;b=c": "100%\n"}}}
        self.assertIn("routes.baseline is missing", check_promises.check(found, self.folder, False)[0])
        self.assertEqual(check_promises.check(found, self.folder, True), [])
        first = self.files()
        grown = copy.deepcopy(found)
        grown["routes"]["route close"] = {}
        self.assertEqual((check_promises.check(grown, self.folder, False), self.files()), ([], first))
        self.assertEqual(check_promises.check(grown, self.folder, True), [])
        self.assertEqual(self.read("routes.baseline"), b"route close:\nroute open: takes=path\n")
        second = self.files()
        found["results"]["new"] = {}
        self.assertEqual(check_promises.check(found, self.folder, True)[0], "routes: route close is gone")
        self.assertEqual(self.files(), second)
