#include "formats/document.h"

#include "base/path.h"
#include "base/text.h"
#include "formats/bvh/bvh.h"
#include "formats/fbx/fbx.h"
#include "formats/gltf/gltf.h"
#include "formats/obj/obj.h"
#include "formats/profile.h"
#include "formats/snclip/snclip.h"
#include "formats/space_text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const sn_format *const formats[] = {&sn_fbx_format, &sn_gltf_format, &sn_bvh_format, &sn_obj_format,
                                           &sn_snclip_format};

typedef struct extension_list {
    char text[128];
} extension_list;

static extension_list list_extensions(bool to_write) {
    extension_list list = {""};
    for (int i = 0; i < SN_COUNT(formats); i++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes the address of a format for NULL */
        if (to_write && !formats[i]->write) continue;
        for (int e = 0; formats[i]->extensions[e]; e++) {
            size_t used = strlen(list.text);
            snprintf(list.text + used, sizeof list.text - used, "%s%s", used ? ", " : "", formats[i]->extensions[e]);
        }
    }
    return list;
}

static const sn_format *format_by_extension(const char *path) {
    for (int i = 0; i < SN_COUNT(formats); i++)
        for (int e = 0; formats[i]->extensions[e]; e++)
            if (sn_text_equal_folded(sn_path_extension(path), formats[i]->extensions[e])) return formats[i];
    return NULL;
}

static const sn_format *format_by_content(sn_bytes bytes) {
    for (int i = 0; i < SN_COUNT(formats); i++)
        if (formats[i]->recognizes(bytes)) return formats[i];
    return NULL;
}

static void explain_unknown_content(const char *path, sn_bytes bytes, sn_error *err) {
    const sn_format *expected = format_by_extension(path);
    if (bytes.size == 0)
        sn_error_set(err, SN_ERR_INPUT, "%s: the file is empty", path);
    else if (sn_bytes_start_with(bytes, "version https://git-lfs"))
        sn_error_set(err, SN_ERR_INPUT, "%s: this is a Git LFS pointer; fetch the file with `git lfs pull`", path);
    else if (expected)
        sn_error_set(err, SN_ERR_INPUT, "%s: it does not begin as %s does; it is cut short or in another format", path,
                     expected->name);
    else
        sn_error_set(err, SN_ERR_INPUT, "%s: not a format that sinew reads (%s)", path, list_extensions(false).text);
}

static void add_notes_about(sn_notes *notes, const char *path, const sn_notes *found) {
    for (int i = 0; i < found->list.count; i++)
        sn_notes_add(notes, found->list.items[i].kind, "%s: %s", path, found->list.items[i].text);
}

static sn_space relabelled(sn_space space, const sn_read_options *options) {
    if (!isnan(options->metres_per_unit)) space.metres_per_unit = options->metres_per_unit;
    /* An up axis that is right already keeps the file's own front. */
    if (options->up == SN_UP_Y && space.up.y <= 0) return sn_space_y_up(space.metres_per_unit);
    if (options->up == SN_UP_Z && space.up.z <= 0) return sn_space_z_up(space.metres_per_unit);
    return space;
}

static void infer_space(sn_arena *arena, const sn_format *format, sn_scene *scene, const sn_read_options *options,
                        sn_notes *notes) {
    bool lacks_units = isnan(options->metres_per_unit), lacks_up = options->up == SN_UP_UNSET;
    scene->space = relabelled(lacks_units || lacks_up ? format->infer_space(arena, scene) : sn_space_y_up(1), options);

    const char *units = sn_units_name(arena, scene->space.metres_per_unit), *up = sn_axis_name(scene->space.up);
    if (lacks_units && lacks_up)
        sn_notes_add(notes, SN_NOTE_INFO, "inferred %s and %s up; --units and --up set them", units, up);
    else if (lacks_units)
        sn_notes_add(notes, SN_NOTE_INFO, "inferred %s; --units sets them", units);
    else if (lacks_up)
        sn_notes_add(notes, SN_NOTE_INFO, "inferred %s up; --up sets it", up);
}

