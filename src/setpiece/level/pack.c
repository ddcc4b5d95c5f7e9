/* A kept pack is blocks, each after its size as 8 bytes: its facts as JSON, its own blocks, and its clips. Then comes a
 * hash of all that. */
#include "setpiece/level/pack.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "scene/poses.h"
#include "setpiece/asset/census.h"
#include "takes/each_take.h"

#include <string.h>

enum { PACK_REVISION = 2 }; /* raise it when the same asset gives another pack */

sn_rt_matrix sn_runtime_matrix(const sn_affine *matrix) {
    sn_rt_matrix out;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            out.rows[row][column] =
                (float)sn_clamp((column < 3 ? matrix->axes[column] : matrix->origin).at[row], -1e30, 1e30);
    return out;
}

sn_affine sn_affine_of_runtime(const sn_rt_matrix *matrix) {
    sn_affine out;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            (column < 3 ? &out.axes[column] : &out.origin)->at[row] = matrix->rows[row][column];
    return out;
}

static bool *find_bones(sn_arena *arena, const sn_scene *scene, sn_bodies bodies) {
    bool *is_bone = SN_ARRAY(arena, bool, scene->nodes.count);
    for (int node = 0; node < scene->nodes.count; node++) {
        const sn_node *it = &scene->nodes.items[node];
        is_bone[node] |= it->kind == SN_NODE_JOINT || (it->mesh && !it->skin && !sn_is_undrawn(it));
        for (int i = 0; it->skin && i < it->skin->joint_count; i++)
            is_bone[it->skin->joints[i].node] = true;
    }
    for (int i = 0; i < bodies.count; i++)
        if (bodies.items[i].bone != SN_NONE) is_bone[bodies.items[i].bone] = true;
    return is_bone;
}

sn_clip_joints sn_pack_joints(sn_arena *arena, const sn_scene *scene) {
    return sn_clip_joints_of(arena, scene, find_bones(arena, scene, sn_bodies_of(arena, scene)));
}

static void add_shape(sn_buffer *blocks, const sn_collider *shape) {
    bool has_points = shape->kind >= SN_COLLIDER_HULL;
    sn_rt_shape_data row = {shape->kind,
                            .points = {(uint32_t)(blocks[SN_PACK_POINTS].size / sizeof(float[3])),
                                       has_points ? (uint32_t)shape->shell.point_count : 0},
                            .indices = {(uint32_t)(blocks[SN_PACK_INDICES].size / sizeof(uint32_t)),
                                        has_points ? 3 * (uint32_t)shape->shell.triangle_count : 0}};
    sn_v3_store(row.position, shape->position);
    sn_v3_store(row.size, shape->size);
    for (int i = 0; i < 4; i++)
        row.rotation[i] = (float)shape->rotation.at[i];
    for (uint32_t i = 0; i < row.points.count; i++) {
        float point[3];
        sn_v3_store(point, shape->shell.points[i]);
        sn_buffer_add(&blocks[SN_PACK_POINTS], point, sizeof point);
    }
    sn_buffer_add(&blocks[SN_PACK_INDICES], shape->shell.corners, row.indices.count * sizeof(uint32_t));
    sn_buffer_add(&blocks[SN_PACK_SHAPES], &row, sizeof row);
}

static bool pack_rig(sn_arena *arena, const sn_scene *scene, sn_bodies bodies, sn_int_list nodes, const int *joint_of,
                     sn_pack *pack, sn_error *err) {
    sn_buffer blocks[SN_PACK_BLOCKS];
    for (int i = 0; i < SN_PACK_BLOCKS; i++)
        blocks[i] = (sn_buffer){.arena = arena};
    const sn_trs *rest = sn_rest_pose(arena, scene);
    for (int i = 0; i < nodes.count; i++) {
        sn_affine matrix = sn_affine_from_trs(&rest[nodes.items[i]]), inverse = sn_affine_inverse(&matrix);
        sn_rt_matrix row = sn_runtime_matrix(&inverse);
        sn_buffer_add(&blocks[SN_PACK_BINDS], &row, sizeof row);
        SN_PUSH(arena, pack->joints, scene->nodes.items[nodes.items[i]].name);
    }
    for (int i = 0; i < bodies.count; i++) {
        const sn_collision_body *body = &bodies.items[i];
        if (body->bone == SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "the body \"%s\" has no bone; see `sinew setpiece validate`", body->name);
        double scale = rest[body->bone].scale.x;
        sn_rt_body_data row = {
            0,
            (uint32_t)joint_of[body->bone],
            fabs(scale) > 1e-9 ? (float)(1 / scale) : 0,
            {(uint32_t)(blocks[SN_PACK_SHAPES].size / sizeof(sn_rt_shape_data)), (uint32_t)body->shapes.count}};
        sn_buffer_add(&blocks[SN_PACK_BODIES], &row, sizeof row);
        SN_PUSH(arena, pack->bodies, body->name);
        for (int k = 0; k < body->shapes.count; k++)
            add_shape(blocks, &body->shapes.items[k]);
    }
    for (int i = 0; i < SN_PACK_BLOCKS; i++)
        pack->blocks[i] = sn_buffer_bytes(&blocks[i]);
    return true;
}

