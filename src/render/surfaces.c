#include "render/surfaces.h"

#include "base/map.h"
#include "motion/freeze/freeze.h"
#include "render/texture.h"
#include "scene/normals.h"
#include "scene/skinning.h"
#include "setpiece/collision/nodes.h"

#include <string.h>

static const sn_finish CLAY = {.color = {{0.66, 0.66, 0.68}}, .gloss = 0.4};
static const int64_t MOST_TEXTURE_PIXELS = (int64_t)8192 * 8192; /* in all of a scene's textures */

/* Each picture is decoded once, however many materials use it. */
typedef struct texture_shelf {
    sn_arena *arena;
    sn_notes *notes;
    sn_map places; /* by the encoded bytes' address */
    SN_LIST(const sn_image *) images;
    int64_t pixels_left;
} texture_shelf;

static const sn_image *color_texture(texture_shelf *shelf, const sn_material *material) {
    const sn_texture *texture = material->textures[SN_TEXTURE_COLOR];
    if (!texture || texture->image.size == 0) return NULL;
    int place = sn_map_get_pointer(&shelf->places, texture->image.data);
    if (place != SN_NONE)
        return shelf->images.items[place]; /* NOLINT(*NullDereference): the map names only what is listed */

    const sn_image *image = sn_texture_decode(shelf->arena, texture->image, &shelf->pixels_left);
    if (!image)
        sn_notes_add(shelf->notes, SN_NOTE_WARNING,
                     "material \"%s\" is drawn without its texture, which is too large, damaged, or not PNG or JPEG",
                     material->name);
    sn_map_put_pointer(shelf->arena, &shelf->places, texture->image.data, shelf->images.count);
    SN_PUSH(shelf->arena, shelf->images, image);
    return image;
}

static sn_finish finish_of(texture_shelf *shelf, const sn_material *material, const sn_mesh *mesh) {
    if (!material) return CLAY;
    /* Where a map shapes the glow, the plain colour would wash out the whole surface. */
    bool glows = !material->textures[SN_TEXTURE_EMISSION];
    return (sn_finish){.color = material->color,
                       .emission = glows ? material->emission : sn_v3(0, 0, 0),
                       .gloss = sn_clamp(1 - material->roughness, 0, 1),
                       .texture = mesh->uv_set_count ? color_texture(shelf, material) : NULL};
}

static bool is_body(const sn_scene *scene, int node) {
    if (scene->nodes.items[node].skin) return true;
    for (; node != SN_NONE; node = scene->nodes.items[node].parent)
        if (scene->nodes.items[node].kind == SN_NODE_JOINT) return true;
    return false;
}

sn_surfaces sn_surfaces_of(sn_arena *arena, const sn_figure *figure, sn_notes *notes) {
    const sn_scene *scene = figure->scene;
    texture_shelf shelf = {.arena = arena, .notes = notes, .pixels_left = MOST_TEXTURE_PIXELS};
    sn_surfaces surfaces = {0};
    for (int index = 0; index < scene->nodes.count; index++) {
        const sn_node *node = &scene->nodes.items[index];
        if (!node->mesh || sn_is_undrawn(node)) continue;
        sn_triangle *triangles;
        int triangle_count = sn_mesh_triangulate(arena, node->mesh, &triangles);
        if (triangle_count == 0) continue;
        sn_finish *finishes = SN_ARRAY(arena, sn_finish, node->materials.count + 1);
        for (int slot = 0; slot < node->materials.count; slot++)
            finishes[slot] = finish_of(&shelf, node->materials.items[slot], node->mesh);
        finishes[node->materials.count] = CLAY;
        bool moves_with_joints = is_body(scene, index);
        for (int slot = 0; slot <= node->materials.count; slot++)
            finishes[slot].is_scenery = !moves_with_joints;
        bool is_pose = sn_is_pose_instance(node);
        const sn_material *material = is_pose && node->materials.count > 0 ? node->materials.items[0] : NULL;
        SN_PUSH(arena, surfaces,
                (sn_surface){index, moves_with_joints, node->skin && sn_normals_are_stale(node->mesh), is_pose,
                             material ? material->opacity : 1, triangle_count, triangles, finishes});
    }
    return surfaces;
}

bool sn_surface_is_visible(const sn_surface *surface, const sn_figure *figure) {
    for (int node = surface->node; node != SN_NONE; node = figure->tree.parent[node])
        if (sn_sampler_value(figure->sampler, figure->time, node, SN_CHANNEL_VISIBILITY, 0).x == 0) return false;
    return true;
}

static const double *morph_weights(sn_arena *arena, const sn_figure *figure, int node) {
    int count = figure->scene->nodes.items[node].mesh->morph_count;
    double *weights = SN_ARRAY(arena, double, count);
    for (int morph = 0; morph < count; morph++)
        weights[morph] = sn_sampler_value(figure->sampler, figure->time, node, SN_CHANNEL_MORPH, morph).x;
    return weights;
}

void sn_surface_add_facets(sn_arena *arena, const sn_surface *surface, const sn_figure *figure, sn_facets *out) {
    const sn_node *node = &figure->scene->nodes.items[surface->node];
    const sn_mesh *mesh = node->mesh;
    SN_RESERVE(arena, *out, out->count + surface->triangle_count);
    sn_arena *scratch = sn_arena_child(arena);
    float *points = SN_ARRAY_UNSET(scratch, float, 3 * (size_t)mesh->point_count);
    float *normals = SN_ARRAY(scratch, float, 3 * (size_t)mesh->corner_count);
    sn_node_deform(scratch, figure->scene, surface->node, figure->world, morph_weights(scratch, figure, surface->node),
                   points, normals);
    if (surface->has_stale_normals) sn_smooth_normals(scratch, mesh, points, normals);

    for (int i = 0; i < surface->triangle_count; i++) {
        const sn_triangle *triangle = &surface->triangles[i];
        int slot = mesh->face_slots ? mesh->face_slots[triangle->face] : 0;
        sn_facet *facet = &out->items[out->count++];
        *facet = (sn_facet){.finish = &surface->finishes[slot < 0 ? 0 : SN_MIN(slot, node->materials.count)]};
        for (int k = 0; k < 3; k++) {
            size_t corner = (size_t)triangle->corners[k];
            memcpy(facet->points[k], points + 3 * (size_t)mesh->corner_points[corner], sizeof facet->points[k]);
            memcpy(facet->normals[k], normals + 3 * corner, sizeof facet->normals[k]);
            if (mesh->uv_set_count) memcpy(facet->uvs[k], mesh->uv_sets[0].uvs + 2 * corner, sizeof facet->uvs[k]);
        }
    }
    sn_arena_free(scratch);
}