sn_read_options sn_read_defaults(void) {
    return (sn_read_options){.metres_per_unit = NAN, .up = SN_UP_UNSET};
}

sn_write_options sn_write_defaults(void) {
    return (sn_write_options){.encoding = SN_ENCODING_KEEP,
                              .fbx_year = SN_NONE,
                              .target = SN_TARGET_ANY,
                              .metres_per_unit = NAN,
                              .up = SN_UP_UNSET};
}

sn_document *sn_document_parse(sn_arena *arena, const char *path, sn_bytes bytes, sn_neighbours neighbours,
                               const sn_read_options *options, sn_notes *notes, sn_error *err) {
    const sn_format *format = format_by_content(bytes);
    if (!format) {
        explain_unknown_content(path, bytes, err);
        return NULL;
    }
    sn_notes found = {.arena = arena};
    sn_reading reading = {arena, sn_path_stem(arena, path), bytes, neighbours, &found};
    sn_scene *scene = NULL;
    const void *tree = NULL;
    if (!format->read(&reading, &scene, &tree, err)) {
        sn_error_locate(err, "%s", path);
        return NULL;
    }
    const sn_format *expected = format_by_extension(path);
    if (expected && expected != format)
        sn_notes_add(&found, SN_NOTE_WARNING, "its name says %s, but it holds %s", expected->name, format->name);
    if (format->infer_space) infer_space(arena, format, scene, options, &found);
    add_notes_about(notes, path, &found);

    sn_document *document = sn_document_wrap(arena, sn_scene_clone(arena, scene));
    document->path = sn_text_copy(arena, path, strlen(path));
    document->format = format;
    document->source = (sn_source){bytes, tree, scene};
    /* On the clone alone, so that a writer sees a contradicted file as edited. */
    document->scene->space = relabelled(scene->space, options);
    return document;
}

sn_document *sn_document_wrap(sn_arena *arena, sn_scene *scene) {
    sn_document *document = SN_NEW(arena, sn_document);
    document->scene = scene;
    return document;
}

sn_document *sn_document_clone(sn_arena *arena, const sn_document *document) {
    sn_document *clone = SN_COPY(arena, sn_document, document, 1);
    clone->scene = sn_scene_clone(arena, document->scene);
    return clone;
}

bool sn_path_may_hold_takes(const char *path) {
    const sn_format *format = format_by_extension(path);
    return format && format != &sn_obj_format;
}

const sn_format *sn_format_for_output(const char *path, sn_error *err) {
    const sn_format *format = format_by_extension(path);
    if (format && format->write) return format;
    sn_error_set(err, SN_ERR_USAGE, "the output must end in one of %s", list_extensions(true).text);
    if (format == &sn_snclip_format)
        sn_error_locate(err, "only `sinew compress` writes %s", format->name);
    else if (format)
        sn_error_locate(err, "sinew reads %s but cannot write it", format->name);
    sn_error_locate(err, "%s", path);
    return NULL;
}

bool sn_document_encode(sn_arena *arena, const sn_document *document, const char *path, const sn_write_options *options,
                        sn_notes *notes, sn_file_list *files, sn_error *err) {
    const sn_format *format = sn_format_for_output(path, err);
    if (!format) return false;

    sn_notes found = {.arena = arena};
    bool same_format = format == document->format;
    if (!same_format && document->format && document->format->note_unread)
        document->format->note_unread(&document->source, &found);
    sn_writing writing = {arena, path, document->scene, same_format ? &document->source : NULL, *options, &found};
    if (format != &sn_fbx_format && document->scene->characters.count > 0)
        sn_notes_add(&found, SN_NOTE_DROPPED, "HumanIK characters (%d)", document->scene->characters.count);
    if (!sn_profile_apply(&writing, format, err) || !format->write(&writing, files, err))
        return sn_fail_in(err, "%s", path);
    add_notes_about(notes, path, &found);
    return true;
}
