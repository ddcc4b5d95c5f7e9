/** Playing and scrubbing. Shift and a drag sets the range. */
import type { Clip } from "../clip";
import { drag, fill, h } from "../dom";
import { setting } from "../settings";
import { addCommand, commandButton } from "../shell/commands";
import { follow, Signal } from "../signal";
import * as studio from "../studio";
import { cover, createLane, frameUnder, keyFrames, lanes, ordered, shareOf } from "./lanes";
import { createMarkers } from "./markers";

const MOST_LABELS = 16;

export const playing = new Signal(false);
const loops = setting("loop", true);

function bounds(): [number, number] {
    const clip = studio.shown.value;
    return studio.range.value ?? [clip?.start ?? 0, clip?.end ?? 0];
}

/** It keeps to the clock, and skips frames if it must. */
function play(): void {
    let last = performance.now();
    let owed = 0;
    if (studio.frame.value >= bounds()[1]) studio.frame.value = bounds()[0];
    const tick = (now: number): void => {
        const [first, end] = bounds();
        if (!playing.value || !studio.shown.value) return void (playing.value = false);
        owed += (Math.max(now - last, 0) / 1000) * studio.shown.value.scene.fps;
        last = now;
        const next = Math.max(studio.frame.value + Math.floor(owed), first);
        owed %= 1;
        studio.frame.value = loops.value ? first + ((next - first) % (end - first + 1)) : Math.min(next, end);
        playing.value = loops.value || next < end;
        requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
}

function goTo(frame: number): void {
    if (studio.shown.value && Number.isFinite(frame)) studio.frame.value = studio.shown.value.hold(frame);
}

/** Neighbouring frames are joined, so that a key on every frame is one element. */
function runsOf(frames: number[]): [number, number][] {
    const runs: [number, number][] = [];
    for (const frame of frames) {
        const last = runs.at(-1);
        if (last && frame <= last[1] + 1) last[1] = frame;
        else runs.push([frame, frame]);
    }
    return runs;
}

function createRuler(clip: Clip): HTMLElement {
    const least = (clip.end - clip.start + 1) / MOST_LABELS;
    const decade = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
    const step = decade * ([1, 2, 5].find((factor) => factor * decade >= least) ?? 10);
    const ruler = h("div", {
        className: "ruler",
        role: "slider",
        ariaLabel: "Time",
        title: "Shift and drag sets the range",
    });
    for (let frame = Math.ceil(clip.start / step) * step; frame <= clip.end; frame += step)
        ruler.append(h("span", { style: `left: ${100 * shareOf(clip, frame)}%` }, String(frame)));
    for (const cut of clip.take?.cuts ?? [])
        ruler.append(h("i", { style: `left: ${100 * shareOf(clip, cut.frame)}%` }));
    for (const run of runsOf(keyFrames.value)) ruler.append(cover(clip, h("b", { title: run.join(" to ") }), run));
    if (studio.range.value) ruler.append(cover(clip, h("div", "range"), studio.range.value));
    return ruler;
}

/** A preview that arrives in the middle of a drag must not replace the lane under the pointer. */
function createLaneRows(): HTMLElement {
    const rows = h("div");
    let [drawnLanes, drawnSpan] = [lanes.value, ""];
    follow([studio.shown, lanes], () => {
        const clip = studio.shown.value;
        const span = `${clip?.start} ${clip?.end}`;
        if (drawnLanes === lanes.value && drawnSpan === span) return;
        [drawnLanes, drawnSpan] = [lanes.value, span];
        fill(rows, ...lanes.value.map((lane) => clip && createLane(clip, lane)));
    });
    return rows;
}

export function createTimeSlider(): HTMLElement {
    const [playButton, loopButton] = [commandButton("play", "▶", "play"), commandButton("loop", "Loop")];
    const number = h("input", { type: "number", ariaLabel: "Frame", oninput: () => goTo(number.valueAsNumber) });
    const takes = h("select", { ariaLabel: "Take", onchange: () => studio.chooseTake(takes.value) });
    const [head, tracks, about] = [h("div", "playhead"), h("div", "tracks"), h("span", "hint")];
    const clear = commandButton("clear-range", "Whole take");
    tracks.onpointerdown = (start) => {
        const clip = studio.shown.value;
        if (!clip || !(start.target as HTMLElement).closest(".ruler")) return;
        const move = (event: PointerEvent): void => {
            goTo(frameUnder(clip, tracks, event));
            if (start.shiftKey) studio.range.value = ordered(frameUnder(clip, tracks, start), studio.frame.value);
        };
        move(start);
        drag(start, move);
    };
    const takeRows = h("div");
    tracks.append(takeRows, createLaneRows(), head);
    follow([studio.shown, studio.range, keyFrames], () => {
        const clip = studio.shown.value;
        fill(takeRows, clip && createRuler(clip), clip && createMarkers(clip));
        head.hidden = !clip;
        fill(
            takes,
            ...(clip?.scene.takes ?? []).map((take) =>
                h("option", { value: take.name, selected: take === clip?.take }, take.name),
            ),
        );
        takes.hidden = !clip?.take;
        clear.hidden = !studio.range.value;
        about.textContent = clip?.take
            ? `${bounds().join(" to ")} at ${Math.round(clip.scene.fps * 100) / 100} fps`
            : clip
              ? "No animation"
              : "";
    });
    follow([studio.shown, studio.frame], () => {
        if (!studio.shown.value || !Number.isFinite(studio.frame.value)) return;
        if (number.valueAsNumber !== studio.frame.value) number.value = String(studio.frame.value);
        cover(studio.shown.value, head, [studio.frame.value, studio.frame.value]);
    });
    follow([playing, loops], () => {
        playButton.textContent = playing.value ? "❚❚" : "▶";
        loopButton.ariaPressed = String(loops.value);
    });
    const transport = h(
        "div",
        "transport",
        commandButton("first-frame", "|◀"),
        playButton,
        commandButton("last-frame", "▶|"),
        number,
        loopButton,
        takes,
        about,
        clear,
    );
    return h("div", "time", transport, tracks);
}

playing.watch((is) => is && play());
addCommand({ id: "play", label: "Play or pause", keys: "Space", run: () => (playing.value = !playing.value) });
addCommand({ id: "loop", label: "Loop the playback", keys: "L", run: () => (loops.value = !loops.value) });
addCommand({ id: "next-frame", label: "Next frame", keys: ".", run: () => goTo(studio.frame.value + 1) });
addCommand({ id: "previous-frame", label: "Previous frame", keys: ",", run: () => goTo(studio.frame.value - 1) });
addCommand({ id: "first-frame", label: "First frame", keys: "Home", run: () => goTo(bounds()[0]) });
addCommand({ id: "last-frame", label: "Last frame", keys: "End", run: () => goTo(bounds()[1]) });
addCommand({
    id: "range-in",
    label: "Start the range here",
    keys: "I",
    run: () => (studio.range.value = ordered(studio.frame.value, bounds()[1])),
});
addCommand({
    id: "range-out",
    label: "End the range here",
    keys: "O",
    run: () => (studio.range.value = ordered(bounds()[0], studio.frame.value)),
});
addCommand({ id: "clear-range", label: "Clear the range", keys: "X", run: () => (studio.range.value = null) });
