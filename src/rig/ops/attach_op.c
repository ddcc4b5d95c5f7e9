#include "rig/ops/ops.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/document.h"
#include "rig/ops/tool.h"
#include "rig/puppet/luggage.h"
#include "rig/puppet/show.h"
#include "rig/puppet/wearer.h"

#define SIMPLE_RIG "simple_prop"

typedef struct options {
    sn_tool_options tool;
    const char *prop, *joint, *namespace, *character, *map, *mesh;
    sn_text_list settings;
} options;

static const sn_option option_list[] = {
    {.name = "prop",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, prop),
     .unit = "PROP",
     .required = true,
     .help = "A rig with sockets, a stock rig's name, or a mesh file."},
    {.name = "joint",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, joint),
     .unit = "ROLE",
     .help = "For a mesh file, the role or name of the joint that carries it, in place of right_hand."},
    {.name = "namespace",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, namespace),
     .unit = "NAME",
     .help = "The prop's namespace, in place of its own name."},
    {.name = "character",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, character),
     .unit = "NAMESPACE",
     .help = "The character, if the file has several."},
    {.name = "map",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, map),
     .unit = "FILE",
     .help = "The character file, in place of the one beside the input."},
    SN_RIG_MESH_OPTION(options, mesh),
    SN_RIG_SET_OPTION(options, settings),
    SN_TOOL_OPTIONS,
};

/* Adds a fitting for each socket's role, and gives the wearer's joint for each. */
static bool fit_sockets(sn_step *step, const sn_wearer *wearer, sn_rig_request *request, sn_int_list *joints,
                        sn_error *err) {
    const sn_rig *rig = sn_step_load_rig(step, request, err);
    sn_map known = {0};
    for (int i = 0; rig && i < rig->nodes.count; i++) {
        const char *role = rig->nodes.items[i].role;
        if (rig->nodes.items[i].kind != SN_RIG_SOCKET || sn_map_get_text(&known, role) != SN_NONE) continue;
        sn_map_put_text(step->arena, &known, role, i);
        int joint = sn_wearer_joint(step->arena, wearer, role, err);
        if (joint == SN_NONE) return sn_fail_in(err, "%s: socket %s", request->name, rig->nodes.items[i].name);
        sn_rig_fitting fitting = {role, sn_affine_identity()};
        fitting.rest.origin = wearer->character.t_pose[joint].position;
        SN_PUSH(step->arena, request->fittings, fitting);
        SN_PUSH(step->arena, *joints, joint);
    }
    return rig && (joints->count > 0 || sn_fail(err, SN_ERR_INPUT, "%s has no socket to attach it by", request->name));
}

static void add_anchors(sn_step *step, sn_puppet *prop, const sn_wearer *wearer, sn_int_list joints) {
    sn_map by_role = {0};
    json_t *sockets = json_object();
    json_object_set_new(step->result, "sockets", sockets);
    for (int i = 0; i < joints.count; i++)
        sn_map_put_text(step->arena, &by_role, prop->request.fittings.items[i].role, joints.items[i]);
    for (int i = 0; i < prop->rig->nodes.count; i++) {
        const sn_rig_node *node = &prop->rig->nodes.items[i];
        int joint = node->kind == SN_RIG_SOCKET ? sn_map_get_text(&by_role, node->role) : SN_NONE;
        if (joint == SN_NONE) continue;
        sn_puppet_add_anchor(prop, i, wearer->nodes.items[joint], &wearer->character.t_pose[joint]);
        json_object_set_new(sockets, sn_text_valid(step->arena, node->name),
                            sn_json_text(wearer->scene->nodes.items[joint].name));
    }
}

