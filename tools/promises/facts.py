"""Facts as lines of text, and what counts as a break between two sets of them.

A line is `subject: name=value; name=value`. A subject must stay. Unless a rule says otherwise, so must each of its
values, and new subjects and new names may come."""

from typing import Any, Callable, Iterable, Iterator, Mapping, Optional
from urllib.parse import unquote

Json = Any
Fact = dict[str, str]
Facts = dict[str, Fact]
# Given the old value and the new, of which one may be missing, it says what broke, or nothing.
Rule = Callable[[Optional[str], Optional[str]], str]


def fact(**values: object) -> Fact:
    return {name: str(value) for name, value in values.items() if value is not None and value != ""}


def listed(items: Iterable[str]) -> str:
    return " ".join(item.replace("%", "%25").replace(" ", "%20") for item in items)


def kept(old: Optional[str], new: Optional[str]) -> str:
    return "" if old is None else same(old, new)


def same(old: Optional[str], new: Optional[str]) -> str:
    if old == new:
        return ""
    return f"was {old}, and is gone" if new is None else f"was {old or 'not stated'}, and is now {new}"


def _lacking(have: Optional[str], want: Optional[str]) -> str:
    return ", ".join(item for item in (want or "").split() if item not in (have or "").split())


def may_gain(old: Optional[str], new: Optional[str]) -> str:
    return _lacking(new, old) and f"lost {_lacking(new, old)}"


def may_lose(old: Optional[str], new: Optional[str]) -> str:
    return _lacking(old, new) and f"gained {_lacking(old, new)}"


def may_append(old: Optional[str], new: Optional[str]) -> str:
    before = (old or "").split()
    return "" if (new or "").split()[: len(before)] == before else same(old, new)


def may_fall(old: Optional[str], new: Optional[str]) -> str:
    return same(old, new) if float(new or "-inf") > float(old or "-inf") else ""


def may_rise(old: Optional[str], new: Optional[str]) -> str:
    return same(old, new) if float(new or "inf") < float(old or "inf") else ""


def breaks(old: Facts, new: Facts, rules: Mapping[str, Rule], usual: Rule) -> Iterator[str]:
    for subject, was in sorted(old.items()):
        if subject not in new:
            yield f"{subject} is gone"
            continue
        for name in {**was, **new[subject]}:
            complaint = rules.get(name, usual)(was.get(name), new[subject].get(name))
            if complaint:
                yield f"{subject}: {name} {complaint}"


def _escaped(text: str, signs: str) -> str:
    for sign in "%\n" + signs:
        text = text.replace(sign, f"%{ord(sign):02X}")
    return text


def to_text(facts: Facts) -> str:
    lines = []
    for subject, values in sorted(facts.items()):
        pairs = "; ".join(f"{_escaped(name, ';=')}={_escaped(value, ';')}" for name, value in values.items())
        lines.append(f"{_escaped(subject, ':')}: {pairs}".rstrip())
    return "".join(f"{line}\n" for line in lines)


def from_text(text: str) -> Facts:
    facts = {}
    for line in filter(None, text.splitlines()):
        subject, _, rest = line.partition(":")
        pairs = (pair.strip().partition("=") for pair in rest.split(";") if pair.strip())
        facts[unquote(subject)] = {unquote(name): unquote(value) for name, _, value in pairs}
    return facts
