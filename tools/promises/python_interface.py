"""The names in a package's __all__, with their members and how each is called."""

import dataclasses
import dis
import enum
import inspect
from types import ModuleType
from typing import Any, Callable

from .facts import Fact, Facts, Rule, fact, listed, may_append, may_gain, may_lose

RULES: dict[str, Rule] = {
    "positional": may_append, "needs": may_lose, "keywords": may_gain, "defaults": may_gain, "bases": may_gain,
}
PROTOCOLS = {"__call__", "__enter__", "__exit__", "__getitem__", "__iter__", "__len__"}


def _call_fact(function: Callable[..., Any]) -> Fact:
    every = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    named = [each for each in every if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    kinds = {each.kind for each in every}
    return fact(
        kind="function",
        positional=listed(each.name for each in named if each.kind != each.KEYWORD_ONLY),
        needs=listed(each.name for each in named if each.default is each.empty),
        keywords=listed(sorted(each.name for each in named if each.kind != each.POSITIONAL_ONLY)),
        defaults=listed(sorted(f"{each.name}={each.default!r}" for each in named
                               if each.default is not each.empty and each.default is not None)),
        any_positional="yes" if inspect.Parameter.VAR_POSITIONAL in kinds else None,
        any_keywords="yes" if inspect.Parameter.VAR_KEYWORD in kinds else None,
    )


def _member_facts(owner: type) -> Facts:
    """Those that this class adds to its bases."""
    facts: Facts = {}
    if dataclasses.is_dataclass(owner):
        facts |= {field.name: fact(kind="attribute") for field in dataclasses.fields(owner)}
    for name, member in vars(owner).items():
        if isinstance(member, property):
            facts[name] = fact(kind="attribute", settable="yes" if member.fset else None)
        elif name == "__init__" and inspect.isfunction(member):
            stored = (each.argval for each in dis.get_instructions(member) if each.opname == "STORE_ATTR")
            facts |= {each: fact(kind="attribute") for each in stored}
        elif inspect.isfunction(member) or isinstance(member, (classmethod, staticmethod)):
            facts[name] = _call_fact(getattr(owner, name))
    return {name: each for name, each in facts.items() if not name.startswith("_") or name in PROTOCOLS}


def _class_facts(subject: str, given: type, package: str) -> Facts:
    bases = (each.__name__ for each in given.__mro__[1:-1] if not each.__name__.startswith("_"))
    facts = {subject: fact(kind="class", bases=listed(sorted(bases)))}
    if issubclass(given, enum.Enum):
        facts[subject] = fact(kind="enum")  # its bases differ between versions of Python
        return facts | {f"{subject}.{each.name}": fact(value=each.value) for each in given}
    if "__init__" in vars(given):
        facts[f"{subject}()"] = _call_fact(given)
    for owner in reversed(given.__mro__):
        if owner.__module__.partition(".")[0] == package:
            facts |= {f"{subject}.{name}": each for name, each in _member_facts(owner).items()}
    return facts


def package_facts(package: ModuleType) -> Facts:
    facts: Facts = {}
    for name in package.__all__:
        subject, value = f"{package.__name__}.{name}", getattr(package, name)
        if inspect.isclass(value):
            facts |= _class_facts(subject, value, package.__name__)
        else:
            facts[subject] = _call_fact(value) if callable(value) else fact(kind="value")
    return facts
