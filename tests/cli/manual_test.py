"""README.md and docs/ link only to what exists, and name only the commands and flags that the program has."""

import itertools
import re
import shlex
import unittest

from harness import REPOSITORY, ProgramTest

README = REPOSITORY / "README.md"
PAGES = [README, *sorted(REPOSITORY.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
FLAG = re.compile(r"(?<![\w-])--[a-z][a-z0-9-]*")
SCRIPT = re.compile(r'^# \{"name": "([\w-]+)"', re.MULTILINE)


def text(page):
    return page.read_text(encoding="utf-8")


def prose(page):
    return BLOCK.sub("", text(page))


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def links(page):
    for link in re.findall(r"\]\(([^):]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def calls(page):
    """The words after each `sinew` that starts a command in a shell block, or follows a prompt in any other."""
    for language, block in BLOCK.findall(text(page)):
        start = r"(?:^|&& )" if language == "sh" else r"^\$ "
        for line in re.findall(start + r"(?:build/)?sinew (.*)", block, re.MULTILINE):
            words = shlex.split(line, comments=True)
            yield list(itertools.takewhile(lambda word: word not in ("&&", "|", ">"), words))


class LinkTest(unittest.TestCase):
    def test_every_link_leads_to_a_file_and_to_one_heading(self):
        headings = {page: anchors(page) for page in PAGES}
        broken = [
            f"{page.name}: {target.name}#{anchor}"
            for page in PAGES
            for target, anchor in links(page)
            if not target.exists() or (anchor and headings.get(target, []).count(anchor) != 1)
        ]
        self.assertEqual(broken, [])

    def test_the_readme_links_every_page_and_some_page_every_picture(self):
        self.assertEqual(set(PAGES) - {target for target, _ in links(README)}, {README})
        shown = {target for page in PAGES for target, _ in links(page)}
        self.assertEqual(set(REPOSITORY.glob("docs/images/*")) - shown, set())


class ExampleTest(ProgramTest):
    def flags(self, options, key):
        named = [option for option in options if key in option]  # a recipe's labels have no flag
        switches = [option for option in named if option["type"] in ("flag", "checkbox")]
        return {f"--{option[key]}" for option in named} | {f"--no-{option[key]}" for option in switches}

    def test_examples_name_real_commands_and_flags(self):
        commands = {each["name"]: self.flags(each["options"], "name") for each in self.result("help")["commands"]}
        recipes = {each["name"]: each["options"] for each in self.result("recipes")["recipes"]}
        wrong, count = [], 0
        for page in PAGES:
            for words in calls(page):
                count += 1
                if words[0] in SCRIPT.findall(text(page)) or words == ["--version"]:
                    continue
                known = commands.get(" ".join(words[:2]), commands.get(words[0]))
                if known is None:
                    wrong.append(f"{page.name}: sinew {' '.join(words[:2])}")
                    continue
                if words[0] in ("batch", "recipes") and words[1:2] and words[1] in recipes:
                    known = known | self.flags(recipes[words[1]], "flag")
                given = {"--output" if word == "-o" else word.partition("=")[0] for word in words}
                for flag in sorted(filter(FLAG.fullmatch, given - known - {"--help"})):
                    wrong.append(f"{page.name}: {words[0]} {flag}")
        self.assertGreater(count, len(commands))
        self.assertEqual(wrong, [])
