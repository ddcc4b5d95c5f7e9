/* The program's commands: one for each operation, and a few of its own that are described in the same way. */
#pragma once

#include "op/options.h"

typedef struct sn_call sn_call;

typedef struct sn_command {
    const sn_op *about;  /* for the program's own commands, only the words and the options */
    const char *operand; /* the word that stands for it in help; NULL if it takes none */
    bool operand_optional;
    bool operand_is_name;               /* of a command, so it may be two words */
    const char *const *operand_choices; /* ends with NULL; or NULL */
    sn_option_groups groups;
    bool (*run)(const sn_call *call, sn_error *err);
    /* Adds the flags that depend on the other words, before they are read. May be NULL. */
    bool (*learn_flags)(sn_arena *arena, struct sn_command *command, char *const *words, int count, sn_error *err);
    const struct sn_recipe_source *recipe; /* whose options are then the last group; or NULL */
} sn_command;

struct sn_call {
    sn_arena *arena;
    const sn_command *command;
    const char *operand; /* or NULL */
    sn_arguments arguments;
    sn_text_list words; /* of the whole command line, after the program's name */
    bool is_worker;     /* a batch has started this process, with its own words */
};

typedef SN_LIST(sn_command) sn_command_list;

sn_command_list sn_commands(sn_arena *arena);

/* The shared and personal scripts that can be run. A project file that is wrong gives none. */
sn_command_list sn_script_commands(sn_arena *arena);

/* One of sinew's own, or else a script. The error suggests the nearest name. */
sn_command *sn_command_find(sn_arena *arena, const char *name, sn_error *err);

/* The commands of two words that start with this one, such as `rig build` and `rig bake`. */
sn_command_list sn_command_family(sn_arena *arena, const char *word);

/* A command whose only options are those of `about`. */
sn_command sn_command_of(sn_arena *arena, const sn_op *about, const char *operand,
                         bool (*run)(const sn_call *call, sn_error *err));

/* The first word of a worker's command line. */
#define SN_WORKER_FLAG "--worker"

/* Binds those options. */
bool sn_call_bind(const sn_call *call, void *options, sn_error *err);

/* Each is defined in the file of its name. */
sn_command sn_op_command(sn_arena *arena, const sn_op *op);
sn_command sn_batch_command(sn_arena *arena);
sn_command sn_recipes_command(sn_arena *arena); /* in project_command.c */
sn_command sn_init_command(sn_arena *arena);
sn_command sn_project_command(sn_arena *arena);
sn_command sn_audit_command(sn_arena *arena);
sn_command sn_deliver_command(sn_arena *arena);
sn_command sn_record_command(sn_arena *arena);
sn_command sn_stream_command(sn_arena *arena);
sn_command sn_sync_command(sn_arena *arena);
sn_command sn_ui_command(sn_arena *arena);
sn_command sn_ops_command(sn_arena *arena);
sn_command sn_completion_command(sn_arena *arena);
sn_command sn_help_command(sn_arena *arena);
