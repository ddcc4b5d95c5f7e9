/* Chooses where to cut a part. Knives are laid through the place where its hull is furthest from the solid, and the one
 * that leaves the least in the two hulls wins. */
#include "geom/convex/part.h"

#include "geom/convex/primitives.h"
#include "geom/convex/queue.h"

enum {
    MOST_KNIVES = 32,
    SAMPLE_SIZE = 96,
    SECTION_POINTS = 16,
    TRIAL_HULL_POINTS = 32,
    FACE_KNIVES = 4,
    FAN_KNIVES = 4,
    EARNEST_TRIES = 3
};

/* In errors. */
#define SKIN 0.5
#define NEARLY_DONE 5

typedef struct choosing {
    sn_decomposing work; /* with an arena of its own */
    const sn_part *part;
    sn_point_list sample; /* stands for the part's points */
    double *heights;      /* of the surface's points over the knife on trial */
    sn_knife knives[MOST_KNIVES];
    int knife_count;
} choosing;

static void add_knife(choosing *choice, sn_vec3 normal, sn_vec3 through) {
    if (sn_v3_length(normal) < 1e-9 || choice->knife_count == MOST_KNIVES) return;
    normal = sn_v3_unit(normal);
    double width = sn_knife_width(&choice->work), offset = sn_v3_dot(normal, through), low = 0, high = 0;
    for (const sn_knife *other = choice->knives; other < choice->knives + choice->knife_count; other++)
        if (fabs(sn_v3_dot(other->normal, normal)) > 0.9995 &&
            fabs(sn_v3_dot(other->normal, through) - other->offset) < 2 * width)
            return;
    for (int i = 0; i < choice->part->outline.count; i++) {
        double height = sn_v3_dot(choice->part->outline.items[i], normal) - offset;
        low = SN_MIN(low, height), high = SN_MAX(high, height);
    }
    if (fmin(-low, high) > fmax(4 * width, choice->work.settings->error / 2))
        choice->knives[choice->knife_count++] = (sn_knife){normal, offset};
}

/* The planes of the largest faces around the gap: walls part best along their own faces. */
static void add_face_knives(choosing *choice) {
    const sn_shell *surface = &choice->part->surface;
    const sn_gap *gap = &choice->part->gap;
    sn_queue faces = {0};
    for (int i = 0; i < surface->triangle_count; i++) {
        sn_vec3 normal = sn_twice_area(surface, i), offset = sn_v3_sub(gap->place, sn_shell_corner(surface, i, 0));
        double area = sn_v3_length(normal);
        if (sn_v3_dot(normal, offset) <= area * gap->width / 4) continue;
        double distance = sn_v3_distance(gap->place, sn_nearest_on_triangle(surface, i, gap->place));
        sn_queue_push(choice->work.arena, &faces, -area / (distance * distance + 1e-30), i);
    }
    for (int most = choice->knife_count + FACE_KNIVES; faces.count && choice->knife_count < most;) {
        int face = sn_queue_pop(&faces).index;
        add_knife(choice, sn_v3_unit(sn_twice_area(surface, face)), sn_shell_corner(surface, face, 0));
    }
}

static void add_knives(choosing *choice) {
    const sn_gap *gap = &choice->part->gap;
    sn_collider box = sn_primitive_around(SN_COLLIDER_BOX, &choice->part->shape.shell);
    sn_vec3 longest = sn_q_rotate(box.rotation, sn_v3_axis(sn_v3_main_axis(box.size)));
    if (gap->width >= choice->part->error) {
        add_face_knives(choice);
        sn_vec3 inwards = sn_v3_direction(gap->place, gap->touch.place);
        sn_vec3 first = sn_v3_reject(longest, inwards);
        first = sn_v3_length(first) > 0.1 ? sn_v3_unit(first) : sn_v3_perpendicular(inwards);
        for (int i = 0; i < FAN_KNIVES; i++)
            add_knife(choice, sn_q_rotate(sn_q_axis_angle(inwards, SN_PI * i / FAN_KNIVES), first), gap->touch.place);
        for (int axis = 0; axis < 3; axis++) {
            add_knife(choice, sn_q_rotate(box.rotation, sn_v3_axis(axis)), gap->touch.place);
            add_knife(choice, sn_q_rotate(box.rotation, sn_v3_axis(axis)), gap->place);
        }
    }
    add_knife(choice, longest, box.position);
}

static void take_sample(choosing *choice) {
    const sn_part *part = choice->part;
    sn_arena *arena = choice->work.arena;
    int count = part->surface.point_count;
    for (int i = 0; i < SN_MIN(count, SAMPLE_SIZE); i++) {
        /* Steps of the golden ratio fall into step with no grid. */
        int index = count <= SAMPLE_SIZE ? i : (int)(fmod(i * 0.6180339887498949, 1) * count);
        SN_PUSH(arena, choice->sample, part->surface.points[index]);
    }
    for (int i = 0; count > SAMPLE_SIZE && i < part->shape.shell.point_count; i++)
        SN_PUSH(arena, choice->sample, part->shape.shell.points[i]);
    for (int i = 0; i < part->buried.count; i++)
        SN_PUSH(arena, choice->sample, part->buried.items[i]);
}

/* The outermost points of one side of a cut, in several directions within the knife's plane. */
typedef struct section {
    const sn_vec3 *directions;
    double reach[SECTION_POINTS];
    sn_vec3 points[SECTION_POINTS];
    bool has_points;
} section;

static void section_add(section *cut, sn_vec3 point) {
    for (int i = 0; i < SECTION_POINTS; i++) {
        double reach = sn_v3_dot(point, cut->directions[i]);
        if (!cut->has_points || reach > cut->reach[i]) cut->reach[i] = reach, cut->points[i] = point;
    }
    cut->has_points = true;
}

