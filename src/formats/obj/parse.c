#include "formats/obj/model.h"

#include "base/limits.h"
#include "base/map.h"
#include "base/number.h"
#include "base/text.h"
#include "formats/obj/statements.h"

#include <float.h>
#include <string.h>

enum { MOST_NUMBERS = 7 }; /* a point with a colour and its alpha */
#define BYTE_COLOR 255.0F

static const char *const element_names[SN_OBJ_ELEMENT_COUNT] = {"point", "UV", "normal"};

typedef struct parser {
    sn_arena *arena;
    sn_obj_statements in;
    sn_obj_model *model;
    sn_notes *unread;
    sn_error *err;
    sn_obj_group group; /* that the next face joins */
    sn_obj_face face;   /* its settings; the group is SN_NONE until it is looked up */
    sn_map groups_of_object, materials, libraries;
    struct {
        int count;
        size_t line;
    } needed[SN_OBJ_ELEMENT_COUNT]; /* a face may come before its points */
} parser;

static int element_count(const parser *self, sn_obj_element element) {
    return self->model->elements[element].count / 3;
}

static bool check_room(const parser *self, int count) {
    return count < SN_MAX_ARRAY_LENGTH ||
           sn_fail(self->err, SN_ERR_LIMIT, "it has a list of more than %d numbers", SN_MAX_ARRAY_LENGTH);
}

/* Points without a colour are white, once any has one. */
static void add_color(parser *self, const double *stated, int count) {
    sn_obj_floats *colors = &self->model->colors;
    if (count == 0 && colors->count == 0) return;
    while (colors->count < 4 * element_count(self, SN_OBJ_POINT))
        SN_PUSH(self->arena, *colors, NAN);
    for (int part = 0; part < count; part++)
        colors->items[colors->count - 4 + part] = (float)stated[part];
}

/* Scanners write colours from 0 to 255. */
static void finish_colors(sn_obj_floats *colors) {
    bool above_one = false, whole = true;
    for (int i = 0; i < colors->count; i++) {
        above_one = above_one || colors->items[i] > 1;
        whole = whole && !(colors->items[i] > floorf(colors->items[i]));
    }
    for (int i = 0; i < colors->count; i++)
        colors->items[i] = isnan(colors->items[i]) ? 1 : colors->items[i] / (above_one && whole ? BYTE_COLOR : 1);
}

static bool parse_element(parser *self, sn_obj_element element) {
    double numbers[MOST_NUMBERS] = {0};
    int count = sn_obj_take_numbers(&self->in, numbers, MOST_NUMBERS), least = element == SN_OBJ_UV ? 1 : 3;
    if (count < MOST_NUMBERS && sn_obj_has_word(&self->in))
        return sn_obj_fail(&self->in, self->err, "expected a number, not \"%.60s\"", sn_obj_take_word(&self->in));
    if (count < least)
        return sn_obj_fail(&self->in, self->err, "a %s needs %d or more numbers, not %d", element_names[element], least,
                           count);
    for (int i = 0; i < count; i++)
        if (fabs(numbers[i]) > FLT_MAX) return sn_obj_fail(&self->in, self->err, "a number is too large for a mesh");
    for (int axis = 0; axis < 3; axis++)
        SN_PUSH(self->arena, self->model->elements[element], (float)numbers[axis]);
    if (element == SN_OBJ_POINT) add_color(self, numbers + 3, count >= 6 ? count - 3 : 0);
    return check_room(self, self->model->elements[element].count);
}

static bool resolve_index(parser *self, sn_obj_element element, int64_t stated, int *out) {
    int64_t index = stated < 0 ? element_count(self, element) + stated : stated - 1;
    if (index < 0 || index >= SN_MAX_ARRAY_LENGTH)
        return sn_obj_fail(&self->in, self->err, "there is no %s %lld; they count from 1, and %d come before this line",
                           element_names[element], (long long)stated, element_count(self, element));
    *out = (int)index;
    if (*out >= self->needed[element].count) {
        self->needed[element].count = *out + 1;
        self->needed[element].line = self->in.line;
    }
    return true;
}

/* `1`, `1/2`, `1//3` or `1/2/3`. Some exporters write 0 for a UV or normal that is not there. */
static bool parse_corner(parser *self, sn_obj_corner *corner) {
    const char *word = sn_obj_take_word(&self->in), *at = word, *end = word + strlen(word);
    *corner = (sn_obj_corner){{SN_NONE, SN_NONE, SN_NONE}};
    for (int element = 0; element < SN_OBJ_ELEMENT_COUNT; element++) {
        int64_t stated = 0;
        const char *after = sn_parse_int64(at, end, &stated);
        if (!after && element == SN_OBJ_POINT) break;
        bool is_stated = after && (stated != 0 || element == SN_OBJ_POINT);
        if (is_stated && !resolve_index(self, (sn_obj_element)element, stated, &corner->of[element])) return false;
        if (after) at = after;
        if (at == end) return true;
        if (*at++ != '/') break;
    }
    return sn_obj_fail(&self->in, self->err, "expected a corner such as 1, 1/2 or 1/2/3, not \"%.60s\"", word);
}

static int find_group(parser *self) {
    const char *key = self->group.name ? self->group.name : "";
    int found = sn_map_get_text(&self->groups_of_object, key);
    if (found != SN_NONE) return found;
    sn_map_put_text(self->arena, &self->groups_of_object, key, self->model->groups.count);
    SN_PUSH(self->arena, self->model->groups, self->group);
    return self->model->groups.count - 1;
}

