/* A temporary folder with files in it, for tests that run jobs. */
#pragma once

#include "base/file.h"

/* Two joints, 100 units apart. The root moves 10 units along X in each of three frames at 10 fps. */
extern const char SLIDING_BVH[];

typedef struct workspace {
    sn_arena *arena;
    const char *folder;
} workspace;

/* The folder goes with the arena. */
workspace workspace_new(sn_arena *arena);

const char *workspace_path(const workspace *space, const char *name);

/* Returns the file's path. */
const char *workspace_write(const workspace *space, const char *name, const char *text);

/* NULL if there is no such file. */
const char *workspace_read(const workspace *space, const char *name);
