#include "motion/retarget/settings.h"

#include "base/path.h"
#include "base/text.h"

#include <string.h>

enum { VERSION = 1, ON = 0, OFF = 1 };

const char *const sn_component_mode_names[] = {"rotation", "parent", "rigid", "follow"};
const char *const sn_travel_choices[] = {"root", "hips", "authored", NULL};
const char *const sn_switch_choices[] = {"on", "off", NULL};

static const sn_option option_list[] = {SN_SETTINGS_OPTIONS};

static bool lay_grips(sn_arena *arena, sn_text_list words, sn_retarget_settings *out, sn_error *err) {
    if (words.count == 0) return true;
    out->without_finding_grips = true;
    out->grips.count = 0;
    for (int i = 0; i < words.count; i++) {
        sn_range range;
        if (sn_text_equal_folded(words.items[i], "auto"))
            out->without_finding_grips = false;
        else if (sn_range_parse(arena, words.items[i], &range))
            SN_PUSH(arena, out->grips, range);
        else if (!sn_text_equal_folded(words.items[i], "off"))
            return sn_fail(err, SN_ERR_USAGE, "grip takes auto, off or a range such as 10..40, not \"%s\"",
                           words.items[i]);
    }
    return true;
}

static bool lay_component(sn_arena *arena, sn_component component, const char *text, sn_retarget_settings *out,
                          sn_error *err) {
    const char *sign = strchr(text, '=');
    if (!sign || sign == text)
        return sn_fail(err, SN_ERR_USAGE, "%s takes the character's joint, = and what drives it, not \"%s\"",
                       sn_component_mode_names[component.mode], text);
    component.joint = sn_text_copy(arena, text, (size_t)(sign - text));
    component.drivers = sign + 1;
    int kept = 0;
    for (int i = 0; i < out->components.count; i++)
        if (!sn_text_equal(out->components.items[i].joint, component.joint))
            out->components.items[kept++] = out->components.items[i];
    out->components.count = kept;
    if (*component.drivers) SN_PUSH(arena, out->components, component);
    return true;
}

static bool holds(const sn_text_list *list, const char *text) {
    for (int i = 0; i < list->count; i++)
        if (sn_text_equal(list->items[i], text)) return true;
    return false;
}

static bool lay_over(sn_arena *arena, const sn_settings_options *given, bool is_saved, sn_retarget_settings *out,
                     sn_error *err) {
    if (given->root_motion != SN_NONE) out->travel = (sn_travel)given->root_motion;
    if (given->fingers != SN_NONE) out->without_fingers = given->fingers == OFF;
    if (given->helpers != SN_NONE) out->without_helpers = given->helpers == OFF;
    if (!isnan(given->grip_scale)) out->grip_scale = given->grip_scale;
    if (given->to_pose) out->to_pose = given->to_pose;
    for (int i = 0; i < given->add.count; i++)
        if (!holds(&out->added_joints, given->add.items[i])) SN_PUSH(arena, out->added_joints, given->add.items[i]);
    if (is_saved) out->saved_joint_count = out->added_joints.count;
    for (int mode = 0; mode < SN_COMPONENT_MODE_COUNT; mode++) {
        sn_component component = {.mode = (sn_component_mode)mode, .is_saved = is_saved};
        for (int i = 0; i < given->components[mode].count; i++)
            if (!lay_component(arena, component, given->components[mode].items[i], out, err)) return false;
    }
    return lay_grips(arena, given->grip, out, err);
}

static bool lay_file(sn_arena *arena, const char *path, sn_bytes text, sn_retarget_settings *out, sn_error *err) {
    const char *keys[SN_COUNT(option_list) + 1] = {"version"};
    for (int i = 0; i < SN_COUNT(option_list); i++)
        keys[i + 1] = option_list[i].name;
    sn_arguments arguments = {.values = sn_json_parse(arena, text, err), .folder = sn_path_folder(arena, path)};
    sn_settings_options saved;
    out->path = path;
    return arguments.values && sn_json_check_version(arguments.values, VERSION, err) &&
           sn_json_check_keys(arena, arguments.values, keys, SN_COUNT(keys), err) &&
           sn_options_bind(arena, (sn_option_group){option_list, SN_COUNT(option_list)}, &arguments, &saved, err) &&
           lay_over(arena, &saved, true, out, err);
}

