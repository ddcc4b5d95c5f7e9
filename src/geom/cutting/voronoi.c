/* Each cell is carved out of the solid by its own walls. So that none starts from the whole, the cells are halved again
 * and again, and the solid is trimmed to a box around each half. Those trims lie outside the cells and leave no trace.
 */
#include "geom/cutting/voronoi.h"

#include "base/sort.h"
#include "geom/cutting/box_tree.h"
#include "geom/cutting/facets.h"
#include "geom/cutting/parts.h"

enum { CLOSE_NEIGHBOURS = 24 };
static const double TRIM_MARGIN = 1e5; /* times the precision */

typedef struct wall {
    sn_vec3 normal;
    double offset;
} wall;

typedef struct cell {
    double key;
    int index;
    sn_box3 box;
    SN_LIST(wall) walls;
} cell;

typedef struct breaking {
    sn_arena *arena, *scratch;
    const sn_solid_points *places;
    const sn_cut_progress *progress;
    sn_solids *pieces;
    double precision;
    int done;
} breaking;

static double squared_reach(const sn_solid_points *points, sn_vec3 from) {
    double most = 0;
    for (int i = 0; i < points->count; i++) {
        sn_vec3 offset = sn_v3_sub(points->items[i], from);
        most = SN_MAX(most, sn_v3_dot(offset, offset));
    }
    return most;
}

static bool try_wall(const breaking *work, sn_carving *shape, cell *own, int neighbour) {
    sn_vec3 here = work->places->items[own->index], there = work->places->items[neighbour];
    sn_vec3 normal = sn_v3_direction(here, there);
    wall between = {normal, sn_v3_dot(normal, sn_v3_scale(sn_v3_add(here, there), 0.5))};
    if (!sn_carve(shape, between.normal, between.offset, work->precision)) return false;
    SN_PUSH(work->scratch, own->walls, between);
    return true;
}

/* Close neighbours go first, which shrinks the cell so far that most others need no look. */
static cell find_cell(const breaking *work, const sn_facets *bounds, int index) {
    const sn_solid_points *places = work->places;
    sn_arena *scratch = sn_arena_child(work->scratch);
    double *squares = SN_ARRAY_UNSET(scratch, double, places->count);
    int close[CLOSE_NEIGHBOURS + 1], close_count = 0;
    for (int i = 0; i < places->count; i++) {
        sn_vec3 offset = sn_v3_sub(places->items[i], places->items[index]);
        squares[i] = i == index ? HUGE_VAL : sn_v3_dot(offset, offset);
        if (i == index) continue;
        int slot = close_count;
        for (; slot > 0 && squares[close[slot - 1]] > squares[i]; slot--)
            close[slot] = close[slot - 1];
        close[slot] = i;
        close_count = SN_MIN(close_count + 1, CLOSE_NEIGHBOURS);
    }
    cell own = {.index = index};
    sn_carving shape = {scratch, *bounds};
    for (int i = 0; i < close_count; i++) {
        try_wall(work, &shape, &own, close[i]);
        squares[close[i]] = HUGE_VAL;
    }
    double reach = squared_reach(&shape.facets.points, places->items[index]);
    for (int i = 0; i < places->count; i++)
        if (squares[i] < 4 * reach && try_wall(work, &shape, &own, i))
            reach = squared_reach(&shape.facets.points, places->items[index]);
    own.box = sn_box_around(shape.facets.points.items, shape.facets.points.count, TRIM_MARGIN * work->precision);
    sn_arena_free(scratch);
    return own;
}

static int by_key(const void *left, const void *right) {
    const cell *a = left, *b = right;
    return a->key != b->key ? (a->key < b->key ? -1 : 1) : a->index - b->index;
}

static bool carve_cells(breaking *work, const sn_facets *around, cell *cells, int count, sn_error *err) {
    sn_arena *scratch = sn_arena_child(work->scratch);
    sn_carving carving = {scratch, *around};
    bool going = true;
    if (count == 1) {
        for (int i = 0; i < cells->walls.count; i++)
            sn_carve(&carving, cells->walls.items[i].normal, cells->walls.items[i].offset, work->precision);
        sn_solid solid = sn_facets_to_solid(scratch, &carving.facets);
        sn_solid_add_bodies(work->arena, &solid, work->pieces);
        going = work->progress->tell(work->progress->self, sn_lerp(0.2, 1, (double)++work->done / work->places->count),
                                     err);
    } else {
        sn_box3 box = sn_box3_empty(), spread = box;
        for (int i = 0; i < count; i++) {
            sn_box3_add(&box, cells[i].box.low);
            sn_box3_add(&box, cells[i].box.high);
            sn_box3_add(&spread, work->places->items[cells[i].index]);
        }
        for (int axis = 0; axis < 3; axis++) {
            sn_carve(&carving, sn_v3_axis(axis), box.high.at[axis], work->precision);
            sn_carve(&carving, sn_v3_scale(sn_v3_axis(axis), -1), -box.low.at[axis], work->precision);
        }
        int axis = sn_v3_main_axis(sn_v3_sub(spread.high, spread.low)), half = count / 2;
        for (int i = 0; i < count; i++)
            cells[i].key = work->places->items[cells[i].index].at[axis];
        sn_sort(cells, (size_t)count, sizeof *cells, by_key);
        going = carve_cells(work, &carving.facets, cells, half, err) &&
                carve_cells(work, &carving.facets, cells + half, count - half, err);
    }
    sn_arena_free(scratch);
    return going;
}

bool sn_voronoi_pieces(sn_arena *arena, const sn_solid *solid, const sn_solid_points *places,
                       const sn_cut_progress *progress, sn_solids *pieces, sn_error *err) {
    breaking work = {arena, sn_arena_child(arena), places, progress, pieces, sn_points_precision(&solid->points)};
    sn_box3 box = sn_box_around(solid->points.items, solid->points.count, TRIM_MARGIN * work.precision);
    sn_facets bounds = sn_facets_of_box(work.scratch, box), whole = sn_facets_of_solid(work.scratch, solid);
    cell *cells = SN_ARRAY(work.scratch, cell, places->count);
    bool going = true;
    for (int i = 0; going && i < places->count; i++) {
        cells[i] = find_cell(&work, &bounds, i);
        going = progress->tell(progress->self, 0.2 * i / places->count, err);
    }
    going = going && carve_cells(&work, &whole, cells, places->count, err);
    sn_arena_free(work.scratch);
    return going;
}