static bool add_prop(sn_step *step, const options *o, const char *prefix, sn_puppet *out, sn_error *err) {
    sn_scene *scene = step->document->scene;
    sn_rig_request request = {sn_rig_name_from_option(o->prop), o->settings};
    const sn_document *meshes = NULL;
    if (!sn_names_a_rig(request.name)) {
        meshes = step->host->open(step->host->self, o->prop, err);
        if (!meshes) return false;
        request.name = SIMPLE_RIG;
    }
    if (o->joint && !sn_text_equal(request.name, SIMPLE_RIG))
        return sn_fail(err, SN_ERR_USAGE, "--joint is for a mesh file; a rig's sockets name their own joints");
    SN_UNSHARE(step->arena, request.settings);
    if (o->joint) SN_PUSH(step->arena, request.settings, sn_text_format(step->arena, "role=%s", o->joint));
    sn_wearer wearer;
    sn_int_list joints = {0};
    if (!sn_step_find_wearer(step, sn_prefix_from_typed(step->arena, o->character), o->map, &wearer, err) ||
        !fit_sockets(step, &wearer, &request, &joints, err) || !sn_step_choose_meshes(step, o->mesh, &request, err))
        return false;
    if (sn_text_equal(prefix,
                      sn_name_prefix(step->arena, wearer.scene->nodes.items[wearer.character.joints.hips].name)) ||
        !*prefix)
        return sn_fail(err, SN_ERR_USAGE, "a prop needs a namespace of its own; give another with --namespace");
    const sn_rig *rig = sn_step_load_rig(step, &request, err);
    if (!rig || !sn_puppet_bind(scene, rig, &request, prefix, true, step->notes, out, err) ||
        !sn_puppet_bind_controls(out, SN_NONE, err))
        return false;
    add_anchors(step, out, &wearer, joints);
    if (meshes) sn_hang_scene(scene, meshes->scene, out->parts[rig->nodes.count - 1].node, prefix, step->notes);
    sn_puppet_show_rest(out);
    return true;
}

typedef struct attaching {
    const sn_puppet *prop;
    bool is_new;
} attaching;

/* A new prop waits where it is picked up, and stays where it is put down. */
static bool attach_in_take(void *self, sn_rekeying *job, sn_rekeyed *out, sn_error *err) {
    const attaching *work = self;
    if (!work->is_new) return sn_puppet_key_attached(work->prop, job, true, err);
    sn_ticks frame = sn_frame_to_ticks(work->prop->scene->rate, 1);
    sn_rekeying before = *job, after = *job;
    before.span = (sn_span){job->take->start, job->span.start - frame};
    after.span = (sn_span){job->span.stop + frame, job->take->stop};
    return (before.span.stop < before.span.start ||
            sn_puppet_detach(work->prop, &before, &job->span.start, out, err)) &&
           (after.span.stop < after.span.start || sn_puppet_detach(work->prop, &after, &job->span.stop, out, err));
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_scene *scene = step->document->scene;
    const char *prefix =
        sn_prefix_from_typed(step->arena, o->namespace ? o->namespace : sn_path_stem(step->arena, o->prop));
    sn_troupe troupe;
    if (!sn_step_open_troupe(step, o->tool.rigs, (sn_text_list){0}, &troupe, err)) return false;
    attaching work = {0};
    for (int i = 0; i < troupe.count; i++)
        if (troupe.items[i].request.fittings.count > 0 && sn_text_equal(troupe.items[i].prefix, prefix))
            work.prop = &troupe.items[i];
    if (work.prop && (o->joint || o->character || o->mesh || o->settings.count > 0))
        return sn_fail(err, SN_ERR_INPUT, "it holds the prop %s already; give another --namespace for a second one",
                       prefix);
    work.is_new = !work.prop;
    sn_puppet added;
    if (work.is_new) {
        if (!add_prop(step, o, prefix, &added, err)) return false;
        SN_PUSH(step->arena, troupe, added);
        work.prop = SN_LAST(troupe);
    }
    json_object_set_new(step->result, "namespace", sn_json_text(prefix));
    if (scene->takes.count == 0) return true;
    /* In the takes that are not chosen, a new prop is attached throughout. */
    for (int take = 0; take < scene->takes.count && (o->tool.takes.count > 0 || o->tool.range.text || o->tool.at.text);
         take++)
        if (sn_take_has_tracks(&scene->takes.items[take]) &&
            !sn_troupe_show(&troupe, &scene->takes.items[take], SN_SHOW_JOINTS | SN_SHOW_FRAMES, step->notes, err))
            return false;
    return sn_run_tool(step, &o->tool, &troupe, attach_in_take, &work, false, err);
}

const sn_op sn_rig_attach_op = {
    .name = "rig attach",
    .summary = "Attach a prop to the character in a scene",
    .help =
        "A prop's rig names the joints that it needs by the roles of its sockets. It is built to fit the character's "
        "T-pose, and then follows those joints, whatever their axes. A mesh file gets a rig of one socket.\n"
        "With a range, a new prop waits before it where it is picked up, and stays after it where it is put down. For "
        "a "
        "prop that the file holds already, the range is keyed as attached.",
    .example = "sinew rig attach fall.fbx --prop parachute -o fall_chute.fbx\n"
               "sinew rig attach duel.fbx --prop sword.glb --joint left_hand --range 12.. -o duel.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
};
