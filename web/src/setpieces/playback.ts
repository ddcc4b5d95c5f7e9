/** The level's clock, and the triggers that were fired on it. The server's runtime works out every frame. */
import { fetchBytes } from "../api";
import { coalesced, Signal } from "../signal";
import * as studio from "../studio";
import type { Fire } from "./api";
import { isShown, type Level, level } from "./level";

export const FPS = 30;
export const PLAY_STATES = ["waiting", "playing", "paused", "finished"] as const;
const LAST_FRAME = 3600 * FPS;
const CHUNK = 30;

export interface Moment {
    level: Level;
    frame: number;
    /** By trigger's row, by timeline's row, and by animation's path. */
    enabled: Float32Array;
    clocks: { state: (typeof PLAY_STATES)[number]; time: number }[];
    poses: Map<string, { shows: boolean; palette: Float32Array }>;
    effects: { row: number; position: Float32Array; radius: number; wave: number }[];
    /** Seven numbers for each piece. */
    debris: Float32Array;
}

export const frame = new Signal(0);
export const fires = new Signal<Fire[]>([]);
export const playing = new Signal(false);
/** Null while the level is red. */
export const moment = new Signal<Moment | null>(null);

let chunks = new Map<number, Promise<Moment[]>>();

async function loadChunk(it: Level, build: number, first: number): Promise<Moment[]> {
    const floats = new Float32Array(
        await fetchBytes("level_frames", { build, fires: fires.value, first, count: CHUNK }),
    );
    let at = 0;
    const next = (count: number): Float32Array => floats.subarray(at, (at += count));
    const count = (thing: string): number => it.nodes.filter((node) => node.thing === thing).length;
    const [triggers, timelines] = [count("trigger"), count("timeline")];
    const animations = it.nodes.filter((node) => node.asset >= 0);
    return Array.from({ length: CHUNK }, (_, offset) => ({
        level: it,
        frame: first + offset,
        enabled: next(triggers),
        clocks: Array.from({ length: timelines }, () => ({ state: PLAY_STATES[floats[at++]], time: floats[at++] })),
        poses: new Map(
            animations.map((node) => [
                node.path,
                { shows: floats[at++] > 0, palette: next(12 * it.assets[node.asset].joints.length) },
            ]),
        ),
        effects: Array.from({ length: floats[at++] }, () => ({
            row: floats[at++],
            position: next(3),
            radius: floats[at++],
            wave: floats[at++],
        })),
        debris: next(7 * floats[at++]),
    }));
}

function chunkAt(it: Level, build: number, index: number): Promise<Moment[]> {
    const known = chunks;
    if (!known.has(index)) {
        known.set(index, loadChunk(it, build, index * CHUNK));
        known.get(index)!.catch(() => known.delete(index));
    }
    return known.get(index)!;
}

const show = coalesced(async () => {
    const [it, wanted, known] = [level.value, frame.value, chunks];
    if (!it?.build) return void (playing.value = !!(moment.value = null));
    const index = Math.floor(wanted / CHUNK);
    for (const kept of known.keys()) if (Math.abs(kept - index) > 4) known.delete(kept);
    const chunk = known.has(index)
        ? await known.get(index)!.catch(() => null)
        : await studio.attempt("Playing", () => chunkAt(it, it.build!, index));
    if (known !== chunks) return;
    moment.value = chunk?.[wanted % CHUNK] ?? null;
    if (!chunk) playing.value = false;
    if (playing.value && wanted + CHUNK <= LAST_FRAME) void chunkAt(it, it.build, index + 1);
});

export function goTo(wanted: number): void {
    if (Number.isFinite(wanted)) frame.value = Math.min(Math.max(Math.round(wanted), 0), LAST_FRAME);
}

/** What was fired later than now is forgotten, as a new take of that part. */
export function fire(trigger: string): void {
    fires.value = [...fires.value.filter((each) => each.frame <= frame.value), { trigger, frame: frame.value }];
}

export function restart(): void {
    playing.value = false;
    fires.value = [];
    frame.value = 0;
}

let request = 0;

playing.watch(() => {
    let last = performance.now();
    const tick = (now: number): void => {
        const frames = Math.floor((Math.max(now - last, 0) * FPS) / 1000);
        last += (frames * 1000) / FPS;
        request = requestAnimationFrame(tick);
        goTo(frame.value + Math.min(frames, FPS));
        if (frame.value === LAST_FRAME || !level.value?.build) playing.value = false;
    };
    cancelAnimationFrame(request);
    if (playing.value) request = requestAnimationFrame(tick);
});

let played = "";

for (const signal of [level, fires])
    signal.watch(() => {
        chunks = new Map();
        if (played !== (played = level.value?.path ?? "")) restart();
        void show();
    });
frame.watch(() => void show());
isShown.watch(() => (playing.value = false));
