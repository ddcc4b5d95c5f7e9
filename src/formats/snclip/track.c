/* A quaternion of any length is the same rotation, and a twist about the bone matters less than a swing. So the lanes
 * are rounded one after another, and the later ones make up for the earlier: first the pivot, the largest lane, by
 * rescaling the rest; then the lane that twist moves most, by twisting the rest along. */
#include "formats/snclip/track.h"

#include "base/list.h"
#include "runtime/clip_format.h"

#include <string.h>

#define PIVOT_STEP (1.0 / 16)
#define LEAST_LASTING_PIVOT 0.55 /* for one lane to be the pivot of a whole track */
#define MOST_STRETCH 1.25        /* of a quaternion within a segment; more would bend time between frames */
#define MOST_STEPS 4e6           /* across a lane's range: its residuals then fit SN_RT_MOST_WIDTH */
#define SLACK 0.502              /* steps that rounding may be off; the excess lets a still lane stay on its key */

enum { MOST_LENGTH = 1 << SN_RT_MOST_SHIFT, LOWEST_HEIGHT = -4, HIGHEST_HEIGHT = 3 };

typedef struct coder {
    const sn_track_plan *plan;
    sn_coded_track *track;
    sn_lanes *decoded;
    int pivot, twist; /* lanes, or SN_NONE; without a pivot of the whole track, each segment seeks its own */
    double origin[4], step[4], per_step[4];
    int length; /* of the segment in hand, and these for its frames: */
    double along[MOST_LENGTH], parabola[MOST_LENGTH], per_parabola[MOST_LENGTH];
} coder;

sn_coded_track sn_coded_track_new(sn_arena *arena, int frame_count, int shift) {
    return (sn_coded_track){.fields = sn_alloc_unset(arena, (size_t)frame_count, sizeof(int32_t[4])),
                            .codes = sn_alloc_unset(arena, ((size_t)frame_count >> shift) + 1, sizeof(uint8_t[4]))};
}

/* Halves go up. The library's rounding would be a call. */
static int32_t nearest(double value) {
    return (int32_t)((int64_t)(sn_clamp(value, -0x1p29, 0x1p29) + (0x1p30 + 0.5)) - (1 << 30));
}

static sn_lanes scaled(sn_lanes value, double factor) {
    return sn_q(value.x * factor, value.y * factor, value.z * factor, value.w * factor);
}

/* The lane that stays farthest from 0, and how far. */
static int largest_lane(const sn_lanes *values, int count, double *least) {
    int best = 0;
    *least = -1;
    for (int lane = 0; lane < 4; lane++) {
        double smallest = INFINITY, sign = values[0].at[lane] < 0 ? -1 : 1;
        for (int at = 0; at < count && smallest > *least; at++)
            smallest = SN_MIN(smallest, sign * values[at].at[lane]);
        if (smallest > *least) {
            *least = smallest;
            best = lane;
        }
    }
    return best;
}

/* The way in which a twist moves the lanes while the pivot stays. */
static sn_lanes twist_direction(const coder *c, sn_lanes value) {
    sn_vec3 axis = c->plan->twist_axis;
    sn_lanes way = sn_q_mul(value, sn_q(axis.x, axis.y, axis.z, 0));
    double stretch = way.at[c->pivot] / value.at[c->pivot];
    for (int lane = 0; lane < 4; lane++)
        way.at[lane] -= stretch * value.at[lane];
    return way;
}

