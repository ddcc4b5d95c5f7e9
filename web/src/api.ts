/** The server's routes, and what they take and give. Paths are relative to the project, with forward slashes. */

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export type Values = Record<string, Json>;

/** One step, as a recipe would have it. */
export interface Step extends Values {
    op: string;
}

export interface Option {
    name: string;
    type: "flag" | "int" | "number" | "numbers" | "text" | "choice" | "file" | "texts" | "files" | "time" | "range";
    help: string;
    required: boolean;
    default: Json;
    unit?: string;
    least?: number;
    most?: number;
    choices?: string[];
}

export interface Operation {
    name: string;
    summary: string;
    help: string;
    output: "none" | "optional" | "required";
    /** Its own alone, without those for reading and writing files. */
    options: Option[];
    /** The word for an input that is no scene, such as "FOLDER". Such an operation runs on files, not on a document. */
    own_input: string | null;
    /** The help for its output, if it names the files to save itself. */
    saves_parts: string | null;
    product_suffix: string | null;
    is_script: boolean;
}

export interface Project {
    name: string;
    version: string;
    operations: Operation[];
    write_options: Option[];
    rigs: { group: string; name: string; path: string }[];
    notes: Note[];
}

export interface Note {
    kind: "note" | "warning" | "dropped";
    text: string;
}

export interface Outcome {
    /** What the last step prints with --json, and without. */
    result: Values;
    text: string;
    notes: Note[];
    outputs: string[];
}

export interface SceneNode {
    name: string;
    /** What an operation finds it by: its name, or "#12". */
    label: string;
    parent: number;
    kind: "plain" | "joint" | "tip";
    side: "left" | "right" | null;
}

export interface Material {
    name: string;
    /** Linear. */
    color: number[];
    opacity: number;
    roughness: number;
    /** For `texture`; it is the same for the same picture. */
    texture: string | null;
}

/**
 * `mesh` gives these arrays one after the other, each of 4-byte numbers: positions (3 for each vertex), normals (3),
 * UVs (2, v rising from the bottom), joints and weights if it has a skin (4 floats each), each morph's offsets (3), and
 * then the indices. The node's geometric transform is in the positions of a mesh without a skin.
 */
export interface Mesh {
    node: number;
    /** The same for as long as those arrays are. */
    key: string;
    vertices: number;
    indices: number;
    groups: { start: number; count: number; material: Material | null }[];
    /** A vertex goes to the weighted mean of a joint's matrix times its inverse bind (12 numbers). */
    skin: { joints: number[]; inverse_binds: number[][] } | null;
    morphs: number;
    /** Where its morphs' weights start in a frame. */
    morph_offset: number;
    role: "body" | "collision";
}

export interface Camera {
    node: number;
    /** From a view along -Z with +Y up to the node's axes: x, y, z, w. */
    aim: number[];
    film_width: number;
    film_height: number;
    /** Where its focal length is in a frame. */
    lens_offset: number;
}

export interface Control {
    node: number;
    /** As 0xRRGGBB. */
    color: number;
    /** The ends of line segments in the node's own space: x, y, z for each. */
    lines: number[];
}

export interface TakeEvent {
    name: string;
    node: number;
    frame: number;
    frames: number;
    manual: boolean;
}

export interface Take {
    name: string;
    start: number;
    end: number;
    events: TakeEvent[];
    cuts: { frame: number; camera: number }[];
    layers: { name: string; weight: number; muted: boolean }[];
}

export interface Scene {
    fps: number;
    nodes: SceneNode[];
    meshes: Mesh[];
    cameras: Camera[];
    controls: Control[];
    takes: Take[];
    /** What could not be shown, such as a rig that was not found. */
    notes: Note[];
    /**
     * The floats in one frame of `poses`: each node's world matrix as three rows of four, from its own units to metres
     * with Y up; then 1 or 0 for whether each node shows; then lenses and morph weights. Rigs have been run.
     */
    frame_size: number;
}

/** A file with the edits that have been applied to it in memory. */
export interface Document {
    id: number;
    path: string;
    format: string;
    fbx_version: number | null;
    /** The operations that undo would take back, oldest first, and those that redo would bring back, next first. */
    done: string[];
    undone: string[];
    is_modified: boolean;
    /** Names the present state for `scene` and the like. Each state has a number of its own. */
    state: number;
}

