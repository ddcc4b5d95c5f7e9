#include "formats/gltf/weights.h"

#include "base/sort.h"

static int by_joint(const void *a, const void *b) {
    const sn_influence *left = a, *right = b;
    if (left->joint != right->joint) return left->joint - right->joint;
    return (left->weight > right->weight) - (left->weight < right->weight);
}

static int largest_first(const void *a, const void *b) {
    const sn_influence *left = a, *right = b;
    return left->weight != right->weight ? (left->weight < right->weight ? 1 : -1) : left->joint - right->joint;
}

/* Leaves one point's influences that count at the front, in order, and returns their number. */
static int tidy(sn_influence *influences, int count) {
    int kept = 0;
    sn_sort(influences, (size_t)count, sizeof *influences, by_joint);
    for (int i = 0; i < count; i++) {
        if (!(influences[i].weight > 0)) continue;
        if (kept > 0 && influences[kept - 1].joint == influences[i].joint)
            influences[kept - 1].weight += influences[i].weight;
        else
            influences[kept++] = influences[i];
    }
    sn_sort(influences, (size_t)kept, sizeof *influences, largest_first);
    return kept;
}

static void normalize(const sn_influence *influences, int count, sn_influence *out) {
    double total = 0;
    for (int i = 0; i < count; i++)
        total += influences[i].weight;
    for (int i = 0; i < count; i++)
        out[i] = (sn_influence){influences[i].joint, (float)(influences[i].weight / total)};
}

sn_gltf_weights sn_gltf_weights_of(sn_arena *arena, const sn_mesh *mesh, int own_joint, sn_notes *notes) {
    const int *starts = mesh->influence_starts;
    sn_influence *tidied = SN_COPY(arena, sn_influence, mesh->influences, starts[mesh->point_count]);
    int *counts = SN_ARRAY_UNSET(arena, int, mesh->point_count), most = 1;
    for (int point = 0; point < mesh->point_count; point++) {
        counts[point] = tidy(tidied + starts[point], starts[point + 1] - starts[point]);
        most = SN_MAX(most, counts[point]);
    }
    if (most > SN_GLTF_MOST_INFLUENCES)
        sn_notes_add(notes, SN_NOTE_DROPPED, "the smallest weights of points that have more than %d",
                     SN_GLTF_MOST_INFLUENCES);

    int set_count = (SN_MIN(most, SN_GLTF_MOST_INFLUENCES) + SN_GLTF_SET_SIZE - 1) / SN_GLTF_SET_SIZE;
    sn_gltf_weights weights = {set_count * SN_GLTF_SET_SIZE};
    weights.influences = SN_ARRAY(arena, sn_influence, (size_t)mesh->point_count * weights.width);
    for (int point = 0; point < mesh->point_count; point++) {
        sn_influence *row = weights.influences + (size_t)point * weights.width;
        row[0] = (sn_influence){own_joint, 1};
        normalize(tidied + starts[point], SN_MIN(counts[point], weights.width), row);
    }
    for (int corner = 0; corner < mesh->corner_count; corner++)
        weights.uses_own_joint |= counts[mesh->corner_points[corner]] == 0;
    return weights;
}
