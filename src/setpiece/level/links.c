/* Ties a level's nodes to one another. */
#include "setpiece/level/reading.h"

#include "base/text.h"

static bool passes_filters(const sn_param_definition *param, const sn_level_node *target) {
    for (int i = 0; i < param->filters.count; i++)
        if (sn_text_equal_folded(param->filters.items[i], sn_level_kind_name(target)) ||
            (target->thing == SN_RT_ENTRY && sn_text_equal(param->filters.items[i], "entry")))
            return true;
    return param->filters.count == 0;
}

/* What is given first stands, and the outermost overrides come first. */
static void give_params(sn_level *level, int blamed, int node, json_t *given, int scope) {
    const sn_level_node *it = &level->nodes.items[node];
    sn_text_list names = {0};
    sn_error cause;
    for (int i = 0; i < it->definition->params.count && given; i++) {
        const char *name = it->definition->params.items[i].name;
        if (!it->params[i].value) it->params[i] = (sn_level_param){json_object_get(given, name), scope};
        SN_PUSH(level->step->arena, names, name);
    }
    if (given && !sn_json_check_keys(level->step->arena, given, names.items, names.count, &cause))
        sn_level_error(level, blamed, "the parameters of %s: %s", blamed == node ? it->definition->name : it->path,
                       cause.message);
}

static void apply_overrides(sn_level *level, int node) {
    const sn_level_node *it = &level->nodes.items[node];
    json_t *overrides = json_object_get(it->stated, "overrides");
    if (overrides && !json_is_object(overrides))
        sn_level_error(level, node, "\"overrides\" must map paths to parameters");
    for (void *at = json_object_iter(overrides); at && it->content; at = json_object_iter_next(overrides, at)) {
        int target = sn_map_get_text(&level->by_path,
                                     sn_text_format(level->step->arena, "%s/%s", it->path, json_object_iter_key(at)));
        if (target == SN_NONE || !level->nodes.items[target].definition)
            sn_level_error(level, node, "it overrides \"%s\", but holds no such entry with parameters",
                           json_object_iter_key(at));
        else
            give_params(level, node, target, json_object_iter_value(at), node);
    }
}

static bool has_type(const json_t *value, sn_rt_param_type type) {
    if (type == SN_RT_INT) return json_is_number(value) && json_number_value(value) == floor(json_number_value(value));
    return type == SN_RT_FLOAT  ? json_is_number(value)
           : type == SN_RT_BOOL ? json_is_boolean(value)
                                : json_is_string(value);
}

static bool settle_param(sn_level *level, int node, const sn_param_definition *wanted, sn_level_param *param) {
    const char *from =
        param->value && param->scope != level->nodes.items[node].parent
            ? sn_text_format(level->step->arena, ", as %s overrides it,", level->nodes.items[param->scope].path)
            : "";
    if (!param->value) *param = (sn_level_param){wanted->initial, level->nodes.items[node].parent};
    param->target = SN_NONE;
    double number = json_number_value(param->value);
    if (!param->value)
        sn_level_error(level, node, "it needs the parameter %s", wanted->name);
    else if (!has_type(param->value, wanted->type))
        sn_level_error(level, node, "%s%s must be of type %s", wanted->name, from, sn_param_type_names[wanted->type]);
    else if (wanted->type <= SN_RT_FLOAT && (number < wanted->least || number > wanted->most))
        sn_level_error(level, node, "%s%s is %g, but must be from %g to %g", wanted->name, from, number, wanted->least,
                       wanted->most);
    else if (wanted->type != SN_RT_NODE || (!*json_string_value(param->value) && wanted->initial))
        return true;
    else
        param->target = sn_level_find(level, node, param->scope, json_string_value(param->value));
    if (param->target == SN_NONE) return false;
    const sn_level_node *target = &level->nodes.items[param->target];
    if (passes_filters(wanted, target)) return true;
    sn_level_error(level, node, "%s%s names the %s %s, but must name one of: %s", wanted->name, from,
                   sn_level_kind_name(target), target->path,
                   sn_text_join(level->step->arena, wanted->filters.items, wanted->filters.count, 8));
    return false;
}

static void mount(sn_level *level, int node) {
    sn_level_node *it = &level->nodes.items[node];
    const char *on = sn_level_text(level, node, it->stated, "on", json_object_get(it->stated, "bone") != NULL);
    const char *bone = sn_level_text(level, node, it->stated, "bone", false);
    int carrier = on ? sn_level_find(level, node, it->parent, on) : SN_NONE;
    if (carrier == SN_NONE) return;
    const sn_level_node *animation = &level->nodes.items[carrier];
    if (animation->thing != SN_RT_ENTRY || animation->kind != SN_RT_ANIMATION)
        sn_level_error(level, node, "%s is no animation", animation->path);
    if (animation->pack == SN_NONE) return;
    const sn_text_list *joints = &level->packs.items[animation->pack].joints;
    it->bone = 0;
    while (bone && it->bone < joints->count && !sn_text_equal(joints->items[it->bone], bone))
        it->bone++;
    if (it->bone < joints->count)
        it->rides = carrier;
    else
        sn_level_error(level, node, "%s has no bone \"%s\"%s", animation->file, bone,
                       sn_text_suggestion(level->step->arena, bone, joints->items, joints->count));
}

static void link_trigger(sn_level *level, int node) {
    sn_level_node *it = &level->nodes.items[node];
    const json_t *starts = json_object_get(it->stated, "starts");
    size_t count = json_is_array(starts) ? json_array_size(starts) : starts != NULL;
    if (count == 0) sn_level_warning(level, node, "it starts no set piece");
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_is_array(starts) ? json_array_get(starts, i) : starts);
        int piece = name ? sn_map_get_text(&level->by_path, name) : SN_NONE;
        if (piece != SN_NONE && level->nodes.items[piece].thing == SN_RT_SETPIECE)
            SN_PUSH(level->step->arena, it->links, piece);
        else
            sn_level_error(level, node, "it starts \"%s\", which is no set piece of the level", name ? name : "");
    }
}

void sn_level_link(sn_level *level) {
    for (int node = 0; node < level->nodes.count; node++) {
        sn_level_node *it = &level->nodes.items[node];
        if (it->definition) it->params = SN_ARRAY(level->step->arena, sn_level_param, it->definition->params.count);
    }
    for (int node = 0; node < level->nodes.count; node++) {
        const sn_level_node *it = &level->nodes.items[node];
        if (it->thing == SN_RT_TRIGGER) link_trigger(level, node);
        if (it->thing == SN_RT_SETPIECE || it->thing == SN_RT_TIMELINE) apply_overrides(level, node);
        if (!it->definition) continue;
        give_params(level, node, node, json_object_get(it->stated, "params"), it->parent);
        for (int i = 0; i < it->definition->params.count; i++)
            if (!settle_param(level, node, &it->definition->params.items[i], &it->params[i]))
                it->params[i].value = NULL;
        mount(level, node);
    }
}
