#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/fbx/schema.h"

static const double SAME_AIM = 1e-7; /* radians */

/* Where the parts of a node end up. */
typedef struct carriers {
    bool has_children;
    int mesh, camera;
} carriers;

static const sn_node *old_node(const sn_fbx_writer *writer, const sn_node *node) {
    static const sn_node none = {0};
    if (!sn_fbx_is_origin(writer, node->origin, SN_FBX_MODEL)) return &none;
    return &writer->old->nodes.items[writer->file->meanings[node->origin].index];
}

static int add_carrier(sn_scene *scene, int parent, const char *suffix) {
    const char *name = sn_text_format(scene->arena, "%s_%s", scene->nodes.items[parent].name, suffix);
    return sn_scene_add_node(scene, name, parent, SN_NODE_PLAIN);
}

/* Importers make a model either a bone or a mesh, never both. */
static int move_mesh_off_joint(sn_fbx_writer *writer, int index) {
    const sn_node *joint = &writer->scene->nodes.items[index];
    if (!joint->mesh || joint->kind == SN_NODE_PLAIN || old_node(writer, joint)->mesh) return index;
    int carrier = add_carrier(writer->scene, index, "mesh");
    sn_node *from = &writer->scene->nodes.items[index], *to = &writer->scene->nodes.items[carrier];
    to->mesh = from->mesh;
    to->skin = from->skin;
    to->morph_weights = from->morph_weights;
    to->materials = from->materials;
    to->geometric = from->geometric;
    to->hidden = from->hidden;
    from->mesh = NULL;
    from->skin = NULL;
    memset(&from->materials, 0, sizeof from->materials);
    return carrier;
}

static bool has_pivots(const sn_transform *transform) {
    return !sn_v3_is_zero(transform->rotation_pivot) || !sn_v3_is_zero(transform->scale_pivot) ||
           !sn_v3_is_zero(transform->scale_offset);
}

static void turn_keys(sn_arena *arena, sn_track *track, sn_quat turn) {
    int count = track->curves[0]->key_count;
    double *values = SN_ARRAY_UNSET(arena, double, 4 * count);
    for (int key = 0; key < count; key++) {
        sn_quat rotation;
        for (int part = 0; part < 4; part++)
            rotation.at[part] = track->curves[part]->values[key];
        rotation = sn_q_mul(rotation, turn);
        for (int part = 0; part < 4; part++)
            values[part * count + key] = rotation.at[part];
    }
    for (int part = 0; part < 4; part++) {
        sn_curve *curve = SN_COPY(arena, sn_curve, track->curves[part], 1);
        curve->values = values + part * count;
        track->curves[part] = curve;
    }
}

static bool has_tangents(const sn_curve *curve) {
    for (int key = 0; key < curve->key_count; key++)
        if (sn_curve_interpolation(curve, key) == SN_CUBIC) return true;
    return false;
}

/* Returns false, having changed nothing, unless its keys are quaternions that can take the turn exactly. */
static bool turn_rotation(sn_scene *scene, int index, sn_quat turn) {
    SN_LIST(sn_track *) tracks = {0};
    for (int take = 0; take < scene->takes.count; take++)
        for (int layer = 0; layer < scene->takes.items[take].layers.count; layer++) {
            const sn_layer *it = &scene->takes.items[take].layers.items[layer];
            for (int i = 0; i < it->tracks.count; i++) {
                sn_track *track = &it->tracks.items[i];
                if (track->node != index || !sn_channel_is_rotation(track->channel)) continue;
                if (layer > 0 || track->channel != SN_CHANNEL_QUATERNION || !track->curves[0] ||
                    has_tangents(track->curves[0]))
                    return false;
                SN_PUSH(scene->arena, tracks, track);
            }
        }
    for (int i = 0; i < tracks.count; i++)
        turn_keys(scene->arena, tracks.items[i], turn);
    sn_transform *rest = &scene->nodes.items[index].transform;
    rest->rotation =
        sn_euler_from_quat(sn_q_mul(sn_euler_to_quat(rest->rotation, rest->order), turn), rest->order, rest->rotation);
    return true;
}

/* A camera that looks another way than FBX's is turned: by its rotation if it can be, since Blender misreads a
 * post-rotation, and else by that. Where either would turn anything else too, it gets a child of its own. */
static int aim_camera(sn_fbx_writer *writer, int index, bool has_children) {
    sn_node *node = &writer->scene->nodes.items[index];
    const sn_camera *camera = node->camera;
    if (!camera) return index;
    bool is_aimed = sn_q_angle(camera->aim, sn_fbx_camera_aim()) < SAME_AIM;
    bool has_other_role = node->mesh || node->kind != SN_NODE_PLAIN;
    if (is_aimed && (!has_other_role || old_node(writer, node)->camera)) return index;
    if (has_other_role || has_children || has_pivots(&node->transform)) {
        node->camera = NULL;
        index = add_carrier(writer->scene, index, "camera");
        node = &writer->scene->nodes.items[index];
        node->camera = camera;
    }
    sn_vec3 *post = &node->transform.post_rotation;
    sn_quat turn_back = sn_q_mul(sn_fbx_camera_aim(), sn_q_inverse(camera->aim));
    if (sn_v3_is_zero(*post) && turn_rotation(writer->scene, index, sn_q_inverse(turn_back))) return index;
    *post = sn_euler_from_quat(sn_q_mul(turn_back, sn_euler_to_quat(*post, SN_XYZ)), SN_XYZ, *post);
    return index;
}

static void move_tracks(sn_take *take, const carriers *moved) {
    for (int i = 0; i < take->cuts.count; i++)
        take->cuts.items[i].camera = moved[take->cuts.items[i].camera].camera;
    for (int i = 0; i < take->layers.count; i++) {
        for (int k = 0; k < take->layers.items[i].tracks.count; k++) {
            sn_track *track = &take->layers.items[i].tracks.items[k];
            if (track->channel == SN_CHANNEL_MORPH) track->node = moved[track->node].mesh;
            if (track->channel == SN_CHANNEL_LENS) track->node = moved[track->node].camera;
        }
    }
}

void sn_fbx_adapt_scene(sn_fbx_writer *writer) {
    sn_scene *scene = writer->scene;
    int count = scene->nodes.count;
    carriers *moved = SN_ARRAY(writer->arena, carriers, count);
    for (int i = 0; i < count; i++)
        if (scene->nodes.items[i].parent != SN_NONE) moved[scene->nodes.items[i].parent].has_children = true;
    for (int i = 0; i < count; i++) {
        moved[i].mesh = move_mesh_off_joint(writer, i);
        moved[i].camera = aim_camera(writer, i, moved[i].has_children);
    }
    for (int i = 0; i < scene->takes.count; i++)
        move_tracks(&scene->takes.items[i], moved);
    if (scene->nodes.count > count)
        sn_notes_add(writer->notes, SN_NOTE_INFO,
                     "added %d nodes, named *_mesh and *_camera, to carry what their parents cannot in FBX",
                     scene->nodes.count - count);
    sn_fbx_find_switcher(writer);
}
