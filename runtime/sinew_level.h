/* sinew's runtime, second half: a level's set pieces, as `sinew setpiece build` writes them, and a world that plays
 * them. sinew_clip.h says what holds for all of the runtime; docs/runtime.md is the guide.
 *
 * A level never changes, so any number of worlds and threads may share one. A world belongs to one thread at a time.
 * An index that is out of range is the caller's bug. */
#ifndef SINEW_LEVEL_H
#define SINEW_LEVEL_H

#include "sinew_clip.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sn_rt_level sn_rt_level;
typedef struct sn_rt_world sn_rt_world;

/* Checks the data, and returns it as it lies; or NULL if it is damaged or of a later version. */
const sn_rt_level *sn_rt_level_open(const void *data, size_t size);

typedef enum sn_rt_thing { SN_RT_SETPIECE, SN_RT_TRIGGER, SN_RT_TIMELINE, SN_RT_ENTRY } sn_rt_thing;

int sn_rt_count(const sn_rt_level *level, sn_rt_thing thing);

/* A path, such as "tower/main/dust", stays the same from one build to the next. An index need not. */
const char *sn_rt_path(const sn_rt_level *level, sn_rt_thing thing, int index);
int sn_rt_find(const sn_rt_level *level, sn_rt_thing thing, const char *path); /* or -1 */

enum { SN_RT_REPEATABLE = 1, SN_RT_AI_CAN_TRIGGER = 2, SN_RT_ROUTE_CHANGING = 4, SN_RT_OPENS_SHORTCUT = 8 };

unsigned sn_rt_setpiece_flags(const sn_rt_level *level, int setpiece);

/* From the cube of -1 to 1 to the world. */
const sn_rt_matrix *sn_rt_trigger_box(const sn_rt_level *level, int trigger);

typedef enum sn_rt_entry_kind {
    SN_RT_ANIMATION,
    SN_RT_EMITTER,
    SN_RT_AUDIO,
    SN_RT_AREA,
    SN_RT_DEBRIS,
    SN_RT_GAME_EVENT,
    SN_RT_CUSTOM, /* a kind that the game has declared */
} sn_rt_entry_kind;

sn_rt_entry_kind sn_rt_entry_kind_of(const sn_rt_level *level, int entry);

/* An event's name, a kind's name, or an animation's file. */
const char *sn_rt_entry_type(const sn_rt_level *level, int entry);
int sn_rt_entry_type_id(const sn_rt_level *level, int entry); /* the "id" of its definition, or -1 */

typedef enum sn_rt_param_type { SN_RT_INT, SN_RT_FLOAT, SN_RT_BOOL, SN_RT_STRING, SN_RT_NODE } sn_rt_param_type;

typedef struct sn_rt_param {
    const char *name;
    sn_rt_param_type type;
    int32_t whole;     /* an int, a bool, or a node's index, which is -1 for none */
    float number;      /* a float, or that int */
    const char *text;  /* a string, or a node's path; otherwise "" */
    sn_rt_thing thing; /* what a node is */
} sn_rt_param;

/* In the order of their definition, each with its default if it was not given. */
int sn_rt_param_count(const sn_rt_level *level, int entry);
sn_rt_param sn_rt_param_at(const sn_rt_level *level, int entry, int index);
bool sn_rt_param_named(const sn_rt_level *level, int entry, const char *name, sn_rt_param *out);

/* The next three are for an entry that is an animation. */
const sn_rt_skeleton *sn_rt_animation_skeleton(const sn_rt_level *level, int entry);

/* For sn_rt_palette, and vertices as the asset's rest pose has them, in metres. */
const sn_rt_matrix *sn_rt_animation_inverse_binds(const sn_rt_level *level, int entry);

/* Its bodies are `*first` and those that follow it. Returns their number. */
int sn_rt_animation_bodies(const sn_rt_level *level, int entry, int *first);

typedef enum sn_rt_shape_kind { SN_RT_BOX, SN_RT_SPHERE, SN_RT_CAPSULE, SN_RT_HULL, SN_RT_MESH } sn_rt_shape_kind;

typedef struct sn_rt_shape {
    sn_rt_shape_kind kind;
    float position[3], rotation[4]; /* in its body's frame */
    float size[3];                  /* a box's half sides; a radius; or a radius and half a length along Y */
    const float *points;            /* x, y, z; only a hull or a mesh has any */
    const uint32_t *indices;        /* three for each triangle */
    int point_count, index_count;
} sn_rt_shape;

int sn_rt_body_count(const sn_rt_level *level);
const char *sn_rt_body_name(const sn_rt_level *level, int body);
int sn_rt_shape_count(const sn_rt_level *level, int body);
sn_rt_shape sn_rt_shape_at(const sn_rt_level *level, int body, int index);

/* Playing. */

