/* Characterizes a document for an operation, with the corrections that its user keeps in a character file. */
#pragma once

#include "character/character.h"
#include "formats/document.h"
#include "op/op.h"

#define SN_CHARACTER_SUFFIX ".character.json"

/* With no `map_path`, it takes the character file beside the document, if there is one. */
bool sn_step_characterize(sn_step *step, const sn_document *document, const char *map_path, sn_character *out,
                          sn_error *err);

typedef struct sn_map_choice {
    const char *map_path;  /* as above */
    const char *pose_path; /* the file to take the neutral pose from, or NULL */
    sn_text_list roles;    /* ROLE=JOINT, over what the character file says */
} sn_map_choice;

bool sn_step_characterize_as(sn_step *step, const sn_document *document, const sn_map_choice *choice, sn_character *out,
                             sn_error *err);

/* For tools that also work on what is no body: `*out` is then NULL. A character file that does not fit still fails. */
bool sn_step_find_character(sn_step *step, const char *map_path, const sn_character **out, sn_error *err);

/* The entry for `--map` in a list of options. */
#define SN_MAP_OPTION(options_type, field)                                                                             \
    {                                                                                                                  \
        .name = "map", .type = SN_OPTION_FILE, .offset = offsetof(options_type, field), .unit = "FILE",                \
        .help = "A character file for the clip's skeleton, in place of the one beside it."                             \
    }
