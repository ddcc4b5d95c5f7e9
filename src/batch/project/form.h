/* The options that a recipe or a script declares: a form in the UI, and flags on the command line. */
#pragma once

#include "op/options.h"

typedef enum sn_field_kind {
    SN_FIELD_CHECKBOX,
    SN_FIELD_LABEL,
    SN_FIELD_LINEEDIT,
    SN_FIELD_NUMBER,
    SN_FIELD_CHOICE,
    SN_FIELD_FILE,
    SN_FIELD_FOLDER,
} sn_field_kind;

typedef struct sn_field {
    sn_field_kind kind;
    const char *name;    /* that steps know it by */
    const char *text;    /* its own, or else that of the label before it */
    const char *cmd_arg; /* that a script is given; or NULL */
    const char *initial; /* as text, and a file's as the declaring file has it; or NULL */
} sn_field;

typedef struct sn_form {
    SN_LIST(sn_field) fields;   /* without the labels */
    SN_LIST(sn_option) options; /* one for each field, named as its flag is, which fills an array of sn_form_slot */
    const json_t *declared;     /* with the labels */
} sn_form;

typedef union sn_form_slot {
    bool flag;
    int choice;
    double number;
    const char *text;
} sn_form_slot;

/* `declared` is the list under "options", or NULL. `folder` is what the defaults of files are relative to. */
bool sn_form_read(sn_arena *arena, const json_t *declared, const char *folder, sn_form *out, sn_error *err);

bool sn_field_is_path(const sn_field *field);

/* Each field's value as text, or NULL where it has none. A checkbox has "true" or "false". */
const char **sn_form_values(sn_arena *arena, const sn_form *form, const sn_form_slot *slots);

/* Adds the words that tell a script the values: a ticked checkbox's cmd_arg, and any other's with its value. */
void sn_form_add_arguments(sn_arena *arena, const sn_form *form, const char *const *values, sn_text_list *words);

/* A list with the labels too, in which every other entry has all its keys and its flag. Returns a new reference. */
json_t *sn_form_to_json(sn_arena *arena, const sn_form *form);
