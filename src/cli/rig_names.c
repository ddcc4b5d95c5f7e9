#include "cli/rig_names.h"

#include "base/file.h"
#include "base/path.h"
#include "batch/project/project.h"
#include "rig/puppet/request.h"

static bool name_character(sn_call *call, const sn_option *option, sn_error *err) {
    const char *path = json_string_value(json_object_get(call->arguments.values, option->name));
    sn_file_info info;
    sn_project project;
    if (!path || !*path || (sn_file_stat(path, &info) && !info.is_folder)) return true;
    if (!sn_project_find(call->arena, "", &project, err) ||
        !sn_project_character(call->arena, &project, "", &path, err))
        return false;
    json_object_set_new((json_t *)call->arguments.values, option->name, json_string_nocheck(path));
    return true;
}

static bool name_input(sn_call *call, sn_error *err) {
    const sn_op *op = call->command->about;
    const char *rig = NULL;
    sn_file_info info;
    sn_project project;
    if (!op->run || op->own_input || *sn_path_extension(call->operand) || sn_file_stat(call->operand, &info) ||
        (op->input_may_be_rig && sn_names_a_rig(call->operand)))
        return true;
    if (!sn_project_find(call->arena, "", &project, err) ||
        !sn_project_rig_path(call->arena, &project, call->operand, &rig, err))
        return false;
    if (rig) call->operand = rig;
    return true;
}

bool sn_call_name_rigs(sn_call *call, sn_error *err) {
    const sn_option_groups *groups = &call->command->groups;
    for (int g = 0; g < groups->count; g++) {
        for (int i = 0; i < groups->items[g].count; i++) {
            const sn_option *option = &groups->items[g].options[i];
            if (sn_option_is_character(option) && !name_character(call, option, err)) return false;
        }
    }
    return !call->operand || name_input(call, err);
}