static void choose_twist_lane(coder *c) {
    const sn_track_plan *plan = c->plan;
    double least[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (int frame = 0; frame < plan->frame_count; frame++) {
        sn_lanes way = twist_direction(c, plan->targets[frame]);
        for (int lane = 0; lane < 4; lane++)
            least[lane] = SN_MIN(least[lane], fabs(way.at[lane]));
    }
    int best = 0;
    for (int lane = 1; lane < 4; lane++)
        if (least[lane] > least[best]) best = lane;
    if (least[best] < 0.1 || plan->twist_step * least[best] < 1.2 * c->step[best]) return;
    c->twist = best;
    c->step[best] = SN_MIN(plan->twist_step * least[best], PIVOT_STEP);
}

/* The first frame lies on the grid, so that what waits to move waits in its own place. So do a scale's extremes. */
static void choose_grid(coder *c) {
    const sn_track_plan *plan = c->plan;
    for (int lane = 0; lane < 4; lane++) {
        double low = c->origin[lane] = plan->targets[0].at[lane], high = low;
        for (int frame = 0; plan->kind != SN_RT_ROTATION && frame < plan->frame_count; frame++) {
            low = SN_MIN(low, plan->targets[frame].at[lane]);
            high = SN_MAX(high, plan->targets[frame].at[lane]);
        }
        double range = plan->kind == SN_RT_ROTATION ? 2 : high - low;
        c->step[lane] = fmax(plan->step, fmax(range / MOST_STEPS, 1e-20));
        if (plan->kind == SN_RT_SCALE && range > c->step[lane]) c->step[lane] = range / ceil(range / c->step[lane]);
    }
    if (plan->kind == SN_RT_ROTATION) {
        double least;
        int lane = largest_lane(plan->targets, plan->frame_count, &least);
        if (least >= LEAST_LASTING_PIVOT) {
            c->pivot = lane;
            c->step[lane] = PIVOT_STEP;
            if (plan->twist_step > plan->step) choose_twist_lane(c);
        }
    }
    for (int lane = 0; lane < 4; lane++) {
        c->step[lane] = c->track->step[lane] = (float)c->step[lane];
        c->per_step[lane] = 1 / c->step[lane];
    }
}

static sn_lanes twisted_to(const coder *c, sn_lanes value, double wanted) {
    sn_lanes way = twist_direction(c, value);
    double amount = (wanted - value.at[c->twist]) / way.at[c->twist];
    for (int lane = 0; lane < 4; lane++)
        value.at[lane] += amount * way.at[lane];
    return value;
}

static double on_grid(const coder *c, sn_lanes value, int lane) {
    return c->origin[lane] + nearest((value.at[lane] - c->origin[lane]) * c->per_step[lane]) * c->step[lane];
}

/* The fields count from the origin for now. */
static void code_key(coder *c, int frame) {
    sn_lanes value = c->plan->targets[frame];
    if (c->plan->kind == SN_RT_ROTATION) {
        double least;
        int pivot = c->pivot != SN_NONE ? c->pivot : largest_lane(&value, 1, &least);
        value = scaled(value, on_grid(c, value, pivot) / value.at[pivot]);
        if (c->twist != SN_NONE) value = twisted_to(c, value, on_grid(c, value, c->twist));
    }
    for (int lane = 0; lane < 4; lane++)
        c->track->fields[frame][lane] = nearest((value.at[lane] - c->origin[lane]) * c->per_step[lane]);
}

static int next_key(const sn_track_plan *plan, int frame) {
    return frame == plan->frame_count - 1 ? plan->frame_count
                                          : SN_MIN(frame + (1 << plan->shift), plan->frame_count - 1);
}

static void code_keys(coder *c) {
    const sn_track_plan *plan = c->plan;
    sn_coded_track *track = c->track;
    for (int frame = 0; frame < plan->frame_count; frame = next_key(plan, frame))
        code_key(c, frame);
    for (int lane = 0; lane < 4; lane++) {
        int32_t low = 0, high = 0;
        for (int frame = 0; frame < plan->frame_count; frame = next_key(plan, frame)) {
            low = SN_MIN(low, track->fields[frame][lane]);
            high = SN_MAX(high, track->fields[frame][lane]);
        }
        track->low[lane] = (float)(c->origin[lane] + low * c->step[lane]);
        track->key_widths[lane] = 0;
        while ((high - low) >> track->key_widths[lane])
            track->key_widths[lane]++;
        for (int frame = 0; frame < plan->frame_count; frame = next_key(plan, frame)) {
            track->fields[frame][lane] -= low;
            c->decoded[frame].at[lane] = track->low[lane] + track->fields[frame][lane] * c->step[lane];
        }
    }
}

static void set_length(coder *c, int length) {
    c->length = length;
    for (int inner = 1; inner < length; inner++) {
        float along = (float)inner / (float)length;
        c->along[inner] = along;
        c->parabola[inner] = sn_rt_parabola(along);
        c->per_parabola[inner] = 1 / c->parabola[inner];
    }
}

/* Finds a height of the parabola that leaves every residual within that width. */
static bool find_height(const coder *c, const double *offsets, int width, int *height) {
    double half = 1 << (width - 1), low = LOWEST_HEIGHT * half, high = HIGHEST_HEIGHT * half;
    for (int inner = 1; inner < c->length; inner++) {
        low = SN_MAX(low, (offsets[inner] - half + 0.5) * c->per_parabola[inner]);
        high = SN_MIN(high, (offsets[inner] + half + 0.5) * c->per_parabola[inner]);
    }
    *height = nearest((low + high) / (2 * half));
    return *height * half >= low && *height * half <= high;
}

static double on_line(const coder *c, int first, int inner, int lane) {
    return sn_lerp(c->decoded[first].at[lane], c->decoded[first + c->length].at[lane], c->along[inner]);
}

static void code_lane(coder *c, int first, const sn_lanes *values, int lane) {
    double offsets[MOST_LENGTH], farthest = 0;
    for (int inner = 1; inner < c->length; inner++) {
        double line = c->decoded[first + inner].at[lane] = on_line(c, first, inner, lane);
        offsets[inner] = (values[inner].at[lane] - line) * c->per_step[lane];
        farthest = SN_MAX(farthest, fabs(offsets[inner]));
    }
    int width = 0, height = 0;
    if (farthest > SLACK) {
        width = 1;
        while (width < SN_RT_MOST_WIDTH && (1 << width) * (1 - LOWEST_HEIGHT) < 2 * farthest - 1)
            width++;
        while (!find_height(c, offsets, width, &height) && width < SN_RT_MOST_WIDTH)
            width++;
        height = SN_MAX(LOWEST_HEIGHT, SN_MIN(height, HIGHEST_HEIGHT));
    }
    int half = 1 << width >> 1, top = (1 << width) - 1;
    for (int inner = 1; inner < c->length; inner++) {
        double base = half * (height * c->parabola[inner] - 1);
        int32_t field = nearest(offsets[inner] - base);
        field = c->track->fields[first + inner][lane] = SN_MAX(0, SN_MIN(field, top));
        c->decoded[first + inner].at[lane] += (base + field) * c->step[lane];
    }
    c->track->codes[first >> c->plan->shift][lane] = (uint8_t)((unsigned)width | (unsigned)height << SN_RT_WIDTH_BITS);
    c->track->bits += width * (c->length - 1);
}

/* Rescales the values so that a lane needs no residuals, unless the joint turns too far for that. */
static void lay_pivot_on_line(const coder *c, int first, sn_lanes *values) {
    double least = 1, stretches[MOST_LENGTH];
    int pivot = c->pivot != SN_NONE ? c->pivot : largest_lane(values, c->length + 1, &least);
    if (least < 0.3) return;
    for (int inner = 1; inner < c->length; inner++) {
        stretches[inner] = on_line(c, first, inner, pivot) / values[inner].at[pivot];
        if (c->pivot == SN_NONE && (stretches[inner] > MOST_STRETCH || stretches[inner] < 1 / MOST_STRETCH)) return;
    }
    for (int inner = 1; inner < c->length; inner++)
        values[inner] = scaled(values[inner], stretches[inner]);
}

static bool holds_one_value(const sn_lanes *values, int count) {
    for (int at = 1; at < count; at++)
        for (int lane = 0; lane < 4; lane++)
            if (values[at].at[lane] != values[0].at[lane]) return false;
    return true;
}

static void code_segment(coder *c, int first) {
    const sn_track_plan *plan = c->plan;
    if (holds_one_value(plan->targets + first, c->length + 1)) {
        memset(c->track->codes[first >> plan->shift], 0, sizeof *c->track->codes);
        for (int inner = 1; inner < c->length; inner++) {
            memset(c->track->fields + first + inner, 0, sizeof *c->track->fields);
            c->decoded[first + inner] = c->decoded[first];
        }
        return;
    }
    sn_lanes values[MOST_LENGTH + 1];
    memcpy(values, plan->targets + first, (size_t)(c->length + 1) * sizeof *values);
    if (plan->kind == SN_RT_ROTATION) lay_pivot_on_line(c, first, values);
    if (c->twist != SN_NONE) {
        code_lane(c, first, values, c->twist);
        for (int inner = 1; inner < c->length; inner++)
            values[inner] = twisted_to(c, values[inner], c->decoded[first + inner].at[c->twist]);
    }
    for (int lane = 0; lane < 4; lane++) {
        if (lane != c->twist) code_lane(c, first, values, lane);
        c->track->bits += c->track->key_widths[lane] + 8;
    }
}

void sn_code_track(const sn_track_plan *plan, sn_coded_track *track, sn_lanes *decoded) {
    coder c = {.plan = plan, .track = track, .decoded = decoded, .pivot = SN_NONE, .twist = SN_NONE};
    track->bits = 0;
    choose_grid(&c);
    code_keys(&c);
    for (int first = 0; first < plan->frame_count - 1; first += c.length) {
        int length = next_key(plan, first) - first;
        if (length != c.length) set_length(&c, length);
        code_segment(&c, first);
    }
}

bool sn_track_lies_still(const sn_coded_track *track, int frame_count, int shift, int segment) {
    int first = segment << shift, last = SN_MIN(first + (1 << shift), frame_count - 1);
    for (int lane = 0; lane < 4; lane++)
        if (track->codes[segment][lane] || track->fields[first][lane] != track->fields[last][lane]) return false;
    return true;
}
