/* A studio's own script, run by another program such as Blender or mayapy, as an operation. */
#pragma once

#include "batch/project/form.h"
#include "batch/project/shelf.h"

typedef enum sn_script_kind {
    SN_SCRIPT_EDITS,   /* is given the scene as a file, and writes the scene that goes on */
    SN_SCRIPT_REPORTS, /* is given the scene as a file; what it prints is the result */
    SN_SCRIPT_WRITES,  /* is given a file that sinew does not open, and writes the job's output */
    SN_SCRIPT_ALONE,   /* is given such a file, and sees to the rest itself; what it prints is the job's output */
} sn_script_kind;

typedef struct sn_script {
    sn_op op; /* first, so that a step leads back here */
    sn_script_kind kind;
    sn_origin origin;
    const char *path;
    const char *pythonversion; /* names its program in the project's settings */
    const char *format;        /* the extension of the files that it trades, without the dot */
    sn_form form;
    const char *const *values; /* a recipe's, for that form; NULL if the form is the script's own */
    const char *error;         /* why it cannot be used, or NULL */
} sn_script;

typedef SN_LIST(const sn_script *) sn_script_list;

/* The shared and personal files that have a header, with those whose header is wrong or whose name is taken. */
sn_script_list sn_scripts_find(sn_arena *arena, const sn_project *project);

/* The first of that name, or NULL. */
const sn_script *sn_script_named(const sn_script_list *scripts, const char *name);

/* Reads "pythonversion", "format" and "saves", for a script that is given the scene. */
bool sn_script_read_settings(sn_arena *arena, const json_t *object, sn_script *script, sn_error *err);

/* Returns a new reference. */
json_t *sn_script_to_json(sn_arena *arena, const sn_script *script);
