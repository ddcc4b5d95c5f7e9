/* An output with {take} in its path stands for one file for each take. */
#pragma once

#include "base/map.h"
#include "formats/document.h"

#define SN_TAKE_FIELD "{take}"

bool sn_output_is_per_take(const char *output);

/* The path for each of the scene's takes. A name is made safe as part of a file's name on any system, and unlike the
 * others in any letter case. */
const char **sn_take_paths(sn_arena *arena, const char *output, const sn_scene *scene, sn_notes *notes);

/* The notes about the files of several takes, so that one which holds for many is given once. Start it as {arena}. */
typedef struct sn_take_notes {
    sn_arena *arena;
    SN_LIST(struct sn_take_note) list;
    sn_map by_text;
} sn_take_notes;

void sn_take_notes_gather(sn_take_notes *gathered, const char *path, const sn_notes *notes);
void sn_take_notes_tell(const sn_take_notes *gathered, sn_notes *notes);

/* A clone with that take alone. */
sn_document *sn_document_of_take(sn_arena *arena, const sn_document *document, int take);
