#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): the C library's own switch */

#include "base/terminal_system.h"
#include "base/text.h"

#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A signal handler has no argument to carry a context, so the count has to be global. */
static atomic_int interrupts;

sn_text_list sn_terminal_begin(sn_arena *arena, int count, char **words) {
    (void)arena;
    return (sn_text_list){(const char **)words, count};
}

bool sn_terminal_write(sn_stream stream, sn_bytes text) {
    FILE *out = stream == SN_STANDARD_OUTPUT ? stdout : stderr;
    return text.size == 0 || (fwrite(text.data, 1, text.size, out) == text.size && fflush(out) == 0);
}

static void count_interrupt(int number) {
    if (++interrupts < SN_INTERRUPTS_THAT_KILL) return;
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

int sn_terminal_byte(void) {
    /* A job in the background that reads the terminal is stopped. */
    if (isatty(STDIN_FILENO) && tcgetpgrp(STDIN_FILENO) != getpgrp()) return SN_INPUT_IS_QUIET;
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, 0) <= 0) return SN_INPUT_IS_QUIET;
    uint8_t letter = 0;
    return read(STDIN_FILENO, &letter, 1) == 1 ? letter : SN_INPUT_IS_CLOSED;
}
