/** One bar with every tool in its menus, and those that the user has pinned. */
import { button, fill, h } from "../dom";
import { setting } from "../settings";
import { follow } from "../signal";
import { current } from "../studio";
import { addCommand, commandButton, keysOf } from "./commands";
import { menu } from "./dialogs";
import { type Panel, panels, showPanel } from "./dock";

const GROUPS = ["Mocap", "Clean-up", "Takes", "Rig", "Animate", "Cutscene", "Set piece", "Scripts", "More", "Window"];

const pinned = setting("pinned", ["retarget", "footsteps", "mirror", "batch"]);
const hidden = setting<string[]>("hidden_tools", []);

function toggled(list: string[], id: string): string[] {
    return list.includes(id) ? list.filter((each) => each !== id) : [...list, id];
}

function openGroup(anchor: HTMLElement, group: string): void {
    const members = [...panels.values()].filter((panel) => panel.group === group && !hidden.value.includes(panel.id));
    menu(
        anchor,
        members.map((panel) => {
            const pin = button(
                "★",
                () => pin.classList.toggle("on", (pinned.value = toggled(pinned.value, panel.id)).includes(panel.id)),
                `icon ${pinned.value.includes(panel.id) ? "on" : ""}`,
                `Pin ${panel.title}`,
            );
            const hide = button(
                "×",
                () => ((hidden.value = toggled(hidden.value, panel.id)), hide.parentElement?.remove()),
                "icon",
                `Hide ${panel.title} from the menu`,
            );
            return {
                label: panel.title,
                detail: panel.detail,
                keys: keysOf(`panel:${panel.id}`),
                run: () => showPanel(panel.id),
                extras: [pin, hide],
            };
        }),
    );
}

function pinnedButton(panel: Panel): HTMLElement {
    const made = commandButton(`panel:${panel.id}`, panel.title, "pinned");
    made.draggable = true;
    made.ondragstart = (event) => event.dataTransfer?.setData("text/sinew-pin", panel.id);
    made.ondragover = (event) => event.preventDefault();
    made.ondrop = (event) => {
        const moved = event.dataTransfer?.getData("text/sinew-pin") ?? "";
        if (pinned.value.includes(moved))
            pinned.value = pinned.value
                .filter((id) => id !== moved)
                .toSpliced(pinned.value.indexOf(panel.id), 0, moved);
    };
    return made;
}

export function createToolbar(): HTMLElement {
    const pins = h("div", "pins");
    const menus = GROUPS.filter((group) => [...panels.values()].some((panel) => panel.group === group)).map((group) => {
        const made = button(group, () => openGroup(made, group), "flat");
        return made;
    });
    const [undo, redo, save] = [
        commandButton("undo", "Undo"),
        commandButton("redo", "Redo"),
        commandButton("save", "Save…"),
    ];
    follow([pinned, hidden], () =>
        fill(
            pins,
            ...pinned.value.map((id) =>
                panels.has(id) && !hidden.value.includes(id) ? pinnedButton(panels.get(id)!) : null,
            ),
        ),
    );
    follow([current], () => {
        undo.disabled = !current.value?.done.length;
        redo.disabled = !current.value?.undone.length;
        save.disabled = !current.value;
        save.classList.toggle("primary", !!current.value?.is_modified);
    });
    return h(
        "header",
        { className: "toolbar", role: "toolbar" },
        h("b", "logo", "sinew"),
        ...menus,
        pins,
        commandButton("palette", "Find…", "flat"),
        undo,
        redo,
        save,
    );
}

addCommand({ id: "unhide-tools", label: "Show the hidden tools again", run: () => (hidden.value = []) });
