/* Reads the words that follow a command. */
#pragma once

#include "cli/command.h"

/* Whether `--help` or `-h` is among them. */
bool sn_flags_ask_for_help(char *const *words, int count);

/* The option that `--name` or `-o` stands for, or NULL. */
const sn_option *sn_flags_find(const sn_command *command, const char *flag);

/* Takes `--name value`, `--name=value`, `--name` and `--no-name` for a switch, `-o` for `--output`, and `--` before an
 * operand that starts with a dash. Values stay text; binding checks them. */
bool sn_flags_parse(sn_arena *arena, const sn_command *command, char *const *words, int count, sn_call *out,
                    sn_error *err);
