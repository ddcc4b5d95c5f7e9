#include "scene/splice.h"

#include "base/limits.h"
#include "scene/draft.h"

#define SAME_VALUE 1e-10

/* The slope through a key's neighbours, held to what cannot overshoot either (Fritsch and Carlson). */
static double smooth_slope(const sn_draft *draft, int at) {
    if (at == 0 || at + 1 == draft->keys.count) return 0;
    const sn_key *key = &draft->keys.items[at], *before = key - 1, *after = key + 1;
    if (before->time == key->time || after->time == key->time) return 0;
    double in = (key->value - before->value) / sn_ticks_to_seconds(key->time - before->time);
    double out = (after->value - key->value) / sn_ticks_to_seconds(after->time - key->time);
    double through = (after->value - before->value) / sn_ticks_to_seconds(after->time - before->time);
    return in * out <= 0 ? 0 : copysign(fmin(fabs(through), 3 * fmin(fabs(in), fabs(out))), in);
}

static void shape_key(sn_draft *draft, int at, sn_key_shape shape) {
    if (shape == SN_KEY_AS_FOUND) return;
    sn_segment *segment = &draft->keys.items[at].segment;
    if (shape == SN_KEY_LINEAR || shape == SN_KEY_STEPPED) {
        *segment = sn_flat_segment(shape == SN_KEY_LINEAR ? SN_LINEAR : SN_HOLD);
        return;
    }
    if (segment->interpolation != SN_CUBIC) {
        *segment = sn_flat_segment(SN_CUBIC);
        if (at + 1 < draft->keys.count) segment->end_slope = smooth_slope(draft, at + 1);
    }
    segment->start_slope = shape == SN_KEY_SMOOTH ? smooth_slope(draft, at) : 0;
    if (at > 0) draft->keys.items[at - 1].segment.end_slope = segment->start_slope;
}

static void set_curve(const sn_splice *splice, sn_track *track, int part, const sn_draft *draft) {
    track->curves[part] = sn_draft_curve(splice->arena, draft, part ? track->curves[part - 1] : NULL);
}

void sn_splice_insert(const sn_splice *splice, sn_track *track) {
    const sn_track old = *track;
    for (int part = 0; part < 4; part++) {
        if (!splice->values[part]) continue;
        sn_draft draft = sn_draft_of(splice->scratch, &old, part, splice->frames);
        int *places = SN_ARRAY_UNSET(splice->scratch, int, splice->frames.count);
        for (int frame = 0, at = 0; frame < splice->frames.count; frame++) {
            while (at + 1 < draft.keys.count && draft.keys.items[at + 1].time <= splice->frames.times[frame])
                at++;
            draft.keys.items[at].value = splice->values[part][frame];
            places[frame] = at;
        }
        for (int frame = 0; frame < splice->frames.count; frame++)
            shape_key(&draft, places[frame], splice->shape);
        set_curve(splice, track, part, &draft);
    }
}

/* What is replaced lies strictly between these. An end with a guard has a key that keeps the curve beyond it. */
typedef struct gap {
    sn_ticks from, to;
    bool guards_start, guards_stop;
} gap;

static gap gap_of(const sn_splice *splice) {
    sn_ticks first = splice->frames.times[0], last = splice->frames.times[splice->frames.count - 1];
    sn_ticks frame = sn_frame_to_ticks(splice->rate, 1), margin = (sn_ticks)((double)frame * SN_ON_FRAME);
    const sn_take *take = splice->take;
    bool guards_start = first > take->start + margin, guards_stop = last < take->stop - margin;
    return (gap){guards_start ? SN_MAX(first - frame, take->start) : first - margin - 1,
                 guards_stop ? SN_MIN(last + frame, take->stop) : last + margin + 1, guards_start, guards_stop};
}

static bool cycles(const sn_curve *curve) {
    return curve && (curve->before.mode != SN_EXTRAPOLATE_HOLD || curve->after.mode != SN_EXTRAPOLATE_HOLD);
}

/* The guards; and, since new keys would change a cycle, each frame of the take that lies beyond a cycle's keys. */
static sn_frames keys_to_add(const sn_splice *splice, const sn_curve *curve, gap hole) {
    SN_LIST(sn_ticks) times = {0};
    const sn_take *take = splice->take;
    sn_ticks guards[] = {hole.from, hole.to};
    int guard = !hole.guards_start, guard_count = 1 + hole.guards_stop;
    for (int frame = 0; cycles(curve) && frame < SN_MAX_FRAMES; frame++) {
        sn_ticks time = SN_MIN(take->start + sn_frame_to_ticks(splice->rate, frame), take->stop);
        while (guard < guard_count && guards[guard] <= time)
            SN_PUSH(splice->scratch, times, guards[guard++]);
        if (time < curve->times[0] || time > curve->times[curve->key_count - 1]) SN_PUSH(splice->scratch, times, time);
        if (time == take->stop) break;
    }
    while (guard < guard_count)
        SN_PUSH(splice->scratch, times, guards[guard++]);
    return (sn_frames){times.items, times.count};
}