/* A point that is named twice in a row, as in a triangle written as a quad, counts once. */
static bool parse_face(parser *self) {
    sn_obj_model *model = self->model;
    int first = model->corners.count, stated = 0;
    for (; sn_obj_has_word(&self->in); stated++) {
        sn_obj_corner corner;
        if (!parse_corner(self, &corner) || !check_room(self, model->corners.count)) return false;
        if (stated == 0 || SN_LAST(model->corners)->of[SN_OBJ_POINT] != corner.of[SN_OBJ_POINT])
            SN_PUSH(self->arena, model->corners, corner);
    }
    if (stated < 3 && self->in.lacks_line_end)
        return sn_obj_fail(&self->in, self->err, "a face needs 3 or more corners, not %d", stated);
    if (stated > 0 && SN_LAST(model->corners)->of[SN_OBJ_POINT] == model->corners.items[first].of[SN_OBJ_POINT])
        model->corners.count--;
    if (model->corners.count - first < 3) {
        model->corners.count = first;
        sn_notes_add(self->unread, SN_NOTE_DROPPED, "faces with fewer than three points");
        return true;
    }
    if (self->face.group == SN_NONE) self->face.group = find_group(self);
    self->face.first_corner = first;
    self->face.corner_count = model->corners.count - first;
    SN_PUSH(self->arena, model->faces, self->face);
    return true;
}

static void begin_group(parser *self, bool is_object) {
    const char *name = sn_obj_take_name(&self->in);
    if (!name[0]) name = NULL;
    if (is_object) {
        self->group = (sn_obj_group){.object_name = name, .object = self->model->faces.count};
        self->groups_of_object = (sn_map){0};
    } else {
        self->group.name = sn_text_equal(name, "default") ? NULL : name;
    }
    self->face.group = SN_NONE;
}

/* The index of the statement's name in a list, which gains it if it is new. */
static int list_name(parser *self, sn_text_list *names, sn_map *places) {
    const char *name = sn_obj_take_name(&self->in);
    if (!name[0] || sn_text_equal(name, "(null)")) return SN_NONE;
    if (sn_map_get_text(places, name) == SN_NONE) {
        sn_map_put_text(self->arena, places, name, names->count);
        SN_PUSH(self->arena, *names, name);
    }
    return sn_map_get_text(places, name);
}

static int parse_smoothing(parser *self) {
    double group = 0;
    if (sn_obj_take_numbers(&self->in, &group, 1) == 0) return sn_text_equal_folded(self->in.at, "on");
    return (int)(uint32_t)sn_clamp(group, 0, UINT32_MAX);
}

static void note_unread(const parser *self) {
    if (sn_obj_is_any(&self->in, (const char *const[]){"l", "p", NULL}))
        sn_notes_add(self->unread, SN_NOTE_DROPPED, "lines and loose points");
    else if (sn_obj_is_any(&self->in, (const char *const[]){"curv", "curv2", "surf", NULL}))
        sn_notes_add(self->unread, SN_NOTE_DROPPED, "free-form curves and surfaces");
}

static bool parse_statement(parser *self) {
    const sn_obj_statements *in = &self->in;
    sn_obj_model *model = self->model;
    if (sn_obj_is(in, "v")) return parse_element(self, SN_OBJ_POINT);
    if (sn_obj_is(in, "f") || sn_obj_is(in, "fo")) return parse_face(self);
    if (sn_obj_is(in, "vt")) return parse_element(self, SN_OBJ_UV);
    if (sn_obj_is(in, "vn")) return parse_element(self, SN_OBJ_NORMAL);
    if (sn_obj_is(in, "o") || sn_obj_is(in, "g"))
        begin_group(self, sn_obj_is(in, "o"));
    else if (sn_obj_is(in, "s"))
        self->face.smoothing = parse_smoothing(self);
    else if (sn_obj_is(in, "usemtl"))
        self->face.material = list_name(self, &model->material_names, &self->materials);
    else if (sn_obj_is(in, "mtllib"))
        list_name(self, &model->libraries, &self->libraries);
    else
        note_unread(self);
    return true;
}

bool sn_obj_parse(sn_arena *arena, sn_bytes file, sn_obj_model *out, sn_notes *unread, sn_error *err) {
    *out = (sn_obj_model){0};
    parser self = {
        arena, sn_obj_statements_of(arena, file), out, unread, err, .face = {.group = SN_NONE, .material = SN_NONE}};
    while (sn_obj_next(&self.in)) {
        /* Zeros at the very end are padding. Any others hide what was written there. */
        size_t length = self.in.text.size;
        while (self.in.next == self.in.end && length > 0 && self.in.text.data[length - 1] == 0)
            length--;
        if (self.in.at + strlen(self.in.at) < (const char *)self.in.text.data + length)
            return sn_fail(err, SN_ERR_INPUT, "line %zu: it holds a zero byte", self.in.line);
        if (!parse_statement(&self)) return false;
    }
    for (int element = 0; element < SN_OBJ_ELEMENT_COUNT; element++) {
        int count = element_count(&self, (sn_obj_element)element);
        if (self.needed[element].count > count)
            return sn_fail(err, SN_ERR_INPUT, "line %zu: there is no %s %d; the file has %d", self.needed[element].line,
                           element_names[element], self.needed[element].count, count);
    }
    finish_colors(&out->colors);
    return out->faces.count > 0 || sn_fail(err, SN_ERR_INPUT, "it has no faces; sinew reads only OBJ's polygons");
}
