/* An operation is described once, beside its code. Flags, recipe steps, help and reference pages come from here. */
#pragma once

#include "base/json.h"
#include "base/notes.h"

#include <stddef.h>

/* Each names the C type of the field that receives it. */
typedef enum sn_option_type {
    SN_OPTION_FLAG,    /* bool */
    SN_OPTION_INT,     /* int; SN_NONE if not given and without a default */
    SN_OPTION_NUMBER,  /* double; NAN if not given and without a default */
    SN_OPTION_NUMBERS, /* sn_numbers; `1,2.5` as text */
    SN_OPTION_TEXT,    /* const char *, or NULL */
    SN_OPTION_CHOICE,  /* int, the index into `choices`; SN_NONE if not given and without a default */
    SN_OPTION_FILE,    /* const char *, or NULL; a recipe's are made relative to the recipe */
    SN_OPTION_TEXTS,   /* sn_text_list; repeat the flag, or in a recipe give a list or one string */
    SN_OPTION_FILES,   /* sn_text_list, given as TEXTS are; each is treated as a FILE is */
    SN_OPTION_TIME,    /* sn_time: see op/times.h */
    SN_OPTION_RANGE,   /* sn_range, likewise */
} sn_option_type;

typedef struct sn_numbers {
    const double *values;
    int count;
} sn_numbers;

typedef struct sn_option {
    const char *name; /* the flag without its dashes, and the key in a recipe step */
    sn_option_type type;
    bool required;
    bool positional;    /* of one FILE or FILES option: on the command line it takes the words after the input */
    bool may_be_folder; /* of a FILES option whose operation has the host list its paths */
    size_t offset;      /* of its field in the operation's options struct */
    const char *help;
    const char *unit;           /* such as "frames"; for text and files, the word that stands for the value in help */
    const char *initial;        /* the default, as a user would type it, or NULL */
    double least, most;         /* both 0 for any number */
    const char *const *choices; /* ends with NULL */
} sn_option;

/* The scene and the file that it came from: formats/document.h. */
struct sn_document;

/* What the executor does for an operation, which itself opens no file. Every file asked for, found or not, counts
 * as an input of the job. What these return is shared between jobs and outlives the step. */
typedef struct sn_host {
    void *self;
    const struct sn_document *(*open)(void *self, const char *path, sn_error *err);
    /* A missing file is an error if `required`, and otherwise gives NULL data. */
    bool (*read)(void *self, const char *path, bool required, sn_bytes *out, sn_error *err);
    /* `done` runs from 0 to 1 within the step. Fails with SN_ERR_CANCELLED when the user wants to stop. */
    bool (*progress)(void *self, double done, sn_error *err);
    /* Adds the scene files in a folder, in the order of their names and without the job's own input and output. Any
     * other path is added as it is. */
    bool (*list)(void *self, const char *path, sn_text_list *files, sn_error *err);
    /* Reads a file that the one at `owner` names, which must lie in its folder or below, wherever links may point. */
    bool (*read_beside)(void *self, const char *owner, const char *relative_path, sn_bytes *out, sn_error *err);
    /* Adds all the files in a folder, as sn_folder_list does. */
    bool (*list_folder)(void *self, const char *path, bool recursive, sn_text_list *files, sn_error *err);
} sn_host;

/* One of several files that take a product's place. */
typedef struct sn_product_part {
    const char *suffix; /* in place of the product's extension, such as "_frames/0101.png" */
    sn_bytes content;
} sn_product_part;

typedef SN_LIST(sn_product_part) sn_product_parts;

/* One of the files of an operation that `saves_parts`: a scene, or else these bytes. */
typedef struct sn_saved_part {
    const char *path;
    const struct sn_document *document;
    sn_bytes content;
    bool may_replace_input;
} sn_saved_part;

typedef SN_LIST(sn_saved_part) sn_saved_parts;

/* One run of an operation. The executor puts the input's path in front of any error. */
typedef struct sn_step {
    sn_arena *arena; /* lasts for the whole job */
    const sn_host *host;
    sn_notes *notes;
    struct sn_document *document; /* edit its scene, or put another document here */
    json_t *result;               /* an empty object to fill; `--json` prints it */
    sn_bytes product;             /* the file's content, for an operation with a `product_suffix` */
    const char *output;           /* where the job saves, or NULL */
    sn_text_list other_inputs;    /* if the job's input is a folder, its files after the document's */
    const char *rig_input;        /* if the job's input is a rig, its path or stock name; the document is then empty */
    const char *input;            /* the job's, as it was given */
    sn_bytes picture;             /* a PNG of the product, if it has one, which goes beside it */
    bool fails_check;             /* set it when failing over what the result says, so that the result is still shown */
    bool edits_are_kept;          /* by the job's caller, even with no output */
    sn_product_parts product_parts;
    sn_saved_parts parts;
} sn_step;

typedef enum sn_op_output {
    SN_OUTPUT_NONE,     /* it only reports */
    SN_OUTPUT_OPTIONAL, /* it reports, and saves if told where */
    SN_OUTPUT_REQUIRED,
} sn_op_output;

typedef struct sn_op {
    const char *name;
    const char *summary; /* one line */
    const char *help;    /* sentences; a newline parts paragraphs */
    const char *example; /* whole command lines, one on each line */
    int revision;        /* raise it when the same input gives another output, so that batches rebuild */
    sn_op_output output;
    /* Set if it makes a file that is no scene, such as ".png". Run alone, that file is the output; in a recipe it
     * goes beside the output, with this in place of the extension. */
    const char *product_suffix;
    bool tags_events;         /* an events file goes beside the output even if no event was found */
    bool one_take_a_file;     /* several takes need {take} in the output */
    bool input_may_be_folder; /* as a job's first step */
    bool input_may_be_rig;    /* likewise: a rig file, or a stock rig's name */
    bool can_watch; /* it is quick and changes none of its inputs, so it may be run again whenever they change */
    /* Set if it must be a job's first step, sees to `input` itself, and starts with an empty document. It is the word
     * for that input in help. */
    const char *own_input;
    /* Set if it must be a job's last step, and names the files to save itself. It is the help for its output. */
    const char *saves_parts;
    const sn_option *options;
    int option_count;
    size_t options_size;
    bool (*run)(sn_step *step, const void *options, sn_error *err);
    /* Puts the result into words, for a call without `--json`. May be NULL. */
    void (*describe)(const json_t *result, sn_buffer *out);
} sn_op;

/* Whether what it saves is the scene as it leaves it. */
static inline bool sn_op_gives_scene(const sn_op *op) {
    return op->output != SN_OUTPUT_NONE && !op->product_suffix && !op->saves_parts;
}
