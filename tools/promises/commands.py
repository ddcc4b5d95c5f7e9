"""What a caller may write: commands and their options, the stock recipes and rigs, and the server's requests."""

import json
import re
from typing import Optional

from .facts import Fact, Facts, Json, Rule, fact, listed, may_fall, may_gain, may_lose, may_rise, same

# Most commands have these, so each is stated once.
SHARED = {
    "changelist", "debug-copy", "encoding", "fbx-version", "for", "json", "left-handed", "output", "quiet", "to-units",
    "to-up", "units", "up", "version-control",
}
WIDER_TYPES = {"int": "number", "text": "texts", "file": "files"}


def _may_widen(old: Optional[str], new: Optional[str]) -> str:
    return "" if new == WIDER_TYPES.get(old or "") else same(old, new)


RULES: dict[str, Rule] = {
    "type": _may_widen, "default": same, "least": may_fall, "most": may_rise, "needs": may_lose, "choices": may_gain,
    "shares": may_gain, "takes": may_gain, "controls": may_gain, "joints": may_gain, "sets": may_gain,
}


def _default(option: Json) -> Optional[str]:
    value = option.get("default")
    return None if value is None or value is False else json.dumps(value)


def _option_fact(option: Json) -> Fact:
    has_unit = option["type"] in ("int", "number", "numbers")  # for other types it is only a word in the help
    return fact(type=option["type"], unit=option.get("unit", "").lower() if has_unit else None,
                default=_default(option), least=option.get("least"), most=option.get("most"),
                choices=listed(option.get("choices", [])))


def command_facts(commands: Json, operations: Json) -> Facts:
    """From `sinew help --json` and `sinew ops --json`."""
    facts: Facts = {}
    steps = {each["name"]: each for each in operations}
    for command in commands:
        name, shares = command["name"], []
        needs = ["operand"] * command["operand_required"]
        for option in command["options"]:
            stated = _option_fact(option)
            if option["name"] in SHARED and facts.setdefault(f"(shared) --{option['name']}", stated) == stated:
                shares.append(option["name"])
            else:
                facts[f"{name} --{option['name']}"] = stated
            needs += [option["name"]] * option["required"]
        facts[name] = fact(operand="yes" if command["operand"] else None, further_operands=command["further_operands"],
                           step="yes" if name in steps else None, product=steps.get(name, {}).get("product_suffix"),
                           needs=listed(sorted(needs)), shares=listed(sorted(shares)))
    return facts


def recipe_facts(recipes: Json) -> Facts:
    """From `sinew recipes --json`."""
    facts: Facts = {}
    for recipe in recipes:
        options = [each for each in recipe["options"] if each["type"] != "label"]
        needs = (each["flag"] for each in options if each.get("required") and each.get("default") is None)
        facts[f"recipe {recipe['name']}"] = fact(needs=listed(sorted(needs)))
        for each in options:
            facts[f"recipe {recipe['name']} --{each['flag']}"] = fact(
                name=each["name"], type=each["type"], default=_default(each), least=each.get("min"),
                most=each.get("max"), choices=listed(each.get("choices", [])))
    return facts


def route_facts(source: str) -> Facts:
    """From the text of the server's tables of routes, which list all the keys that a request may have."""
    facts: Facts = {}
    for table in re.findall(r"const sn_route \w+\[\] = \{(.*?)\n\};", source, re.DOTALL):
        for name, keys in re.findall(r'\{"(\w+)",\s*\w+(?:,\s*\{(.*?)\})?\}', table, re.DOTALL):
            facts[f"route {name}"] = fact(takes=listed(sorted(re.findall(r'"(.*?)"', keys))))
    return facts


def rig_facts(rigs: Json) -> Facts:
    """From `sinew rig info --json`. A scene names its stock rig, and keys that rig's controls and attributes."""
    facts: Facts = {}
    for rig in rigs:
        subject = f"rig {rig['name']}"
        facts[subject] = fact(takes=listed(each["name"] for each in rig["takes"]), sets=listed(rig["sets"]))
        facts[f"{subject} joints"] = fact(joints=listed(rig["joints"]))
        facts[f"{subject} controls"] = fact(controls=listed(each["name"] for each in rig["controls"]))
        for each in rig["attributes"]:
            facts[f"{subject} {each['control']}.{each['name']}"] = fact(
                default=_default(each), least=each["least"], most=each["most"])
        for each in rig["parameters"]:
            facts[f"{subject} --param {each['name']}"] = fact(
                default=each["value"], least=each["least"], most=each["most"])
    return facts
