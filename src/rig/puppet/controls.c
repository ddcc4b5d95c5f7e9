/* Binds a rig's controls to a scene's nodes. */
#include "rig/puppet/puppet.h"

#include "base/path.h"
#include "base/text.h"
#include "scene/hierarchy.h"
#include "scene/node_sets.h"

#define FRAME_SUFFIX "_frame"
#define ANCHOR_SUFFIX "_anchor"
#define MARKER_SUFFIX "_anchor_axes"

/* A conversion may relabel a joint's axes and units in any way, and the anchor's with them, but it moves no point. So
 * the three numbers of a point with unlike ones tell what became of the anchor's axes. */
static const sn_vec3 MARKER = {{0.01, 0.02, 0.03}};

static sn_affine fit_from_marker(sn_vec3 found) {
    sn_affine fit = {0};
    for (int axis = 0; axis < 3; axis++) {
        int rank = (fabs(found.at[axis]) > fabs(found.at[(axis + 1) % 3])) +
                   (fabs(found.at[axis]) > fabs(found.at[(axis + 2) % 3]));
        fit.axes[rank].at[axis] = copysign(sn_v3_length(found) / sn_v3_length(MARKER), found.at[axis]);
    }
    return fit;
}

sn_affine sn_puppet_to_rig(const sn_puppet *puppet, int node, const sn_affine *world) {
    sn_affine half = sn_affine_mul(world, &puppet->parts[node].fit);
    return sn_affine_mul(&puppet->to_rig, &half);
}

static int axis_after(const sn_affine *change, int axis) {
    return change->axes[axis].y != 0 ? 1 : change->axes[axis].z != 0 ? 2 : 0;
}

sn_trs sn_channels_converted(const sn_affine *change, const sn_trs *channels) {
    double unit = change->axes[0].x;
    if (unit > 0 && change->axes[1].y == unit && change->axes[2].z == unit)
        return (sn_trs){sn_v3_scale(channels->position, unit), channels->rotation, channels->scale};
    sn_trs out = {.rotation.w = channels->rotation.w};
    bool is_mirror = sn_affine_determinant(change) < 0;
    for (int axis = 0; axis < 3; axis++) {
        int to = axis_after(change, axis);
        double factor = change->axes[axis].at[to];
        out.position.at[to] = factor * channels->position.at[axis];
        out.rotation.at[to] = (factor < 0) == is_mirror ? channels->rotation.at[axis] : -channels->rotation.at[axis];
        out.scale.at[to] = channels->scale.at[axis];
    }
    return out;
}

sn_vec3 sn_angles_converted(const sn_affine *change, sn_vec3 angles) {
    sn_quat turned =
        sn_channels_converted(change, &(sn_trs){.rotation = sn_q(angles.x, angles.y, angles.z, 0)}).rotation;
    return sn_v3(turned.x, turned.y, turned.z);
}

static int property_index(const sn_node *node, const char *name) {
    for (int i = 0; i < node->properties.count; i++)
        if (sn_text_equal(node->properties.items[i].name, name)) return i;
    return SN_NONE;
}

const sn_property *sn_node_property(const sn_node *node, const char *name) {
    int index = property_index(node, name);
    return index == SN_NONE ? NULL : &node->properties.items[index];
}

static int require_property(sn_scene *scene, int owner, sn_property property) {
    sn_node *node = &scene->nodes.items[owner];
    if (property_index(node, property.name) == SN_NONE) SN_PUSH(scene->arena, node->properties, property);
    return property_index(node, property.name);
}

static int require_attached(sn_scene *scene, int socket) {
    return require_property(scene, socket, (sn_property){SN_ATTACHED_PROPERTY, SN_PROPERTY_INT, sn_v3(1, 0, 0)});
}

static const char *name_for(const sn_puppet *puppet, int control, const char *suffix) {
    return sn_text_format(puppet->scene->arena, "%s%s%s", puppet->prefix, puppet->rig->nodes.items[control].name,
                          suffix);
}

/* The nearest control above. A joint stands for the control that leads it, if that was declared earlier. */
static void find_holders(sn_arena *arena, sn_puppet *puppet) {
    const sn_rig_node *nodes = puppet->rig->nodes.items;
    int count = puppet->rig->nodes.count;
    sn_map leaders = {0};
    for (int i = 0; i < count; i++) {
        if (nodes[i].kind == SN_RIG_JOINT) continue;
        int above = nodes[i].parent;
        while (above != SN_NONE && nodes[above].kind == SN_RIG_JOINT &&
               sn_map_get(&leaders, nodes[above].world) == SN_NONE)
            above = nodes[above].parent;
        if (above != SN_NONE && nodes[above].kind == SN_RIG_JOINT) above = sn_map_get(&leaders, nodes[above].world);
        int top = above;
        while (top != SN_NONE && top != i)
            top = puppet->parts[top].holder;
        puppet->parts[i].holder = top == i ? SN_NONE : above;
        if (nodes[i].match != SN_NONE) sn_map_put(arena, &leaders, nodes[i].match, i);
    }
}

