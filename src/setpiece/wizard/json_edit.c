#include "setpiece/wizard/json_edit.h"

#include "base/text.h"

#include <string.h>

#define SPACES " \t\r\n"

typedef struct member {
    const char *key;
    const char *start, *value, *end;
} member;

typedef SN_LIST(member) member_list;

static void write_key(sn_buffer *out, const char *key) {
    sn_json_write(out, sn_json_own(out->arena, sn_json_text(key)), false);
    sn_buffer_add_text(out, ": ");
}

void sn_json_write_line(sn_buffer *out, const json_t *value) {
    if (!json_is_array(value) && !json_is_object(value)) {
        sn_json_write(out, value, false);
        return;
    }
    size_t index;
    const char *key;
    json_t *item;
    sn_buffer_add_text(out, json_is_array(value) ? "[" : "{");
    json_array_foreach (value, index, item) {
        sn_buffer_add_text(out, index ? ", " : "");
        sn_json_write_line(out, item);
    }
    json_object_foreach ((json_t *)value, key, item) {
        sn_buffer_add_text(out, index++ ? ", " : "");
        write_key(out, key);
        sn_json_write_line(out, item);
    }
    sn_buffer_add_text(out, json_is_array(value) ? "]" : "}");
}

static const char *skip_string(const char *at) {
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

static const char *skip_value(const char *at) {
    if (!strchr("\"[{", *at)) return at + strcspn(at, ",]}" SPACES);
    int depth = 0;
    do {
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
        at = *at == '"' ? skip_string(at) : at + 1;
    } while (depth > 0);
    return at;
}

static member_list members_of(sn_arena *arena, const char *container) {
    member_list members = {0};
    for (const char *at = container + 1; !strchr("]}", *(at += strspn(at, "," SPACES)));) {
        member it = {sn_text_format(arena, "%d", members.count), at, at};
        if (*container == '{') {
            const char *end = skip_string(at);
            it.key = json_string_value(sn_json_own(arena, json_loadb(at, (size_t)(end - at), JSON_DECODE_ANY, NULL)));
            it.value = end + strspn(end, ":" SPACES);
        }
        at = it.end = skip_value(it.value);
        SN_PUSH(arena, members, it);
    }
    return members;
}

static const char *line_start(const char *text, const char *at) {
    while (at > text && at[-1] != '\n')
        at--;
    return at;
}

static const char *indent_of(sn_arena *arena, const char *line) {
    return sn_text_copy(arena, line, strspn(line, " \t"));
}

static const char *new_line_at(sn_arena *arena, const char *text, const char *at) {
    return sn_text_format(arena, "%s%s", strstr(text, "\r\n") ? "\r\n" : "\n", indent_of(arena, line_start(text, at)));
}

/* What stands between a member and one in front of it: a line of its own only if it has one. */
static const char *separator_at(sn_arena *arena, const char *text, const char *at) {
    const char *line = line_start(text, at);
    return line + strspn(line, " \t") == at ? sn_text_format(arena, ",%s", new_line_at(arena, text, at)) : ", ";
}

static const char *indent_step(sn_arena *arena, const char *text) {
    for (const char *end = strchr(text, '\n'); end; end = strchr(end + 1, '\n'))
        if (end[1] == ' ' || end[1] == '\t') return indent_of(arena, end + 1);
    return "  ";
}

static const char *splice(sn_arena *arena, const char *text, const char *from, const char *to, const char *words) {
    return sn_text_format(arena, "%.*s%s%s", (int)(from - text), text, words, to);
}

static const char *insert(sn_arena *arena, const char *text, const char *container, member_list members,
                          const char *key, const char *value, sn_json_place place) {
    sn_buffer named = {.arena = arena};
    if (*container == '{') write_key(&named, key);
    const char *words = sn_text_format(arena, "%s%s", sn_buffer_text(&named), value);
    if (members.count == 0) {
        const char *line = new_line_at(arena, text, container);
        if (*container == '{') words = sn_text_format(arena, "%s%s%s%s", line, indent_step(arena, text), words, line);
        return splice(arena, text, container + 1, skip_value(container) - 1, words);
    }
    const member *beside = place == SN_JSON_LAST || *container == '[' ? SN_LAST(members) : members.items;
    while (beside < SN_LAST(members) && strcmp(beside->key, key) < 0)
        beside++;
    const char *separator = separator_at(arena, text, beside->start);
    if (place == SN_JSON_LAST)
        return splice(arena, text, beside->end, beside->end, sn_text_format(arena, "%s%s", separator, words));
    return splice(arena, text, beside->start, beside->start, sn_text_format(arena, "%s%s", words, separator));
}

const char *sn_json_text_set(sn_arena *arena, const char *text, const char *const *keys, const json_t *value,
                             sn_json_place place) {
    sn_buffer line = {.arena = arena};
    sn_json_write_line(&line, value);
    const char *container = text + strcspn(text, "[{");
    for (const char *const *key = keys; *container == '{' || *container == '['; key++) {
        member_list members = members_of(arena, container);
        int found = 0;
        while (found < members.count && !sn_text_equal(members.items[found].key, *key))
            found++;
        if (found == members.count) {
            if (!key[1]) return insert(arena, text, container, members, *key, sn_buffer_text(&line), place);
            if (*container == '[') return NULL;
            return sn_json_text_set(arena, insert(arena, text, container, members, *key, "{}", place), keys, value,
                                    place);
        }
        container = members.items[found].value;
        if (!key[1]) return splice(arena, text, container, members.items[found].end, sn_buffer_text(&line));
    }
    return NULL;
}
