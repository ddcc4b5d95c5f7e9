/* What a world holds. Not for games to include. */
#ifndef SINEW_WORLD_STATE_H
#define SINEW_WORLD_STATE_H

#include "level_data.h"

#define SN_RT_NEVER INT64_MAX

/* A clock's time is worked out from the last moment that it was set, and never summed up from steps. That is why the
 * length of the steps makes no difference. */
typedef struct sn_rt_clock {
    sn_rt_ticks set_at, set_to; /* on the world's clock, and on its own */
    sn_rt_ticks reset_at;       /* by an event */
    sn_rt_ticks due;            /* when its next cue or its end comes */
    sn_rt_ticks time;           /* at the last advance */
    uint32_t next_cue, place;   /* the second in the queue */
    uint8_t state;              /* sn_rt_play_state */
    bool is_held;               /* a timeline that it is nested in is paused */
    bool is_detached;           /* an event has taken it out of step with its parent */
} sn_rt_clock;

typedef struct sn_rt_playback {
    sn_rt_ticks resting_since; /* where its idle clip started */
    sn_rt_ticks posed_for;     /* the time of its matrices; -1 if they need working out anyway */
    sn_rt_model model;
} sn_rt_playback;

typedef struct sn_rt_launch {
    sn_rt_ticks time;
    int32_t entry; /* -1 for a free place */
    float position[3], velocity[3], spin[3];
} sn_rt_launch;

struct sn_rt_world {
    const sn_rt_level *level;
    sn_rt_listener *listener;
    void *user;
    sn_rt_ticks now;
    uint32_t next_launch;
    int active_count, area_count, debris_count;

    sn_rt_clock *clocks;
    uint32_t *queue; /* a heap of all the clocks, by what is due first */
    sn_rt_playback *playbacks;
    bool *is_hidden, *is_enabled; /* for each entry, and each trigger */
    int32_t *power_levels;
    sn_rt_launch *launches;

    struct sn_rt_roster *rosters; /* for each clock */
    int32_t *lasting, *rostered;  /* the entries that can be active, clock after clock; and each clock's that are */
    int32_t *active, *areas;
    int32_t *rider_of;          /* for each entry, or -1 */
    struct sn_rt_mount *mounts; /* for each rider */
    int32_t *riding;            /* each clock's active riders, in the places of its lasting entries */
    sn_rt_matrix *joints, *riders, *spare_joints;
    sn_rt_pose *poses[2];
    sn_rt_body *bodies;
    sn_rt_debris *debris;
};

/* Which entries are active changes only at a cue, so it is kept for each clock. An advance then reads little more
 * than the matrices, which is what lets a large level stay in the processor's cache. */
typedef struct sn_rt_roster {
    uint32_t first, count; /* among the lasting entries */
    uint32_t active_count, rider_count, area_count;
    bool is_current;
} sn_rt_roster;

typedef struct sn_rt_mount {
    sn_rt_matrix offset;
    uint32_t joint;
} sn_rt_mount;

static inline bool sn_rt_clock_runs(const sn_rt_clock *clock) {
    return clock->state == SN_RT_PLAYING && !clock->is_held;
}

/* Its time now, which never passes its end. */
sn_rt_ticks sn_rt_clock_time(const sn_rt_world *world, uint32_t index);

/* Puts everything as the level has it, with nothing playing. */
void sn_rt_clear_world(sn_rt_world *world);
void sn_rt_start_autoplay(sn_rt_world *world, uint32_t index);

/* Sets a clock to a time, and those nested in it to match. Cues at that very time are still to come if it `replays`. */
void sn_rt_seek(sn_rt_world *world, uint32_t index, sn_rt_ticks time, bool replays);
void sn_rt_follow_parent(sn_rt_world *world, uint32_t index, bool replays);

/* After a clock's state or time has changed from outside. */
void sn_rt_find_next_cue(sn_rt_world *world, uint32_t index, bool replays);
void sn_rt_schedule(sn_rt_world *world, uint32_t index);

void sn_rt_run_cues(sn_rt_world *world, sn_rt_ticks until);
void sn_rt_update_poses(sn_rt_world *world);

/* Where an entry is at this very tick, which may lie between two advances. */
sn_rt_matrix sn_rt_transform_now(sn_rt_world *world, const sn_rt_entry_data *entry);

void sn_rt_launch_debris(sn_rt_world *world, uint32_t index, uint32_t serial);
void sn_rt_update_debris(sn_rt_world *world);

static inline float sn_rt_seconds(sn_rt_ticks ticks) {
    return (float)((double)ticks / SN_RT_TICKS_PER_SECOND);
}

static inline float sn_rt_dot(const float a[3], const float b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

#endif
