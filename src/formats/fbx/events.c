#include "formats/fbx/events.h"

#include "base/text.h"
#include "formats/events_json.h"
#include "formats/fbx/ascii_schema.h"
#include "formats/fbx/property.h"
#include "formats/fbx/property_edit.h"

/* Text that is too long for ASCII files goes on in properties with a number. It does so in binary files too, so that
 * they can be converted record for record. */
static const char *piece_name(sn_arena *arena, int piece) {
    return piece == 0 ? SN_EVENTS_KEY : sn_text_format(arena, SN_EVENTS_KEY "_%d", piece + 1);
}

/* Ends between two characters. */
static size_t piece_size(const char *text) {
    size_t size = 0;
    for (size_t spelled = 0; text[size] && (spelled < SN_FBX_LONGEST_BRACED_TEXT || (text[size] & 0xC0) == 0x80);
         size++) {
        const char *spelling = sn_fbx_escaped(text[size]);
        spelled += spelling ? strlen(spelling) : 1;
    }
    return size;
}

const char *sn_fbx_get_events(sn_arena *arena, const sn_fbx_record *stack) {
    const sn_fbx_record *properties = sn_fbx_child(stack, "Properties70");
    sn_map places = sn_fbx_index_children(arena, properties, "P");
    sn_buffer text = {.arena = arena};
    for (int piece = 0;; piece++) {
        int place = sn_map_get_text(&places, piece_name(arena, piece));
        if (place == SN_NONE) return text.size > 0 ? sn_buffer_text(&text) : NULL;
        sn_fbx_value value = sn_fbx_value_at(properties->children.items[place], SN_FBX_FIRST_VALUE);
        sn_buffer_add_text(&text, sn_fbx_copy_text(arena, value));
    }
}

void sn_fbx_set_events(sn_arena *arena, sn_fbx_record *stack, const char *text) {
    sn_fbx_record *properties = sn_fbx_edit_child(arena, stack, "Properties70");
    sn_map places = sn_fbx_index_children(arena, properties, "P");
    for (int piece = 0, place; (place = sn_map_get_text(&places, piece_name(arena, piece))) != SN_NONE; piece++)
        properties->children.items[place] = NULL;
    sn_fbx_close_gaps(properties);
    properties->has_block = true;
    for (int piece = 0; text && *text; piece++) {
        sn_fbx_value value = {'S', .bytes = {(const uint8_t *)text, piece_size(text)}};
        SN_PUSH(arena, properties->children,
                sn_fbx_property_new(arena, piece_name(arena, piece), SN_FBX_USER_STRING, SN_FBX_VALUES(value)));
        text += value.bytes.size;
    }
}
