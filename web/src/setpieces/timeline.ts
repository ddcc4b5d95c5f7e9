/** The level's transport, and the timeline that holds the selection, with those nested in it. */
import { button, drag, emptyState, fill, h } from "../dom";
import { commandButton } from "../shell/commands";
import { follow, Signal } from "../signal";
import { addEntry } from "./adding";
import type { LevelNode } from "./api";
import { rounded } from "./drawing";
import { chosen, edit, idOf, type Level, level, lineOf, nodeAt, setting, stated } from "./level";
import { fires, FPS, frame, goTo, moment, playing } from "./playback";

const SNAP = 0.05;
const LEAST_SHOWN_FRAMES = 20 * FPS;
const CLICK_PIXELS = 3;

const folded = new Signal<string[]>([]);

/** The outermost timeline around the selection, or else the first one in it or in the level. */
function shownTimeline(): LevelNode | null {
    const isTimeline = (node: LevelNode): boolean => node.thing === "timeline";
    const all = level.value?.nodes.filter(isTimeline) ?? [];
    return (
        lineOf(nodeAt(chosen.value)).findLast(isTimeline) ??
        all.find((node) => node.path.startsWith(`${chosen.value}/`)) ??
        all[0] ??
        null
    );
}

/** At its own playhead, in the innermost timeline around the selection. */
export async function addToTimeline(): Promise<void> {
    const parent = lineOf(nodeAt(chosen.value)).find((node) => node.thing === "timeline") ?? shownTimeline();
    const time = parent && moment.value?.level === level.value ? moment.value?.clocks[parent.row].time : 0;
    if (parent?.file) await addEntry(parent, rounded(time ?? 0));
}

/** From seconds on the clock of the node's parent to seconds on the outermost timeline. */
function outerTime(node: LevelNode, seconds: number): number {
    return lineOf(node)
        .slice(1, -2)
        .reduce((time, nested) => nested.start + time / nested.speed, seconds);
}

function barOf(node: LevelNode, length: number): HTMLElement {
    const share = (seconds: number): number => (100 * outerTime(node, seconds)) / length;
    const across = (start: number, stop: number | null): string =>
        `left: ${share(start)}%; width: ${(stop === null ? 100 : share(stop)) - share(start)}%`;
    const span = (node.stop ?? 0) - node.start;
    const stages = node.stages.map(({ clip, start, stop }) =>
        h(
            "i",
            { style: `left: ${(100 * (start - node.start)) / span}%; width: ${(100 * (stop - start)) / span}%` },
            clip,
        ),
    );
    const canStretch = node.thing === "entry" && node.kind !== "event" && node.kind !== "animation" && span > 0;
    const grip = canStretch && h("b", { title: "Drag to change its duration" });
    const bar = h(
        "div",
        {
            className: `level-bar ${node.stop === node.start ? "instant" : ""}`,
            role: "button",
            ariaLabel: `${node.path} bar`,
            title: `${rounded(node.start)} s`,
            style: across(node.start, node.stop),
            dataset: { kind: node.kind },
        },
        ...stages,
        node.kind === "event" && h("em", {}, node.clip_event ?? String(stated(node, "event"))),
        grip,
    );
    bar.onpointerdown = (start) => {
        const stretches = start.target === grip;
        const perPixel = 100 / (share(1) - share(0)) / bar.parentElement!.clientWidth;
        const valueAt = (event: PointerEvent): number => {
            const step = event.shiftKey ? 0.001 : SNAP;
            const value = (stretches ? span : node.start) + (event.x - start.x) * perPixel;
            return rounded(Math.max(Math.round(value / step) * step, stretches ? step : 0));
        };
        const move = (event: PointerEvent): void => {
            const [value, stop] = [valueAt(event), node.stop];
            bar.style.cssText = stretches
                ? across(node.start, node.start + value)
                : across(value, stop === null ? null : value + span);
            bar.dataset.time = `${value} s`;
        };
        if (start.button !== 0 || node.clip_event) return;
        drag(start, move, (end) => {
            chosen.value = node.path;
            if (Math.abs(end.x - start.x) > CLICK_PIXELS)
                void edit(setting(node, stretches ? "duration" : "time", valueAt(end)));
            else bar.style.cssText = across(node.start, node.stop);
            delete bar.dataset.time;
        });
    };
    return bar;
}