export interface Curve {
    /** Such as "Rotate X". */
    name: string;
    /** One for each frame of the take, with all layers applied. */
    values: number[];
    /** The frames that have a key. */
    keys: number[];
}

/** A command that runs as a process of its own. */
export interface Run {
    id: number;
    title: string;
    state: "running" | "passed" | "failed" | "cancelled";
    /** Its standard output and its standard error, from the lines that were asked for on. */
    output: string[];
    log: string[];
}

/** Stands for a file's content as it was read; null if it was not there. */
export type Stamp = string | null;

interface Empty {
    [key: string]: never;
}

/** Each is a POST of JSON to /api/<name>. Panels add their own by declaration merging. */
export interface Routes {
    project: [Empty, Project];
    /** Every file under the project but hidden ones, sorted. */
    files: [Empty, { paths: string[] }];
    /** The user's layout, keys and pinned tools. With `value` it stores them. */
    settings: [{ value?: Values }, { value: Values }];
    /** A file that is open already gives that document. */
    open: [{ path: string }, { document: Document; notes: Note[] }];
    documents: [Empty, { documents: Document[] }];
    close: [{ document: number }, Empty];
    /** Runs steps on the present state and keeps nothing, but for the state that it names until the next preview. */
    preview: [{ document: number; steps: Step[] }, Outcome & { state: number }];
    /** Only reports, on a state; with `output` it also writes that file or folder, such as a playblast. */
    ask: [{ state: number; steps: Step[]; output?: string; overwrite?: boolean }, Outcome];
    /** One entry of the history. */
    apply: [{ document: number; steps: Step[] }, Outcome & { document: Document }];
    undo: [{ document: number }, { document: Document }];
    redo: [{ document: number }, { document: Document }];
    /** Fails with the code "changed" or "exists" unless `overwrite`. The document then has that path. */
    save: [{ document: number; path: string; options: Values; overwrite: boolean }, Outcome & { document: Document }];
    scene: [{ state: number }, Scene];
    curves: [{ state: number; take: number; node: number }, { curves: Curve[] }];
    /** A job on files, as the command line would run it. Fails with "exists" if it would replace one unasked. */
    job: [{ input: string; steps: Step[]; output?: string; overwrite?: boolean }, Outcome];
    runs: [Empty, { runs: Run[] }];
    run: [{ id: number; output_from: number; log_from: number }, Run];
    cancel: [{ id: number }, Empty];
}

/** These answer with bytes. */
export interface BinaryRoutes {
    mesh: { state: number; node: number };
    texture: { state: number; texture: string };
    /** `count` frames from frame `first`; with a take of -1, the rest pose. */
    poses: { state: number; take: number; first: number; count: number };
    /** A picture, a video or a report in the project. */
    file: { path: string };
}

/** A failure's body is {"error", "code", "result"}; the last is that of a check which failed. */
export class ApiError extends Error {
    constructor(
        message: string,
        readonly code: "input" | "usage" | "changed" | "exists" | "forbidden" | "limit" | "offline",
        readonly result: Values | null = null,
    ) {
        super(message);
    }
}

const TOKEN_KEY = "sinew-token";

/** The token leaves the address bar, so that it gets into no bookmark or screenshot. */
function takeToken(): string {
    const given = new URLSearchParams(location.search).get("token");
    if (given) {
        sessionStorage.setItem(TOKEN_KEY, given);
        history.replaceState(null, "", location.pathname);
    }
    return sessionStorage.getItem(TOKEN_KEY) ?? "";
}

const token = takeToken();

async function post(route: string, body: unknown): Promise<Response> {
    const headers = { "Content-Type": "application/json", "X-Sinew-Token": token };
    const response = await fetch(`/api/${route}`, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
        throw new ApiError("sinew does not answer. Start `sinew ui` again.", "offline");
    });
    if (response.ok) return response;
    const failure = (await response.json()) as { error: string; code: ApiError["code"]; result?: Values };
    throw new ApiError(failure.error, failure.code, failure.result ?? null);
}

export async function call<Name extends keyof Routes>(route: Name, body: Routes[Name][0]): Promise<Routes[Name][1]> {
    return (await (await post(route, body)).json()) as Routes[Name][1];
}

export async function fetchBytes<Name extends keyof BinaryRoutes>(
    route: Name,
    body: BinaryRoutes[Name],
): Promise<ArrayBuffer> {
    return (await post(route, body)).arrayBuffer();
}