static void set_transform(const sn_puppet *puppet, int node, const sn_affine *local) {
    sn_trs in_rig = sn_affine_to_trs(local), in_scene = sn_channels_converted(&puppet->to_scene, &in_rig);
    sn_transform *transform = &puppet->scene->nodes.items[node].transform;
    transform->translation = in_scene.position;
    transform->rotation = sn_euler_from_quat(in_scene.rotation, SN_XYZ, sn_v3(0, 0, 0));
    transform->scale = in_scene.scale;
}

/* A frame is ours alone, so it is put right even if the rig has changed since the file was saved. */
static void place_frame(const sn_puppet *puppet, int control) {
    const sn_puppet_part *part = &puppet->parts[control];
    sn_affine local = puppet->rig->nodes.items[control].rest;
    if (part->holder != SN_NONE) {
        sn_affine to_holder = sn_affine_inverse(&puppet->rig->nodes.items[part->holder].rest);
        local = sn_affine_mul(&to_holder, &local);
    }
    sn_node *nodes = puppet->scene->nodes.items;
    nodes[part->frame].parent = part->holder == SN_NONE ? puppet->group : puppet->parts[part->holder].node;
    nodes[part->frame].transform = (sn_transform){0};
    nodes[part->node].parent = part->frame;
    set_transform(puppet, part->frame, &local);
}

typedef struct directory {
    sn_map own, others; /* nodes by name, inside the group and outside it */
} directory;

static int find_or_add(const sn_puppet *puppet, const directory *known, const char *name, sn_error *err) {
    int node = sn_map_get_text(&known->own, name);
    if (node != SN_NONE) return node;
    if (sn_map_get_text(&known->others, name) == SN_NONE)
        return sn_scene_add_node(puppet->scene, name, puppet->group, SN_NODE_PLAIN);
    sn_error_set(err, SN_ERR_INPUT, "the rig needs the name \"%s\", which another node has; rename one of them", name);
    return SN_NONE;
}

static bool bind_control(sn_puppet *puppet, const directory *known, int control, sn_error *err) {
    sn_puppet_part *part = &puppet->parts[control];
    int old_count = puppet->scene->nodes.count;
    part->frame = find_or_add(puppet, known, name_for(puppet, control, FRAME_SUFFIX), err);
    part->node = part->frame == SN_NONE ? SN_NONE : find_or_add(puppet, known, name_for(puppet, control, ""), err);
    if (part->node == SN_NONE) return false;
    sn_euler_order order = puppet->rig->nodes.items[control].order;
    if (part->node >= old_count)
        puppet->scene->nodes.items[part->node].transform.order =
            sn_euler_order_of(axis_after(&puppet->to_scene, sn_euler_axis(order, 0)),
                              axis_after(&puppet->to_scene, sn_euler_axis(order, 1)));
    if (puppet->rig->nodes.items[control].kind == SN_RIG_SOCKET)
        part->anchor = sn_map_get_text(&known->others, name_for(puppet, control, ANCHOR_SUFFIX));
    if (part->anchor == SN_NONE) return true;
    part->attached = require_attached(puppet->scene, part->node);
    part->marker = sn_map_get_text(&known->others, name_for(puppet, control, MARKER_SUFFIX));
    part->fit = part->marker == SN_NONE
                    ? puppet->to_scene
                    : fit_from_marker(puppet->scene->nodes.items[part->marker].transform.translation);
    return true;
}

static bool bind_controls(sn_arena *arena, sn_puppet *puppet, sn_error *err) {
    const sn_rig *rig = puppet->rig;
    sn_hierarchy tree = sn_hierarchy_of(arena, puppet->scene);
    directory known = {0};
    for (int node = 0; node < tree.count; node++)
        sn_map_put_text(arena,
                        sn_hierarchy_contains(&tree, puppet->group, node) && node != puppet->group ? &known.own
                                                                                                   : &known.others,
                        puppet->scene->nodes.items[node].name, node);
    sn_map names = {0};
    for (int i = 0; i < rig->nodes.count; i++)
        sn_map_put_text(arena, &names, rig->nodes.items[i].name, i);
    for (int i = 0; i < rig->nodes.count; i++) {
        if (rig->nodes.items[i].kind == SN_RIG_JOINT) continue;
        const char *frame = sn_text_format(arena, "%s" FRAME_SUFFIX, rig->nodes.items[i].name);
        if (sn_map_get_text(&names, frame) != SN_NONE)
            return sn_fail(err, SN_ERR_INPUT, "the frame of %s needs the name %s; rename that node of the rig",
                           rig->nodes.items[i].name, frame);
        if (!bind_control(puppet, &known, i, err)) return false;
    }
    find_holders(arena, puppet);
    for (int i = 0; i < rig->nodes.count; i++)
        if (rig->nodes.items[i].kind != SN_RIG_JOINT) place_frame(puppet, i);
    for (int i = 0; i < rig->attributes.count; i++) {
        const sn_rig_attribute *attribute = &rig->attributes.items[i];
        sn_property_type type = attribute->choices.count > 0 ? SN_PROPERTY_INT : SN_PROPERTY_NUMBER;
        puppet->properties[i] = require_property(puppet->scene, puppet->parts[attribute->node].node,
                                                 (sn_property){attribute->name, type, sn_v3(attribute->initial, 0, 0)});
    }
    return sn_hierarchy_check(arena, puppet->scene, err);
}

