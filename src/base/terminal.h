/* The user's terminal, for front ends. A library call never touches it. */
#pragma once

#include <stdbool.h>

/* Whether standard error is a terminal on which a line can be redrawn. */
bool sn_terminal_is_live(void);

/* From here on, Ctrl-C and a request to terminate only make sn_interrupted true. The third one ends the process. */
void sn_catch_interrupts(void);
bool sn_interrupted(void);
