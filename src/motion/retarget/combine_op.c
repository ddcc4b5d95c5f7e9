#include "motion/retarget/ops.h"

#include "base/text.h"
#include "character/anatomy.h"
#include "character/joint_map.h"
#include "motion/cast.h"
#include "motion/retarget/casting.h"
#include "motion/retarget/report.h"
#include "motion/retarget/spare_arms.h"

typedef enum part_kind { EXTRA_ARMS, ARMS, LEFT_ARM, RIGHT_ARM, HEAD, UPPER_BODY, PART_KIND_COUNT } part_kind;

static const char *const part_names[PART_KIND_COUNT] = {"extra-arms", "arms", "left-arm",
                                                        "right-arm",  "head", "upper-body"};

typedef struct options {
    sn_casting_options casting;
    sn_text_list performers, parts, offsets, takes, maps, part_maps;
} options;

static const sn_option option_list[] = {
    {.name = "with",
     .type = SN_OPTION_FILES,
     .offset = offsetof(options, performers),
     .unit = "FILE",
     .required = true,
     .positional = true,
     .help = "The further performers. Each of the next five options is given once for each of them, or not at all."},
    {.name = "part",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, parts),
     .unit = "PART",
     .help = "What it drives: extra-arms (the default), arms, left-arm, right-arm, head or upper-body."},
    {.name = "offset",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, offsets),
     .unit = "TIME",
     .help = "How much later than the input it starts, such as 12 or -0.4s."},
    {.name = "with-take",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, takes),
     .unit = "NAME",
     .help = "Its take, in place of its first."},
    {.name = "with-map",
     .type = SN_OPTION_FILES,
     .offset = offsetof(options, maps),
     .unit = "FILE",
     .help = "Its character file, in place of the one beside it."},
    {.name = "part-map",
     .type = SN_OPTION_FILES,
     .offset = offsetof(options, part_maps),
     .unit = "FILE",
     .help = "A character file that gives the part's roles to joints of the character."},
    SN_CASTING_OPTIONS,
};

typedef struct director {
    sn_step *step;
    const options *o;
    sn_casting casting;
    bool *taken; /* for each of the character's nodes: whether a part has it */
} director;

static const char *nth(sn_text_list list, int index) {
    return list.count > 0 ? list.items[index] : NULL;
}

static bool check_counts(const options *o, sn_error *err) {
    const struct {
        const char *name;
        int count;
    } lists[] = {{"part", o->parts.count},
                 {"offset", o->offsets.count},
                 {"with-take", o->takes.count},
                 {"with-map", o->maps.count},
                 {"part-map", o->part_maps.count}};
    for (int i = 0; i < SN_COUNT(lists); i++)
        if (lists[i].count != 0 && lists[i].count != o->performers.count)
            return sn_fail(err, SN_ERR_USAGE,
                           "%s has %d values, and needs one for each further performer, of which there are %d",
                           lists[i].name, lists[i].count, o->performers.count);
    return true;
}

static bool find_kind(sn_arena *arena, const char *name, part_kind *out, sn_error *err) {
    for (*out = EXTRA_ARMS; *out < PART_KIND_COUNT; ++*out)
        if (!name || sn_text_equal_folded(name, part_names[*out])) return true;
    return sn_fail(err, SN_ERR_USAGE, "part takes one of %s, not \"%s\"",
                   sn_text_join(arena, part_names, PART_KIND_COUNT, PART_KIND_COUNT), name);
}

static bool find_delay(const director *d, const char *text, sn_ticks *out, sn_error *err) {
    sn_time time;
    if (!text) return true;
    if (!sn_time_parse(text, &time))
        return sn_fail(err, SN_ERR_USAGE, "offset takes a time such as 12 or -0.4s, not \"%s\"", text);
    return sn_time_resolve(&time, NULL, d->step->document->scene->rate, out, err) || sn_fail_in(err, "offset");
}

/* The trunk stays as the body has it, so that other arms do not move the chest. */
static void keep_trunk(sn_arena *arena, const sn_retarget_plan *plan, json_t *roles) {
    static const char *const kept[] = {"hips",      "spine",       "head",       "left_thigh", "left_shin",
                                       "left_foot", "right_thigh", "right_shin", "right_foot"};
    const json_t *body = sn_json_own(arena, sn_joint_map_to_json(arena, plan->to.scene, &plan->character->joints));
    for (int i = 0; i < SN_COUNT(kept); i++)
        if (!json_object_get(roles, kept[i])) json_object_set(roles, kept[i], json_object_get(body, kept[i]));
}