/* Only new controls, since a user may have changed the sets. */
static void put_in_sets(const sn_puppet *puppet, int first_new) {
    const sn_rig *rig = puppet->rig;
    sn_error ignored;
    for (int i = 0; i < rig->nodes.count; i++)
        if (puppet->parts[i].node >= first_new)
            sn_node_put_in_set(puppet->scene, puppet->parts[i].node, "controls", true);
    for (int set = 0; set < rig->sets.count; set++) {
        const sn_rig_set *known = &rig->sets.items[set];
        for (int i = 0; i < known->nodes.count && sn_check_set_name(known->name, &ignored); i++) {
            const sn_puppet_part *part = &puppet->parts[known->nodes.items[i]];
            bool is_new = part->frame == SN_NONE ? puppet->group == first_new - 1 : part->node >= first_new;
            if (is_new) sn_node_put_in_set(puppet->scene, part->node, known->name, true);
        }
    }
}

bool sn_puppet_bind_controls(sn_puppet *puppet, int group, sn_error *err) {
    sn_scene *scene = puppet->scene;
    if (group == SN_NONE) {
        const char *stem = sn_path_stem(scene->arena, puppet->request.name);
        const char *name = sn_text_format(scene->arena, "%s%s_controls", puppet->prefix, stem);
        for (int node = 0; node < scene->nodes.count; node++)
            if (sn_text_equal(scene->nodes.items[node].name, name) && scene->nodes.items[node].kind == SN_NODE_PLAIN)
                group = node;
        if (group == SN_NONE) group = sn_scene_add_node(scene, name, SN_NONE, SN_NODE_PLAIN);
    }
    puppet->group = group;
    sn_property record = {SN_RIG_PROPERTY, SN_PROPERTY_TEXT,
                          .text = sn_rig_request_to_text(scene->arena, &puppet->request)};
    int index = require_property(scene, group, record);
    scene->nodes.items[group].properties.items[index] = record;
    sn_arena *scratch = sn_arena_child(scene->arena);
    int old_count = scene->nodes.count;
    bool is_bound = bind_controls(scratch, puppet, err);
    if (is_bound) put_in_sets(puppet, old_count);
    sn_arena_free(scratch);
    return is_bound;
}

void sn_puppet_add_anchor(sn_puppet *puppet, int socket, int joint, const sn_trs *pose) {
    sn_puppet_part *part = &puppet->parts[socket];
    part->anchor = sn_scene_add_node(puppet->scene, name_for(puppet, socket, ANCHOR_SUFFIX), joint, SN_NODE_PLAIN);
    part->attached = require_attached(puppet->scene, part->node);
    part->marker =
        sn_scene_add_node(puppet->scene, name_for(puppet, socket, MARKER_SUFFIX), part->anchor, SN_NODE_PLAIN);
    SN_LAST(puppet->scene->nodes)->transform.translation = sn_affine_vector(&puppet->to_scene, MARKER);
    part->fit = puppet->to_scene;
    sn_affine posed = sn_affine_from_trs(pose);
    posed = sn_affine_mul(&posed, &puppet->to_scene);
    sn_affine to_joint = sn_affine_inverse(&posed),
              local = sn_affine_mul(&to_joint, &puppet->rig->nodes.items[socket].rest);
    set_transform(puppet, part->anchor, &local);
}

void sn_puppet_mark_controls(const sn_puppet *puppet, bool *marks) {
    if (puppet->group == SN_NONE) return;
    marks[puppet->group] = true;
    for (const sn_puppet_part *part = puppet->parts; part < puppet->parts + puppet->rig->nodes.count; part++) {
        if (part->frame != SN_NONE) marks[part->frame] = marks[part->node] = true;
        if (part->anchor != SN_NONE) marks[part->anchor] = true;
        if (part->marker != SN_NONE) marks[part->marker] = true;
    }
}
