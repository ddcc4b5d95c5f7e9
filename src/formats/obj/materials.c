/* Reads the MTL files that a model names. */
#include "formats/obj/model.h"

#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "formats/neighbours.h"
#include "formats/obj/statements.h"

#include <string.h>

#define MIRROR_SHININESS 1000.0
#define USUAL_DIFFUSE 0.8

/* Where two statements say one thing, the more exact one wins in any order. */
typedef struct progress {
    bool is_defined, has_roughness, has_opacity, has_normal_map;
} progress;

typedef struct library_reader {
    const sn_reading *reading;
    sn_arena *scratch;
    sn_notes *unread;
    sn_material *materials;
    progress *progress;
    sn_map by_name, by_folded_name, texture_places, paths_read;
    SN_LIST(const sn_texture *) textures;
    const char *path; /* of the MTL file under way */
    sn_obj_statements in;
} library_reader;

static bool take_number(library_reader *self, double *value) {
    if (sn_obj_take_numbers(&self->in, value, 1) == 1) return true;
    sn_notes_add(self->reading->notes, SN_NOTE_WARNING, "%s: line %zu: expected a number after %s", self->path,
                 self->in.line, self->in.keyword);
    return false;
}

static void take_fraction(library_reader *self, double *value) {
    if (take_number(self, value)) *value = sn_clamp(*value, 0, 1);
}

/* One number is a grey. */
static void take_color(library_reader *self, sn_vec3 *color) {
    if (take_number(self, &color->x) && sn_obj_take_numbers(&self->in, &color->at[1], 2) < 2)
        *color = sn_v3(color->x, color->x, color->x);
}

/* Options such as `-bm 0.5` and `-clamp on` come before the picture's path. */
static void pass_map_options(library_reader *self) {
    static const char *const with_numbers[] = {"-o", "-s", "-t", "-mm"};
    while (self->in.at[0] == '-' && strpbrk(self->in.at, " \t")) {
        const char *option = sn_obj_take_word(&self->in);
        bool takes_numbers = false, is_scale = sn_text_equal(option, "-s");
        for (int i = 0; i < SN_COUNT(with_numbers); i++)
            takes_numbers = takes_numbers || sn_text_equal(option, with_numbers[i]);
        double numbers[3] = {is_scale, is_scale, is_scale};
        if (takes_numbers)
            sn_obj_take_numbers(&self->in, numbers, 3);
        else
            sn_obj_take_word(&self->in);
        if ((is_scale || sn_text_equal(option, "-o")) && (numbers[0] != is_scale || numbers[1] != is_scale))
            sn_notes_add(self->unread, SN_NOTE_DROPPED, "the scale and offset of textures");
    }
}

static const sn_texture *take_texture(library_reader *self) {
    sn_arena *arena = self->reading->arena;
    pass_map_options(self);
    const char *stated = sn_obj_take_name(&self->in), *folder = sn_path_folder(self->scratch, self->path);
    if (!stated[0]) return NULL;
    const char *key = sn_path_join(arena, folder, stated);
    int known = sn_map_get_text(&self->texture_places, key);
    if (known != SN_NONE) return self->textures.items[known];
    sn_texture *texture = SN_NEW(arena, sn_texture);
    texture->path = sn_neighbour_find(arena, &self->reading->neighbours, folder, stated, &texture->image);
    if (!texture->path) {
        texture->path = sn_text_copy(arena, stated, strlen(stated));
        sn_notes_add(self->reading->notes, SN_NOTE_WARNING, "the picture \"%s\" is not in the file's folder", stated);
    }
    sn_map_put_text(self->scratch, &self->texture_places, key, self->textures.count);
    SN_PUSH(self->scratch, self->textures, texture);
    return texture;
}

static void read_map(library_reader *self, sn_material *material, progress *state) {
    const sn_obj_statements *in = &self->in;
    if (sn_obj_is(in, "map_Kd")) {
        material->textures[SN_TEXTURE_COLOR] = take_texture(self);
    } else if (sn_obj_is(in, "map_Ke")) {
        material->textures[SN_TEXTURE_EMISSION] = take_texture(self);
    } else if (sn_obj_is(in, "norm") || (sn_obj_is(in, "map_Bump") && !state->has_normal_map)) {
        state->has_normal_map = true;
        material->textures[SN_TEXTURE_NORMAL] = take_texture(self);
    } else if (sn_text_starts_with(sn_text_lower(self->scratch, in->keyword), "map_") ||
               sn_obj_is_any(in, (const char *const[]){"bump", "disp", "decal", "refl", NULL})) {
        sn_notes_add(self->unread, SN_NOTE_DROPPED, "%.40s textures", sn_text_valid(self->scratch, in->keyword));
    }
}