static bool pack_scene(sn_step *step, const sn_packing *packing, const sn_scene *scene, sn_pack *pack, sn_error *err) {
    sn_arena *arena = step->arena;
    sn_asset_census census = sn_asset_census_of(arena, scene);
    sn_clip_joints joints = sn_clip_joints_of(arena, scene, find_bones(arena, scene, census.bodies));
    if (joints.nodes.count == 0) return sn_fail(err, SN_ERR_INPUT, "it holds no joint and no mesh");
    int *joint_of = SN_ARRAY(arena, int, scene->nodes.count);
    for (int i = 0; i < joints.nodes.count; i++)
        joint_of[joints.nodes.items[i]] = i;
    pack->triangles = census.triangles;
    if (!pack_rig(arena, scene, census.bodies, joints.nodes, joint_of, pack, err) ||
        (pack->is_compressed && !sn_encode_skeleton(arena, scene, joints, &pack->blocks[SN_PACK_SKELETON], err)))
        return false;
    for (int i = 0; i < scene->takes.count; i++) {
        const sn_take *take = &scene->takes.items[i];
        if (sn_take_is_empty(take)) continue;
        sn_packed_clip clip = {
            take->name,
            sn_frame_to_ticks(scene->rate, llround(sn_ticks_to_frames(scene->rate, take->stop - take->start))),
            sn_clip_is_idle(take)};
        for (int k = 0; k < take->events.count; k++) {
            sn_event event = take->events.items[k];
            event.time -= take->start;
            event.node = event.node == SN_NONE ? 0 : joint_of[event.node];
            if (!event.is_deleted && event.time >= 0 && event.time <= clip.duration) SN_PUSH(arena, clip.events, event);
        }
        if (pack->is_compressed && !sn_encode_clip(arena, scene, take, joints, packing->precision, &clip.bytes, err))
            return sn_fail_in(err, "take \"%s\"", take->name);
        SN_PUSH(arena, pack->clips, clip);
    }
    return true;
}

static const char *kept_path(sn_arena *arena, const sn_packing *packing, const char *asset) {
    const char *relative = sn_path_under(packing->folder, asset), *name = relative ? relative : asset;
    return sn_path_join(
        arena, packing->folder,
        sn_text_format(arena, SN_PACK_FOLDER "/%016llx", (unsigned long long)sn_rt_hash_bytes(name, strlen(name))));
}

const char *sn_pack_owner(sn_arena *arena, const char *path) {
    const char *folder = sn_path_folder(arena, sn_path_normalize(arena, path));
    const char *owner = sn_path_folder(arena, sn_path_folder(arena, folder));
    return sn_text_equal(folder, sn_path_join(arena, owner, SN_PACK_FOLDER)) ? owner : NULL;
}

static json_t *texts_to_json(sn_text_list texts) {
    json_t *list = json_array();
    for (int i = 0; i < texts.count; i++)
        json_array_append_new(list, sn_json_text(texts.items[i]));
    return list;
}

static void add_block(sn_buffer *out, sn_bytes block) {
    uint64_t size = block.size;
    sn_buffer_add(out, &size, sizeof size);
    sn_buffer_add(out, block.data, block.size);
}

void sn_pack_keep(sn_step *step, const sn_packing *packing, const sn_pack *pack) {
    if (!pack->is_new || !pack->is_compressed || pack->key == 0) return;
    json_t *clips = json_array();
    for (int i = 0; i < pack->clips.count; i++) {
        const sn_packed_clip *clip = &pack->clips.items[i];
        json_t *events = json_array();
        for (int k = 0; k < clip->events.count; k++)
            json_array_append_new(events,
                                  json_pack("[oiI]", sn_json_text(clip->events.items[k].name),
                                            clip->events.items[k].node, (json_int_t)clip->events.items[k].time));
        json_array_append_new(
            clips, json_pack("[oIbo]", sn_json_text(clip->name), (json_int_t)clip->duration, clip->is_idle, events));
    }
    sn_buffer facts = {.arena = step->arena}, out = {.arena = step->arena};
    sn_json_write(&facts,
                  sn_json_own(step->arena, json_pack("[iooo]", pack->triangles, texts_to_json(pack->joints),
                                                     texts_to_json(pack->bodies), clips)),
                  false);
    add_block(&out, (sn_bytes){(const uint8_t *)&pack->key, sizeof pack->key});
    add_block(&out, sn_buffer_bytes(&facts));
    for (int i = 0; i < SN_PACK_BLOCKS; i++)
        add_block(&out, pack->blocks[i]);
    for (int i = 0; i < pack->clips.count; i++)
        add_block(&out, pack->clips.items[i].bytes);
    uint64_t hash = sn_rt_hash_bytes(out.data, out.size);
    sn_buffer_add(&out, &hash, sizeof hash);
    SN_PUSH(step->arena, step->parts,
            (sn_saved_part){kept_path(step->arena, packing, pack->path), NULL, sn_buffer_bytes(&out)});
}

