/* Lets the name of one of the project's rigs stand for its file. */
#pragma once

#include "cli/command.h"

/* For the options that take a character, and an operation's input. The project is read only if one is no file. */
bool sn_call_name_rigs(sn_call *call, sn_error *err);
