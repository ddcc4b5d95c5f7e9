#include "setpiece/asset/inspection.h"

#include "base/path.h"
#include "base/process.h"
#include "base/spool.h"
#include "base/text.h"
#include "base/unique.h"
#include "base/wildcard.h"
#include "op/counted.h"

#include <stdarg.h>

enum { MOST_SHOWN = 20 };

bool sn_find_fault(sn_inspection *in, sn_rule rule, const char *remedy, const char *format, ...) {
    sn_severity severity = in->rules->severities[rule];
    if (severity == SN_SEVERITY_OFF) return false;
    sn_buffer text = {.arena = in->step->arena};
    va_list arguments;
    va_start(arguments, format);
    sn_buffer_format_list(&text, format, arguments);
    va_end(arguments);
    bool is_mended = in->mends && remedy;
    json_array_append_new(in->findings,
                          json_pack("{ss ss so so sb}", "rule", sn_rule_names[rule], "severity",
                                    sn_severity_names[severity], "text", sn_json_text(sn_buffer_text(&text)), "fix",
                                    sn_json_text(remedy), "fixed", is_mended));
    in->errors += severity == SN_SEVERITY_ERROR && !is_mended;
    in->mendable_errors += severity == SN_SEVERITY_ERROR && !is_mended && remedy;
    return is_mended;
}

static void hold_to_patterns(sn_inspection *in, sn_named named, const char *name) {
    const sn_text_list *patterns = &in->rules->patterns[named];
    for (int i = 0; i < patterns->count; i++)
        if (sn_wildcard_fits(patterns->items[i], name)) return;
    if (patterns->count > 0)
        sn_find_fault(in, SN_RULE_NAMES, NULL, "the %s \"%s\" does not fit %s", sn_named_names[named], name,
                      sn_text_join(in->step->arena, patterns->items, patterns->count, patterns->count));
}

/* A game finds bones and clips by name. */
static void inspect_names(sn_inspection *in) {
    sn_arena *arena = in->step->arena;
    sn_names_in_use joints = {arena}, clips = {arena};
    hold_to_patterns(in, SN_NAMED_ASSET, in->asset);
    for (sn_node *node = in->scene->nodes.items; node && node < in->scene->nodes.items + in->scene->nodes.count;
         node++) {
        if (node->kind != SN_NODE_JOINT) continue;
        const char *unique = sn_claim_name(&joints, *node->name ? node->name : "Joint");
        if (!sn_text_equal(unique, node->name) &&
            sn_find_fault(in, SN_RULE_NAMES, sn_text_format(arena, "names it %s", unique),
                          *node->name ? "two joints are named \"%s\"" : "a joint has no name%s", node->name))
            node->name = unique;
        hold_to_patterns(in, SN_NAMED_JOINT, node->name);
    }
    for (sn_take *take = in->scene->takes.items; take && take < in->scene->takes.items + in->scene->takes.count;
         take++) {
        const char *fit = sn_text_format(arena, SN_ACTION_PREFIX "%s", take->name);
        if (!sn_clip_is_idle(take) && !sn_clip_has_prefix(take, SN_ACTION_PREFIX) &&
            sn_find_fault(in, SN_RULE_CLIP_NAMES, sn_text_format(arena, "names it %s", fit),
                          "the clip \"%s\" is named neither " SN_IDLE_PREFIX "* nor " SN_ACTION_PREFIX "*", take->name))
            take->name = fit;
        const char *unique = sn_claim_name(&clips, take->name);
        if (!sn_text_equal(unique, take->name) &&
            sn_find_fault(in, SN_RULE_NAMES, sn_text_format(arena, "names it %s", unique), "two clips are named \"%s\"",
                          take->name))
            take->name = unique;
        hold_to_patterns(in, SN_NAMED_CLIP, take->name);
    }
}

static void inspect_census(sn_inspection *in, const sn_asset_census *census) {
    const int counts[] = {census->bones,           census->vertices,     census->triangles,
                          census->materials.count, census->bodies.count, census->shapes};
    for (int budget = 0; budget < SN_COUNT(counts); budget++)
        if (counts[budget] > in->rules->budgets[budget])
            sn_find_fault(in, SN_RULE_BUDGETS, NULL, "it has %d %s, and the budget is %d", counts[budget],
                          sn_budget_names[budget], in->rules->budgets[budget]);
    for (int i = 0; i < census->materials.count; i++)
        hold_to_patterns(in, SN_NAMED_MATERIAL, census->materials.items[i]->name);
}