static bool take_block(sn_bytes *rest, sn_bytes *block) {
    uint64_t size;
    if (rest->size < sizeof size) return false;
    memcpy(&size, rest->data, sizeof size);
    if (size > rest->size - sizeof size) return false;
    *block = (sn_bytes){rest->data + sizeof size, size};
    *rest = (sn_bytes){block->data + size, rest->size - sizeof size - size};
    return true;
}

static bool read_texts(sn_arena *arena, const json_t *list, sn_text_list *out) {
    for (size_t i = 0; i < json_array_size(list) && json_is_string(json_array_get(list, i)); i++)
        SN_PUSH(arena, *out, json_string_value(json_array_get(list, i)));
    return (size_t)out->count == json_array_size(list);
}

static bool read_clip(sn_arena *arena, json_t *entry, int joint_count, sn_packed_clip *clip) {
    json_int_t duration = 0, time = 0;
    int is_idle = 0;
    json_t *events = NULL;
    if (json_unpack(entry, "[sIbo]", &clip->name, &duration, &is_idle, &events) != 0 || duration < 0) return false;
    clip->duration = duration;
    clip->is_idle = is_idle;
    for (size_t i = 0; i < json_array_size(events); i++) {
        sn_event event = {0};
        if (json_unpack(json_array_get(events, i), "[siI]", &event.name, &event.node, &time) != 0 || event.node < 0 ||
            event.node >= joint_count || time < 0 || time > duration)
            return false;
        event.time = time;
        SN_PUSH(arena, clip->events, event);
    }
    return true;
}

/* What it lacks or has wrong only costs the time to pack the asset anew. */
static bool read_kept(sn_arena *arena, const char *path, sn_pack *pack) {
    sn_bytes rest, key, facts;
    sn_error unread;
    uint64_t hash;
    if (!sn_file_read(arena, path, &rest, &unread) || rest.size < sizeof hash) return false;
    rest.size -= sizeof hash;
    memcpy(&hash, rest.data + rest.size, sizeof hash);
    if (hash != sn_rt_hash_bytes(rest.data, rest.size) || !take_block(&rest, &key) || !take_block(&rest, &facts) ||
        !sn_bytes_equal(key, (sn_bytes){(const uint8_t *)&pack->key, sizeof pack->key}))
        return false;
    json_t *joints = NULL, *bodies = NULL, *clips = NULL;
    json_t *all =
        sn_json_parse(arena, sn_bytes_of_text(sn_text_copy(arena, (const char *)facts.data, facts.size)), &unread);
    bool is_sound = all && json_unpack(all, "[iooo]", &pack->triangles, &joints, &bodies, &clips) == 0 &&
                    read_texts(arena, joints, &pack->joints) && read_texts(arena, bodies, &pack->bodies);
    for (int i = 0; i < SN_PACK_BLOCKS && is_sound; i++)
        is_sound = take_block(&rest, &pack->blocks[i]);
    for (size_t i = 0; i < json_array_size(clips) && is_sound; i++) {
        SN_PUSH(arena, pack->clips, (sn_packed_clip){0});
        is_sound = read_clip(arena, json_array_get(clips, i), pack->joints.count, SN_LAST(pack->clips)) &&
                   take_block(&rest, &SN_LAST(pack->clips)->bytes);
    }
    return is_sound && pack->blocks[SN_PACK_BODIES].size == (size_t)pack->bodies.count * sizeof(sn_rt_body_data);
}

/* A .gltf file's buffers may change without it, so it has no key. */
static uint64_t key_of(sn_arena *arena, const sn_packing *packing, const char *path, sn_bytes content) {
    if (sn_text_ends_with_folded(path, ".gltf")) return 0;
    sn_buffer text = {.arena = arena};
    uint64_t hash = sn_rt_hash_bytes(content.data, content.size);
    sn_buffer_format(&text, "%s %d", SN_VERSION, PACK_REVISION);
    sn_buffer_add(&text, &packing->precision, sizeof packing->precision);
    sn_buffer_add(&text, &hash, sizeof hash);
    return sn_rt_hash_bytes(text.data, text.size) | 1;
}

bool sn_pack_open(sn_step *step, const sn_packing *packing, const char *path, sn_pack *out, sn_error *err) {
    sn_bytes content;
    if (!step->host->read(step->host->self, path, true, &content, err)) return false;
    *out = (sn_pack){path, key_of(step->arena, packing, path, content), .is_compressed = true};
    if (out->key && read_kept(step->arena, kept_path(step->arena, packing, path), out)) return true;
    *out = (sn_pack){path, out->key, packing->compresses, .is_new = true};
    const sn_document *file = step->host->open(step->host->self, path, err);
    return file && (pack_scene(step, packing, file->scene, out, err) || sn_fail_in(err, "%s", path));
}
