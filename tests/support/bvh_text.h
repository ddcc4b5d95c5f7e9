/* BVH files written inline, and where their joints are. */
#pragma once

#include "base/text.h"
#include "formats/bvh/bvh.h"
#include "scene/sampler.h"
#include "support/check.h"

/* Leaves `scene` NULL if the text is refused. */
static inline sn_source try_bvh(sn_arena *arena, sn_bytes bytes, sn_notes *notes, sn_error *err) {
    sn_source source = {
        .bytes = {(const uint8_t *)sn_text_copy(arena, (const char *)bytes.data, bytes.size), bytes.size}};
    sn_reading reading = {.arena = arena, .name = "clip", .bytes = source.bytes, .notes = notes};
    sn_scene *scene = NULL;
    if (sn_bvh_format.read(&reading, &scene, &source.tree, err)) source.scene = scene;
    return source;
}

static inline sn_source read_bvh(sn_arena *arena, const char *text) {
    sn_error err = {0};
    sn_source source = try_bvh(arena, sn_bytes_of_text(text), NULL, &err);
    assert_ok(source.scene, err);
    return source;
}

/* `source` and `notes` may be NULL. */
static inline const char *write_bvh(sn_arena *arena, const sn_scene *scene, const sn_source *source, sn_notes *notes) {
    sn_writing writing = {.arena = arena, .path = "out.bvh", .scene = scene, .source = source, .notes = notes};
    sn_file_list files = {0};
    sn_error err = {0};
    assert_ok(sn_bvh_format.write(&writing, &files, &err), err);
    require(files.count == 1, "%d files", files.count);
    return sn_text_copy(arena, (const char *)files.items[0].content.data, files.items[0].content.size);
}

/* In the scene's own units, at a frame of its first take. */
static inline sn_vec3 position_in_frame(sn_arena *arena, const sn_scene *scene, const char *name, int frame) {
    sn_error err = {0};
    int node = sn_scene_find_node(arena, scene, name, &err);
    assert_ok(node != SN_NONE, err);
    const sn_take *take = &scene->takes.items[0];
    sn_affine *world = SN_ARRAY(arena, sn_affine, scene->nodes.count);
    sn_sampler_world(sn_sampler_new(arena, scene, take), take->start + sn_frame_to_ticks(scene->rate, frame), world);
    return world[node].origin;
}

/* The text with every `old` replaced. There must be one. */
static inline const char *replaced(sn_arena *arena, const char *text, const char *old, const char *with) {
    assert_contains(text, old);
    sn_buffer out = {.arena = arena};
    for (const char *found; (found = strstr(text, old)) != NULL; text = found + strlen(old)) {
        sn_buffer_add(&out, text, (size_t)(found - text));
        sn_buffer_add_text(&out, with);
    }
    sn_buffer_add_text(&out, text);
    return sn_buffer_text(&out);
}
