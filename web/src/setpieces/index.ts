/** Set pieces: the panels and commands of a level. While it is shown, it has the viewport and the usual keys. */
import "./setpieces.css";
import "../view/time_slider"; // the later of two commands gets their key

import { fileOpeners } from "../panels/browser";
import { addCommand } from "../shell/commands";
import { choose } from "../shell/dialogs";
import { addPanel, type Panel, showPanel } from "../shell/dock";
import { statusExtras } from "../shell/documents";
import * as studio from "../studio";
import { takenOverBy } from "../view/viewport";
import { placeSetPiece, placeTrigger, removeChosen } from "./adding";
import { frameNode } from "./drawing";
import { chosen, close, history, isShown, level, LEVEL_SUFFIX, open, refresh, save, stepThroughHistory } from "./level";
import { isLive } from "./live";
import { createLight, createOverview } from "./overview";
import { frame, goTo, playing, restart } from "./playback";
import { createProperties } from "./properties";
import { addToTimeline, createTimeline } from "./timeline";
import { createReport, createWizard } from "./wizard";

const PANELS: [id: string, title: string, detail: string, side: Panel["side"], create: Panel["create"]][] = [
    ["level", "Level", "Its set pieces, triggers and problems", "left", createOverview],
    ["level-timeline", "Timeline", "Play a level, and edit its timelines", "bottom", createTimeline],
    ["level-properties", "Properties", "Of a set piece, a trigger or an entry", "right", createProperties],
    ["level-wizard", "Wizard", "Put an exported asset into a level", "right", createWizard],
    ["level-report", "Level report", "What the open level costs", "bottom", createReport],
];

const COMMANDS: [id: string, label: string, run: () => unknown, keys?: string][] = [
    ["play", "play or pause", () => (playing.value = !playing.value), "Space"],
    ["restart", "restart, with no trigger fired", restart],
    ["rewind", "back to the start", () => goTo(0), "Home"],
    ["next-frame", "next frame", () => goTo(frame.value + 1), "."],
    ["previous-frame", "previous frame", () => goTo(frame.value - 1), ","],
    ["frame", "frame the selection", () => frameNode(chosen.value), "F"],
    ["add-entry", "add an entry to the timeline", addToTimeline, "A"],
    ["place", "place a set piece", placeSetPiece],
    ["trigger", "place a trigger", placeTrigger],
    ["remove", "delete the selection", removeChosen, "Delete"],
    ["undo", "undo", () => stepThroughHistory("undo"), "Ctrl+Z"],
    ["redo", "redo", () => stepThroughHistory("redo"), "Ctrl+Shift+Z"],
    ["save", "save", saveWithTypedText, "Ctrl+S"],
    ["live", "send each edit to the game's .snlevel file", () => (isLive.value = !isLive.value)],
    ["report", "report", () => showPanel("level-report")],
    ["close", "close", close],
];

const isLevel = (path: string): boolean => path.toLowerCase().endsWith(LEVEL_SUFFIX);

function saveWithTypedText(): Promise<unknown> {
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    return save();
}

async function openByName(): Promise<void> {
    const choice = await choose(
        "Open a level",
        studio.files.value.filter(isLevel).map((label) => ({ label })),
    );
    if (choice) await open(choice.label);
}

for (const [id, title, detail, side, create] of PANELS)
    addPanel({ id, title, detail, side, group: "Set piece", create });
for (const [id, label, run, keys] of COMMANDS)
    addCommand({ id: `level:${id}`, label: `Level: ${label}`, keys, run, applies: () => isShown.value });
addCommand({ id: "level:open", label: "Open a level", run: openByName });
fileOpeners.push({ fits: isLevel, open });
statusExtras.append(createLight());

function takeOver(): void {
    takenOverBy.value = isShown.value ? (level.value?.path ?? null) : null;
    document.body.classList.toggle("level-shown", isShown.value);
}

level.watch(() => isShown.value && takeOver());
isShown.watch(() => {
    takeOver();
    if (isShown.value) for (const id of ["level", "level-timeline", "level-properties"]) showPanel(id);
});
studio.applied.watch((clip) => clip && (isShown.value = false));
addEventListener("focus", () => level.value && void refresh());
addEventListener("beforeunload", (event) => history.unsaved.length && event.preventDefault());
