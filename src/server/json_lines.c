#include "server/json_lines.h"

#include "setpiece/wizard/json_edit.h"

typedef struct member {
    const char *key; /* NULL in a list */
    const json_t *value;
} member;

typedef SN_LIST(member) member_list;

static member_list members_of(sn_arena *arena, const json_t *container) {
    member_list members = {0};
    for (size_t i = 0; i < json_array_size(container); i++)
        SN_PUSH(arena, members, (member){NULL, json_array_get(container, i)});
    const char *key;
    json_t *value;
    json_object_foreach ((json_t *)container, key, value) {
        SN_PUSH(arena, members, (member){key, value});
    }
    return members;
}

/* It goes by shape and never by length, so that changing a value moves no other line. */
static bool holds_a_collection(sn_arena *arena, const json_t *value) {
    member_list members = members_of(arena, value);
    bool has_only_objects = members.count > 0;
    for (int i = 0; i < members.count; i++) {
        if (holds_a_collection(arena, members.items[i].value)) return true;
        has_only_objects &= json_is_object(members.items[i].value);
    }
    return has_only_objects;
}

static void write_value(sn_buffer *out, sn_arena *scratch, const json_t *value, size_t depth) {
    if (!(depth < 2 && json_object_size(value) > 0) && !holds_a_collection(scratch, value)) {
        sn_json_write_line(out, value);
        return;
    }
    member_list members = members_of(scratch, value);
    sn_buffer_add_text(out, json_is_array(value) ? "[" : "{");
    for (int i = 0; i < members.count; i++) {
        sn_buffer_add_text(out, i ? ",\n" : "\n");
        sn_buffer_repeat(out, ' ', 2 * (depth + 1));
        if (members.items[i].key) {
            sn_json_write(out, sn_json_own(scratch, sn_json_text(members.items[i].key)), false);
            sn_buffer_add_text(out, ": ");
        }
        write_value(out, scratch, members.items[i].value, depth + 1);
    }
    sn_buffer_add_text(out, "\n");
    sn_buffer_repeat(out, ' ', 2 * depth);
    sn_buffer_add_text(out, json_is_array(value) ? "]" : "}");
}

sn_bytes sn_json_in_lines(sn_arena *arena, const json_t *value) {
    sn_buffer text = {.arena = arena};
    sn_arena *scratch = sn_arena_child(arena);
    write_value(&text, scratch, value, 0);
    sn_arena_free(scratch);
    sn_buffer_add_text(&text, "\n");
    return sn_buffer_bytes(&text);
}
