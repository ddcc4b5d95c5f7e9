/* Reading a level as the page's edits would leave it, and saving those. web/src/setpieces/api.ts gives the forms. */
#include "server/routes.h"

#include "base/text.h"
#include "batch/vcs/vcs.h"
#include "formats/document.h"
#include "server/fence.h"
#include "server/jobs.h"
#include "server/level_builds.h"
#include "server/level_edits.h"
#include "setpiece/level/ops.h"

/* The executor runs it, so that each file which a level names is read inside the fence. */
typedef struct level_job {
    sn_request *request;
    bool only_edits;
    sn_file_list *edited;
} level_job;

static json_t *seconds_to_json(sn_ticks time) {
    return time >= SN_RT_ENDLESS ? json_null() : sn_json_number(sn_ticks_to_seconds(time));
}

static json_t *stages_to_json(const sn_level *level, const sn_level_node *node) {
    json_t *stages = json_array();
    for (int i = 0; i < node->stages.count; i++) {
        const sn_rt_stage_data *it = &node->stages.items[i];
        if (it->action == SN_NONE) continue;
        const char *clip = level->packs.items[node->pack].clips.items[it->action].name;
        json_array_append_new(stages, json_pack("{so so so}", "clip", sn_json_text(clip), "start",
                                                seconds_to_json(it->start), "stop", seconds_to_json(it->stop)));
    }
    return stages;
}

static json_t *node_to_json(const sn_level *level, const sn_level_node *node) {
    static const char *const things[] = {"setpiece", "trigger", "timeline", "entry"};
    double world[16];
    sn_affine_to_columns(&node->world, world);
    return json_pack("{ss so so so so si si si so so so so so si so}", "thing", things[node->thing], "kind",
                     sn_json_text(sn_level_kind_name(node)), "path", sn_json_text(node->path), "holder",
                     sn_json_text(node->holder), "file", sn_json_text(node->file), "parent", node->parent, "end",
                     node->end, "row", node->row, "world", sn_json_numbers(world, SN_COUNT(world)), "speed",
                     sn_json_number(node->speed), "start", seconds_to_json(node->start), "stop",
                     seconds_to_json(node->stop), "clip_event", sn_json_text(node->clip_event), "asset", node->pack,
                     "stages", stages_to_json(level, node));
}

static bool add_asset(sn_step *step, const sn_pack *pack, json_t *assets, sn_error *err) {
    const sn_document *file = step->host->open(step->host->self, pack->path, err);
    if (!file) return false;
    sn_int_list nodes = sn_pack_joints(step->arena, file->scene).nodes;
    json_t *joints = json_array(), *clips = json_array();
    for (int i = 0; i < nodes.count; i++)
        json_array_append_new(joints, json_integer(nodes.items[i]));
    for (int i = 0; i < pack->clips.count; i++)
        json_array_append_new(clips, sn_json_text(pack->clips.items[i].name));
    json_t *bones = json_array();
    for (int i = 0; i < pack->joints.count; i++)
        json_array_append_new(bones, sn_json_text(pack->joints.items[i]));
    json_array_append_new(assets, json_pack("{so so so so}", "path", sn_json_text(pack->path), "joints", joints,
                                            "bones", bones, "clips", clips));
    return true;
}

static bool describe_level(const sn_level *level, json_t *out, sn_error *err) {
    json_t *nodes = json_array(), *assets = json_array(), *files = json_object();
    json_object_update_new(out, json_pack("{so so so so}", "nodes", nodes, "assets", assets, "files", files,
                                          "definitions", sn_definitions_to_json(&level->definitions)));
    json_object_set(files, level->path, (json_t *)level->content);
    for (int i = 0; i < level->nodes.count; i++) {
        const sn_level_node *node = &level->nodes.items[i];
        json_array_append_new(nodes, node_to_json(level, node));
        if (node->content) json_object_set(files, node->file, (json_t *)node->content);
    }
    for (int i = 0; i < level->packs.count; i++)
        if (!add_asset(level->step, &level->packs.items[i], assets, err)) return false;
    return true;
}

