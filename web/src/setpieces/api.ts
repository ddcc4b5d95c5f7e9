/** The routes for levels. Nodes, assets and rows are in the runtime's order. */
import type { Json, Stamp, Values } from "../api";

/** Sets one member of a JSON file, or removes it with null. */
export interface Edit {
    file: string;
    keys: string[];
    value: Json;
}

/** A placed set piece, a trigger, a timeline's instance or an entry. What it holds follows it, up to `end`. */
export interface LevelNode {
    thing: "setpiece" | "trigger" | "timeline" | "entry";
    kind: string;
    path: string;
    /** The file that lists it, and the one that it is an instance of. */
    holder: string;
    file: string | null;
    parent: number;
    end: number;
    /** Its index among those of its `thing`. */
    row: number;
    /** By columns. A trigger's takes the cube of -1 to 1 to its box. */
    world: number[];
    speed: number;
    /** Seconds on its parent's clock; no stop if it never ends. */
    start: number;
    stop: number | null;
    /** Set if it is no member of a file, but comes with a clip. */
    clip_event: string | null;
    /** Or -1. */
    asset: number;
    stages: { clip: string; start: number; stop: number }[];
}

export interface Asset {
    path: string;
    /** The scene's node for each of the runtime's joints, and its name. */
    joints: number[];
    bones: string[];
    clips: string[];
}

export interface Param {
    name: string;
    display_name: string;
    type: "int" | "float" | "bool" | "string" | "node";
    min: number | null;
    max: number | null;
    default: Json;
    /** Those that a node may be; none for any. */
    kinds: string[];
}

export interface Definition {
    name: string;
    params: Param[];
}

export interface Problem {
    severity: "error" | "warning";
    path: string;
    text: string;
}

export interface Layout {
    nodes: LevelNode[];
    assets: Asset[];
    files: Record<string, Values>;
    stamps: Record<string, Stamp>;
    definitions: { events: Definition[]; entries: Definition[] };
    status: "red" | "green";
    problems: Problem[];
    /** Null while it is red. */
    build: number | null;
}

export interface Fire {
    trigger: string;
    frame: number;
}

declare module "../api" {
    interface Routes {
        /** The level as the edits would leave it. Nothing is written. */
        level: [{ path: string; edits: Edit[] }, Layout];
        /** Fails with "changed" unless each edited file has its stamp. */
        level_save: [
            { path: string; edits: Edit[]; stamps: Record<string, Stamp>; overwrite: boolean },
            { notes: Note[] },
        ];
        level_build: [{ build: number; output: string; stamp: Stamp; overwrite: boolean }, { stamp: Stamp }];
    }

    interface BinaryRoutes {
        /**
         * Floats, for frames at 30 a second. Each frame has: whether each trigger is enabled; each timeline's state and
         * time; for each animation whether it shows, and 12 for each joint's move from its rest; a count of active
         * entries, each with its row, its place, its radius and its wave's; a count of debris, each with place and turn.
         */
        level_frames: { build: number; fires: Fire[]; first: number; count: number };
    }
}
