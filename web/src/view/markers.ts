/** A take's events on the time slider, where they are added, dragged and deleted. */
import type { Step, TakeEvent } from "../api";
import type { Clip } from "../clip";
import { drag, h } from "../dom";
import { addCommand } from "../shell/commands";
import { askForText } from "../shell/dialogs";
import * as studio from "../studio";
import { eventColor } from "./footprints";
import { frameUnder, shareOf } from "./lanes";

const ROW_PIXELS = 11;
const MOST_ROWS = 4;

let chosen: TakeEvent | null = null;
let lastName = "Event";

function stepOn(clip: Clip, event: TakeEvent): Step {
    return {
        op: "events",
        take: studio.shownTake(),
        at: String(Math.round(event.frame)),
        joint: clip.scene.nodes[event.node]?.label ?? null,
    };
}

async function addEvent(frame: number): Promise<void> {
    const name = studio.applied.value?.take ? await askForText(`Event at frame ${frame}`, lastName, "Add") : null;
    if (name)
        await studio.apply({
            op: "events",
            take: studio.shownTake(),
            add: (lastName = name),
            at: String(frame),
            joint: studio.selection.value.at(-1) ?? null,
        });
}

function createMarker(clip: Clip, event: TakeEvent, track: HTMLElement): HTMLElement {
    const title = `${event.name} at ${Math.round(event.frame * 10) / 10}`;
    const marker = h("button", { className: `marker ${event.manual ? "manual" : ""}`, title, ariaLabel: title });
    const put = (frame: number): void => marker.style.setProperty("left", `${100 * shareOf(clip, frame + 0.5)}%`);
    marker.style.color = `#${eventColor(event.name).toString(16)}`;
    put(event.frame);
    marker.onfocus = () => (chosen = event);
    marker.onblur = () => (chosen = null);
    marker.onpointerdown = (start) => {
        studio.frame.value = clip.hold(event.frame);
        if (studio.previewed.value) return;
        drag(
            start,
            (moved) => put((studio.frame.value = frameUnder(clip, track, moved))),
            (end) => {
                if (Math.abs(end.x - start.x) < 3) put(event.frame);
                else
                    void studio.apply({
                        ...stepOn(clip, event),
                        move: event.name,
                        to: String(frameUnder(clip, track, end)),
                    });
            },
        );
    };
    return marker;
}

export function createMarkers(clip: Clip): HTMLElement {
    const track = h("div", {
        className: "lane events",
        role: "group",
        ariaLabel: "Events",
        title: "Double-click to add an event",
    });
    chosen = null;
    // Those of one frame are stacked, so that each can be reached.
    let rows = 1;
    const stacked = new Map<number, number>();
    for (const event of (clip.take?.events ?? []).filter((each) => each.frames === 0 || each.manual)) {
        const row = stacked.get(Math.round(event.frame)) ?? 0;
        stacked.set(Math.round(event.frame), row + 1);
        track.appendChild(createMarker(clip, event, track)).style.marginTop = `${(row % MOST_ROWS) * ROW_PIXELS}px`;
        if (row > 0 && row < MOST_ROWS) rows = Math.max(rows, row + 1);
    }
    track.style.minHeight = `${rows * ROW_PIXELS + 6}px`;
    track.ondblclick = (event) => event.target === track && addEvent(frameUnder(clip, track, event));
    return track;
}

addCommand({
    id: "add-event",
    label: "Add an event at this frame",
    keys: "M",
    run: () => addEvent(studio.frame.value),
});
addCommand({
    id: "delete-event",
    label: "Delete the chosen event",
    keys: "Delete",
    applies: () => !!chosen && !studio.previewed.value,
    run: () =>
        chosen &&
        studio.applied.value &&
        studio.apply({ ...stepOn(studio.applied.value, chosen), remove: chosen.name }),
});
