/* What one playblast shows. */
#pragma once

#include "render/framing.h"
#include "render/playblast/lens.h"

enum { SN_MOST_VERSIONS = 2 };

/* From its start until the next one's. */
typedef struct sn_screened_shot {
    const char *name;
    int64_t first;     /* the frame of the take where it starts */
    int64_t own_first; /* that frame's number in the shot's own file */
} sn_screened_shot;

/* One take of one file. */
typedef struct sn_version {
    const char *title;
    sn_subject subject;
    int camera;      /* the node to look through; SN_NONE for the take's cuts or, without any, to follow the action */
    bool follows;    /* even if there are cuts */
    sn_ticks offset; /* from the first version's clock to its own */
    SN_LIST(sn_screened_shot) shots;
} sn_version;

typedef enum sn_pairing_layout { SN_SIDE_BY_SIDE, SN_GHOSTED } sn_pairing_layout;

typedef struct sn_screening {
    sn_version versions[SN_MOST_VERSIONS];
    int version_count;
    sn_pairing_layout layout;
    sn_rate rate;
    int64_t first_frame; /* on the first version's clock */
    int frame_count;
    sn_picture_size size; /* of one version's picture */
    sn_angle angle;       /* of a camera that follows */
    double floor_height;
    bool burns_in, drops_frames;
    const char *comment; /* may be NULL */
} sn_screening;

/* Where a version is at one of the screening's frames. One that is shorter than the first holds its last pose. */
static inline sn_ticks sn_screening_time(const sn_screening *screening, int version, int frame) {
    const sn_version *v = &screening->versions[version];
    sn_ticks time = sn_frame_to_ticks(screening->rate, screening->first_frame + frame) + v->offset;
    return version == 0 ? time : SN_MIN(time, v->subject.figure.take->stop);
}

static inline int sn_screening_pane_count(const sn_screening *screening) {
    return screening->layout == SN_SIDE_BY_SIDE ? screening->version_count : 1;
}