typedef enum sn_rt_event_kind {
    SN_RT_TRIGGER_FIRED,
    SN_RT_TIMELINE_STARTED,
    SN_RT_TIMELINE_RESUMED,
    SN_RT_TIMELINE_FINISHED,
    SN_RT_ENTRY_BEGAN, /* a game event only begins */
    SN_RT_ENTRY_ENDED,
} sn_rt_event_kind;

/* Events come by time, then by the timelines' order in the level, then by their order on the timeline. */
typedef struct sn_rt_event {
    sn_rt_ticks time; /* on the world's clock; it does not depend on the length of the steps */
    sn_rt_event_kind kind;
    int index; /* of the trigger, timeline or entry */
} sn_rt_event;

/* It may ask about the level, but must not call anything that takes the world. */
typedef void sn_rt_listener(void *user, const sn_rt_event *event);

size_t sn_rt_world_size(const sn_rt_level *level);

/* A world at time 0, or NULL if the memory is too small or not aligned. `listener` may be NULL. It hears at once of
 * the timelines that play by themselves. */
sn_rt_world *sn_rt_world_init(void *memory, size_t size, const sn_rt_level *level, sn_rt_listener *listener,
                              void *user);

/* Plays on, and then works out all poses. The clock stops after 73 days. */
void sn_rt_advance(sn_rt_world *world, sn_rt_ticks ticks);

sn_rt_ticks sn_rt_now(const sn_rt_world *world);

typedef struct sn_rt_actor {
    bool is_ai;
    int power; /* a set piece needs at least its power level */
} sn_rt_actor;

/* Starts or resumes the trigger's set pieces, if it is enabled. With no actor nothing is asked of one. Returns whether
 * any of them moved off. Poses follow at the next advance. */
bool sn_rt_fire(sn_rt_world *world, int trigger, const sn_rt_actor *actor);

/* Fires each trigger that a move enters from outside, however fast. Returns how many moved something off. */
int sn_rt_move_through_triggers(sn_rt_world *world, const float from[3], const float to[3], const sn_rt_actor *actor);

bool sn_rt_trigger_is_enabled(const sn_rt_world *world, int trigger);
int sn_rt_power_level(const sn_rt_world *world, int setpiece);

typedef enum sn_rt_play_state { SN_RT_WAITING, SN_RT_PLAYING, SN_RT_PAUSED, SN_RT_FINISHED } sn_rt_play_state;

sn_rt_play_state sn_rt_timeline_state(const sn_rt_world *world, int timeline);
sn_rt_ticks sn_rt_timeline_time(const sn_rt_world *world, int timeline);

/* What the last advance worked out. Pointers last as long as the world. */

/* The emitters, sounds, areas and custom entries that are under way and not hidden, timeline after timeline. */
const int32_t *sn_rt_active_entries(const sn_rt_world *world, int *count);

/* Where an animation or an active entry is in the world. */
const sn_rt_matrix *sn_rt_entry_transform(const sn_rt_world *world, int entry);

typedef enum sn_rt_model { SN_RT_NO_MODEL, SN_RT_PRE_MODEL, SN_RT_SKINNED_MODEL, SN_RT_POST_MODEL } sn_rt_model;

/* Which of an animation's models to draw. */
sn_rt_model sn_rt_animation_model(const sn_rt_world *world, int entry);

/* Its joints in the world, whichever model is drawn. */
const sn_rt_matrix *sn_rt_animation_joints(const sn_rt_world *world, int entry);

typedef struct sn_rt_body {
    sn_rt_matrix transform;
    float velocity[3], spin[3]; /* of its origin, and in radians a second */
    bool is_enabled;            /* not while its animation is hidden or its bone scaled to nothing */
} sn_rt_body;

const sn_rt_body *sn_rt_bodies(const sn_rt_world *world);

typedef struct sn_rt_debris {
    int32_t entry; /* its cannon */
    float age;     /* seconds */
    float position[3], rotation[4], velocity[3];
} sn_rt_debris;

const sn_rt_debris *sn_rt_live_debris(const sn_rt_world *world, int *count);

typedef struct sn_rt_area_hit {
    int32_t entry;
    float strength;   /* 1 at the middle, by the area's falloff */
    float impulse[3]; /* outwards, in newton seconds; the game applies it once for each area */
} sn_rt_area_hit;

/* The areas whose shock wave has reached the point. Returns their number, which may be above `most`. */
int sn_rt_areas_at(const sn_rt_world *world, const float point[3], sn_rt_area_hit *hits, int most);

/* Saving, for a late joiner or for a new build of the level. The bytes are the same on every machine. */

size_t sn_rt_state_size(const sn_rt_level *level);

/* Returns the number of bytes, or 0 if there is too little room. They need no alignment. */
size_t sn_rt_save(const sn_rt_world *world, void *out, size_t room);

/* With the level that it was saved from, the world goes on exactly as that one does. With another build, everything
 * keeps its place by its path. It sends no events. Returns false, with the world unchanged, if the state is damaged. */
bool sn_rt_restore(sn_rt_world *world, const void *state, size_t size);

#ifdef __cplusplus
}
#endif

#endif
