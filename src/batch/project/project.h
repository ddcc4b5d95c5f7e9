/* A team's set-up: sinew.json at the top of a project, and the user's own folder. docs/project.md describes both. */
#pragma once

#include "batch/vcs/settings.h"
#include "op/op.h"

#define SN_PROJECT_FILE "sinew.json"

typedef struct sn_project_rig {
    const char *group, *name, *path;
} sn_project_rig;

typedef enum sn_naming { SN_NAMING_CLIP, SN_NAMING_TAKE, SN_NAMING_DELIVERY, SN_NAMING_COUNT } sn_naming;

enum { SN_PROJECT_VERSION = 1 };

extern const char *const sn_naming_keys[SN_NAMING_COUNT];
extern const char *const sn_usual_naming[SN_NAMING_COUNT];

/* Its paths can be opened as they are. */
typedef struct sn_project {
    const char *path;   /* NULL if there is no project file, and then the rest has its defaults */
    const char *folder; /* empty for the working folder, which also stands in where there is no project */
    SN_LIST(sn_project_rig) rigs;
    sn_text_list recipe_folders, script_folders; /* the shared ones; they need not exist */
    const char *personal_folder;                 /* holds recipes/, scripts/ and settings.json; or NULL */
    const char *naming[SN_NAMING_COUNT];
    const char *engine;     /* one of sn_target_names, or NULL */
    bool syncs;             /* the shared folders are brought up to date when the UI starts */
    const json_t *programs; /* by lower-case name, the words that start it; the user's own overrule */
    sn_vcs_settings vcs;
    const json_t *slurm; /* an object that its user checks and binds; NULL if absent */
} sn_project;

/* Looks in `folder` and above it, and then likewise from the working folder. To find none is no failure; a file that is
 * wrong, or that needs a newer sinew, is. */
bool sn_project_find(sn_arena *arena, const char *folder, sn_project *out, sn_error *err);

/* Fills what the settings leave open from the project that `output` lies in, if there is one. */
bool sn_project_vcs_of(sn_arena *arena, const char *output, sn_vcs_settings *settings, sn_error *err);

/* The file of the rig that is called NAME or GROUP/NAME, in any letter case. `*path` is NULL if there is none. Fails if
 * two groups have the name. */
bool sn_project_rig_path(sn_arena *arena, const sn_project *project, const char *name, const char **path,
                         sn_error *err);

bool sn_option_is_character(const sn_option *option);

/* `*path` is what a user gave for a character. If it is no file and looks like a name, it becomes that rig's file. */
bool sn_project_character(sn_arena *arena, const sn_project *project, const char *folder, const char **path,
                          sn_error *err);

/* Does that to each of a step's options that takes a character. */
bool sn_project_name_characters(sn_arena *arena, const sn_project *project, const char *folder, const sn_op *op,
                                json_t *step, sn_error *err);

/* Its settings and its rigs. The arena owns the value. */
json_t *sn_project_to_json(sn_arena *arena, const sn_project *project);
