/* A test with an empty folder of its own, which is removed afterwards. */
#pragma once

#include "base/arena.h"

typedef struct temporary_folder {
    sn_arena *arena;
    const char *path;
} temporary_folder;

/* A test whose *state is a temporary_folder. */
#define folder_test(function) cmocka_unit_test_setup_teardown(function, open_temporary_folder, close_temporary_folder)

int open_temporary_folder(void **state);
int close_temporary_folder(void **state);

const char *path_inside(const temporary_folder *folder, const char *name);