/* The keys after the gap become `sign * value + offset`. */
typedef struct respelling {
    sn_vec3 sign, offset;
} respelling;

static respelling respelling_of(const sn_splice *splice, const sn_track *track, gap hole) {
    respelling best = {sn_v3(1, 1, 1)};
    if (!splice->may_respell || !hole.guards_stop) return best;
    double least = INFINITY;
    for (int is_flipped = 0; is_flipped < 2; is_flipped++) {
        respelling trial;
        double distance = is_flipped * 1e-6;
        for (int axis = 0; axis < 3; axis++) {
            int cursor = 0;
            double next =
                track->curves[axis] ? sn_curve_value(track->curves[axis], hole.to, &cursor) : track->constants[axis];
            double last = splice->values[axis] ? splice->values[axis][splice->frames.count - 1] : next;
            trial.sign.at[axis] = is_flipped && axis == sn_euler_axis(splice->order, 1) ? -1 : 1;
            double miss = last - (trial.sign.at[axis] * next + is_flipped * 180), turns = 360 * round(miss / 360);
            trial.offset.at[axis] = is_flipped * 180 + turns;
            distance += (miss - turns) * (miss - turns);
        }
        if (distance < least) best = trial;
        least = fmin(least, distance);
    }
    return best;
}

static sn_key respelled(sn_key key, double sign, double offset) {
    key.value = key.value * sign + offset;
    key.segment.start_slope *= sign;
    key.segment.end_slope *= sign;
    return key;
}

/* Whether the frames on both sides have the same values in every component. */
static bool is_within_stillness(const sn_splice *splice, int frame) {
    if (frame == 0 || frame + 1 == splice->frames.count) return false;
    for (int part = 0; part < 4; part++) {
        const double *values = splice->values[part];
        if (values && (fabs(values[frame] - values[frame - 1]) > SAME_VALUE ||
                       fabs(values[frame] - values[frame + 1]) > SAME_VALUE))
            return false;
    }
    return true;
}

static sn_draft replaced(const sn_splice *splice, const sn_track *old, int part, gap hole, double sign, double offset) {
    sn_draft kept = sn_draft_of(splice->scratch, old, part, keys_to_add(splice, old->curves[part], hole)), draft = {0};
    sn_segment way = sn_flat_segment(splice->shape == SN_KEY_STEPPED ? SN_HOLD : SN_LINEAR);
    SN_RESERVE(splice->scratch, draft.keys, kept.keys.count + splice->frames.count);
    for (int key = 0; key < kept.keys.count && kept.keys.items[key].time <= hole.from; key++)
        SN_PUSH(splice->scratch, draft.keys, kept.keys.items[key]);
    int first = draft.keys.count;
    if (first > 0) SN_LAST(draft.keys)->segment = way;
    for (int frame = 0; frame < splice->frames.count; frame++)
        if (!is_within_stillness(splice, frame))
            SN_PUSH(splice->scratch, draft.keys,
                    (sn_key){splice->frames.times[frame], splice->values[part][frame], way});
    int end = draft.keys.count;
    for (int key = 0; key < kept.keys.count; key++)
        if (kept.keys.items[key].time >= hole.to)
            SN_PUSH(splice->scratch, draft.keys, respelled(kept.keys.items[key], sign, offset));
    for (int key = first; key < end && splice->shape >= SN_KEY_SMOOTH; key++)
        shape_key(&draft, key, splice->shape);
    return draft;
}

static bool shows_already(const sn_splice *splice, const sn_track *track) {
    for (int part = 0; part < 4; part++) {
        for (int frame = 0, cursor = 0; splice->values[part] && frame < splice->frames.count; frame++) {
            sn_ticks time = splice->frames.times[frame];
            double held = track->channel == SN_CHANNEL_QUATERNION ? sn_track_quaternion(track, time, &cursor).at[part]
                          : track->curves[part]                   ? sn_curve_value(track->curves[part], time, &cursor)
                                                                  : track->constants[part];
            if (fabs(held - splice->values[part][frame]) > SAME_VALUE) return false;
        }
    }
    return true;
}

void sn_splice_replace(const sn_splice *splice, sn_track *track) {
    if (shows_already(splice, track)) return;
    const sn_track old = *track;
    gap hole = gap_of(splice);
    respelling tail = respelling_of(splice, track, hole);
    for (int part = 0; part < 4; part++) {
        if (!splice->values[part]) continue;
        sn_draft draft =
            replaced(splice, &old, part, hole, part < 3 ? tail.sign.at[part] : 1, part < 3 ? tail.offset.at[part] : 0);
        set_curve(splice, track, part, &draft);
    }
}
