/* Whether one path lies under another, judged by their text alone. */
#pragma once

/* The rest of `path` after `folder` and a separator, or NULL if it does not begin so. */
const char *sn_path_under(const char *folder, const char *path);