static bool run_program(sn_inspection *in, sn_text_list words, const char *description, sn_error *err) {
    sn_arena *arena = in->step->arena;
    SN_UNSHARE(arena, words);
    const char *name = words.items[0];
    if (sn_path_name(name) == name) words.items[0] = sn_find_executable(arena, name);
    if (!words.items[0]) return sn_fail(err, SN_ERR_INPUT, "the rules' program %s is not on the PATH", name);
    SN_PUSH(arena, words, description);
    SN_PUSH(arena, words, NULL);
    sn_process *process = sn_process_start(arena, words.items, err);
    sn_error verdict;
    if (process && !sn_process_finish(process, &verdict))
        sn_find_fault(in, SN_RULE_PROGRAMS, NULL, "%s", verdict.message);
    return process != NULL;
}

static bool run_programs(sn_inspection *in, sn_error *err) {
    if (in->rules->programs.count == 0 || in->rules->severities[SN_RULE_PROGRAMS] == SN_SEVERITY_OFF) return true;
    sn_buffer text = {.arena = in->step->arena};
    sn_json_write(&text, in->step->result, true);
    sn_spool *file = sn_spool_new(in->step->arena, err);
    if (!file || !sn_spool_add(file, sn_buffer_bytes(&text), err)) return false;
    for (int i = 0; i < in->rules->programs.count; i++)
        if (!run_program(in, in->rules->programs.items[i], sn_spool_path(file), err)) return false;
    return true;
}

static const char *first_error(const json_t *findings) {
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (!json_is_true(json_object_get(finding, "fixed")) &&
            sn_text_equal(json_string_value(json_object_get(finding, "severity")),
                          sn_severity_names[SN_SEVERITY_ERROR]))
            return json_string_value(json_object_get(finding, "text"));
    }
    return "";
}

bool sn_validate_asset(sn_step *step, sn_scene *scene, const char *asset, const sn_asset_rules *rules, bool mends,
                       sn_error *err) {
    sn_inspection in = {step, scene, asset, rules, mends, json_array()};
    json_object_set_new(step->result, "asset", sn_json_text(asset));
    json_object_set_new(step->result, "findings", in.findings);
    inspect_names(&in);
    sn_inspect_skins(&in);
    if (!sn_inspect_bodies(&in, err)) return false;
    sn_asset_census census = sn_asset_census_of(step->arena, scene);
    inspect_census(&in, &census);
    sn_asset_census_to_json(&census, scene, step->result);
    if (!run_programs(&in, err)) return false;
    step->fails_check = in.errors > 0;
    const char *others = in.errors > 1 ? sn_text_format(step->arena, ", and %d more", in.errors - 1) : "";
    const char *offer = in.mendable_errors ? sn_text_format(step->arena, "; --fix mends %d", in.mendable_errors) : "";
    return in.errors == 0 || sn_fail(err, SN_ERR_INPUT, "%s%s%s", first_error(in.findings), others, offer);
}

void sn_describe_validation(const json_t *result, sn_buffer *out) {
    static const char *const counted[] = {"bones", "vertices", "triangles", "bodies", "shapes"};
    static const char *const one[] = {"bone", "vertex", "triangle", "body", "shape"};
    const json_t *findings = json_object_get(result, "findings");
    for (size_t i = 0; i < SN_MIN(json_array_size(findings), MOST_SHOWN); i++) {
        const json_t *finding = json_array_get(findings, i);
        const char *fix = json_string_value(json_object_get(finding, "fix"));
        bool is_fixed = json_is_true(json_object_get(finding, "fixed"));
        const char *line = sn_text_format(
            out->arena, "%s: %s%s%s", is_fixed ? "fixed" : json_string_value(json_object_get(finding, "severity")),
            json_string_value(json_object_get(finding, "text")), fix ? "; --fix " : "", fix ? fix : "");
        sn_buffer_format(out, "%s\n", sn_text_printable(out->arena, line));
    }
    if (json_array_size(findings) > MOST_SHOWN)
        sn_buffer_format(out, "and %zu more, which --json lists\n", json_array_size(findings) - MOST_SHOWN);
    sn_buffer_format(out, "%s:", sn_text_printable(out->arena, json_string_value(json_object_get(result, "asset"))));
    for (int i = 0; i < SN_COUNT(counted); i++)
        sn_buffer_format(
            out, " %s,",
            sn_counted(out->arena, json_integer_value(json_object_get(result, counted[i])), one[i], counted[i]));
    size_t clips = json_array_size(json_object_get(result, "clips"));
    sn_buffer_format(out, " %s\n", sn_counted(out->arena, (long long)clips, "clip", "clips"));
}
