/* A sequence's cuts as an editor's program holds them: OpenTimelineIO (.otio) or a CMX 3600 EDL (.edl). */
#pragma once

#include "base/buffer.h"
#include "base/notes.h"
#include "math/time.h"

/* Both ends count. */
typedef struct sn_frame_range {
    int64_t first, last;
} sn_frame_range;

typedef struct sn_listed_cut {
    const char *shot;      /* such as "1010"; the clip's name, never NULL */
    const char *camera;    /* NULL if the list names none */
    sn_frame_range source; /* in the shot's own frame numbers */
    sn_frame_range record; /* in the sequence's; as long as the source */
} sn_listed_cut;

typedef struct sn_cut_list {
    const char *name;
    sn_rate rate;
    bool drops;                  /* its timecode is drop-frame */
    SN_LIST(sn_listed_cut) cuts; /* by rising record frames; they never overlap, but may leave gaps */
} sn_cut_list;

/* These pick the format by the path's extension, touch no file, and name the path in their errors.
 * An EDL states no rate, so it is read at `rate`; the list's own is in the result. */
bool sn_cut_list_read(sn_arena *arena, const char *path, sn_bytes text, sn_rate rate, sn_cut_list *out, sn_notes *notes,
                      sn_error *err);
bool sn_cut_list_write(const sn_cut_list *list, const char *path, sn_buffer *out, sn_notes *notes, sn_error *err);
