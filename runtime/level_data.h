/* How a level lies in its file. All of it is little-endian, and is used where it lies. Not for games to include. */
#ifndef SINEW_LEVEL_DATA_H
#define SINEW_LEVEL_DATA_H

#include "sinew_level.h"

#define SN_RT_LEVEL_MAGIC "sinewLVL"
#define SN_RT_LONGEST_TIME ((sn_rt_ticks)1 << 46) /* on a timeline: 27 hours */
#define SN_RT_LAST_TICK ((sn_rt_ticks)1 << 52)    /* on the world's clock */
#define SN_RT_ENDLESS (SN_RT_LONGEST_TIME + 1)
#define SN_RT_SHORTEST_LOOP (SN_RT_TICKS_PER_SECOND / 1000) /* on the world's clock */

/* Speeds are fixed-point, so that time stays whole. */
enum { SN_RT_UNIT_SPEED = 1 << 16, SN_RT_SLOWEST = SN_RT_UNIT_SPEED / 256, SN_RT_FASTEST = SN_RT_UNIT_SPEED * 256 };

enum { SN_RT_LEVEL_VERSION = 1, SN_RT_MOST_DEBRIS = 1 << 16, SN_RT_MOST_NESTING = 64, SN_RT_MOST_MATRICES = 1 << 22 };

typedef enum sn_rt_table {
    SN_RT_PIECES, /* the first four are the sn_rt_things */
    SN_RT_TRIGGERS,
    SN_RT_CLOCKS,
    SN_RT_ENTRIES,
    SN_RT_IDS,
    SN_RT_LINKS,
    SN_RT_CUES,
    SN_RT_PARAMS,
    SN_RT_ANIMATIONS,
    SN_RT_STAGES,
    SN_RT_ASSETS,
    SN_RT_CLIPS,
    SN_RT_BINDS,
    SN_RT_BODIES,
    SN_RT_SHAPES,
    SN_RT_POINTS,
    SN_RT_INDICES,
    SN_RT_TEXT,
    SN_RT_BLOBS, /* skeletons and clips */
    SN_RT_TABLE_COUNT
} sn_rt_table;

typedef struct sn_rt_run {
    uint32_t first, count;
} sn_rt_run;

struct sn_rt_level {
    char magic[8];
    uint32_t version, size;
    uint64_t checksum; /* of all that follows it */
    uint32_t debris_pool, matrix_count, most_joints, unused;
    sn_rt_run tables[SN_RT_TABLE_COUNT]; /* `first` is a byte's offset */
};

/* Each of the four things starts with this. */
typedef struct sn_rt_label {
    uint64_t id; /* the hash of its path */
    uint32_t path, flags;
} sn_rt_label;

typedef struct sn_rt_id_data {
    uint64_t id; /* rising */
    uint32_t thing, index;
} sn_rt_id_data;

typedef struct sn_rt_piece_data {
    sn_rt_label label;
    sn_rt_run clocks;
    int32_t power_level, unused;
} sn_rt_piece_data;

enum { SN_RT_STARTS_OFF = 1, SN_RT_LOOPS = 2, SN_RT_AUTOPLAYS = 4, SN_RT_HAS_PRE = 8, SN_RT_HAS_POST = 16 };

typedef struct sn_rt_trigger_data {
    sn_rt_label label;
    sn_rt_run links;
    sn_rt_matrix box, to_box;
} sn_rt_trigger_data;

/* A timeline's instance. Those nested in it follow it. */
typedef struct sn_rt_clock_data {
    sn_rt_label label;
    sn_rt_ticks start, duration; /* the first on its parent's clock */
    uint32_t speed, rate;        /* against its parent's clock, and against the world's */
    int32_t parent;              /* or -1 */
    uint32_t piece, end, unused; /* `end` is the first clock that is not nested in it */
    sn_rt_run cues, entries;     /* the second with those nested in it */
} sn_rt_clock_data;

typedef enum sn_rt_cue_action { SN_RT_START_NESTED, SN_RT_BEGIN, SN_RT_END, SN_RT_LAUNCH, SN_RT_REST } sn_rt_cue_action;

typedef struct sn_rt_cue_data {
    sn_rt_ticks time; /* never falling on one clock */
    uint16_t action, serial;
    uint32_t target; /* a clock to start, and otherwise an entry */
} sn_rt_cue_data;

typedef enum sn_rt_effect {
    SN_RT_NO_EFFECT,
    SN_RT_SHOW,
    SN_RT_HIDE,
    SN_RT_ENABLE_TRIGGER,
    SN_RT_DISABLE_TRIGGER,
    SN_RT_PAUSE,
    SN_RT_RESET_TIMELINE,
    SN_RT_SET_POWER_LEVEL,
    SN_RT_EFFECT_COUNT
} sn_rt_effect;

/* The parameters that the runtime itself reads come first, in these orders. */
enum { SN_RT_RADIUS, SN_RT_FALLOFF, SN_RT_IMPULSE, SN_RT_AREA_PARAMS };
enum {
    SN_RT_COUNT,
    SN_RT_SPEED,
    SN_RT_VARIATION,
    SN_RT_SPREAD,
    SN_RT_LIFETIME,
    SN_RT_BOUNCE,
    SN_RT_FLOOR,
    SN_RT_DEBRIS_PARAMS
};

