/** The project's rigs, folders and clips, with the takes of the one that is open. */
import { button, emptyState, fileName, h, matcher, VirtualList } from "../dom";
import { setting } from "../settings";
import { addCommand } from "../shell/commands";
import { addPanel, showPanel } from "../shell/dock";
import { isScene } from "../shell/documents";
import { follow } from "../signal";
import * as studio from "../studio";

interface Row {
    kind: "folder" | "file" | "take";
    label: string;
    /** A group of rigs has one that no file can have. */
    path: string;
    depth: number;
    detail?: string;
}

/** What a double-click does with a file that is no scene. Other areas add theirs. */
export const fileOpeners: { fits: (path: string) => boolean; open: (path: string) => unknown }[] = [
    { fits: isScene, open: studio.openFile },
];

const unfolded = setting<string[]>("unfolded", []);
const search = h("input", { type: "search", placeholder: "Search", ariaLabel: "Search the project" });

const listedFiles = (): string[] =>
    studio.files.value.filter((path) => fileOpeners.some((opener) => opener.fits(path)));

function fileRows(path: string, depth: number, detail?: string): Row[] {
    const takes = studio.current.value?.path === path ? (studio.applied.value?.scene.takes ?? []) : [];
    const takeRows = takes.map((take): Row => ({
        kind: "take",
        label: take.name,
        path,
        depth: depth + 1,
        detail: `${take.end - take.start + 1}`,
    }));
    return [{ kind: "file", label: fileName(path), path, depth, detail }, ...takeRows];
}

function folderRows(prefix: string, paths: string[], depth: number): Row[] {
    const folders = new Map<string, string[]>();
    const own: Row[] = [];
    for (const path of paths) {
        const end = path.indexOf("/", prefix.length);
        const folder = path.slice(0, end);
        if (end < 0) own.push(...fileRows(path, depth));
        else (folders.get(folder) ?? folders.set(folder, []).get(folder))?.push(path);
    }
    const nested = [...folders].flatMap(([path, held]): Row[] => [
        { kind: "folder", label: fileName(path), path, depth, detail: String(held.length) },
        ...(unfolded.value.includes(path) ? folderRows(`${path}/`, held, depth + 1) : []),
    ]);
    return [...nested, ...own];
}

function rigRows(): Row[] {
    const rigs = studio.project.value?.rigs ?? [];
    return [...new Set(rigs.map((rig) => rig.group))].flatMap((group): Row[] => {
        const [path, members] = [`/rigs/${group}`, rigs.filter((rig) => rig.group === group)];
        const rows = members.map((rig): Row => ({ kind: "file", label: rig.name, path: rig.path, depth: 1 }));
        return [
            { kind: "folder", label: `Rigs: ${group}`, path, depth: 0, detail: String(members.length) },
            ...(unfolded.value.includes(path) ? rows : []),
        ];
    });
}

function activate(row: Row): void {
    if (row.kind === "take") void studio.chooseTake(row.label);
    else if (row.kind === "file") fileOpeners.findLast((opener) => opener.fits(row.path))?.open(row.path);
    else
        unfolded.value = unfolded.value.includes(row.path)
            ? unfolded.value.filter((path) => path !== row.path)
            : [...unfolded.value, row.path];
}

function createBrowser(): HTMLElement {
    let rows: Row[] = [];
    let chosen = new Set<string>();
    let [anchor, cursor] = [0, -1];
    const pick = (index: number, event: MouseEvent | KeyboardEvent): void => {
        if (!event.shiftKey) anchor = index;
        cursor = index;
        const paths = rows
            .slice(Math.min(anchor, index), Math.max(anchor, index) + 1)
            .filter((row) => row.kind === "file")
            .map((row) => row.path);
        const kept = event.ctrlKey || event.metaKey ? studio.chosenFiles.value : [];
        studio.chosenFiles.value =
            kept.includes(paths[0]) && !event.shiftKey
                ? kept.filter((path) => path !== paths[0])
                : [...new Set([...kept, ...paths])];
    };
    const list = new VirtualList<Row>((row, index) => {
        const isOn =
            row.kind === "take"
                ? studio.applied.value?.take?.name === row.label
                : row.kind === "file" && studio.current.value?.path === row.path;
        const element = h(
            "div",
            {
                className: `row ${row.kind} ${isOn ? "current" : ""} ${index === cursor ? "cursor" : ""}`,
                role: "option",
                title: row.path,
                style: `padding-left: ${6 + 14 * row.depth}px`,
            },
            h("span", "twist", row.kind === "folder" ? (unfolded.value.includes(row.path) ? "▾" : "▸") : ""),
            h("span", "name", row.label),
            h("span", "detail", row.detail),
        );
        element.ariaSelected = String(row.kind === "file" && chosen.has(row.path));
        // The first click redraws the row, so the second is told by its count and not by an event of its own.
        element.onclick = (event) => {
            if (event.detail === (row.kind === "file" ? 2 : 1)) activate(row);
            pick(index, event);
        };
        return element;
    });
    list.element.onkeydown = (event) => {
        const move = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20 }[event.key];
        if (move && rows.length) pick(Math.min(Math.max(cursor + move, 0), rows.length - 1), event);
        else if (event.key === "Enter" && rows[cursor]) activate(rows[cursor]);
        else if (event.key === "a" && (event.ctrlKey || event.metaKey))
            studio.chosenFiles.value = rows.filter((row) => row.kind === "file").map((row) => row.path);
        else return;
        event.preventDefault();
        list.reveal(cursor);
    };
    const [count, empty] = [h("div", "hint foot"), emptyState("")];
    const draw = (): void => {
        const paths = listedFiles().filter(matcher(search.value));
        rows = search.value.trim()
            ? paths.flatMap((path) => fileRows(path, 0, path.slice(0, -fileName(path).length - 1)))
            : [...rigRows(), ...folderRows("", paths, 0)];
        chosen = new Set(studio.chosenFiles.value);
        count.textContent = `${paths.length.toLocaleString("en")} files${chosen.size ? `, ${chosen.size.toLocaleString("en")} selected` : ""}`;
        empty.hidden = rows.length > 0;
        empty.textContent = search.value ? "No file fits." : "The project holds no FBX, BVH or glTF file yet.";
        list.show(rows);
    };
    search.oninput = draw;
    search.onkeydown = (event) =>
        event.key === "ArrowDown"
            ? list.element.focus()
            : event.key === "Enter" && rows[0]
              ? activate(rows[0])
              : undefined;
    follow([studio.files, studio.chosenFiles, studio.applied, studio.current, unfolded], draw);
    const refresh = button(
        "↻",
        () => studio.attempt("Listing the files", studio.refreshFiles),
        "icon",
        "Look for new files",
    );
    return h("div", "stack", h("div", "bar", search, refresh), empty, list.element, count);
}

addPanel({
    id: "browser",
    title: "Project",
    detail: "Folders, clips, rigs and takes",
    side: "left",
    group: "Window",
    create: createBrowser,
});
addCommand({
    id: "search",
    label: "Search the project",
    keys: "Ctrl+F",
    run: () => (showPanel("browser"), search.select()),
});