bool sn_step_read_settings(sn_step *step, const char *rig_path, const char *path, const sn_settings_options *given,
                           sn_retarget_settings *out, sn_error *err) {
    bool required = path != NULL;
    if (!path && rig_path) path = sn_path_with_suffix(step->arena, rig_path, SN_SETTINGS_SUFFIX);
    sn_bytes text = {NULL, 0};
    if (path && !step->host->read(step->host->self, path, required, &text, err)) return false;
    *out = (sn_retarget_settings){0};
    if (text.data && !lay_file(step->arena, path, text, out, err)) {
        err->status = SN_ERR_INPUT; /* the call was right */
        return sn_fail_in(err, "%s", path);
    }
    return lay_over(step->arena, given, false, out, err);
}

static void append(json_t *object, const char *key, const char *text) {
    if (!json_object_get(object, key)) json_object_set_new(object, key, json_array());
    json_array_append_new(json_object_get(object, key), sn_json_text(text));
}

/* NULL where only the disk could tell. */
static const char *path_from(sn_arena *arena, const char *folder, const char *path) {
    folder = sn_path_normalize(arena, folder);
    path = sn_path_normalize(arena, path);
    if (sn_path_is_absolute(folder) != sn_path_is_absolute(path)) return sn_path_is_absolute(path) ? path : NULL;
    sn_buffer out = {.arena = arena};
    for (; *folder && !sn_text_equal(folder, ".") && !sn_path_under(folder, path);
         folder = sn_path_folder(arena, folder)) {
        if (sn_text_equal(sn_path_name(folder), "..") || !*sn_path_name(folder)) break;
        sn_buffer_add_text(&out, "../");
    }
    const char *rest = *folder && !sn_text_equal(folder, ".") ? sn_path_under(folder, path) : path;
    if (!rest || sn_path_is_absolute(rest)) return sn_path_is_absolute(path) ? path : NULL;
    sn_buffer_add_text(&out, rest);
    return sn_buffer_text(&out);
}

json_t *sn_settings_to_json(sn_arena *arena, const sn_retarget_settings *settings, const char *folder, sn_error *err) {
    json_t *file = sn_json_own(arena, json_pack("{sissssss}", "version", VERSION, "root-motion",
                                                sn_travel_choices[settings->travel], "fingers",
                                                sn_switch_choices[settings->without_fingers ? OFF : ON], "helpers",
                                                sn_switch_choices[settings->without_helpers ? OFF : ON]));
    if (!settings->without_finding_grips || settings->grips.count == 0)
        append(file, "grip", settings->without_finding_grips ? "off" : "auto");
    for (int i = 0; i < settings->grips.count; i++)
        append(file, "grip", settings->grips.items[i].text);
    if (settings->grip_scale > 0) json_object_set_new(file, "grip-scale", sn_json_number(settings->grip_scale));
    for (int i = 0; i < settings->components.count; i++) {
        const sn_component *component = &settings->components.items[i];
        append(file, sn_component_mode_names[component->mode],
               sn_text_format(arena, "%s=%s", component->joint, component->drivers));
    }
    for (int i = 0; i < settings->added_joints.count; i++)
        append(file, "add", settings->added_joints.items[i]);
    if (!settings->to_pose) return file;
    const char *pose = path_from(arena, folder, settings->to_pose);
    if (pose)
        json_object_set_new(file, "to-pose", sn_json_text(pose));
    else
        sn_error_set(err, SN_ERR_USAGE, "give --to-pose as an absolute path, or from the same folder as the rig's");
    return pose ? file : NULL;
}