typedef struct sn_rt_entry_data {
    sn_rt_label label;
    sn_rt_ticks start, stop;
    sn_rt_ticks reset_to; /* for that effect; a float would miss the cues of that very time */
    uint32_t type, kind, clock, effect;
    int32_t animation; /* its own, or the one that it rides on; or -1 */
    uint32_t bone;
    sn_rt_run params;
    sn_rt_matrix transform; /* in the world, or on that bone */
    float reach;            /* a cannon's sideways speed for each unit forwards; an area's scale */
    int32_t type_id;
} sn_rt_entry_data;

typedef struct sn_rt_param_data {
    uint32_t name, type;
    int32_t whole;
    float number;
    uint32_t text, thing;
} sn_rt_param_data;

typedef struct sn_rt_animation_data {
    sn_rt_ticks blend;
    uint32_t entry, asset, speed, first_matrix;
    sn_rt_run stages, bodies;
    uint32_t clock, flags; /* these three repeat its entry's, so that posing reads one table in order */
    sn_rt_matrix transform;
} sn_rt_animation_data;

/* An idle clip, or else a held pose, until `start`; then an action until `stop`. The last stage has no action. */
typedef struct sn_rt_stage_data {
    sn_rt_ticks start, stop;
    int32_t idle, action; /* clips, or -1 */
} sn_rt_stage_data;

typedef struct sn_rt_asset_data {
    sn_rt_run skeleton; /* in the blobs */
    sn_rt_run binds;
} sn_rt_asset_data;

typedef struct sn_rt_clip_data {
    sn_rt_run bytes;
    uint32_t asset;
} sn_rt_clip_data;

typedef struct sn_rt_body_data {
    uint32_t name, bone;
    float unscale; /* takes out the scale that the bone has at rest */
    sn_rt_run shapes;
} sn_rt_body_data;

typedef struct sn_rt_shape_data {
    uint32_t kind;
    float position[3], rotation[4], size[3];
    sn_rt_run points, indices;
} sn_rt_shape_data;

extern const uint32_t sn_rt_row_sizes[SN_RT_TABLE_COUNT];

static inline uint32_t sn_rt_rows(const sn_rt_level *level, sn_rt_table table) {
    return level->tables[table].count;
}

#define SN_RT_TABLE(level, type, table)                                                                                \
    ((const type *)(const void *)((const char *)(level) + (level)->tables[table].first))

static inline const sn_rt_entry_data *sn_rt_entry_row(const sn_rt_level *level, uint32_t entry) {
    return SN_RT_TABLE(level, sn_rt_entry_data, SN_RT_ENTRIES) + entry;
}

static inline const sn_rt_clock_data *sn_rt_clock_row(const sn_rt_level *level, uint32_t clock) {
    return SN_RT_TABLE(level, sn_rt_clock_data, SN_RT_CLOCKS) + clock;
}

static inline const sn_rt_animation_data *sn_rt_animation_row(const sn_rt_level *level, int32_t animation) {
    return SN_RT_TABLE(level, sn_rt_animation_data, SN_RT_ANIMATIONS) + animation;
}

static inline const sn_rt_param_data *sn_rt_params_of(const sn_rt_level *level, const sn_rt_entry_data *entry) {
    return SN_RT_TABLE(level, sn_rt_param_data, SN_RT_PARAMS) + entry->params.first;
}

static inline const sn_rt_label *sn_rt_label_of(const sn_rt_level *level, sn_rt_thing thing, uint32_t index) {
    return (const sn_rt_label *)(const void *)(SN_RT_TABLE(level, char, thing) +
                                               (size_t)index * sn_rt_row_sizes[thing]);
}

static inline const sn_rt_skeleton *sn_rt_asset_skeleton(const sn_rt_level *level, uint32_t asset) {
    uint32_t offset = SN_RT_TABLE(level, sn_rt_asset_data, SN_RT_ASSETS)[asset].skeleton.first;
    return (const sn_rt_skeleton *)(const void *)(SN_RT_TABLE(level, char, SN_RT_BLOBS) + offset);
}

static inline const sn_rt_clip *sn_rt_level_clip(const sn_rt_level *level, int32_t clip) {
    uint32_t offset = SN_RT_TABLE(level, sn_rt_clip_data, SN_RT_CLIPS)[clip].bytes.first;
    return (const sn_rt_clip *)(const void *)(SN_RT_TABLE(level, char, SN_RT_BLOBS) + offset);
}

/* `ticks` is not negative. The product is split so that it cannot overflow. */
static inline sn_rt_ticks sn_rt_at_speed(sn_rt_ticks ticks, uint32_t speed) {
    return (ticks >> 16) * speed + (((ticks & 0xFFFF) * speed) >> 16);
}

/* The fewest ticks that cover that many at a speed. */
static inline sn_rt_ticks sn_rt_time_to_cover(sn_rt_ticks ticks, uint32_t speed) {
    return (ticks * SN_RT_UNIT_SPEED + speed - 1) / speed;
}

uint64_t sn_rt_hash_bytes(const void *data, size_t size);

/* The index of the thing with that id, or -1. */
int sn_rt_find_id(const sn_rt_level *level, sn_rt_thing thing, uint64_t id);

#endif
