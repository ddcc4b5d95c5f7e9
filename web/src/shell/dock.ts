/** Panels as tabs in three docks around the viewport. They can be moved, reordered, hidden and popped out. */
import { button, drag, fill, h } from "../dom";
import { setting } from "../settings";
import { follow, Signal } from "../signal";
import { tell } from "../studio";
import { addCommand, listenForKeys } from "./commands";
import { menu } from "./dialogs";

export type Side = "left" | "right" | "bottom";

export interface Panel {
    id: string;
    title: string;
    side: Side;
    /** For the toolbar's menus and the palette. */
    group: string;
    detail?: string;
    /** Called once, when it is first shown. `isShown` tells it when it is in view. */
    create: (isShown: Signal<boolean>) => HTMLElement;
}

interface Dock {
    tabs: string[];
    active: string;
    size: number;
}

const SIDES: Side[] = ["left", "right", "bottom"];
const USUAL: Record<Side, Dock> = {
    left: { tabs: ["browser", "outliner"], active: "browser", size: 260 },
    right: { tabs: [], active: "", size: 340 },
    bottom: { tabs: [], active: "", size: 230 },
};
const SMALLEST = 140;

export const panels = new Map<string, Panel>();
const made = new Map<string, { element: HTMLElement; isShown: Signal<boolean> }>();
const windows = new Map<string, Window>();
const layout = setting("layout", USUAL);
/** Those that were in windows of their own. A browser opens those only after a click. */
const poppedOut = setting<string[]>("popped_out", []);

export function addPanel(panel: Panel): void {
    panels.set(panel.id, panel);
    addCommand({ id: `panel:${panel.id}`, label: panel.title, detail: panel.detail, run: () => showPanel(panel.id) });
}

function dockAt(side: Side): Dock {
    const dock = { ...USUAL[side], ...layout.value[side] };
    const tabs = dock.tabs.filter((id) => panels.has(id));
    return { tabs, active: tabs.includes(dock.active) ? dock.active : (tabs.at(-1) ?? ""), size: dock.size };
}

/** Takes it from where it is, and puts it into a dock unless that is null. */
function place(id: string, side: Side | null, before?: string): void {
    const next = { ...layout.value };
    for (const each of SIDES) {
        const dock = (next[each] = dockAt(each));
        dock.tabs = dock.tabs.filter((tab) => tab !== id);
        if (each !== side) continue;
        dock.tabs.splice(before && dock.tabs.includes(before) ? dock.tabs.indexOf(before) : dock.tabs.length, 0, id);
        dock.active = id;
    }
    layout.value = next;
}

function contentOf(id: string): HTMLElement {
    let it = made.get(id);
    if (!it) {
        const panel = panels.get(id)!;
        const isShown = new Signal(false);
        it = { element: h("section", { className: "panel", ariaLabel: panel.title }, panel.create(isShown)), isShown };
        made.set(id, it);
    }
    return it.element;
}

function tellWhoIsShown(): void {
    const active = SIDES.map((side) => dockAt(side).active);
    const shows = (id: string): boolean => active.includes(id) || windows.has(id);
    for (const [id, it] of made) if (!shows(id)) it.isShown.value = false;
    for (const [id, it] of made) if (shows(id)) it.isShown.value = true;
}

export function showPanel(id: string): void {
    const side = SIDES.find((each) => dockAt(each).tabs.includes(id));
    if (windows.has(id)) windows.get(id)?.focus();
    else if (side) layout.value = { ...layout.value, [side]: { ...dockAt(side), active: id } };
    else if (poppedOut.value.includes(id)) popOut(id);
    else place(id, panels.get(id)?.side ?? "right");
}

function popOut(id: string): void {
    const opened = window.open("", `sinew ${id}`, "popup,width=460,height=620");
    if (!opened) {
        tell({ kind: "warning", text: "The browser blocked the window. Allow pop-ups for this page." });
        place(id, panels.get(id)!.side);
        return;
    }
    windows.set(id, opened);
    poppedOut.value = [...new Set([...poppedOut.value, id])];
    place(id, null);
    opened.document.title = panels.get(id)!.title;
    opened.document.head.append(h("link", { rel: "stylesheet", href: `${location.origin}/app.css` }));
    fill(opened.document.body, contentOf(id));
    listenForKeys(opened.document);
    tellWhoIsShown();
    opened.onpagehide = () => {
        windows.delete(id);
        poppedOut.value = poppedOut.value.filter((each) => each !== id);
        place(id, panels.get(id)!.side);
    };
}

function acceptTabs(target: HTMLElement, side: Side, before?: string): void {
    target.ondragover = (event) => event.preventDefault();
    target.ondrop = (event) => {
        const id = event.dataTransfer?.getData("text/sinew-panel") ?? "";
        event.stopPropagation();
        if (panels.has(id) && id !== before) place(id, side, before);
    };
}

function tabOf(id: string, side: Side, isActive: boolean): HTMLElement {
    const { title } = panels.get(id)!;
    const options = (event: MouseEvent): void => {
        event.preventDefault();
        const moves = SIDES.filter((each) => each !== side).map((each) => ({
            label: `Dock ${each}`,
            run: () => place(id, each),
        }));
        menu(tab, [
            ...moves,
            { label: "Pop out", run: () => popOut(id) },
            { label: "Hide", run: () => place(id, null) },
        ]);
    };
    const tab = h(
        "div",
        {
            className: "tab",
            role: "tab",
            ariaLabel: title,
            ariaSelected: String(isActive),
            draggable: true,
            oncontextmenu: options,
        },
        button(title, () => showPanel(id)),
        isActive && button("⋮", options, "icon", `Move ${title}`),
        button("×", () => place(id, null), "icon", `Hide ${title}`),
    );
    tab.ondragstart = (event) => event.dataTransfer?.setData("text/sinew-panel", id);
    acceptTabs(tab, side, id);
    return tab;
}

export function createDock(side: Side): HTMLElement {
    const tabs = h("div", { className: "tabs", role: "tablist" });
    const body = h("div", "dock-body");
    const grip = h("div", "grip");
    const element = h("aside", `dock ${side}`, tabs, body, grip);
    const resize = (size: number): void =>
        element.style.setProperty(side === "bottom" ? "height" : "width", `${size}px`);
    acceptTabs(element, side);
    grip.onpointerdown = (start) => {
        const dock = dockAt(side);
        const sizeAt = (event: PointerEvent): number => {
            const moved = { left: event.x - start.x, right: start.x - event.x, bottom: start.y - event.y }[side];
            return Math.min(
                Math.max(dock.size + moved, SMALLEST),
                (side === "bottom" ? innerHeight : innerWidth) * 0.7,
            );
        };
        start.preventDefault();
        drag(
            start,
            (event) => resize(sizeAt(event)),
            (event) => (layout.value = { ...layout.value, [side]: { ...dock, size: sizeAt(event) } }),
        );
    };
    follow([layout], () => {
        const dock = dockAt(side);
        element.hidden = !dock.active;
        resize(dock.size);
        fill(tabs, ...dock.tabs.map((id) => tabOf(id, side, id === dock.active)));
        const content = dock.active ? contentOf(dock.active) : null;
        if (body.firstChild !== content) fill(body, content);
        tabs.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
        tellWhoIsShown();
    });
    return element;
}

addEventListener("pagehide", () => {
    for (const opened of windows.values()) {
        opened.onpagehide = null;
        opened.close();
    }
});
addCommand({ id: "reset-layout", label: "Reset the layout", run: () => (layout.value = USUAL) });
