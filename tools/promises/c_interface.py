"""The public headers as clang reads them for x86-64, and the symbols that the libraries offer."""

import json
import re
import subprocess
from pathlib import Path
from typing import Iterator, Sequence

from .facts import Facts, Json, Rule, fact, listed, may_append, may_fall, may_rise, same

PUBLIC = ("sinew_", "SINEW_", "sn_rt_", "SN_RT_")
RULES: dict[str, Rule] = {"fields": same, "first_fields": may_append, "first_bytes": may_rise, "alignment": may_fall}
LAYOUT = re.compile(r"Type: (?:struct|union) (\w+)\s+Layout: <ASTRecordLayout\s+Size:(\d+)\s.*?Alignment:(\d+)\s+"
                    r"FieldOffsets: \[(.*?)\]", re.DOTALL)


def _clang(headers: Sequence[Path], *flags: str) -> str:
    call = ["clang", "--target=x86_64-linux-gnu", "-ffreestanding", "-std=c17", "-w", "-xc", "-", *flags]
    text = "".join(f'#include "{header}"\n' for header in headers)
    return subprocess.run(call, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def _type_of(node: Json) -> str:
    return str(node["type"]["qualType"]).replace("_Bool", "bool")


def _parts(node: Json, kind: str) -> list[Json]:
    return [each for each in node.get("inner", []) if each["kind"] == kind]


def _stated_values(node: Json) -> Iterator[int]:
    for each in node.get("inner", []):
        yield from [int(each["value"])] if each["kind"] == "ConstantExpr" else _stated_values(each)


def _enum_facts(enum: Json) -> Facts:
    facts, value = {}, -1
    for constant in _parts(enum, "EnumConstantDecl"):
        value = next(_stated_values(constant), value + 1)
        facts[f"constant {constant['name']}"] = fact(value=value, enum=enum.get("name"))
    return facts


def _struct_facts(struct: Json, bits: str, alignment: str, offsets: str) -> Facts:
    """One that starts with its own size may grow at its end."""
    fields = _parts(struct, "FieldDecl")
    names, subject = [field["name"] for field in fields], f"struct {struct['name']}"
    first = "first_" if names[0] == "size" else ""
    whole = {f"{first}fields": listed(names), f"{first}bytes": int(bits) // 8, "alignment": int(alignment) // 8}
    facts = {subject: fact(**whole)}
    for field, offset in zip(fields, offsets.split(","), strict=True):
        facts[f"{subject}.{field['name']}"] = fact(type=_type_of(field), offset=int(offset) // 8)
    return facts


def header_facts(headers: Sequence[Path]) -> Facts:
    tree = json.loads(_clang(headers, "-fsyntax-only", "-Xclang", "-ast-dump=json"))
    dump = _clang(headers, "-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete", "-Xclang",
                  "-fdump-record-layouts-simple")
    layouts = {name: layout for name, *layout in LAYOUT.findall(dump)}
    facts: Facts = {}
    for node in tree["inner"]:
        kind, name = node["kind"], node.get("name", "")
        if kind == "EnumDecl":
            facts |= _enum_facts(node)
        elif kind == "RecordDecl" and name.startswith(PUBLIC) and node.get("completeDefinition"):
            facts |= _struct_facts(node, *layouts[name])
        elif kind in ("FunctionDecl", "TypedefDecl", "VarDecl") and name.startswith(PUBLIC):
            facts[f"{kind.removesuffix('Decl').lower()} {name}"] = fact(type=_type_of(node))
    for name, value in re.findall(r"^#define (\S+) (.+)$", _clang(headers, "-E", "-dM"), re.MULTILINE):
        if name.startswith(PUBLIC):
            facts[f"constant {name}"] = fact(value=value.strip())
    return facts | {f"header {header.name}": {} for header in headers}


def _symbols(library: Path, choice: str) -> list[str]:
    table = subprocess.check_output(["nm", "--defined-only", choice, library], text=True)
    return re.findall(r"^[0-9a-f]+ \w (\w+)", table, re.MULTILINE)


def with_symbols(facts: Facts, shared: Path, runtime: Path) -> Facts:
    """All that the shared library exports is public. In the runtime, only what its headers declare is."""
    names = {name: shared.name for name in _symbols(shared, "--dynamic")}
    names |= {name: runtime.name for name in _symbols(runtime, "--extern-only") if f"function {name}" in facts}
    return facts | {f"function {name}": facts.get(f"function {name}", {}) | {"in": names[name]} for name in names}
