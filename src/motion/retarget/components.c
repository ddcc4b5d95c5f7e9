/* Turns the components that a user names into extra rules. */
#include "motion/retarget/extras.h"

#include "base/text.h"
#include "motion/roles.h"

#include <string.h>

/* FIRST..LAST, or one joint. */
static bool find_chain(sn_arena *arena, const sn_skeleton *body, const char *text, sn_int_list *out, sn_error *err) {
    const char *dots = strstr(text, "..");
    int first = sn_find_joint(arena, body->scene, body->character,
                              dots ? sn_text_copy(arena, text, (size_t)(dots - text)) : text, err);
    int last = dots && first != SN_NONE ? sn_find_joint(arena, body->scene, body->character, dots + 2, err) : first;
    if (last == SN_NONE) return false;
    if (!sn_hierarchy_contains(&body->tree, first, last))
        return sn_fail(err, SN_ERR_INPUT, "\"%s\" does not lie under \"%s\"", body->scene->nodes.items[last].name,
                       body->scene->nodes.items[first].name);
    int count = body->tree.depth[last] - body->tree.depth[first] + 1;
    *out = (sn_int_list){SN_ARRAY_UNSET(arena, int, count), count, count};
    for (int i = count - 1; i >= 0; i--, last = body->tree.parent[last])
        out->items[i] = last;
    return true;
}

static bool find_one(sn_arena *arena, const sn_skeleton *body, const char *name, sn_int_list *out, sn_error *err) {
    SN_PUSH(arena, *out, sn_find_joint(arena, body->scene, body->character, name, err));
    return *SN_LAST(*out) != SN_NONE;
}

static bool find_driven(sn_arena *arena, const sn_skeleton *body, const sn_component *component, sn_int_list *out,
                        sn_error *err) {
    bool found = component->mode == SN_COMPONENT_ROTATION ? find_chain(arena, body, component->joint, out, err)
                                                          : find_one(arena, body, component->joint, out, err);
    if (!found) return sn_fail_in(err, "in the character");
    if (sn_hierarchy_contains(&body->tree, out->items[0], body->character->joints.hips))
        return sn_fail(err, SN_ERR_INPUT, "\"%s\" carries the whole body, so no component can drive it",
                       body->scene->nodes.items[out->items[0]].name);
    return true;
}

static bool find_leader(sn_arena *arena, const sn_skeleton *body, const sn_component *component, int joint,
                        sn_int_list *out, sn_error *err) {
    if (!find_one(arena, body, component->drivers, out, err)) return sn_fail_in(err, "in the character");
    return !sn_hierarchy_contains(&body->tree, joint, out->items[0]) ||
           sn_fail(err, SN_ERR_INPUT, "a joint cannot follow itself or one that hangs from it");
}

static bool find_sources(sn_arena *arena, const sn_skeleton *body, const sn_component *component, sn_int_list *out,
                         sn_error *err) {
    if (component->mode == SN_COMPONENT_ROTATION) return find_chain(arena, body, component->drivers, out, err);
    if (component->mode == SN_COMPONENT_PARENT) return find_one(arena, body, component->drivers, out, err);
    return sn_find_joints(arena, body->scene, body->character, component->drivers, out, err);
}

static bool locate(const sn_retarget_settings *settings, const sn_component *component, sn_error *err) {
    sn_error_locate(err, "%s %s=%s", sn_component_mode_names[component->mode], component->joint, component->drivers);
    return component->is_saved ? sn_fail_in(err, "%s", settings->path) : false;
}

static bool check_source_count(const sn_component *component, sn_error *err) {
    int count = 1;
    for (const char *letter = component->drivers; *letter; letter++)
        count += *letter == ',';
    return component->mode != SN_COMPONENT_RIGID || (count > 1 && count <= SN_MOST_RIGID_SOURCES) ||
           sn_fail(err, SN_ERR_INPUT, "a rigid fit takes 2 to %d joints, with commas between them",
                   SN_MOST_RIGID_SOURCES);
}

/* Finds all that lies in the character. `drivers` stays empty unless those do too. */
static bool find_own(sn_arena *arena, const sn_skeleton *body, const sn_component *component, sn_int_list *joints,
                     sn_int_list *drivers, sn_error *err) {
    return check_source_count(component, err) && find_driven(arena, body, component, joints, err) &&
           (component->mode != SN_COMPONENT_FOLLOW ||
            find_leader(arena, body, component, joints->items[0], drivers, err));
}

bool sn_check_components(sn_arena *arena, const sn_skeleton *body, const sn_retarget_settings *settings,
                         sn_error *err) {
    for (int i = 0; i < settings->components.count; i++) {
        sn_int_list joints = {0}, drivers = {0};
        if (!find_own(arena, body, &settings->components.items[i], &joints, &drivers, err))
            return locate(settings, &settings->components.items[i], err);
    }
    return true;
}

static void plan_rotations(sn_retarget_plan *plan, sn_int_list joints, sn_int_list sources) {
    int parent = plan->from.tree.parent[sources.items[0]], base = parent == SN_NONE ? sources.items[0] : parent;
    /* An extra limb that copies an arm does not take the arm's events. */
    int *counterparts = plan->counterparts;
    plan->counterparts = SN_COPY(plan->arena, int, counterparts, plan->from.tree.count);
    for (int i = 0; i < joints.count; i++) {
        sn_extra_rule rule = {.kind = SN_EXTRA_ROTATION,
                              .copy = sn_plan_chain_link(plan, joints.items[i], i, joints.count, base, &sources)};
        plan->rules[joints.items[i]].extra = SN_COPY(plan->arena, sn_extra_rule, &rule, 1);
    }
    for (int i = 0; i < sources.count; i++)
        if (counterparts[sources.items[i]] == SN_NONE)
            counterparts[sources.items[i]] = plan->counterparts[sources.items[i]];
    plan->counterparts = counterparts;
}

static void plan_component(sn_retarget_plan *plan, sn_component_mode mode, sn_int_list joints, sn_int_list drivers) {
    int joint = joints.items[0];
    if (mode == SN_COMPONENT_ROTATION) {
        plan_rotations(plan, joints, drivers);
        return;
    }
    sn_extra_rule rule =
        mode == SN_COMPONENT_FOLLOW
            ? sn_extra_following(plan, joint, drivers.items[0], false)
            : sn_extra_from(plan, mode == SN_COMPONENT_RIGID ? SN_EXTRA_RIGID : SN_EXTRA_PARENT, drivers);
    if (mode == SN_COMPONENT_RIGID) rule.offset = sn_extra_rest_offset(plan, &rule, joint);
    plan->rules[joint].extra = SN_COPY(plan->arena, sn_extra_rule, &rule, 1);
}

bool sn_plan_components(sn_retarget_plan *plan, sn_notes *notes, sn_error *err) {
    const sn_retarget_settings *settings = plan->settings;
    for (int i = 0; i < settings->components.count; i++) {
        const sn_component *component = &settings->components.items[i];
        sn_int_list joints = {0}, drivers = {0};
        if (!find_own(plan->arena, &plan->to, component, &joints, &drivers, err))
            return locate(settings, component, err);
        if (drivers.count > 0 || find_sources(plan->arena, &plan->from, component, &drivers, err)) {
            plan_component(plan, component->mode, joints, drivers);
            continue;
        }
        sn_error_locate(err, "in the input");
        locate(settings, component, err);
        if (!component->is_saved) return false;
        sn_notes_add(notes, SN_NOTE_WARNING, "left out: %s", err->message);
    }
    return true;
}
