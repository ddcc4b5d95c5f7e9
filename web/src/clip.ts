/** One take of one state, as the server has posed it. The page evaluates no animation of its own. */
import { call, fetchBytes, type Scene, type Take } from "./api";

const FLOATS_PER_CHUNK = 2_000_000;
const KEPT_CHUNKS = 16;

export class Clip {
    readonly take: Take | null;
    readonly start: number;
    readonly end: number;
    private readonly chunks = new Map<number, Float32Array>();
    private readonly pending = new Map<number, Promise<void>>();
    private readonly chunkFrames: number;

    private constructor(
        readonly state: number,
        readonly scene: Scene,
        readonly takeIndex: number,
    ) {
        this.take = scene.takes[takeIndex] ?? null;
        this.start = this.take?.start ?? 0;
        this.end = this.take?.end ?? 0;
        this.chunkFrames = Math.max(1, Math.floor(FLOATS_PER_CHUNK / Math.max(scene.frame_size, 1)));
    }

    /** The take of that name, or else the first that lasts; it is ready to show `frame`. */
    static async load(state: number, takeName: string | null, frame: number): Promise<Clip> {
        const scene = await call("scene", { state });
        const named = scene.takes.findIndex((take) => take.name === takeName);
        const lasting = Math.max(
            scene.takes.findIndex((take) => take.end > take.start),
            Math.min(scene.takes.length - 1, 0),
        );
        const clip = new Clip(state, scene, named >= 0 ? named : lasting);
        await clip.fetch(frame);
        return clip;
    }

    hold(frame: number): number {
        return Math.min(Math.max(Math.round(frame), this.start), this.end);
    }

    /** The frame's floats, as `Scene.frame_size` lays them out; null until they have been fetched. */
    pose(frame: number): Float32Array | null {
        const index = this.hold(frame) - this.start;
        const offset = (index % this.chunkFrames) * this.scene.frame_size;
        return (
            this.chunks.get(Math.floor(index / this.chunkFrames))?.subarray(offset, offset + this.scene.frame_size) ??
            null
        );
    }

    async fetch(frame: number): Promise<void> {
        const chunk = Math.floor((this.hold(frame) - this.start) / this.chunkFrames);
        if (this.chunks.has(chunk)) return;
        if (!this.pending.has(chunk))
            this.pending.set(
                chunk,
                this.fetchChunk(chunk).finally(() => this.pending.delete(chunk)),
            );
        await this.pending.get(chunk);
    }

    private async fetchChunk(chunk: number): Promise<void> {
        const first = this.start + chunk * this.chunkFrames;
        const count = Math.min(this.chunkFrames, this.end - first + 1);
        this.chunks.set(
            chunk,
            new Float32Array(await fetchBytes("poses", { state: this.state, take: this.takeIndex, first, count })),
        );
        const [oldest] = this.chunks.keys();
        if (this.chunks.size > KEPT_CHUNKS) this.chunks.delete(oldest);
    }

    /** The camera that the take's cuts show then, or else the first; -1 if there is none. */
    cameraAt(frame: number): number {
        const cuts = this.take?.cuts ?? [];
        return (cuts.findLast((cut) => cut.frame <= frame) ?? cuts[0])?.camera ?? this.scene.cameras[0]?.node ?? -1;
    }
}
