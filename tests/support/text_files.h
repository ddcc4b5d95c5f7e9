/* Small input files, for tests that run jobs. */
#pragma once

#include "support/temporary_folder.h"

/* Two joints, 100 units apart. The root moves 10 units along X in each of three frames at 10 fps. */
extern const char SLIDING_BVH[];

/* Returns the file's path. */
const char *write_text_file(const temporary_folder *folder, const char *name, const char *text);

/* NULL if there is no such file. */
const char *read_text_file(const temporary_folder *folder, const char *name);
