#include "formats/fbx/form.h"

#include "formats/fbx/ascii.h"
#include "formats/fbx/binary.h"
#include "formats/fbx/header.h"
#include "formats/fbx/lift_shapes.h"
#include "formats/fbx/reclock.h"
#include "formats/fbx/schema.h"

enum { VERSION_OF_2014 = 7400, VERSION_OF_2016 = 7500, VERSION_OF_2019 = 7700 };

static const sn_fbx_tree *stored_tree(const sn_fbx_file *file) {
    return file->legacy ? &file->legacy->tree : &file->tree;
}

static sn_fbx_tree asked_form(const sn_fbx_file *file, const sn_write_options *options) {
    sn_fbx_tree tree = *stored_tree(file);
    int year = options->fbx_year;
    if (options->encoding != SN_ENCODING_KEEP) tree.is_binary = options->encoding == SN_ENCODING_BINARY;
    if (year != SN_NONE)
        tree.version = year >= 2019 ? VERSION_OF_2019 : year >= 2016 ? VERSION_OF_2016 : VERSION_OF_2014;
    return tree;
}

int sn_fbx_saved_year(const sn_fbx_file *file) {
    int version = file ? stored_tree(file)->version : VERSION_OF_2014;
    if (version >= VERSION_OF_2019) return 2020;
    if (version >= VERSION_OF_2016) return 2016;
    return version <= SN_FBX_LEGACY_VERSION ? 2010 : 2014 - (VERSION_OF_2014 - version) / 100;
}

/* Readers before FBX 2019.5 take the coarse clock for the usual one, and all know the usual one. */
static bool changes_clock(const sn_fbx_file *file, const sn_write_options *options) {
    return file->clock == SN_FBX_CLOCK_COARSE && options->fbx_year != SN_NONE;
}

bool sn_fbx_keeps_form(const sn_fbx_file *file, const sn_write_options *options) {
    sn_fbx_tree asked = asked_form(file, options);
    const sn_fbx_tree *stored = stored_tree(file);
    return asked.is_binary == stored->is_binary && asked.version == stored->version && !changes_clock(file, options);
}

/* NULL if the file has to be upgraded. */
static sn_fbx_record *legacy_root(sn_arena *scratch, const sn_fbx_file *file, const sn_fbx_record *edited,
                                  sn_notes *notes) {
    if (!edited) return sn_fbx_record_copy(scratch, file->legacy->tree.root);
    const char *obstacle = NULL;
    sn_fbx_record *root = sn_fbx_carry_back(scratch, file->legacy, &file->graph, edited, &obstacle);
    if (!root) sn_notes_add(notes, SN_NOTE_INFO, "upgraded from FBX 6.1 to FBX 2014, since %s", obstacle);
    return root;
}

/* Some readers tell the form of ASCII tangents by KeyVer and some by the file's version, so the two must agree. */
static void renew_key_versions(sn_arena *scratch, sn_fbx_record *root) {
    sn_fbx_record *objects = sn_fbx_edit_child(scratch, root, "Objects");
    for (int i = 0; i < objects->children.count; i++) {
        sn_fbx_value stated = sn_fbx_child_value(objects->children.items[i], "KeyVer");
        if (stated.type && stated.integer < SN_FBX_KEY_VERSION)
            sn_fbx_set_child(scratch, sn_fbx_edit(scratch, &objects->children.items[i]), "KeyVer",
                             sn_fbx_int(SN_FBX_KEY_VERSION));
    }
}

static sn_fbx_record *root_in_form(const sn_writing *writing, sn_arena *scratch, const sn_fbx_file *file,
                                   sn_fbx_record *edited, sn_fbx_tree *tree, sn_error *err) {
    if (tree->version == SN_FBX_LEGACY_VERSION) {
        sn_fbx_record *root = legacy_root(scratch, file, edited, writing->notes);
        if (root) return root;
        tree->version = VERSION_OF_2014;
    }
    sn_fbx_record *root = edited ? edited : sn_fbx_record_copy(scratch, file->tree.root);
    if (tree->version == stored_tree(file)->version && !changes_clock(file, &writing->options)) return root;
    if (file->clock == SN_FBX_CLOCK_COARSE && !sn_fbx_reclock(scratch, root, err)) return NULL;
    if (tree->version < VERSION_OF_2019) sn_fbx_predate_2019(scratch, root);
    if (file->tree.version >= SN_FBX_VERSION_OF_2012) return root;
    renew_key_versions(scratch, root);
    return sn_fbx_lift_shapes(scratch, root, err);
}

bool sn_fbx_emit(const sn_writing *writing, sn_arena *scratch, const sn_fbx_file *file, sn_fbx_record *edited,
                 sn_bytes *out, sn_error *err) {
    sn_fbx_tree tree = asked_form(file, &writing->options);
    if (!writing->source && writing->options.encoding == SN_ENCODING_KEEP) tree.is_binary = true;
    sn_fbx_record *root = root_in_form(writing, scratch, file, edited, &tree, err);
    if (!root) return false;
    if (tree.has_appended_files)
        sn_notes_add(writing->notes, SN_NOTE_DROPPED, "the files that FBX 6.1 embeds after its last record");
    sn_fbx_stamp_header(scratch, root, &tree);
    if (tree.is_binary) return sn_fbx_emit_binary(writing->arena, &tree, out, err);
    return sn_fbx_emit_ascii(writing->arena, &tree, stored_tree(file)->version, writing->notes, out, err);
}
