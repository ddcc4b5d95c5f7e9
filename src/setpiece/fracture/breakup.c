#include "setpiece/fracture/breakup.h"

#include "base/limits.h"
#include "geom/cutting/parts.h"
#include "geom/cutting/voronoi.h"

enum { PHASES = 10000, MOST_MISSES = 100 };

typedef struct body {
    int source;
    sn_solid solid;
    sn_arena *arena; /* of this solid alone, so that cutting it again frees it */
    double weight;   /* its claim to pieces */
    int share;
} body;

typedef struct breaking {
    sn_arena *arena;
    const sn_fracture_source *sources;
    const sn_breakup_settings *settings;
    const sn_cut_progress *progress;
    sn_breakup *out;
    SN_LIST(body) bodies;
    uint64_t random;
    double done, span; /* of the progress */
} breaking;

static bool tell(void *self, double done, sn_error *err) {
    const breaking *work = self;
    return work->progress->tell(work->progress->self, fmin(1, work->done + work->span * done), err);
}

static sn_impact impact_on(const breaking *work, int source) {
    sn_impact impact = work->settings->impact;
    impact.place = sn_v3_sub(impact.place, work->sources[source].middle);
    return impact;
}

/* Its volume, by the density of pieces there. A large body counts by a grid of places in its bounds. */
static double weight_of(const breaking *work, int source, const sn_solid *solid) {
    enum { STEPS = 8, PLACES = STEPS * STEPS * STEPS };
    sn_impact impact = impact_on(work, source);
    double volume = sn_solid_volume(solid, NULL), density = 0;
    if (impact.radius == 0) return volume;
    sn_box3 box = sn_points_bounds(&solid->points);
    for (int i = 0; i < PLACES; i++) {
        sn_vec3 place;
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= STEPS)
            place.at[axis] = sn_lerp(box.low.at[axis], box.high.at[axis], (rest % STEPS + 0.5) / STEPS);
        density += sn_impact_density(&impact, place) / PLACES;
    }
    return volume * density;
}

/* The first takes the place of the body at `index`, if there is one. */
static bool put_bodies(breaking *work, int index, int source, const sn_solids *solids, sn_error *err) {
    for (int i = 0; i < solids->count; i++) {
        const sn_solid *solid = &solids->items[i];
        sn_arena *own = sn_arena_child(work->arena);
        body made = {source, sn_solid_subset(own, solid, NULL, solid->triangles.count), own,
                     weight_of(work, source, solid), 1};
        if (i > 0 || index == SN_NONE) {
            SN_PUSH(work->arena, work->bodies, made);
            continue;
        }
        sn_arena_free(work->bodies.items[index].arena);
        work->bodies.items[index] = made;
    }
    return work->bodies.count <= SN_MAX_FRACTURE_BODIES ||
           sn_fail(err, SN_ERR_LIMIT, "it falls into more than %d separate pieces, which is the limit",
                   SN_MAX_FRACTURE_BODIES);
}

static bool cut_body(breaking *work, int index, const sn_blade *blade, double tolerance, sn_error *err) {
    sn_arena *scratch = sn_arena_child(work->arena);
    sn_solids parts = {0};
    sn_slice(scratch, &work->bodies.items[index].solid, blade, tolerance, &parts);
    bool fits = parts.count < 2 || put_bodies(work, index, work->bodies.items[index].source, &parts, err);
    sn_arena_free(scratch);
    return fits;
}

static sn_blade *add_blade(breaking *work, sn_blade blade) {
    blade.roughness = work->settings->roughness;
    blade.swell = work->settings->swell;
    blade.number = work->out->blades.count;
    blade.phase = PHASES * sn_scatter_random(&work->random);
    SN_PUSH(work->arena, work->out->blades, blade);
    return SN_LAST(work->out->blades);
}

/* Each source gets a copy of the blade in its own place, with the same noise. */
static bool cut_with_plane(breaking *work, sn_blade plane, int source_count, sn_error *err) {
    int first = work->out->blades.count;
    for (int source = 0; source < source_count; source++) {
        sn_blade *blade = add_blade(work, plane);
        blade->place = sn_v3_sub(plane.place, work->sources[source].middle);
        blade->phase = work->out->blades.items[first].phase;
    }
    for (int i = 0, count = work->bodies.count; i < count; i++) {
        int source = work->bodies.items[i].source;
        if (!cut_body(work, i, &work->out->blades.items[first + source], work->sources[source].tolerance, err) ||
            !tell(work, 0, err))
            return false;
    }
    return true;
}

/* The body whose pieces are largest so far. Asking again and again shares pieces out by weight. */
static int neediest(const breaking *work) {
    const body *bodies = work->bodies.items;
    int best = 0;
    for (int i = 1; i < work->bodies.count; i++)
        if (bodies[i].weight * bodies[best].share > bodies[best].weight * bodies[i].share) best = i;
    return best;
}

static bool break_by_planes(breaking *work, sn_error *err) {
    for (int misses = 0; work->bodies.count < work->settings->pieces && misses < MOST_MISSES;) {
        int index = neediest(work), before = work->bodies.count;
        const sn_solid *solid = &work->bodies.items[index].solid;
        sn_blade *blade = add_blade(work, (sn_blade){0});
        sn_blade_aim(blade, solid, &work->random);
        if (!cut_body(work, index, blade, sn_points_precision(&solid->points), err) ||
            !tell(work, sn_log(work->bodies.count) / sn_log(work->settings->pieces), err))
            return false;
        misses = work->bodies.count == before ? misses + 1 : 0;
    }
    return true;
}

static bool break_into_cells(breaking *work, const body *whole, sn_error *err) {
    sn_impact impact = impact_on(work, whole->source);
    sn_solid_points places = sn_scatter(work->arena, &whole->solid, whole->share, &impact, &work->random);
    work->span = (double)whole->share / work->settings->pieces;
    bool going = sn_voronoi_pieces(work->arena, &whole->solid, &places, &(sn_cut_progress){tell, work},
                                   &work->out->pieces[whole->source], err);
    work->done += work->span;
    return going;
}

bool sn_break_up(sn_arena *arena, const sn_fracture_source *sources, int source_count,
                 const sn_breakup_settings *settings, const sn_cut_progress *progress, sn_breakup *out, sn_error *err) {
    *out = (sn_breakup){SN_ARRAY(arena, sn_solids, source_count)};
    breaking work = {arena, sources, settings, progress, out, .random = (uint64_t)settings->seed, .span = 1};
    for (int source = 0; source < source_count; source++) {
        sn_arena *scratch = sn_arena_child(arena);
        sn_solids parts = {0};
        sn_solid_add_bodies(scratch, &sources[source].solid, &parts);
        if (!put_bodies(&work, SN_NONE, source, &parts, err)) return false;
        sn_arena_free(scratch);
    }
    if (work.bodies.count == 0) return true;
    for (int i = 0; i < settings->planes.count; i++)
        if (!cut_with_plane(&work, settings->planes.items[i], source_count, err)) return false;
    if (settings->pattern == SN_PATTERN_PLANES && !break_by_planes(&work, err)) return false;
    for (int count = work.bodies.count; settings->pattern == SN_PATTERN_VORONOI && count < settings->pieces; count++)
        work.bodies.items[neediest(&work)].share++;
    for (int i = 0; i < work.bodies.count; i++) {
        const body *at = &work.bodies.items[i];
        if (at->share == 1)
            SN_PUSH(arena, out->pieces[at->source], at->solid);
        else if (!break_into_cells(&work, at, err))
            return false;
    }
    return true;
}
