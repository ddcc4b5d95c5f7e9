#include "diff/near_points.h"

#include "base/map.h"
#include "math/vec.h"

enum { CORNER_COUNT = 8 };

/* Cells are two radii wide, so the eight around a point hold all that is in reach. Far cells may share a key. */
static int64_t cell_key(sn_vec3 point, double radius) {
    const double farthest = 1e15;
    uint64_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        double cell = floor(point.at[axis] / (2 * radius));
        key = key * 0x9E3779B1U + (uint64_t)(int64_t)(fabs(cell) < farthest ? cell : 0);
    }
    return (int64_t)(key >> 1 ^ key << 62);
}

static sn_vec3 point_of(sn_cloud cloud, int index) {
    return sn_v3_load(cloud.points + 3 * (size_t)index);
}

sn_packed_lists sn_near_points(sn_arena *arena, sn_cloud sought, sn_cloud among, double radius, int most) {
    sn_map first_in_cell = {0};
    int *next_in_cell = SN_ARRAY_UNSET(arena, int, among.count), *starts = SN_ARRAY(arena, int, sought.count + 1);
    for (int i = 0; i < among.count; i++) {
        int64_t key = cell_key(point_of(among, i), radius);
        next_in_cell[i] = sn_map_get(&first_in_cell, key);
        sn_map_put(arena, &first_in_cell, key, i);
    }
    sn_int_list found = {0};
    for (int i = 0; i < sought.count; i++) {
        sn_vec3 point = point_of(sought, i);
        for (int corner = 0; corner < CORNER_COUNT && isfinite(sn_v3_length(point)); corner++) {
            sn_vec3 way = sn_v3(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1);
            int other = sn_map_get(&first_in_cell, cell_key(sn_v3_add_scaled(point, way, radius), radius));
            for (; other != SN_NONE && found.count - starts[i] < most; other = next_in_cell[other])
                if (sn_v3_distance(point, point_of(among, other)) <= radius) SN_PUSH(arena, found, other);
        }
        starts[i + 1] = found.count;
    }
    return (sn_packed_lists){starts, found.items};
}
