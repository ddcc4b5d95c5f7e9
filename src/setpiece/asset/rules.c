#include "setpiece/asset/rules.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"

#include <limits.h>

enum { RULES_VERSION = 1 };

const char *const sn_rule_names[] = {"names",      "clip-names",          "budgets",
                                     "influences", "unbound-vertices",    "scaled-bodies",
                                     "bad-hulls",  "bodies-without-bone", "moving-mesh-shapes",
                                     "programs"};
const char *const sn_severity_names[] = {"error", "warning", "off"};
const char *const sn_budget_names[] = {"bones",  "vertices", "triangles",  "materials",
                                       "bodies", "shapes",   "influences", "hull-points"};
const char *const sn_named_names[] = {"asset", "joint", "material", "clip"};

static const sn_asset_rules USUAL = {.severities[SN_RULE_CLIP_NAMES] = SN_SEVERITY_WARNING,
                                     .budgets = {1024, 250000, 250000, 64, 1024, 4096, 4, 255}};

static bool read_words(sn_arena *arena, const json_t *value, sn_text_list *out) {
    if (json_is_string(value)) SN_PUSH(arena, *out, json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!json_is_string(json_array_get(value, i))) return false;
        SN_PUSH(arena, *out, json_string_value(json_array_get(value, i)));
    }
    return out->count > 0;
}

static bool read_severities(sn_arena *arena, const json_t *object, sn_asset_rules *rules, sn_error *err) {
    if (!sn_json_check_keys(arena, object, sn_rule_names, SN_RULE_COUNT, err)) return false;
    for (int rule = 0; rule < SN_RULE_COUNT; rule++) {
        const json_t *value = json_object_get(object, sn_rule_names[rule]);
        int severity = 0;
        while (severity <= SN_SEVERITY_OFF && !sn_text_equal(json_string_value(value), sn_severity_names[severity]))
            severity++;
        if (value && severity > SN_SEVERITY_OFF)
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" must be error, warning or off", sn_rule_names[rule]);
        if (value) rules->severities[rule] = (sn_severity)severity;
    }
    return true;
}

static bool read_budgets(sn_arena *arena, const json_t *object, sn_asset_rules *rules, sn_error *err) {
    if (!sn_json_check_keys(arena, object, sn_budget_names, SN_BUDGET_COUNT, err)) return false;
    for (int budget = 0; budget < SN_BUDGET_COUNT; budget++) {
        const json_t *value = json_object_get(object, sn_budget_names[budget]);
        int least = budget == SN_BUDGET_HULL_POINTS ? 4 : budget == SN_BUDGET_INFLUENCES;
        if (value && (!json_is_integer(value) || json_integer_value(value) < least))
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" must be a whole number, %d or more", sn_budget_names[budget],
                           least);
        if (value) rules->budgets[budget] = (int)SN_MIN(json_integer_value(value), INT_MAX);
    }
    return true;
}

static bool read_patterns(sn_arena *arena, const json_t *object, sn_asset_rules *rules, sn_error *err) {
    if (!sn_json_check_keys(arena, object, sn_named_names, SN_NAMED_COUNT, err)) return false;
    for (int named = 0; named < SN_NAMED_COUNT; named++) {
        const json_t *value = json_object_get(object, sn_named_names[named]);
        if (value && !read_words(arena, value, &rules->patterns[named]))
            return sn_fail(err, SN_ERR_INPUT, "\"%s\" must be a pattern, or a list of them", sn_named_names[named]);
    }
    return true;
}

/* A word that names a file beside the rules stands for that file, and makes it an input of the job. */
static bool read_programs(sn_step *step, const char *path, const json_t *list, sn_asset_rules *rules, sn_error *err) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        sn_text_list words = {0};
        if (!json_is_array(json_array_get(list, i)) || !read_words(step->arena, json_array_get(list, i), &words)) break;
        for (int k = 0; k < words.count; k++) {
            const char *file = sn_file_resolve(
                step->arena, sn_path_join(step->arena, sn_path_folder(step->arena, path), words.items[k]));
            sn_file_info info;
            if (!file || sn_path_is_absolute(words.items[k]) || !sn_file_stat(file, &info) || info.is_folder) continue;
            if (!step->host->read(step->host->self, file, true, &(sn_bytes){0}, err)) return false;
            words.items[k] = file;
        }
        SN_PUSH(step->arena, rules->programs, words);
    }
    return (json_is_array(list) && (size_t)rules->programs.count == json_array_size(list)) ||
           sn_fail(err, SN_ERR_INPUT, "it must list commands, as in [[\"python3\", \"check.py\"]]");
}

static bool parse(sn_step *step, const char *path, sn_bytes text, sn_asset_rules *out, sn_error *err) {
    static const char *const keys[] = {"severity", "budgets", "names", "programs", "version"};
    static bool (*const readers[])(sn_arena *, const json_t *, sn_asset_rules *,
                                   sn_error *) = {read_severities, read_budgets, read_patterns};
    const json_t *object = sn_json_parse(step->arena, text, err);
    if (!object || !sn_json_check_version(object, RULES_VERSION, err) ||
        !sn_json_check_keys(step->arena, object, keys, SN_COUNT(keys), err))
        return false;
    for (int i = 0; i < SN_COUNT(readers); i++)
        if (json_object_get(object, keys[i]) && !readers[i](step->arena, json_object_get(object, keys[i]), out, err))
            return sn_fail_in(err, "\"%s\"", keys[i]);
    const json_t *programs = json_object_get(object, "programs");
    return !programs || read_programs(step, path, programs, out, err) || sn_fail_in(err, "\"programs\"");
}

bool sn_asset_rules_read(sn_step *step, const char *path, sn_asset_rules *out, sn_error *err) {
    sn_bytes text;
    *out = USUAL;
    return !path || (step->host->read(step->host->self, path, true, &text, err) &&
                     (parse(step, path, text, out, err) || sn_fail_in(err, "%s", path)));
}