static bool run_level_job(sn_step *step, const void *options, sn_error *err) {
    const level_job *job = options;
    sn_draft *draft = sn_draft_new(step);
    if (!sn_draft_apply_edits(draft, json_object_get(job->request->body, "edits"), job->edited, err)) return false;
    if (job->only_edits) return true;
    sn_level level;
    sn_bytes built;
    sn_error first_problem;
    if (!sn_level_read(&draft->reading, step->input, true, &level, err) || !describe_level(&level, step->result, err))
        return false;
    json_object_set_new(step->result, "build", json_null());
    if (!sn_level_require_sound(&level, &first_problem)) return true;
    if (!sn_level_build(&level, &built, err)) return false;
    int build = sn_level_builds_add(job->request->server->level_builds, built, err);
    json_object_set_new(step->result, "build", json_integer(build));
    return build > 0;
}

static const sn_outcome *run_job(const level_job *job, sn_error *err) {
    static const sn_op op = {
        .name = "level", .output = SN_OUTPUT_NONE, .own_input = SN_LEVEL_WORD, .run = run_level_job};
    sn_request *request = job->request;
    const sn_arguments none = {sn_json_own(request->arena, json_object())};
    const char *path;
    if (!sn_request_input(request, "path", &path, err)) return NULL;
    sn_state *state = sn_state_new(request, NULL, true, err);
    if (!state || !sn_plan_op(request->arena, &op, &none, &state->plan, err)) return NULL;
    state->plan.steps.items[0].options = job;
    bool is_done =
        sn_request_run_in(request, state->session, &(sn_served_job){path}, &state->plan, &state->outcome, err);
    return is_done ? &state->outcome : NULL;
}

static json_t *stamps_of(sn_arena *arena, const sn_outcome *outcome) {
    json_t *stamps = sn_json_own(arena, json_object());
    for (int i = 0; i < outcome->inputs.list.count; i++) {
        const sn_stamp *stamp = &outcome->inputs.list.items[i].stamp;
        json_object_set_new(stamps, stamp->path, sn_stamp_to_json(stamp));
    }
    return stamps;
}

static bool read_level(sn_request *request, sn_error *err) {
    const sn_outcome *outcome = run_job(&(level_job){request, false, &(sn_file_list){0}}, err);
    if (!outcome) return false;
    sn_answer_all(request, json_deep_copy(outcome->results.items[0]));
    sn_answer(request, "stamps", json_incref(stamps_of(request->arena, outcome)));
    return true;
}

/* By where it leads. Other JSON files, such as a studio's rules, can start programs. */
static bool check_editable(sn_request *request, const char *path, sn_error *err) {
    static const char *const suffixes[] = {SN_LEVEL_SUFFIX, SN_SETPIECE_SUFFIX, SN_TIMELINE_SUFFIX};
    if (!sn_fence_check_writing(request, request->arena, path, err)) return false;
    const char *place = sn_file_destination(request->arena, path);
    for (int i = 0; place && i < SN_COUNT(suffixes); i++)
        if (sn_text_ends_with_folded(place, suffixes[i])) return true;
    return sn_refuse(request, SN_REFUSED_FORBIDDEN, err, "%s: the page edits only %s, %s and %s files", path,
                     suffixes[0], suffixes[1], suffixes[2]);
}

static bool save_level(sn_request *request, sn_error *err) {
    sn_file_list edited = {0};
    if (!run_job(&(level_job){request, true, &edited}, err)) return false;
    sn_request_lock(request, request->server->writing);
    for (int i = 0; i < edited.count; i++) {
        const char *path = edited.items[i].path;
        const json_t *known = json_object_get(json_object_get(request->body, "stamps"), path);
        if (!check_editable(request, path, err)) return false;
        if (!sn_request_flag(request, "overwrite") &&
            !sn_file_has_stamp(request->arena, path, known ? known : json_null()))
            return sn_refuse(request, SN_REFUSED_CHANGED, err,
                             "%s: it has changed on disk since it was read; your edits would go on top of that", path);
    }
    sn_notes notes = {request->arena};
    sn_vcs vcs;
    if (!sn_vcs_open(request->arena, request->server->project.vcs, &notes, &vcs, err) ||
        !sn_vcs_write(&vcs, edited.items, edited.count, err))
        return false;
    sn_answer(request, "notes", sn_notes_to_json(&notes));
    return true;
}

const sn_route sn_level_routes[] = {
    {"level", read_level, {"path", "edits"}},
    {"level_save", save_level, {"path", "edits", "stamps", "overwrite"}},
    {NULL},
};
