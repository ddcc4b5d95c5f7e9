#include "motion/events/table.h"

#include "base/list.h"
#include "base/number.h"
#include "base/text.h"

#include <string.h>

enum { TIME_DECIMALS = 3, WIDEST_COLUMN = 40 };

static const char *printable_field(sn_arena *arena, const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? sn_text_printable(arena, text) : "-";
}

static const char *seconds_field(sn_arena *arena, const json_t *object, const char *key) {
    sn_buffer text = {.arena = arena};
    sn_buffer_add_fixed(&text, json_number_value(json_object_get(object, key)), TIME_DECIMALS);
    return sn_buffer_text(&text);
}

static void describe_rows(const json_t *events, double start_frame, int width, bool are_deleted, sn_buffer *out) {
    for (size_t i = 0; i < json_array_size(events); i++) {
        const json_t *event = json_array_get(events, i);
        sn_buffer_format(out, "  %6.0f %9s  %-*s  %s", start_frame + json_number_value(json_object_get(event, "frame")),
                         seconds_field(out->arena, event, "time"), width, printable_field(out->arena, event, "name"),
                         printable_field(out->arena, event, "joint"));
        if (json_object_get(event, "duration"))
            sn_buffer_format(out, "  for %s s", seconds_field(out->arena, event, "duration"));
        bool is_manual = json_is_true(json_object_get(event, "manual"));
        sn_buffer_add_text(out, are_deleted ? "  (removed)\n" : is_manual ? "  (manual)\n" : "\n");
    }
}

void sn_describe_events(const json_t *take, sn_buffer *out) {
    const json_t *lists[] = {json_object_get(take, "events"), json_object_get(take, "removed")};
    if (json_array_size(lists[0]) + json_array_size(lists[1]) == 0) return;
    size_t width = strlen("event");
    for (int list = 0; list < SN_COUNT(lists); list++)
        for (size_t i = 0; i < json_array_size(lists[list]); i++)
            width = SN_MAX(width, json_string_length(json_object_get(json_array_get(lists[list], i), "name")));
    width = SN_MIN(width, WIDEST_COLUMN);
    sn_buffer_format(out, "   frame   seconds  %-*s  joint\n", (int)width, "event");
    for (int list = 0; list < SN_COUNT(lists); list++)
        describe_rows(lists[list], json_number_value(json_object_get(take, "start_frame")), (int)width, list == 1, out);
}
