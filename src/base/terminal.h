/* The user's terminal, for front ends. A library call never touches it. */
#pragma once

#include <stdbool.h>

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
