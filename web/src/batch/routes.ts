/** The routes of src/server/batch_routes.c, and what `sinew batch --json` and `sinew audit --json` print. */
import type { Json, Note, Values } from "../api";

export interface RecipeField {
    type: "checkbox" | "label" | "lineedit" | "number" | "choice" | "file" | "folder";
    text: string;
    /** A label has none of these. */
    flag: string;
    default: Json;
    required: boolean;
    min?: number;
    max?: number;
    choices?: string[];
}

export interface Recipe {
    name: string;
    origin: "file" | "shared" | "personal" | "stock";
    /** One that has an error has none of the rest. */
    error: string | null;
    summary?: string;
    help?: string;
    options?: RecipeField[];
}

export interface RecipeFile {
    input: string;
    output: string;
}

/** As they would be typed, by their names. */
type Flags = Record<string, string | string[]>;

export interface BatchRequest {
    recipe: string;
    values: Flags;
    /** Files, folders and patterns; with none, all clips are taken. */
    only: string[];
}

export interface StartedRun {
    id: number;
    /** "batch RECIPE" or "audit FOLDER". */
    title: string;
}

declare module "../api" {
    interface Routes {
        recipes: [Record<string, never>, { recipes: Recipe[] }];
        recipe: [{ recipe: string }, Recipe];
        recipe_files: [BatchRequest, { steps: string[]; files: RecipeFile[] }];
        batch: [BatchRequest & { force: boolean }, StartedRun];
        audit: [{ folder: string; values: Flags }, StartedRun];
    }
}

export function asFlags(values: Values): Flags {
    return Object.fromEntries(
        Object.entries(values).map(([name, value]) => [name, Array.isArray(value) ? value.map(String) : String(value)]),
    );
}

export interface ClipReport {
    input: string;
    state: "waiting" | "up_to_date" | "built" | "failed";
    reason: string | null;
    outputs: string[];
    notes: Note[];
    error: string | null;
}

export type BatchEvent =
    | { event: "queued" }
    | { event: "start"; total: number; up_to_date: number }
    | ({ event: "clip" } & ClipReport)
    | { event: "progress"; working: { input: string; done: number }[] }
    | { event: "end"; clips: ClipReport[] };

export const MEASURES = ["slide", "penetration", "pop", "flips", "seam"] as const;
export const MISMATCHES = ["skeleton", "unit", "rate"] as const;
export type Measure = (typeof MEASURES)[number];

export type AuditedTake = Record<Measure, { value: number; joint: string | null; frame: number | null } | null> &
    Record<(typeof MISMATCHES)[number], string | null> & {
        file: string;
        take: string | null;
        flags: string[];
        severity: number;
    };

export interface AuditReport {
    files: number;
    flagged: number;
    checks: Record<Measure, { limit: number }>;
    unreadable: { file: string; error: string }[];
    takes: AuditedTake[];
}
