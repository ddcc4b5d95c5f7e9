"""The rules for names that the introduction of docs/commands.md states."""

from collections import defaultdict

from harness import ProgramTest

WORDS = r"^[a-z][a-z0-9]*([- ][a-z0-9]+)*$"
# Plain words whose object depends on the command, such as `shift --to TIME` and `retarget --to CHARACTER`.
SEVERAL_KINDS = {
    "bounce", "by", "every", "follow", "offset", "only", "plane", "prop", "replace", "rig", "rotation", "to"
}
PLURAL_LISTS = {"files", "rigs", "settings"}  # one value is already several: a pattern, a folder, a file
LENGTHS = {"metres", "cm", "mm"}


def kind_of(option):
    """What a user must know to write one value."""
    kind, unit = option["type"].rstrip("s"), option.get("unit", "").lower()
    if kind == "text":
        return unit if unit in ("time", "range") else kind
    if kind in ("int", "number"):
        return "number", {"x,y,z": "metres", "factor": ""}.get(unit, unit)
    return kind


class NamingTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.commands = self.result("help")["commands"]
        self.options = [(each["name"], option) for each in self.commands for option in each["options"]]

    def test_names_are_lower_case_words_with_dashes(self):
        for command, option in self.options:
            for name in (command, option["name"], *option.get("choices", [])):
                self.assertRegex(name, WORDS, command)
            self.assertNotRegex(option["name"], r"^(no|not|without|only)-", command)

    def test_a_name_means_one_kind_of_value(self):
        kinds = defaultdict(dict)
        for command, option in self.options:
            kinds[option["name"]][kind_of(option)] = command
        self.assertEqual({name for name in kinds if len(kinds[name]) > 1}, SEVERAL_KINDS)

    def test_repeated_flags_are_singular(self):
        names = {option["name"] for _, option in self.options if option["type"] in ("texts", "files")}
        self.assertEqual({name for name in names if name.endswith("s")}, PLURAL_LISTS)

    def test_lengths_have_the_unit_of_their_kind(self):
        for command, option in self.options:
            name, unit = option["name"], option.get("unit", "").lower()
            if unit in LENGTHS:
                is_stray = name in ("tolerance", "reach") or name.startswith("max-")
                self.assertEqual(unit, "mm" if is_stray else "cm" if name == "error" else "metres", (command, name))

    def test_help_describes_one_command_or_a_family(self):
        by_name = {each["name"]: each for each in self.commands}
        self.assertEqual(self.result("help", "rig", "bake")["commands"], [by_name["rig bake"]])
        self.assertIn(by_name["key set"], self.result("help", "key")["commands"])
        self.assertEqual((by_name["merge"]["operand"], by_name["merge"]["further_operands"]), ("FILE", "with"))
        self.assertFalse(by_name["init"]["operand_required"])
