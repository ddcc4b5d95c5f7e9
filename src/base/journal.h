/* A file that stays open and grows, so that what was added is there even if the program is killed. */
#pragma once

#include "base/buffer.h"

typedef struct sn_journal sn_journal;

/* Makes it and its folders if need be. It is closed, and unlocked, when the arena is freed or the program dies. */
sn_journal *sn_journal_open(sn_arena *arena, const char *path, sn_error *err);

/* False while another has the lock. A volume that knows no locks gives it to everyone. */
bool sn_journal_try_lock(sn_journal *journal);

bool sn_journal_add(sn_journal *journal, sn_bytes bytes, sn_error *err);
bool sn_journal_empty(sn_journal *journal, sn_error *err);
