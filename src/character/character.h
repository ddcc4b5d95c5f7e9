/* A body found in a scene: which joint plays which role, and how it stands. */
#pragma once

#include "base/json.h"
#include "base/notes.h"
#include "scene/scene.h"

/* An animal is whatever does not stand upright on two legs: a dog, a spider or a bird. */
typedef enum sn_body { SN_HUMANOID, SN_ANIMAL } sn_body;

typedef enum sn_side { SN_LEFT, SN_RIGHT } sn_side;

enum { SN_FINGER_COUNT = 5 }; /* thumb, index, middle, ring, little */

/* Joints are node indices, or SN_NONE where the skeleton has none. */
typedef struct sn_limb {
    int collar;             /* or an animal's scapula, or the pelvis bone of its leg */
    int upper, middle, end; /* upper arm, forearm, hand; thigh, shin, foot */
    int hock;               /* only in an animal: a further joint between `middle` and `end`, which is then the paw */
    int toe;
    sn_int_list upper_twists, lower_twists; /* joints that share the roll of the two long bones */
    sn_int_list fingers[SN_FINGER_COUNT];   /* each from its knuckle outwards */
} sn_limb;

typedef struct sn_named_limb {
    const char *name;
    sn_limb joints;
} sn_named_limb;

/* Every character has hips and two legs down to the feet. An animal's `legs` are its rearmost pair, and its `arms`
 * its front legs, if it has more than two. */
typedef struct sn_joint_map {
    sn_body body;
    int hips;                /* the joint that carries the whole body */
    sn_int_list spine, neck; /* upwards; the last of the spine is the chest */
    int head;
    sn_limb arms[2], legs[2];
    sn_int_list tail;                 /* only an animal's, from its base outwards */
    SN_LIST(sn_named_limb) more_legs; /* an animal's, besides those two pairs */
} sn_joint_map;

/* Two points on the sole, in metres from the foot joint, along its axes: turn them by its rotation in a pose buffer.
 * A skeleton without toes has them too. */
typedef struct sn_sole {
    sn_vec3 heel, ball;
} sn_sole;

/* Any limb that a body stands on. */
typedef struct sn_leg {
    const char *name; /* "Left" on two legs; otherwise "LeftFront", "RightMiddle", "LeftRear" and the like */
    int twin;         /* the leg on the other side, or SN_NONE */
    sn_limb joints;
    sn_sole sole;
    double length; /* as `leg_length` is measured */
} sn_leg;

typedef SN_LIST(sn_leg) sn_leg_list;

typedef enum sn_reference {
    SN_REFERENCE_HUMANIK, /* the stance of the file's own character definition */
    SN_REFERENCE_BIND,    /* the pose in which the skin was bound */
    SN_REFERENCE_REST,    /* the nodes' own values */
    SN_REFERENCE_ZERO,    /* all rotations at zero */
    SN_REFERENCE_MOTION,  /* none of those stands, so it was worked out from the takes */
    SN_REFERENCE_FILE,    /* the user gave it in another file */
} sn_reference;

/* "humanik", "bind", "rest", "zero", "motion" or "file". */
const char *sn_reference_name(sn_reference reference);

typedef struct sn_character {
    sn_joint_map joints;
    bool is_defined;        /* the map comes from the file's HumanIK definition */
    sn_reference reference; /* what the T-pose was made from */
    /* One pose as in a pose buffer: facing +Z, left at +X, soles on y = 0, limbs straight, palms down.
     * An animal stands as it naturally does, with its legs bent. */
    const sn_trs *t_pose;
    /* The node on which each node's position rides. It is the parent, except where a rig hangs its thighs from the
     * spine or its collars from the neck, as 3ds Max's Biped does. */
    const int *anchors;
    /* Turns the scene's canonical space so that gravity is along -Y: the identity unless the file is wrong about up. */
    sn_quat upright;
    sn_vec3 facing;    /* of the reference pose, once upright */
    double leg_length; /* hip to ankle, in metres as the file has them. Files lie: measure motion in legs */
    sn_sole soles[2];  /* of `joints.legs` */
    sn_leg_list legs;  /* all of them: `joints.legs` first, then an animal's `arms`, then its `more_legs` */
} sn_character;

/* Finds the body by structure and geometry, with names as hints. `corrections` is a character file's content,
 * or NULL; the roles that it names are taken as given, and after them those of the scene's HumanIK definition. */
bool sn_characterize(sn_arena *arena, const sn_scene *scene, const json_t *corrections, sn_notes *notes,
                     sn_character *out, sn_error *err);

/* Likewise, with the neutral pose that `pose_file` holds for joints of the same names. It may be NULL. */
bool sn_characterize_posed(sn_arena *arena, const sn_scene *scene, const json_t *corrections, const sn_scene *pose_file,
                           sn_notes *notes, sn_character *out, sn_error *err);

/* For tools that know no other body. `tool` starts the message, as in "HumanIK needs a humanoid". */
bool sn_require_humanoid(const sn_character *character, const char *tool, sn_error *err);

/* Units and up axis for a file that states none, from the size and stance of what is in it. */
sn_space sn_infer_space(sn_arena *arena, const sn_scene *scene);
