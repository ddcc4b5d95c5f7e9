/* A document ties a scene to the file that it came from, so that saving loses nothing that was not edited. */
#pragma once

#include "formats/format.h"

/* What was worked out about a document that never changes, kept for the jobs that open it later. */
typedef struct sn_findings {
    sn_arena *arena;                      /* lasts as long as the document */
    const sn_scene *scene;                /* what it holds for: a copy of the document may have another */
    const struct sn_character *character; /* as found without corrections; or NULL */
    sn_notes character_notes;
} sn_findings;

typedef struct sn_document {
    const char *path;        /* NULL for a scene that came from no file */
    const sn_format *format; /* likewise */
    sn_source source;
    sn_scene *scene;       /* the one to edit */
    sn_findings *findings; /* NULL unless it is kept between jobs */
} sn_document;

/* These say what the file's numbers mean, in place of what it states or sinew would infer. */
typedef struct sn_read_options {
    double metres_per_unit; /* or NAN */
    sn_up up;
} sn_read_options;

sn_read_options sn_read_defaults(void);
sn_write_options sn_write_defaults(void);

/* Picks the format by content. `bytes` and `neighbours` are as in sn_reading. Errors and notes name the path. */
sn_document *sn_document_parse(sn_arena *arena, const char *path, sn_bytes bytes, sn_neighbours neighbours,
                               const sn_read_options *options, sn_notes *notes, sn_error *err);

/* A document for a scene that came from no file. */
sn_document *sn_document_wrap(sn_arena *arena, sn_scene *scene);

/* Shares the source and clones the scene. */
sn_document *sn_document_clone(sn_arena *arena, const sn_document *document);

/* Whether the extension is that of a format that can hold takes. */
bool sn_path_may_hold_takes(const char *path);

/* The format that a path's extension asks for. The error lists those that can be written. */
const sn_format *sn_format_for_output(const char *path, sn_error *err);

/* Adds the files that saving to `path` would write. Errors name the path. */
bool sn_document_encode(sn_arena *arena, const sn_document *document, const char *path, const sn_write_options *options,
                        sn_notes *notes, sn_file_list *files, sn_error *err);
