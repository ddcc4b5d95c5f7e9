/* Fills an options struct from what a user gave, whether as flags or as the keys of a recipe step. */
#pragma once

#include "op/op.h"

/* Options that fill one struct. */
typedef struct sn_option_group {
    const sn_option *options;
    int count;
} sn_option_group;

typedef SN_LIST(sn_option_group) sn_option_groups;

typedef struct sn_arguments {
    const json_t *values; /* by option name; each is of the option's own type, or text as a user would type it */
    const char *folder;   /* that files are relative to; NULL leaves them as given */
    bool are_flags;       /* errors say --name, not "name" */
} sn_arguments;

/* Sets every field of the group, to its default if it is not given. Values for other options are ignored. */
bool sn_options_bind(sn_arena *arena, sn_option_group group, const sn_arguments *arguments, void *out, sn_error *err);

/* Runs an operation within another's step. Options that `values` lacks have their defaults. */
bool sn_run_op(sn_step *step, const sn_op *op, const json_t *values, sn_error *err);

bool sn_option_is_list(const sn_option *option);

/* The paths that a bound option names: none unless it is a FILE or FILES. `bound` is its group's struct. */
sn_text_list sn_option_files(sn_arena *arena, const sn_option *option, const void *bound);

/* "OTHER" or "FILE..": what stands for a positional option in help and errors. */
const char *sn_option_operand(sn_arena *arena, const sn_option *option);

/* NULL if there is none. */
const sn_option *sn_options_positional(const sn_option_groups *groups);
const sn_option *sn_options_find(const sn_option_groups *groups, const char *name);

sn_text_list sn_options_names(sn_arena *arena, const sn_option_groups *groups);

sn_text_list sn_option_choices(sn_arena *arena, const sn_option *option);

/* "1 to 240" or "1 or more"; NULL if any number will do. */
const char *sn_option_range(sn_arena *arena, const sn_option *option);

/* Reads a default into the JSON that a recipe would hold. Returns a new reference: null if there is none. */
json_t *sn_option_default(sn_arena *arena, const sn_option *option);
