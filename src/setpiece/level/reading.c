#include "setpiece/level/reading.h"

#include "base/text.h"

#include <stdarg.h>
#include <string.h>

enum { MOST_LISTED = 1000, MOST_SHOWN = 50 };

static const double FARTHEST = 1e7; /* metres, or degrees */

static void add_problem(sn_level *level, int node, bool is_error, const char *format, va_list arguments) {
    level->error_count += is_error;
    if (level->problems.count >= MOST_LISTED && (!is_error || level->error_count > MOST_LISTED)) return;
    sn_buffer text = {.arena = level->step->arena};
    sn_buffer_format_list(&text, format, arguments);
    const sn_level_node *it = node == SN_NONE ? NULL : &level->nodes.items[node];
    SN_PUSH(level->step->arena, level->problems,
            (sn_level_problem){is_error, it ? it->path : "", it ? it->holder : level->path, sn_buffer_text(&text)});
}

void sn_level_error(sn_level *level, int node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_problem(level, node, true, format, arguments);
    va_end(arguments);
}

void sn_level_warning(sn_level *level, int node, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_problem(level, node, false, format, arguments);
    va_end(arguments);
}

double sn_level_number(sn_level *level, int node, const json_t *object, const char *key, double usual, double least,
                       double most) {
    const json_t *value = json_object_get(object, key);
    if (json_is_number(value) && json_number_value(value) >= least && json_number_value(value) <= most)
        return json_number_value(value);
    if (value) sn_level_error(level, node, "\"%s\" must be a number from %g to %g", key, least, most);
    return usual;
}

sn_ticks sn_level_time(sn_level *level, int node, const json_t *object, const char *key, double usual) {
    return sn_seconds_to_ticks(sn_level_number(level, node, object, key, usual, 0, SN_LONGEST_SECONDS));
}

bool sn_level_flag(sn_level *level, int node, const json_t *object, const char *key, bool usual) {
    const json_t *value = json_object_get(object, key);
    if (value && !json_is_boolean(value)) sn_level_error(level, node, "\"%s\" must be true or false", key);
    return json_is_boolean(value) ? json_is_true(value) : usual;
}

const char *sn_level_text(sn_level *level, int node, const json_t *object, const char *key, bool required) {
    const json_t *value = json_object_get(object, key);
    if ((value || required) && !json_is_string(value)) sn_level_error(level, node, "it needs \"%s\" as text", key);
    return json_string_value(value);
}

sn_vec3 sn_level_vector(sn_level *level, int node, const json_t *object, const char *key, double usual) {
    json_t *value = json_object_get(object, key);
    sn_vec3 given;
    if (value && json_unpack(value, "[FFF!]", &given.x, &given.y, &given.z) == 0 && sn_v3_length(given) <= FARTHEST)
        return given;
    if (value) sn_level_error(level, node, "\"%s\" must be three numbers within %g", key, FARTHEST);
    return sn_v3(usual, usual, usual);
}

bool sn_level_check_keys(sn_level *level, int node, const json_t *object, const char *keys) {
    const char *known[32];
    char words[256];
    int count = 0;
    size_t length = SN_MIN(strlen(keys), sizeof words - 1);
    memcpy(words, keys, length);
    words[length] = 0;
    for (char *word = words; word && count < SN_COUNT(known);) {
        known[count++] = word;
        word = strchr(word, ' ');
        if (word) *word++ = 0;
    }
    sn_error cause;
    if (!sn_json_check_keys(level->step->arena, object, known, count, &cause))
        sn_level_error(level, node, "%s", cause.message);
    return json_is_object(object);
}

int sn_level_add_node(sn_level *level, sn_rt_thing thing, int parent, const char *id, const char *holder,
                      const json_t *stated) {
    sn_arena *arena = level->step->arena;
    const sn_level_node *above = parent == SN_NONE ? NULL : &level->nodes.items[parent];
    const char *path = above ? sn_text_format(arena, "%s/%s", above->path, id) : id;
    if (!*id || (stated && strpbrk(id, "/#")) || sn_map_get_text(&level->by_path, path) != SN_NONE) {
        sn_level_error(level, parent, "the id \"%s\" is empty, holds a / or #, or is taken", id);
        return SN_NONE;
    }
    int node = level->nodes.count;
    sn_level_node made = {thing,
                          path,
                          holder,
                          .parent = parent,
                          .end = node + 1,
                          .row = level->counts[thing]++,
                          .stated = stated,
                          .local = sn_affine_identity(),
                          .world = above ? above->world : sn_affine_identity(),
                          .speed = 1,
                          .rate = above ? above->rate : 1,
                          .rides = SN_NONE,
                          .pack = SN_NONE};
    sn_map_put_text(arena, &level->by_path, path, node);
    SN_PUSH(arena, level->nodes, made);
    return node;
}

int sn_level_find(sn_level *level, int node, int scope, const char *path) {
    sn_arena *arena = level->step->arena;
    for (int at = scope;; at = level->nodes.items[at].parent) {
        int found = sn_map_get_text(
            &level->by_path, at == SN_NONE ? path : sn_text_format(arena, "%s/%s", level->nodes.items[at].path, path));
        if (found != SN_NONE) return found;
        if (at == SN_NONE) break;
    }
    sn_level_error(level, node, "nothing here is named \"%s\"", path);
    return SN_NONE;
}

const char *sn_level_kind_name(const sn_level_node *node) {
    static const char *const things[] = {"setpiece", "trigger", "timeline"};
    if (node->thing != SN_RT_ENTRY) return things[node->thing];
    return node->kind == SN_RT_ANIMATION                         ? "animation"
           : node->kind == SN_RT_GAME_EVENT || !node->definition ? "event"
                                                                 : node->definition->name;
}

bool sn_level_require_sound(const sn_level *level, sn_error *err) {
    json_t *list = json_array();
    const sn_level_problem *first = NULL;
    for (int i = 0; i < level->problems.count; i++) {
        const sn_level_problem *it = &level->problems.items[i];
        if (it->is_error && !first) first = it;
        json_array_append_new(list, json_pack("{ss so so so}", "severity", it->is_error ? "error" : "warning", "path",
                                              sn_json_text(it->path), "file", sn_json_text(it->file), "text",
                                              sn_json_text(it->text)));
    }
    json_object_set_new(level->step->result, "status", json_string(first ? "red" : "green"));
    json_object_set_new(level->step->result, "problems", list);
    level->step->fails_check = first != NULL;
    const char *others =
        level->error_count > 1 ? sn_text_format(level->step->arena, ", and %d more", level->error_count - 1) : "";
    return !first || sn_fail(err, SN_ERR_INPUT, "%s%s%s%s", first->path, *first->path ? ": " : "", first->text, others);
}

void sn_describe_level_problems(const json_t *result, sn_buffer *out) {
    const json_t *problems = json_object_get(result, "problems");
    for (size_t i = 0; i < SN_MIN(json_array_size(problems), MOST_SHOWN); i++) {
        const char *severity = "", *path = "", *file = "", *text = "";
        json_unpack(json_array_get(problems, i), "{ss ss ss ss}", "severity", &severity, "path", &path, "file", &file,
                    "text", &text);
        const char *line = sn_text_format(out->arena, "%s: %s%s%s (%s)", severity, path, *path ? ": " : "", text, file);
        sn_buffer_format(out, "%s\n", sn_text_printable(out->arena, line));
    }
    if (json_array_size(problems) > MOST_SHOWN)
        sn_buffer_format(out, "and %zu more, which --json lists\n", json_array_size(problems) - MOST_SHOWN);
}