static void read_setting(library_reader *self, sn_material *material, progress *state) {
    const sn_obj_statements *in = &self->in;
    double number;
    if (sn_obj_is(in, "Kd")) {
        take_color(self, &material->color);
    } else if (sn_obj_is(in, "Ke")) {
        take_color(self, &material->emission);
    } else if (sn_obj_is(in, "Pm")) {
        take_fraction(self, &material->metallic);
    } else if (sn_obj_is(in, "Pr")) {
        state->has_roughness = true;
        take_fraction(self, &material->roughness);
    } else if (sn_obj_is(in, "d")) {
        state->has_opacity = true;
        take_fraction(self, &material->opacity);
    } else if (sn_obj_is(in, "Ns")) {
        if (!state->has_roughness && take_number(self, &number))
            material->roughness = 1 - sqrt(sn_clamp(number / MIRROR_SHININESS, 0, 1));
    } else if (sn_obj_is(in, "Tr")) {
        if (!state->has_opacity && take_number(self, &number)) material->opacity = 1 - sn_clamp(number, 0, 1);
    } else {
        read_map(self, material, state);
    }
}

/* SN_NONE for one that no face uses, or that is defined already. */
static int begin_material(library_reader *self) {
    const char *name = sn_obj_take_name(&self->in);
    int index = sn_map_get_text(&self->by_name, name);
    if (index == SN_NONE) index = sn_map_get_text(&self->by_folded_name, sn_text_lower(self->scratch, name));
    if (index == SN_NONE || self->progress[index].is_defined) return SN_NONE;
    self->progress[index].is_defined = true;
    return index;
}

static bool read_library(library_reader *self, const char *stated) {
    sn_bytes file;
    self->path = sn_neighbour_find(self->scratch, &self->reading->neighbours, "", stated, &file);
    if (!self->path) return false;
    if (sn_map_get_text(&self->paths_read, self->path) != SN_NONE) return true;
    sn_map_put_text(self->scratch, &self->paths_read, self->path, 0);
    self->in = sn_obj_statements_of(self->scratch, file);
    for (int index = SN_NONE; sn_obj_next(&self->in);) {
        if (sn_obj_is(&self->in, "newmtl"))
            index = begin_material(self);
        else if (index != SN_NONE)
            read_setting(self, &self->materials[index], &self->progress[index]);
    }
    return true;
}

/* The statement may name one file with spaces in its name, or several. */
static bool read_libraries(library_reader *self, const char *stated) {
    if (read_library(self, stated)) return true;
    bool found_all = true;
    for (const char *start = stated, *at = stated; *at; start += strspn(start, " \t")) {
        at += strspn(at, " \t");
        at += strcspn(at, " \t");
        const size_t extension = strlen(".mtl"), length = (size_t)(at - start);
        if (*at && (length < extension ||
                    !sn_text_equal_folded(sn_text_copy(self->scratch, at - extension, extension), ".mtl")))
            continue;
        const char *name = sn_text_copy(self->scratch, start, length);
        start = at;
        if (read_library(self, name)) continue;
        found_all = false;
        sn_notes_add(self->reading->notes, SN_NOTE_WARNING,
                     "\"%s\" is not in the file's folder, so its materials are plain grey", name);
    }
    return found_all;
}

const sn_material *sn_obj_read_materials(const sn_reading *reading, sn_arena *scratch, const sn_obj_model *model,
                                         sn_notes *unread) {
    int count = model->material_names.count;
    library_reader self = {reading, scratch, unread, SN_ARRAY(reading->arena, sn_material, count),
                           SN_ARRAY(scratch, progress, count)};
    for (int i = 0; i < count; i++) {
        const char *name = model->material_names.items[i];
        self.materials[i] = (sn_material){.name = sn_text_copy(reading->arena, name, strlen(name)),
                                          .color = sn_v3(USUAL_DIFFUSE, USUAL_DIFFUSE, USUAL_DIFFUSE),
                                          .opacity = 1,
                                          .roughness = 1};
        sn_map_put_text(scratch, &self.by_name, name, i);
        sn_map_put_text(scratch, &self.by_folded_name, sn_text_lower(scratch, name), i);
    }
    bool found_all = true;
    for (int i = 0; count > 0 && i < model->libraries.count; i++)
        found_all = read_libraries(&self, model->libraries.items[i]) && found_all;
    for (int i = 0; i < count; i++) {
        sn_material *material = &self.materials[i];
        if (found_all && !self.progress[i].is_defined)
            sn_notes_add(reading->notes, SN_NOTE_WARNING,
                         "no MTL file defines the material \"%s\", so it is plain grey", material->name);
        /* A picture stands in for the colour, which Maya then writes as black. */
        if (material->textures[SN_TEXTURE_COLOR]) material->color = sn_v3(1, 1, 1);
        if (material->textures[SN_TEXTURE_EMISSION]) material->emission = sn_v3(1, 1, 1);
    }
    return self.materials;
}
