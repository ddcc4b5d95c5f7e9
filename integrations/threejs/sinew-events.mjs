// Fires the events that sinew keeps in a GLB's animations, as a three.js AnimationMixer plays them.
import { EventDispatcher, LoopPingPong, PropertyBinding } from "three";

const VERSION = 1;
const OVERSHOOT = 1e-5; // seconds of a clip by which a step passes its aim, so that rounding never leaves it short

/** The moments of a clip at which something fires, in order. */
function marksOf(clip) {
    const stored = clip.userData?.sinew_events;
    if (stored === undefined) return [];
    const fault = (text) => new Error(`The events of "${clip.name}" ${text}`);
    if (stored?.version > VERSION) throw fault(`are of version ${stored.version}; get this module from a newer sinew`);
    if (!Array.isArray(stored?.events)) throw fault("are not a list");
    const within = (time) => Math.min(Math.max(time, 0), clip.duration);
    const marks = stored.events.flatMap((each) => {
        const { name, time, joint = null, duration = 0 } = each ?? {};
        if (typeof name !== "string" || !Number.isFinite(time + duration)) throw fault("each need a name and a time");
        const event = { name, joint, time, duration };
        const start = { at: within(time), event, isEnd: false };
        return duration > 0 ? [start, { at: within(time + duration), event, isEnd: true }] : [start];
    });
    return marks.sort((a, b) => a.at - b.at);
}

/** One action during one step of the mixer. Its times are the action's own, which run on through a ping-pong. */
class Run {
    constructor(action, marks, direction) {
        this.action = action;
        this.marks = marks;
        this.length = action.getClip().duration;
        this.from = action.time;
        this.direction = direction * Math.sign(action.timeScale);
        this.wraps = 0;
        this.hasFinished = false;
        this.isPingPong = action.loop === LoopPingPong;
        // Nothing public says which way a ping-pong is going.
        this.round = this.direction > 0 ? Math.max(action._loopCount, 0) : action._loopCount;
    }

    isMirrored(wraps) {
        return this.isPingPong && ((this.round + wraps) & 1) === 1;
    }

    /** Each mark with how far it lies from where a round begins, in the order of play. */
    inOrder(wraps) {
        const isForward = this.direction > 0 !== this.isMirrored(wraps);
        const placed = this.marks.map((mark) => ({
            event: mark.event,
            isLeaving: mark.event.duration > 0 && mark.isEnd === isForward,
            place: isForward ? mark.at : this.length - mark.at,
        }));
        return isForward ? placed : placed.reverse();
    }

    placeOf(time) {
        return this.direction > 0 ? time : this.length - time;
    }

    /** Seconds of the clip to the next mark, or to the end of the round. */
    distance() {
        const from = this.placeOf(this.from);
        return Math.max((this.inOrder(0).find((mark) => mark.place >= from)?.place ?? this.length) - from, 0);
    }

    *passed() {
        const to = this.hasFinished ? Infinity : this.placeOf(this.action.time);
        for (let wraps = 0; wraps <= this.wraps; wraps++)
            for (const mark of this.inOrder(wraps)) {
                const isAhead =
                    wraps === 0 ? mark.place >= this.placeOf(this.from) : mark.place > 0 || !this.isPingPong;
                if (isAhead && (wraps < this.wraps || mark.place < to)) yield mark;
            }
    }

    events() {
        const { action } = this;
        // An action that has just finished is disabled, but was seen up to its end.
        const weight = this.hasFinished ? action.weight : action.getEffectiveWeight();
        return (weight > 0 ? [...this.passed()] : []).map(({ event, isLeaving }) => {
            const node = event.joint && action.getRoot().getObjectByName(PropertyBinding.sanitizeNodeName(event.joint));
            return { ...event, type: isLeaving ? "spanend" : "event", node: node || null, action, weight };
        });
    }
}

/**
 * Call `update` in place of the mixer's. It dispatches "event" for an event or on entering a span, and "spanend" on
 * leaving one. Each has `name`, `joint`, `time`, `duration`, the joint's `node`, the `action` and its `weight`.
 * The mixer stops at each, so a listener sees the pose of that moment however long the step is.
 */
export class SinewEvents extends EventDispatcher {
    #mixer;
    #clips;
    #runs = [];

    constructor(mixer, clips) {
        super();
        this.#mixer = mixer;
        this.#clips = clips.map((clip) => ({ clip, marks: clip.duration > 0 ? marksOf(clip) : [] }));
        const runOf = (action) => this.#runs.find((run) => run.action === action) ?? {};
        mixer.addEventListener("loop", ({ action, loopDelta }) => (runOf(action).wraps = Math.abs(loopDelta)));
        mixer.addEventListener("finished", ({ action }) => (runOf(action).hasFinished = true));
    }

    update(seconds) {
        let left = Math.abs(seconds);
        do {
            const speed = Math.sign(seconds) * this.#mixer.timeScale;
            const runs = this.#startRuns(Math.sign(speed));
            const steps = runs
                .filter((run) => run.action.isRunning())
                .map((run) => (run.distance() + OVERSHOOT) / Math.abs(speed * run.action.timeScale));
            const step = Math.min(left, ...steps);
            this.#mixer.update(Math.sign(seconds) * step);
            left -= step;
            // All are gathered first, since a listener may stop or restart any action.
            for (const event of runs.flatMap((run) => run.events())) this.dispatchEvent(event);
        } while (left > 0);
    }

    #startRuns(direction) {
        this.#runs = [];
        for (const { clip, marks } of this.#clips) {
            const action = marks.length > 0 && this.#mixer.existingAction(clip);
            if (action && action.isScheduled() && action.enabled && direction * action.timeScale !== 0)
                this.#runs.push(new Run(action, marks, direction));
        }
        return this.#runs;
    }
}
