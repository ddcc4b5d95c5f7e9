/* The user's terminal, for front ends. A library call never touches it. */
#pragma once

#include "base/buffer.h"
#include "base/list.h"

/* A program's first step, with what main was given. Returns those words as UTF-8. */
sn_text_list sn_terminal_begin(sn_arena *arena, int count, char **words);

typedef enum sn_stream { SN_STANDARD_OUTPUT, SN_STANDARD_ERROR } sn_stream;

/* At once. Unlike stdio's, its UTF-8 also shows on a Windows console. On failure, sn_last_reason says why. */
bool sn_terminal_write(sn_stream stream, sn_bytes text);

/* Whether standard error is a terminal on which a line can be redrawn. */
bool sn_terminal_is_live(void);

/* From here on, Ctrl-C and a request to terminate only make sn_interrupted true. The third one ends the process. */
void sn_catch_interrupts(void);
bool sn_interrupted(void);

/* From here on, writing to a closed pipe or past the limit on a file's size is an error, and does not end the process.
 */
void sn_survive_failed_writes(void);

/* Start one zeroed. */
typedef struct sn_terminal_input {
    char line[128];
    int length;
    bool is_closed;
} sn_terminal_input;

/* The next whole line of standard input without its spaces, or NULL if none has been typed. It never waits. */
const char *sn_terminal_line(sn_terminal_input *input);
