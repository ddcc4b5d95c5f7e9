/* From the objects of an FBX 7 file to a scene. */
#pragma once

#include "formats/events_json.h"
#include "formats/fbx/array.h"
#include "formats/fbx/file.h"
#include "formats/format.h"

bool sn_fbx_read(const sn_reading *reading, sn_scene **scene, const void **tree, sn_error *err);
void sn_fbx_note_unread(const sn_source *source, sn_notes *notes);

/* The rest is for the reader's own files. Objects are read when first needed, and once. */

typedef struct sn_fbx_reader {
    const sn_reading *reading;
    sn_arena *arena, *scratch;
    const sn_fbx_file *file;
    const sn_fbx_graph *graph;
    const sn_fbx_object *objects;
    sn_fbx_meaning *meanings;
    sn_scene *scene;
    sn_fbx_inflater inflater;
    sn_map named;          /* by sn_fbx_property_key: the index of a model's user property, or of a mesh's morph */
    sn_map curve_by_times; /* from the hash of a KeyTime record to the first curve that has it */
    sn_map video_by_path;  /* of those that hold their picture */
    sn_event_joints event_joints;
    sn_error *err;
} sn_fbx_reader;

/* Puts the object in front of the error, and returns false. */
bool sn_fbx_blame(const sn_fbx_reader *reader, int object);

/* Marks an object as read, and tells whether that is news. A part that a file gives to many owners thus goes to the
 * first alone, and a small file cannot ask for a vast scene. */
bool sn_fbx_first_reading(sn_fbx_reader *reader, int object);

/* Requires the indices of a cluster or a shape to name points of its mesh. */
bool sn_fbx_check_points(const sn_fbx_reader *reader, const int *points, int count, int point_count);

/* Adds a node for each model, with its transform, its parent and its user's properties. */
bool sn_fbx_read_nodes(sn_fbx_reader *reader);

/* These give a node what its model has. */
bool sn_fbx_attach_mesh(sn_fbx_reader *reader, sn_node *node);
void sn_fbx_attach_materials(sn_fbx_reader *reader, sn_node *node);
void sn_fbx_attach_camera(sn_fbx_reader *reader, sn_node *node);

/* These complete a mesh that has its points. */
bool sn_fbx_read_skin(sn_fbx_reader *reader, sn_mesh *mesh);
bool sn_fbx_read_morphs(sn_fbx_reader *reader, sn_mesh *mesh);

void sn_fbx_read_characters(sn_fbx_reader *reader);
void sn_fbx_index_videos(sn_fbx_reader *reader);

/* The property that decides what a camera sees: FocalLength or an angle of view. */
const char *sn_fbx_lens_property(const sn_fbx_object *camera);

/* A value and a curve of that property as focal lengths. */
double sn_fbx_focal_length(const sn_fbx_reader *reader, int camera, double value);
const sn_curve *sn_fbx_lens_curve(sn_fbx_reader *reader, int camera, const sn_curve *curve);

/* Gives NULL for a curve without keys. */
bool sn_fbx_read_curve(sn_fbx_reader *reader, int object, bool is_percentage, const sn_curve **out);

/* Gives a track the curve and the value of a curve node that has one component, where it states them. */
bool sn_fbx_read_single(sn_fbx_reader *reader, int curve_node, bool is_percentage, sn_track *track);

bool sn_fbx_read_tracks(sn_fbx_reader *reader, sn_layer *layer);
bool sn_fbx_read_takes(sn_fbx_reader *reader);
bool sn_fbx_read_cuts(sn_fbx_reader *reader);