/* Returns the area of the faces that lie in the knife's plane. */
static double trace_sections(choosing *choice, sn_knife knife, section sections[2]) {
    const sn_shell *surface = &choice->part->surface;
    double width = sn_knife_width(&choice->work), *heights = choice->heights, flush = 0;
    for (int i = 0; i < surface->point_count; i++) {
        double height = sn_v3_dot(surface->points[i], knife.normal) - knife.offset;
        heights[i] = fabs(height) <= width ? 0 : height;
    }
    for (int triangle = 0; triangle < surface->triangle_count; triangle++) {
        const int *corners = surface->corners + 3 * triangle;
        double a = heights[corners[0]], b = heights[corners[1]], c = heights[corners[2]];
        if (a * b > 0 && a * c > 0) continue;
        bool reaches[] = {a < 0 || b < 0 || c<0, a> 0 || b > 0 || c > 0};
        if (!reaches[0] && !reaches[1]) {
            double facing = sn_v3_dot(sn_twice_area(surface, triangle), knife.normal);
            reaches[facing < 0] = true;
            flush += fabs(facing) / 2;
        }
        for (int i = 0; i < 3; i++) {
            int from = corners[i], to = corners[(i + 1) % 3];
            if (heights[from] != 0 && heights[from] * heights[to] >= 0) continue;
            double share = heights[from] == 0 ? 0 : heights[from] / (heights[from] - heights[to]);
            for (int side = 0; side < 2; side++)
                if (reaches[side])
                    section_add(&sections[side], sn_v3_lerp(surface->points[from], surface->points[to], share));
        }
    }
    return flush;
}

/* The hulls are counted with a skin. That gives sheets a volume, and makes a wide cut dearer than a narrow one. */
static double cost_of(choosing *choice, sn_knife knife) {
    sn_vec3 directions[SECTION_POINTS], first = sn_v3_perpendicular(knife.normal),
                                        second = sn_v3_cross(knife.normal, first);
    for (int i = 0; i < SECTION_POINTS; i++) {
        double angle = 2 * SN_PI * (i + 0.3) / SECTION_POINTS;
        directions[i] = sn_v3_add_scaled(sn_v3_scale(first, sn_cos(angle)), second, sn_sin(angle));
    }
    section sections[] = {{directions}, {directions}};
    double skin = SKIN * choice->work.settings->error, width = sn_knife_width(&choice->work);
    double cost = -2 * skin * trace_sections(choice, knife, sections);
    sn_point_list points = {0};
    sn_part_buried_crossings(&choice->work, choice->part, knife, &points);
    sn_hull_settings settings = sn_part_hull_settings(&choice->work);
    settings.most_points = TRIAL_HULL_POINTS;
    for (int side = 0, buried = points.count; side < 2; side++, points.count = buried) {
        const section *cut = &sections[side];
        for (int i = 0; cut->has_points && i < SECTION_POINTS; i++)
            if (i == 0 || !sn_v3_equal(cut->points[i], cut->points[i - 1]))
                SN_PUSH(choice->work.arena, points, cut->points[i]);
        for (int i = 0; i < choice->sample.count; i++) {
            double height = sn_v3_dot(choice->sample.items[i], knife.normal) - knife.offset;
            if ((side ? height : -height) > width) SN_PUSH(choice->work.arena, points, choice->sample.items[i]);
        }
        if (points.count == 0) return HUGE_VAL;
        sn_shell hull = sn_hull_within(choice->work.arena, points.items, points.count, &settings);
        cost += sn_shell_volume(&hull, NULL) + skin * sn_surface_area(&hull);
    }
    return cost;
}

/* A guess: halving an arc quarters its gap. */
static double shapes_needed(const sn_decomposing *work, const sn_part *part) {
    return part->error <= work->settings->error ? 1 : 1 + sqrt(part->error / work->settings->error);
}

bool sn_part_split(const sn_decomposing *work, const sn_part *part, sn_part halves[2]) {
    choosing choice = {*work, part};
    sn_arena *scratch = choice.work.arena = sn_arena_child(work->arena);
    choice.heights = SN_ARRAY_UNSET(scratch, double, part->surface.point_count);
    take_sample(&choice);
    add_knives(&choice);
    sn_queue cheapest = {0};
    for (int i = 0; i < choice.knife_count; i++)
        sn_queue_push(scratch, &cheapest, choice.knife_count > 1 ? cost_of(&choice, choice.knives[i]) : 0, i);
    /* Near the end the true errors say more than volumes do, so the best few knives are tried in earnest. */
    int tries = part->error < NEARLY_DONE * work->settings->error ? EARNEST_TRIES : 1;
    sn_arena *kept = NULL;
    for (double fewest = HUGE_VAL; cheapest.count && tries > 0 && fewest > 2;) {
        sn_decomposing trial = {sn_arena_child(work->arena), work->solid, work->settings};
        sn_part made[2];
        bool is_cut = sn_part_cut(&trial, part, choice.knives[sn_queue_pop(&cheapest).index], made);
        double needed = is_cut ? shapes_needed(work, &made[0]) + shapes_needed(work, &made[1]) : HUGE_VAL;
        bool is_better = needed < fewest - 0.1;
        sn_arena *dropped = is_better ? kept : trial.arena;
        if (is_better) fewest = needed, kept = trial.arena, halves[0] = made[0], halves[1] = made[1];
        if (dropped) sn_arena_free(dropped);
        tries -= is_cut;
    }
    sn_arena_free(scratch);
    return kept != NULL;
}
