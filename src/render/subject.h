/* What of a figure is drawn, and which part of that the camera is for. */
#pragma once

#include "render/bones.h"
#include "render/bounds.h"
#include "render/collision.h"
#include "render/controls.h"
#include "render/stage.h"
#include "render/surfaces.h"

typedef struct sn_subject {
    sn_figure figure;
    sn_surfaces surfaces;
    sn_bones bones;
    sn_troupe troupe;       /* whose controls are drawn over it */
    sn_drawn_shapes shapes; /* its collision, if that is shown */
    bool has_body, shows_bones;
    bool frames_poses; /* the outline takes in frozen poses, which the size does not */
    double size;       /* about its height; above 0 */
} sn_subject;

/* Bones are shown if asked for, or if no visible mesh moves with them. */
sn_subject sn_subject_new(sn_arena *arena, sn_figure figure, bool wants_bones, sn_notes *notes);

/* Draws its collision too. Where there is no mesh, the shapes take the place of bones that were not asked for. */
void sn_subject_show_collision(sn_arena *arena, sn_subject *subject, bool wants_bones);

/* Points spread over the subject in the figure's present pose, with its lowest and highest among them. Scenery counts
 * only where there is nothing else. */
typedef struct sn_outline {
    SN_LIST(sn_vec3) points;
    sn_bounds bounds;
} sn_outline;

sn_outline sn_subject_outline(sn_arena *arena, const sn_subject *subject);

/* The box around the joints, or around the meshes' nodes if there are none. It costs far less than an outline. */
sn_bounds sn_subject_joint_bounds(const sn_subject *subject);

/* Adds the solids and the overlay for that pose. */
void sn_subject_add_to_stage(sn_arena *arena, const sn_subject *subject, sn_stage *stage);
