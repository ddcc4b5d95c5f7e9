/* What terminal.c asks of the system. */
#pragma once

#include "base/terminal.h"

enum { SN_INTERRUPTS_THAT_KILL = 3, SN_INPUT_IS_QUIET = -1, SN_INPUT_IS_CLOSED = -2 };

/* The next byte of standard input, or one of those two. It never waits. */
int sn_terminal_byte(void);
