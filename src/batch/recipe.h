/* A recipe: which files to take, the steps to run on each, and where the results go. */
#pragma once

#include "batch/project/recipe_source.h"
#include "batch/selection.h"
#include "engine/plan.h"

/* What a user chose for one run. Its paths are relative to the working folder. */
typedef struct sn_recipe_choices {
    const json_t *values;  /* of the recipe's options, by their flags' names, as in sn_arguments; or NULL */
    sn_text_list files;    /* if there are any, only these files, folders and patterns are built */
    const char *file_list; /* a text file with more of them, or NULL */
} sn_recipe_choices;

typedef struct sn_recipe {
    const char *path;        /* of its own file; a stock recipe's need not exist, and a delivery has none */
    const char *folder;      /* that its paths are relative to */
    const char *rootdir;     /* joined to that folder; empty for the current one */
    sn_text_list extensions; /* each with its dot */
    sn_selection files;      /* unless it is empty, no other file is a clip */
    sn_selection skipped;
    sn_selection chosen; /* unless it is empty, this run leaves the other clips alone */
    sn_text_list roles;  /* if there are any, only the shots of cutscenes that hold one are taken */
    const char *output;  /* the pattern, relative to that folder */
    sn_plan plan;
    uint64_t fingerprint; /* of everything but files that decides what a clip becomes */
    const char *name;     /* for messages */
    sn_project project;
    sn_vcs_settings vcs;   /* its changelist may be the value of an option --changelist */
    const char *shard;     /* the name of the one that is being run, or NULL */
    bool writes_only_logs; /* its script saves what it likes, and the outputs are what that printed */
    const char *file_list; /* the one that it names itself, or NULL */
} sn_recipe;

/* `name` is a file, or the name of a shared, personal or stock recipe; `choices` may be NULL. Refuses all that can be
 * seen to be wrong without opening a clip. Errors name the recipe. */
bool sn_recipe_load(sn_arena *arena, const char *name, const sn_recipe_choices *choices, sn_recipe *out, sn_error *err);

/* Only its steps, for a caller that names the input and the output itself. `values` is as in sn_recipe_choices. */
bool sn_recipe_plan_for_one(sn_arena *arena, const sn_recipe_source *source, const json_t *values, sn_plan *out,
                            sn_error *err);

/* A path as seen from the recipe's folder, which stays the same wherever the project is run from or moved to. */
const char *sn_recipe_relative(const sn_recipe *recipe, const char *path);
