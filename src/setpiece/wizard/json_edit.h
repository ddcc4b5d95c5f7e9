/* Changes one member of a JSON text, and leaves every other byte as its author wrote it. */
#pragma once

#include "base/json.h"
#include "base/list.h"

typedef enum sn_json_place {
    /* A new member goes in by its key's order, but never last. It is then one new line that ends in a comma, so no
     * other line changes, and two that meet in a merge can both be kept. */
    SN_JSON_MERGEABLE,
    SN_JSON_LAST,
} sn_json_place;

/* `text` is valid JSON in UTF-8, which may have a BOM. `keys` ends with NULL; in a list a key is an index, and any
 * other word adds an item. Objects that are missing on the way are made. The value takes one line. Returns NULL if the
 * way leads through something that has no members. */
const char *sn_json_text_set(sn_arena *arena, const char *text, const char *const *keys, const json_t *value,
                             sn_json_place place);

/* With a space after each comma and colon. */
void sn_json_write_line(sn_buffer *out, const json_t *value);
