/** Everything that the user can do has a name, can be found in the palette, and can take a key. */
import { button, fill, h, matcher } from "../dom";
import { setting } from "../settings";
import { choose, dialog } from "./dialogs";

export interface Command {
    id: string;
    label: string;
    detail?: string;
    /** Such as "Ctrl+Shift+Z". */
    keys?: string;
    run: () => unknown;
    /** If it says no, the key goes to the next command that has it. */
    applies?: () => boolean;
}

const commands = new Map<string, Command>();
const ownKeys = setting<Record<string, string>>("keys", {});

export function addCommand(command: Command): void {
    commands.set(command.id, command);
}

export function runCommand(id: string): void {
    commands.get(id)?.run();
}

export function keysOf(id: string): string {
    return ownKeys.value[id] ?? commands.get(id)?.keys ?? "";
}

/** A button that runs the command, and tells its key. */
export function commandButton(id: string, label: string, className = ""): HTMLButtonElement {
    const made = button(label, () => runCommand(id), className, commands.get(id)?.label);
    made.onpointerenter = () => (made.title = [commands.get(id)?.label, keysOf(id)].filter(Boolean).join("   "));
    return made;
}

function chordOf(event: KeyboardEvent): string {
    const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toUpperCase() : event.key;
    return [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift", key]
        .filter(Boolean)
        .join("+");
}

/** A field keeps the keys that edit its text. */
function belongsToField(event: KeyboardEvent, chord: string): boolean {
    const target = event.target as HTMLElement;
    const isField = target.matches("select, textarea, input:not([type=checkbox], [type=range])");
    return (
        isField &&
        (!chord.startsWith("Ctrl+") || /^Ctrl\+(Shift\+)?([ACVXYZ]|Arrow\w+|Backspace|Delete|Home|End)$/.test(chord))
    );
}

export function listenForKeys(target: Document): void {
    target.addEventListener("keydown", (event) => {
        const chord = chordOf(event);
        if (event.defaultPrevented || document.querySelector("dialog[open]") || belongsToField(event, chord)) return;
        const command = [...commands.values()].findLast(
            (each) => keysOf(each.id) === chord && (each.applies?.() ?? true),
        );
        if (!command) return;
        event.preventDefault();
        command.run();
    });
}

async function openPalette(): Promise<void> {
    const listed = [...commands.values()].map((command) => ({ ...command, keys: keysOf(command.id) }));
    (await choose("Type a command", listed))?.run();
}

function editKeys(): void {
    const table = h("div", "keys");
    const search = h("input", { placeholder: "Search", ariaLabel: "Search" });
    const assign = (command: Command, event: KeyboardEvent): void => {
        if (["Control", "Shift", "Alt", "Meta", "Tab", "Escape"].includes(event.key)) return;
        event.preventDefault();
        const chord = event.key === "Backspace" ? "" : chordOf(event);
        const losers = [...commands.keys()]
            .filter((id) => chord && keysOf(id) === chord)
            .map((id) => [id, ""] as const);
        ownKeys.value = { ...ownKeys.value, ...Object.fromEntries(losers), [command.id]: chord };
        draw();
    };
    const draw = (): void => {
        const fits = matcher(search.value);
        fill(
            table,
            ...[...commands.values()]
                .filter((command) => fits(command.label))
                .map((command) =>
                    h(
                        "label",
                        "row",
                        h("span", "name", command.label),
                        h("input", {
                            readOnly: true,
                            value: keysOf(command.id),
                            onkeydown: (event) => assign(command, event),
                        }),
                    ),
                ),
        );
    };
    search.oninput = draw;
    draw();
    const hint = h("p", "hint", "Click a field and press the keys. Backspace clears it.");
    void dialog("Hotkeys", [search, table, hint], ["Done"]);
}

addCommand({ id: "palette", label: "Command palette", keys: "Ctrl+K", run: openPalette });
addCommand({ id: "hotkeys", label: "Edit hotkeys", run: editKeys });
