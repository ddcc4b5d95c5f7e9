"""Stands in for `p4`, for one user and workspace, as Perforce's command reference describes it.

The server is the JSON file that $P4_STAND_IN names. Any command or option that sinew has no business with is a crash.
"""

import fcntl
import json
import marshal
import os
import re
import sys
import zlib

ESCAPES = {"%": "%25", "@": "%40", "#": "%23", "*": "%2A"}
WARNING, FAILED = 2, 3


def digest(path):
    with open(path, "rb") as file:
        return str(zlib.crc32(file.read()))


def emit(**fields):
    coded = {key.encode(): value if isinstance(value, int) else value.encode() for key, value in fields.items()}
    sys.stdout.buffer.write(marshal.dumps(coded, 0))


def complain(text, severity=WARNING):
    emit(code="error", data=text + "\n", severity=severity, generic=17)


def inform(text):
    emit(code="info", data=text, level=0)


class Server:
    """`depot` and `opened` are keyed by the path under the root."""

    def __init__(self, state):
        self.state, self.root, self.depot, self.opened = state, state["root"], state["depot"], state["opened"]

    def local(self, name):
        return f"{self.root}/{name}"

    def depot_path(self, name):
        return "//depot/" + "".join(ESCAPES.get(letter, letter) for letter in name)

    def report(self, name, **fields):
        emit(code="stat", depotFile=self.depot_path(name), clientFile=self.local(name), **fields)

    def names(self, arguments, literal=False):
        for path in arguments:
            assert path.startswith(self.root + "/"), f"Path '{path}' is not under client's root"
            assert "..." not in path and (literal or not re.search(r"[@#*]|%(?!25|40|23|2A)", path)), path
            name = path[len(self.root) + 1:]
            yield name if literal else re.sub("%(..)", lambda found: chr(int(found[1], 16)), name)

    def changelist(self, options):
        assert options[0] == "-c" and (options[1] == "default" or options[1] in self.state["changes"]), options
        return options[1]

    def differs(self, name):
        return not os.path.exists(self.local(name)) or digest(self.local(name)) != self.depot[name]["digest"]

    def do_info(self, options, files):
        known = {"clientName": "ws", "clientRoot": self.root} if self.root else {"clientName": "*unknown*"}
        emit(code="stat", userName="me", caseHandling="sensitive", **known)

    def do_changes(self, options, files):
        assert options == ["-l", "-s", "pending", "-u", "me", "-c", "ws"]
        for number, description in reversed(self.state["changes"].items()):
            emit(code="stat", change=number, desc=description + "\n", status="pending")

    def do_change(self, options, files):
        changes = self.state["changes"]
        if options == ["-i"]:
            form = sys.stdin.buffer.read().decode()
            assert re.match(r"Change:\s+new\n", form) and "\nFiles:" not in form
            description = re.search(r"\nDescription:\n\t(.+)\n", form)[1]
            for _ in range(1 + self.state.pop("rivals", 0)):
                self.state["counter"] += 1
                changes[str(self.state["counter"])] = description
            print(f"Change {self.state['counter']} created.")
            return
        assert options[0] == "-d" and all(held["change"] != options[1] for held in self.opened.values())
        del changes[options[1]]
        inform(f"Change {options[1]} deleted.")

    def do_fstat(self, options, files):
        for name in self.names(files):
            fields = {**self.depot.get(name, {}), **self.opened.get(name, {})}
            if fields:
                self.report(name, **fields)
            else:
                complain(f"{self.local(name)} - no such file(s).")

    def do_edit(self, options, files):
        for name in self.names(files):
            head = self.depot[name]
            if "haveRev" not in head:
                complain(f"{self.local(name)} - file(s) not on client.")
            elif name in self.state.get("protected", []):
                complain(f"{self.depot_path(name)} - no permission for operation on file(s).", FAILED)
            elif "+l" in head["headType"] and "otherOpen0" in head:
                inform(f"{self.depot_path(name)} - can't edit exclusive file already opened")
            else:
                self.opened.setdefault(name, {"action": "edit", "change": self.changelist(options)})
                if os.path.exists(self.local(name)):
                    os.chmod(self.local(name), 0o644)
                self.report(name, action="edit")

    def do_add(self, options, files):
        assert options[2:] == ["-f"]
        for name in self.names(files, literal=True):
            assert self.depot.get(name, {}).get("headAction", "delete") == "delete" and os.path.exists(self.local(name))
            if name in self.state.get("ignored", []):
                inform(f"{self.local(name)} - ignored file can't be added.")
                continue
            self.opened.setdefault(name, {"action": "add", "change": self.changelist(options)})
            self.report(name, action="add")

    def do_reopen(self, options, files):
        for name in self.names(files):
            self.opened[name]["change"] = self.changelist(options)
            self.report(name)

    def do_opened(self, options, files):
        for name, held in self.opened.items():
            if held["change"] == self.changelist(options):
                self.report(name, **held)

    def do_diff(self, options, files):
        assert options == ["-se"]
        for name in self.names(files):
            if "haveRev" in self.depot[name] and name not in self.opened and self.differs(name):
                self.report(name)

    def do_revert(self, options, files):
        assert options == ["-a"]
        for name in self.names(files):
            if self.opened.get(name, {}).get("action") == "edit" and not self.differs(name):
                del self.opened[name]
                os.chmod(self.local(name), 0o444)
                self.report(name, action="reverted")

    def do_sync(self, options, files):
        assert options == ["-s"] and all(tree.endswith("/...") for tree in files)
        for folder in self.names(tree[:-len("...")] for tree in files):
            due = [name for name, head in self.depot.items() if name.startswith(folder) and "haveRev" not in head]
            for name in due:
                self.depot[name]["haveRev"] = self.depot[name]["headRev"]
                self.report(name, action="added")
            if not due:
                complain(f"{self.local(folder)}... - file(s) up-to-date.")


def main(words):
    assert words[0] == "-d" and os.path.isdir(words[1])
    words, files = words[2:], []
    assert words[0] == "-G" or words == ["change", "-i"]
    words = words[1:] if words[0] == "-G" else words
    if words[:2] == ["-x", "-"]:
        words, files = words[2:], sys.stdin.buffer.read().decode().split("\n")[:-1]
        assert files
    with open(os.environ["P4_STAND_IN"], "r+", encoding="utf-8") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        state = json.load(file)
        state["calls"].append(words[0])
        if state.get("down"):
            sys.exit("Perforce client error:\n\tConnect to server failed; check $P4PORT.")
        if state.get("logged out") and words[0] != "info":
            complain("Your session has expired, please login again.", FAILED)
            sys.exit(1)
        getattr(Server(state), "do_" + words[0])(words[1:], files)
        file.seek(0)
        file.truncate()
        file.write(json.dumps(state))


if __name__ == "__main__":
    main(sys.argv[1:])
