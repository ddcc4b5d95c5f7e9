#include "motion/retarget/report.h"

#include "base/number.h"
#include "base/text.h"
#include "motion/retarget/travel.h"

enum { MOST_LISTED = 6 };

static json_t *millimetres(double metres) {
    return sn_json_number(round(metres * 1e4) / 10);
}

json_t *sn_report_take(const sn_scene *scene, const sn_take *take, const sn_retarget_report *report) {
    json_int_t frames = llround(sn_ticks_to_frames(scene->rate, take->stop - take->start)) + 1;
    double first = sn_shown_frame(scene->rate, take->start);
    json_t *grips = json_array();
    for (int i = 0; i < report->grips.count; i++) {
        const double ends[] = {first + report->grips.items[i].first, first + report->grips.items[i].last};
        json_array_append_new(grips, sn_json_numbers(ends, SN_COUNT(ends)));
    }
    return json_pack("{sosIsosbsbsosososo}", "name", sn_json_text(take->name), "frames", frames, "fps",
                     sn_json_number(sn_rate_fps(scene->rate)), "loop", report->is_loop, "in_place", report->is_in_place,
                     "foot_slide_mm", millimetres(report->slide), "input_foot_slide_mm",
                     millimetres(report->input_slide), "ground_penetration_mm", millimetres(report->penetration),
                     "grips", grips);
}

static json_t *report_extras(const sn_retarget_plan *plan) {
    static const char *const modes[] = {[SN_EXTRA_ROTATION] = "rotation",
                                        [SN_EXTRA_PARENT] = "parent",
                                        [SN_EXTRA_RIGID] = "rigid",
                                        [SN_EXTRA_FOLLOW] = "follow",
                                        [SN_EXTRA_NAMESAKE] = "namesake"};
    const sn_node *own = plan->to.scene->nodes.items, *theirs = plan->from.scene->nodes.items;
    json_t *extras = json_array();
    for (int place = 0; place < plan->to.tree.count; place++) {
        int node = plan->to.tree.order[place];
        const sn_extra_rule *rule = plan->rules[node].extra;
        if (!rule) continue;
        json_t *drivers = json_array();
        if (rule->kind == SN_EXTRA_FOLLOW) json_array_append_new(drivers, sn_json_text(own[rule->own_base].name));
        if (rule->kind == SN_EXTRA_ROTATION)
            json_array_append_new(drivers, sn_json_text(theirs[rule->copy.next_source].name));
        for (int i = 0; i < rule->sources.count; i++)
            json_array_append_new(drivers, sn_json_text(theirs[rule->sources.items[i]].name));
        json_array_append_new(extras, json_pack("{sossso}", "joint", sn_json_text(own[node].name), "mode",
                                                modes[rule->kind], "drivers", drivers));
    }
    return extras;
}

void sn_report_plan(json_t *result, const sn_retarget_plan *plan, const char *from_pose) {
    sn_travel travel = sn_travel_of(plan);
    int traveller = travel == SN_TRAVEL_ON_HIPS ? plan->character->joints.hips : plan->to.root;
    json_object_set_new(result, "from_reference", sn_json_text(sn_reference_name(plan->actor->reference)));
    json_object_set_new(result, "to_reference", sn_json_text(sn_reference_name(plan->character->reference)));
    json_object_set_new(result, "from_pose", sn_json_text(from_pose));
    json_object_set_new(result, "to_pose", sn_json_text(plan->settings->to_pose));
    json_object_set_new(result, "settings", sn_json_text(plan->settings->path));
    json_object_set_new(result, "scale", sn_json_number(plan->character->leg_length / plan->actor->leg_length));
    json_object_set_new(result, "grip_scale", sn_json_number(plan->grip_scale));
    json_object_set_new(result, "root_motion", sn_json_text(sn_travel_choices[travel]));
    json_object_set_new(result, "root_motion_joint", sn_json_text(plan->to.scene->nodes.items[traveller].name));
    json_object_set_new(result, "extras", report_extras(plan));
}

static const char *text_of(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static void describe_take(const json_t *take, sn_buffer *out) {
    sn_buffer_format(out, "%s: %lld frames%s%s, foot slide ", text_of(take, "name"),
                     (long long)json_integer_value(json_object_get(take, "frames")),
                     json_is_true(json_object_get(take, "loop")) ? ", a loop" : "",
                     json_is_true(json_object_get(take, "in_place")) ? ", in place" : "");
    sn_buffer_add_fixed(out, json_number_value(json_object_get(take, "foot_slide_mm")), 1);
    sn_buffer_add_text(out, " mm (");
    sn_buffer_add_fixed(out, json_number_value(json_object_get(take, "input_foot_slide_mm")), 1);
    sn_buffer_add_text(out, " in the input), ground penetration ");
    sn_buffer_add_fixed(out, json_number_value(json_object_get(take, "ground_penetration_mm")), 1);
    sn_buffer_add_text(out, " mm");
    const json_t *grips = json_object_get(take, "grips");
    for (size_t i = 0; i < SN_MIN(json_array_size(grips), MOST_LISTED); i++) {
        sn_buffer_add_text(out, i == 0 ? ", two-handed grip at " : " and ");
        sn_buffer_add_double(out, json_number_value(json_array_get(json_array_get(grips, i), 0)));
        sn_buffer_add_text(out, "..");
        sn_buffer_add_double(out, json_number_value(json_array_get(json_array_get(grips, i), 1)));
    }
    if (json_array_size(grips) > MOST_LISTED)
        sn_buffer_format(out, " and %zu more", json_array_size(grips) - MOST_LISTED);
    sn_buffer_add_text(out, "\n");
}

static const char *pose_in_words(sn_arena *arena, const char *owner, const char *reference, const char *path) {
    if (path) return sn_text_format(arena, "%s for the %s", path, owner);
    if (sn_text_equal(reference, sn_reference_name(SN_REFERENCE_MOTION)))
        return sn_text_format(arena, "one built from the %s's motion", owner);
    bool is_humanik = sn_text_equal(reference, sn_reference_name(SN_REFERENCE_HUMANIK));
    return sn_text_format(arena, "the %s's %s pose", owner, is_humanik ? "HumanIK" : reference);
}

void sn_describe_retarget(const json_t *result, sn_buffer *out) {
    const json_t *takes = json_object_get(result, "takes"), *extras = json_object_get(result, "extras");
    for (size_t i = 0; i < json_array_size(takes); i++)
        describe_take(json_array_get(takes, i), out);
    const char *traveller = text_of(result, "root_motion_joint");
    sn_buffer_format(
        out, "Reference poses: %s, and %s.\nTravel is on %s.\n",
        pose_in_words(out->arena, "input", text_of(result, "from_reference"), text_of(result, "from_pose")),
        pose_in_words(out->arena, "character", text_of(result, "to_reference"), text_of(result, "to_pose")),
        *traveller ? traveller : "a joint that has no name");
    sn_text_list names = {0};
    for (size_t i = 0; i < json_array_size(extras); i++)
        SN_PUSH(out->arena, names, text_of(json_array_get(extras, i), "joint"));
    if (names.count > 0)
        sn_buffer_format(out, "Extra joints: %s.\n", sn_text_join(out->arena, names.items, names.count, MOST_LISTED));
    if (text_of(result, "settings")) sn_buffer_format(out, "Settings: %s\n", text_of(result, "settings"));
}
