/* What a file format provides. Formats work on bytes in memory; their errors leave the file's name to the caller. */
#pragma once

#include "base/file.h"
#include "base/notes.h"
#include "scene/scene.h"

/* A file as it was read. Nothing in it changes afterwards, so jobs share it. */
typedef struct sn_source {
    sn_bytes bytes;        /* followed by a zero byte */
    const void *tree;      /* the format's own form of the whole file */
    const sn_scene *scene; /* what sinew understands of it */
} sn_source;

/* Reads the files that a file names, such as buffers and pictures. It refuses any outside that file's folder. */
typedef struct sn_neighbours {
    void *self;
    bool (*read)(void *self, const char *relative_path, sn_bytes *out, sn_error *err);
} sn_neighbours;

typedef struct sn_reading {
    sn_arena *arena;
    const char *name; /* the file's name without folder or extension, for things that the format leaves unnamed */
    sn_bytes bytes;   /* followed by a zero byte, and outlives the scene */
    sn_neighbours neighbours;
    sn_notes *notes;
} sn_reading;

typedef enum sn_encoding { SN_ENCODING_KEEP = SN_NONE, SN_ENCODING_BINARY, SN_ENCODING_ASCII } sn_encoding;

typedef enum sn_up { SN_UP_UNSET = SN_NONE, SN_UP_Y, SN_UP_Z } sn_up;

/* The program that is to open a file. */
typedef enum sn_target {
    SN_TARGET_ANY = SN_NONE,
    SN_TARGET_UNREAL,
    SN_TARGET_UNITY,
    SN_TARGET_GODOT,
    SN_TARGET_MAYA,
    SN_TARGET_MOTIONBUILDER
} sn_target;

typedef struct sn_write_options {
    sn_encoding encoding; /* of FBX */
    int fbx_year;         /* 2014 to 2020, or SN_NONE to keep the source's version */
    /* The document carries these out before a format sees the scene. */
    sn_target target;
    double metres_per_unit; /* or NAN */
    sn_up up;
    bool is_left_handed;
    bool has_debug_copy; /* the executor's to write */
} sn_write_options;

typedef struct sn_writing {
    sn_arena *arena;
    const char *path; /* its extension picks among the format's forms; no byte written depends on its folder */
    const sn_scene *scene;
    /* The file of this same format that the scene came from, or NULL, when `origin` fields mean nothing. All of it
     * that was not edited is kept; if nothing was, and no other form is asked for, so is every byte. */
    const sn_source *source;
    sn_write_options options;
    sn_notes *notes;  /* receives all that the output cannot hold */
    bool keeps_space; /* the scene's units and axes were asked for, even if the format's usual ones differ */
} sn_writing;

typedef struct sn_format {
    const char *name;
    const char *extensions[3]; /* with the dot; ends with NULL */
    /* The likeliest units and axes of a scene just read. NULL if files state theirs. */
    sn_space (*infer_space)(sn_arena *arena, const sn_scene *scene);
    bool (*recognizes)(sn_bytes bytes);
    bool (*read)(const sn_reading *reading, sn_scene **scene, const void **tree, sn_error *err);
    /* Adds the file at `path`, then any that go beside it. Without a source it converts to the format's usual space.
     * NULL for a format that is only read. */
    bool (*write)(const sn_writing *writing, sn_file_list *files, sn_error *err);
    /* Notes what the file holds that the scene does not, and that another format will therefore lack. May be NULL. */
    void (*note_unread)(const sn_source *source, sn_notes *notes);
} sn_format;