static json_t *read_roles(const director *d, const char *path, sn_error *err) {
    sn_bytes text;
    if (!d->step->host->read(d->step->host->self, path, true, &text, err)) return NULL;
    json_t *roles = sn_json_parse(d->step->arena, text, err);
    if (roles && !json_is_object(roles)) sn_error_set(err, SN_ERR_INPUT, "it must be an object of roles and joints");
    if (!json_is_object(roles)) sn_error_locate(err, "%s", path);
    return json_is_object(roles) ? roles : NULL;
}

/* The character, with the part's joints in the roles that the performer plays. */
static bool recast(const director *d, part_kind kind, const char *map_path, sn_skeleton *out, sn_error *err) {
    const sn_retarget_plan *plan = &d->casting.plan;
    sn_step *step = d->step;
    *out = plan->to;
    json_t *roles = map_path ? read_roles(d, map_path, err) : NULL;
    if (map_path && !roles) return false;
    if (kind == EXTRA_ARMS && (!roles || json_object_size(roles) == 0)) {
        roles = sn_map_spare_arms(step->arena, plan->to.scene, plan->character, d->taken);
        if (!roles)
            return sn_fail(err, SN_ERR_INPUT,
                           "%s has no further pair of arms; choose another part, or name the joints in a part-map",
                           d->o->casting.to);
    }
    if (!roles) return true;
    keep_trunk(step->arena, plan, roles);
    const char *pose_path = plan->settings->to_pose;
    const sn_document *pose = pose_path ? step->host->open(step->host->self, pose_path, err) : NULL;
    sn_character character;
    if (!sn_characterize_posed(step->arena, plan->to.scene, roles, pose ? pose->scene : NULL, step->notes, &character,
                               err))
        return sn_fail_in(err, "%s", map_path ? map_path : d->o->casting.to);
    *out = sn_skeleton_of(step->arena, plan->to.scene, &character);
    return true;
}

/* A collar counts only if it carries this arm alone. */
static int top_of_arm(const sn_skeleton *to, const sn_limb *arm) {
    bool has_own_collar = arm->collar != SN_NONE &&
                          !sn_hierarchy_contains(&to->tree, arm->collar, sn_joint_map_chest(&to->character->joints));
    return has_own_collar ? arm->collar : arm->upper;
}

static bool choose_nodes(sn_arena *arena, part_kind kind, sn_driven_part *part, sn_error *err) {
    const sn_skeleton *to = &part->plan.to;
    const sn_joint_map *own = &to->character->joints, *theirs = &part->plan.actor->joints;
    int tops[2] = {top_of_arm(to, &own->arms[kind == RIGHT_ARM]), top_of_arm(to, &own->arms[kind != LEFT_ARM])};
    if (kind == HEAD) tops[0] = tops[1] = own->neck.count > 0 ? own->neck.items[0] : own->head;
    if (kind == UPPER_BODY) tops[0] = tops[1] = own->spine.count > 0 ? own->spine.items[0] : SN_NONE;
    bool is_acted = kind == HEAD ? theirs->head != SN_NONE : kind == UPPER_BODY || sn_has_both_arms(theirs);
    if (tops[0] == SN_NONE || tops[1] == SN_NONE || !is_acted)
        return sn_fail(err, SN_ERR_INPUT, "the %s has no joints for the part %s", is_acted ? "character" : "performer",
                       part_names[kind]);
    part->carrier = to->character->anchors[tops[0]];
    part->base = kind == UPPER_BODY ? part->plan.rules[own->hips].copy.source : sn_joint_map_chest(theirs);
    bool *is_member = SN_ARRAY(arena, bool, to->tree.count);
    for (int place = 0; place < to->tree.count; place++) {
        int node = to->tree.order[place], anchor = to->character->anchors[node];
        is_member[node] = node == tops[0] || node == tops[1] || (anchor != SN_NONE && is_member[anchor]);
        if (is_member[node]) SN_PUSH(arena, part->nodes, node);
    }
    return true;
}

