#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/terminal.h"

#include "base/text.h"

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { INTERRUPTS_THAT_KILL = 3 };

/* A signal handler has no argument to carry a context, so the count has to be global. */
static atomic_int interrupts;

static void count_interrupt(int number) {
    if (++interrupts < INTERRUPTS_THAT_KILL) return;
    signal(number, SIG_DFL);
    raise(number);
}

void sn_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = count_interrupt, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

/* Unlike an ignored signal, a handled one is not handed down to other programs. */
static void do_nothing(int number) {
    (void)number;
}

void sn_survive_failed_writes(void) {
    struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(SIGPIPE, &action, NULL);
    sigaction(SIGXFSZ, &action, NULL);
}

bool sn_terminal_is_live(void) {
    return isatty(STDERR_FILENO) && !sn_text_equal(getenv("TERM"), "dumb");
}

bool sn_interrupted(void) {
    return interrupts > 0;
}

const char *sn_terminal_line(sn_terminal_input *input) {
    /* A job in the background that reads the terminal is stopped. */
    if (isatty(STDIN_FILENO) && tcgetpgrp(STDIN_FILENO) != getpgrp()) return NULL;
    for (size_t i = 0; i < sizeof input->line && !input->is_closed; i++) {
        char letter = 0;
        if (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, 0) <= 0) break;
        input->is_closed = read(STDIN_FILENO, &letter, 1) != 1;
        if (letter == '\n') {
            input->line[input->length] = 0;
            input->length = 0;
            return input->line;
        }
        if ((unsigned char)letter > ' ' && input->length + 1 < (int)sizeof input->line)
            input->line[input->length++] = letter;
    }
    return NULL;
}
