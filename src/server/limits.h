/* What the server refuses. docs/ui-server.md lists these for users. */
#pragma once

#include <stddef.h>

#define SN_MAX_REQUEST_SIZE (16 << 20)          /* bytes */
#define SN_MAX_REQUEST_DEPTH 64                 /* nesting of its lists and objects */
#define SN_MAX_ANSWER_SIZE ((size_t)1 << 30)    /* of one mesh, or one run of poses */
#define SN_MAX_OPEN_DOCUMENTS 256               /* at once */
#define SN_MAX_UNDO_STEPS 200                   /* older edits stay, but cannot be taken back */
#define SN_MAX_HISTORY_MEMORY ((size_t)4 << 30) /* held by one document with its edits */
#define SN_MAX_RUNS 64                          /* the oldest that has ended makes room */
#define SN_MAX_RUN_TEXT (64 << 20)              /* bytes kept of a run's output, and of its log */
