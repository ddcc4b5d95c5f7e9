/** The open sequence's shots in a row: click one to play it, drag it to move it, and drag its ends to trim it. */
import { call, type Step } from "../api";
import { button, drag, emptyState, fill, h, withSuffix } from "../dom";
import { addCommand } from "../shell/commands";
import { askForText, withConsent } from "../shell/dialogs";
import { addPanel } from "../shell/dock";
import { coalesced, follow, type Signal } from "../signal";
import * as studio from "../studio";
import { OutcomeView } from "../tools/outcome";
import { cover, frameUnder } from "../view/lanes";
import { playing } from "../view/time_slider";

interface Shot {
    shot: string;
    camera: string;
    roles: string[];
    start_frame: number;
    end_frame: number;
    sequence_start: number;
    sequence_end: number;
}

const DRAG_PIXELS = 4;

let shots: Shot[] = [];

const spanOf = (shot: Shot): [number, number] => [shot.sequence_start, shot.sequence_end];
const shotAt = (frame: number): Shot | undefined =>
    shots.find((shot) => shot.sequence_start <= frame && frame <= shot.sequence_end);

async function edit(step: Step): Promise<void> {
    studio.range.value = null;
    await studio.apply(step);
}

function trim(shot: Shot, [first, last]: [number, number]): Promise<void> {
    const own = shot.start_frame - shot.sequence_start;
    return edit({ op: "cutscene trim", shot: shot.shot, range: `${first + own}..${last + own}` });
}

function createBlock(shot: Shot, track: HTMLElement): HTMLElement {
    const clip = studio.applied.value!;
    const ends = (["start", "end"] as const).map((end) =>
        h("div", { className: `end ${end}`, role: "separator", ariaLabel: `Trim the ${end} of ${shot.shot}` }),
    );
    const block = h(
        "div",
        {
            className: "shot",
            role: "option",
            ariaLabel: `Shot ${shot.shot}`,
            title: `${shot.camera}: ${shot.roles.join(", ")}`,
        },
        h("b", {}, shot.shot),
        h("span", "hint", `${shot.start_frame}–${shot.end_frame}`),
        h("span", "hint", shot.roles.join(", ")),
        ...ends,
    );
    block.ondblclick = () => (playing.value = true);
    block.onpointerdown = (start) => {
        const end = ends.indexOf(start.target as HTMLDivElement);
        const kept = (event: PointerEvent): [number, number] => {
            const frame = Math.min(Math.max(frameUnder(clip, track, event), shot.sequence_start), shot.sequence_end);
            studio.frame.value = frame;
            return end === 0 ? [frame, shot.sequence_end] : [shot.sequence_start, frame];
        };
        drag(
            start,
            (event) =>
                end >= 0 ? cover(clip, block, kept(event)) : (block.style.translate = `${event.x - start.x}px`),
            (event) => {
                const other = shotAt(frameUnder(clip, track, event));
                block.style.translate = "";
                if (Math.abs(event.x - start.x) < DRAG_PIXELS)
                    [studio.range.value, studio.frame.value] = [spanOf(shot), shot.sequence_start];
                else if (end >= 0) void trim(shot, kept(event));
                else if (other && other !== shot)
                    void edit({
                        op: "cutscene reorder",
                        shot: shot.shot,
                        [event.x < start.x ? "before" : "after"]: other.shot,
                    });
            },
        );
    };
    return cover(clip, block, spanOf(shot));
}

function createShots(isShown: Signal<boolean>): HTMLElement {
    const [track, head, view] = [
        h("div", { className: "shot-track", role: "listbox", ariaLabel: "Shots" }),
        h("div", "playhead"),
        new OutcomeView(),
    ];
    const write = async (verb: string, suffix: string, step: Step): Promise<void> => {
        const document = studio.current.value;
        const output = document && (await askForText(`${verb} into`, withSuffix(document.path, suffix), verb));
        if (!document || !output) return;
        await studio.attempt(verb, async () => {
            const outcome = await withConsent((overwrite) =>
                call("ask", { state: document.state, steps: [step], output, overwrite }),
            );
            if (outcome) view.show({ ...outcome, text: "", outputs: outcome.outputs.slice(0, 1) });
            await studio.refreshFiles();
        });
    };
    const bar = h(
        "div",
        "bar",
        h("span", "hint", "Click a shot to loop it, drag it to move it, and drag its ends to trim it."),
        button("Remove shot", removeShot),
        button("Cut list…", () => write("Write", ".otio", { op: "cutscene cuts" })),
        button("Playblast…", () =>
            write("Playblast", ".mp4", { op: "playblast", range: studio.range.value?.join("..") ?? null }),
        ),
        button("Split…", () => write("Split", "_parts", { op: "cutscene split" })),
    );
    const [content, empty] = [
        h("div", "shots", bar, track, view.element),
        emptyState("Open a sequence, or stitch one in Scenes."),
    ];
    const load = coalesced(async () => {
        if (!isShown.value) return;
        const outcome = await studio.ask({ op: "cutscene cuts" }).catch(() => null);
        shots = studio.applied.value ? ((outcome?.result.shots ?? []) as unknown as Shot[]) : [];
        content.hidden = !(empty.hidden = shots.length > 0);
        fill(track, ...shots.map((shot) => createBlock(shot, track)), head);
        showTime();
    });
    const showTime = (): void => {
        if (studio.applied.value) cover(studio.applied.value, head, [studio.frame.value, studio.frame.value]);
        shots.forEach((shot, index) =>
            track.children[index]?.setAttribute("aria-selected", String(shot === shotAt(studio.frame.value))),
        );
    };
    studio.frame.watch(showTime);
    follow([studio.applied, isShown], () => void load());
    return h("div", "stack", empty, content);
}

async function removeShot(): Promise<void> {
    const shot = shotAt(studio.frame.value);
    if (shot) await edit({ op: "cutscene remove", shot: shot.shot });
}

addPanel({
    id: "shots",
    title: "Shot track",
    detail: "Play, trim and reorder a sequence",
    side: "bottom",
    group: "Cutscene",
    create: createShots,
});
addCommand({ id: "remove-shot", label: "Remove the current shot", run: removeShot });
