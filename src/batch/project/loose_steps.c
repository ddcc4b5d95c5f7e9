#include "batch/project/loose_steps.h"

#include "base/text.h"
#include "batch/project/script_op.h"
#include "engine/operations.h"

static const sn_op *find_op(sn_arena *arena, const sn_project *project, const json_t *step, sn_error *err) {
    const char *name = json_string_value(json_object_get(step, "op"));
    if (!name) {
        sn_error_set(err, SN_ERR_USAGE, "it must name its operation, as in {\"op\": \"convert\"}");
        return NULL;
    }
    const sn_op *op = sn_op_find(arena, name, err);
    if (op) return op;
    sn_script_list scripts = sn_scripts_find(arena, project);
    const sn_script *script = sn_script_named(&scripts, name);
    if (script && script->error) sn_error_set(err, SN_ERR_INPUT, "%s", script->error);
    return script && !script->error ? &script->op : NULL;
}

bool sn_is_rig_file(const char *path) {
    return sn_text_ends_with_folded(path, ".rig");
}

/* So that a rig which does not lie beside the clip has to be named only once. */
static void recall_rigs(sn_text_list files, const sn_op *op, json_t *step) {
    const json_t *given = json_object_get(step, "rig");
    if (files.count == 0 || json_is_string(given) || json_array_size(given) > 0) return;
    for (int i = 0; i < op->option_count; i++) {
        if (op->options[i].type != SN_OPTION_FILES || !sn_text_equal(op->options[i].name, "rig")) continue;
        json_t *paths = json_array();
        for (int k = 0; k < files.count; k++)
            json_array_append_new(paths, sn_json_text(files.items[k]));
        json_object_set_new(step, "rig", paths);
    }
}

bool sn_plan_loose_steps(sn_arena *arena, const sn_project *project, json_t *steps, sn_text_list rig_files,
                         sn_plan *out, sn_error *err) {
    if (!json_is_array(steps))
        return sn_fail(err, SN_ERR_USAGE, "\"steps\" must be a list, such as [{\"op\": \"convert\"}]");
    const sn_op **ops = SN_ARRAY(arena, const sn_op *, json_array_size(steps));
    for (size_t i = 0; i < json_array_size(steps); i++) {
        json_t *step = json_array_get(steps, i);
        ops[i] = find_op(arena, project, step, err);
        if (!ops[i] || !sn_project_name_characters(arena, project, "", ops[i], step, err))
            return sn_fail_in(err, "step %zu", i + 1);
        recall_rigs(rig_files, ops[i], step);
    }
    return sn_plan_chosen_steps(arena, steps, ops, "", out, err) && sn_plan_ready_scripts(arena, project, "", out, err);
}
