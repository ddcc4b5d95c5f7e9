/* A recipe as it is written, before its options have values. */
#pragma once

#include "batch/project/blanks.h"
#include "batch/project/form.h"
#include "batch/project/shelf.h"

typedef struct sn_recipe_source {
    const char *name; /* as a user gives it */
    sn_origin origin;
    const char *path;   /* NULL for a stock recipe */
    const char *folder; /* that its paths are relative to */
    const char *help;   /* the first line is its summary */
    sn_bytes text;
    const json_t *object;
    sn_form form;
    sn_project project;
    const char *error; /* in a list: why it cannot be used, or NULL */
} sn_recipe_source;

typedef SN_LIST(sn_recipe_source) sn_recipe_sources;

/* `name` is a file, or the name of a shared, personal or stock recipe. Errors name it. */
bool sn_recipe_source_open(sn_arena *arena, const char *name, sn_recipe_source *out, sn_error *err);

/* The same, with the project looked for from `folder`. */
bool sn_recipe_source_open_from(sn_arena *arena, const char *folder, const char *name, sn_recipe_source *out,
                                sn_error *err);

/* The shared, personal and stock recipes, with those that are wrong or whose name is taken. */
sn_recipe_sources sn_recipe_sources_find(sn_arena *arena, const sn_project *project);

/* {project} and its like, and the fields of an output, which stand for themselves. */
sn_blanks sn_recipe_source_blanks(sn_arena *arena, const sn_recipe_source *source);

/* Returns a new reference. */
json_t *sn_recipe_source_to_json(sn_arena *arena, const sn_recipe_source *source);