static bool cast_part(const director *d, int index, part_kind kind, sn_driven_part *out, sn_error *err) {
    sn_step *step = d->step;
    const options *o = d->o;
    const sn_document *performer = step->host->open(step->host->self, o->performers.items[index], err);
    if (!performer) return false;
    sn_text_list take_name = {o->takes.count > 0 ? &o->takes.items[index] : NULL, o->takes.count > 0};
    sn_int_list takes = {0};
    sn_character actor;
    sn_skeleton to;
    if (!sn_choose_acted_takes(step->arena, performer->scene, take_name, &takes, err) ||
        !sn_step_characterize(step, performer, nth(o->maps, index), &actor, err) ||
        !sn_require_humanoid(&actor, "combine", err) || !recast(d, kind, nth(o->part_maps, index), &to, err))
        return sn_fail_in(err, "with %s", o->performers.items[index]);
    out->take = &performer->scene->takes.items[takes.items[0]];
    out->plan = sn_plan_retarget(step->arena, sn_skeleton_of(step->arena, performer->scene, &actor), to,
                                 d->casting.plan.settings);
    return choose_nodes(step->arena, kind, out, err) || sn_fail_in(err, "with %s", o->performers.items[index]);
}

static json_t *report_part(const sn_driven_part *part, part_kind kind, const char *path) {
    const sn_skeleton *to = &part->plan.to;
    json_t *tops = json_array();
    for (int i = 0, end = 0; i < part->nodes.count; i++) {
        int node = part->nodes.items[i];
        if (to->tree.place[node] < end) continue;
        json_array_append_new(tops, sn_json_text(to->scene->nodes.items[node].name));
        end = to->tree.place[node] + to->tree.size[node];
    }
    return json_pack("{sososssoso}", "file", sn_json_text(path), "take", sn_json_text(part->take->name), "part",
                     part_names[kind], "joints", tops, "offset", sn_json_number(sn_ticks_to_seconds(part->delay)));
}

static bool run(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    director d = {step, o};
    if (!check_counts(o, err) || !sn_step_cast(step, &o->casting, &d.casting, err) ||
        !sn_require_humanoid(d.casting.plan.actor, "combine", err))
        return false;
    d.taken = SN_ARRAY(step->arena, bool, d.casting.plan.to.tree.count);
    json_t *summaries = sn_json_own(step->arena, json_array());
    sn_driven_parts parts = {0};
    for (int i = 0; i < o->performers.count; i++) {
        sn_driven_part part = {0};
        part_kind kind;
        if (!find_kind(step->arena, nth(o->parts, i), &kind, err) ||
            !find_delay(&d, nth(o->offsets, i), &part.delay, err) || !cast_part(&d, i, kind, &part, err))
            return false;
        for (int k = 0; k < part.nodes.count; k++)
            d.taken[part.nodes.items[k]] = true;
        json_array_append_new(summaries, report_part(&part, kind, o->performers.items[i]));
        SN_PUSH(step->arena, parts, part);
    }
    if (!sn_step_retarget(step, &d.casting, parts, err)) return false;
    json_object_set(step->result, "parts", summaries);
    return true;
}

static void describe(const json_t *result, sn_buffer *out) {
    sn_describe_retarget(result, out);
    const json_t *parts = json_object_get(result, "parts");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        const json_t *part = json_array_get(parts, i), *joints = json_object_get(part, "joints");
        sn_buffer_format(out, "%s drives", json_string_value(json_object_get(part, "file")));
        for (size_t k = 0; k < json_array_size(joints); k++)
            sn_buffer_format(out, "%s %s", k ? " and" : "", json_string_value(json_array_get(joints, k)));
        sn_buffer_add_text(out, ".\n");
    }
}

const sn_op sn_combine_op = {
    .name = "combine",
    .summary = "Drive one character with several performers or takes",
    .help =
        "The input gives the body, as in `sinew retarget`, and its timing. Each further performer gives a part, such "
        "as a second pair of arms, which moves on the character's trunk as it did on the performer's own. Before "
        "and after its take, a part holds its first and last pose.",
    .example =
        "sinew combine body.bvh arms.bvh --to four_arms.fbx --offset 12 -o attack.fbx\n"
        "sinew combine shoot.fbx shoot.fbx --take Walk --with-take Wave --part right-arm --to hero.fbx -o greet.fbx",
    .revision = 2,
    .output = SN_OUTPUT_REQUIRED,
    .options = option_list,
    .option_count = SN_COUNT(option_list),
    .options_size = sizeof(options),
    .run = run,
    .describe = describe,
};