function rowsOf(it: Level, parent: LevelNode, depth: number, length: number): HTMLElement[] {
    const held: LevelNode[] = [];
    for (let index = it.nodes.indexOf(parent) + 1; index < parent.end; index = it.nodes[index].end)
        held.push(it.nodes[index]);
    return held.flatMap((node) => {
        const isOpen = node.thing === "timeline" && !folded.value.includes(node.path);
        const fold = (): unknown =>
            (folded.value = isOpen ? [...folded.value, node.path] : folded.value.filter((path) => path !== node.path));
        const isFaulty = it.problems.some((each) => each.path === node.path && each.severity === "error");
        const name = h(
            "div",
            { className: `level-name ${isFaulty ? "note error" : ""}`, style: `padding-left: ${14 * depth}px` },
            node.thing === "timeline"
                ? button(isOpen ? "▾" : "▸", fold, "icon", `Fold ${node.path}`)
                : h("span", { className: "dot", dataset: { kind: node.kind } }),
            idOf(node),
        );
        const row = h(
            "div",
            {
                className: "level-row",
                role: "option",
                ariaLabel: node.path,
                ariaSelected: String(node.path === chosen.value),
                onclick: () => (chosen.value = node.path),
            },
            name,
            h("div", "level-track", barOf(node, length)),
        );
        return [row, ...(isOpen ? rowsOf(it, node, depth + 1, length) : [])];
    });
}

function rulerOf(top: LevelNode, length: number): HTMLElement {
    const decade = 10 ** Math.floor(Math.log10(length / 12));
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= length / 12) ?? 10);
    const ticks = Array.from({ length: Math.ceil(length / step) }, (_, index) =>
        h("span", { style: `left: ${(100 * index * step) / length}%` }, `${rounded(index * step)} s`),
    );
    const name = h("div", { className: "level-name", onclick: () => (chosen.value = top.path) }, h("b", {}, top.path));
    return h("div", "level-row level-head", name, h("div", "ruler", ...ticks));
}

function createTransport(): HTMLElement {
    const play = commandButton("level:play", "▶", "play");
    const seconds = h("input", {
        type: "number",
        step: "any",
        min: "0",
        ariaLabel: "Level time",
        oninput: () => goTo(seconds.valueAsNumber * FPS),
    });
    const slider = h("input", {
        type: "range",
        max: String(LEAST_SHOWN_FRAMES),
        ariaLabel: "Scrub the level",
        oninput: () => goTo(slider.valueAsNumber),
    });
    const fired = h("span", "level-fires");
    follow([playing], () => (play.textContent = playing.value ? "❚❚" : "▶"));
    follow([frame], () => {
        if (Math.round(seconds.valueAsNumber * FPS) !== frame.value) seconds.value = (frame.value / FPS).toFixed(2);
        slider.max = String(Math.max(frame.value, frame.value ? Number(slider.max) : LEAST_SHOWN_FRAMES));
        slider.value = String(frame.value);
    });
    follow([fires], () =>
        fill(
            fired,
            ...fires.value.map((each) =>
                button(
                    `${each.trigger} ${(each.frame / FPS).toFixed(2)} s ×`,
                    () => (fires.value = fires.value.filter((other) => other !== each)),
                    "flat",
                    "Forget that it was fired",
                ),
            ),
        ),
    );
    return h(
        "div",
        "bar transport level-transport",
        commandButton("level:restart", "Restart"),
        play,
        seconds,
        slider,
        fired,
        commandButton("level:add-entry", "Add entry…"),
    );
}

export function createTimeline(): HTMLElement {
    const state = h("span");
    const [sheet, head] = [h("div", { className: "level-sheet", role: "listbox" }), h("div", "playhead", state)];
    let [top, length] = [null as LevelNode | null, 1];
    const showTime = (): void => {
        const clock = top && moment.value?.level === level.value ? moment.value?.clocks[top.row] : null;
        head.hidden = !clock;
        head.style.left = `${(100 * (clock?.time ?? 0)) / length}%`;
        state.textContent = clock?.state ?? "";
    };
    follow([level, chosen, folded], () => {
        top = shownTimeline();
        if (!top)
            return fill(
                sheet,
                emptyState(
                    level.value ? "The level has no timeline yet. Import an asset with the wizard." : "Open a level.",
                ),
            );
        length = Math.max((top.stop ?? 0) * top.speed * 1.25, 2);
        fill(sheet, rulerOf(top, length), ...rowsOf(level.value!, top, 0, length), h("div", "level-heads", head));
        showTime();
    });
    chosen.watch(() => sheet.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest" }));
    moment.watch(showTime);
    return h("div", "stack", createTransport(), h("div", "level-scroll", sheet));
}
