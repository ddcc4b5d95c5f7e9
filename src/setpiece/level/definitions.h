/* The events and the kinds of entry that a timeline may hold, with their typed parameters: sinew's own, and those of a
 * game's XML file. */
#pragma once

#include "base/json.h"
#include "base/list.h"
#include "runtime/level_data.h"

typedef struct sn_param_definition {
    const char *name, *display_name;
    sn_rt_param_type type;
    double least, most;
    const json_t *initial; /* NULL if it must be given */
    sn_text_list filters;  /* the kinds that a node may be, in lower case; none for any */
} sn_param_definition;

typedef struct sn_definition {
    const char *name;
    sn_rt_entry_kind kind;
    sn_rt_effect effect;
    int id; /* the game's own number, or -1 */
    SN_LIST(sn_param_definition) params;
} sn_definition;

typedef SN_LIST(sn_definition) sn_definitions;

extern const char sn_embedded_built_in_xml[];
extern const char *const sn_param_type_names[]; /* "int" and so on */

sn_definitions sn_built_in_definitions(sn_arena *arena);

/* One that is there already gains the file's parameters, and takes its ranges and defaults. Errors give the line. */
bool sn_definitions_add(sn_arena *arena, sn_definitions *all, sn_bytes xml, sn_error *err);

const sn_definition *sn_find_definition(const sn_definitions *all, bool is_event, const char *name); /* or NULL */
sn_text_list sn_definition_names(sn_arena *arena, const sn_definitions *all, bool of_events);

/* {"events": [..], "entries": [..]}, as a new reference. */
json_t *sn_definitions_to_json(const sn_definitions *all);
