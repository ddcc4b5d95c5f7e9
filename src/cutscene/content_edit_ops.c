/* Edits of what a sequence's shots show. */
#include "cutscene/ops.h"

#include "base/text.h"
#include "cutscene/aiming.h"
#include "cutscene/layout.h"
#include "cutscene/staging.h"
#include "scene/convert.h"

enum { LISTED_NAMES = 8 };

typedef struct options {
    const char *shot, *camera, *from;
    sn_text_list roles, shots;
    sn_numbers by;
    double turn;
} options;

/* With no name, the only one. */
static int find_camera(sn_arena *arena, sn_asset_list assets, const char *name, sn_error *err) {
    sn_text_list names = {0};
    int last = SN_NONE;
    for (int i = 0; i < assets.count; i++) {
        const sn_tag *tag = &assets.items[i].tag;
        if (tag->kind != SN_CAMERA) continue;
        if (name && (sn_text_equal(tag->name, name) || sn_text_equal(sn_name_without_namespace(tag->name), name)))
            return i;
        SN_PUSH(arena, names, tag->name);
        last = i;
    }
    if (!name && names.count == 1) return last;
    if (names.count == 0)
        sn_error_set(err, SN_ERR_INPUT, "it has no camera");
    else
        sn_error_set(err, SN_ERR_INPUT, "--camera must name one of %s",
                     sn_text_join(arena, names.items, names.count, LISTED_NAMES));
    return SN_NONE;
}

/* The file's frames with the shot's own numbers if it has them, and else its first ones. */
static bool open_camera_file(sn_step *step, const options *o, const sn_shot *shot, sn_shot *out, sn_error *err) {
    const sn_document *file = step->host->open(step->host->self, o->from, err);
    if (!file) return false;
    *out = (sn_shot){shot->name, .document = sn_document_clone(step->arena, file), .stated_space = file->scene->space};
    sn_scene *scene = out->document->scene;
    sn_scene_convert_space(scene, &step->document->scene->space);
    sn_take *take = sn_main_take(scene);
    if (!take) take = sn_scene_add_take(scene, "", 0, 0);
    sn_frame_range held = sn_frames_of_take(scene->rate, take), own = sn_shot_own_frames(shot);
    bool has_own = held.first <= own.first && held.last >= own.last;
    out->frames = has_own ? own : (sn_frame_range){held.first, held.first + sn_frame_count(own) - 1};
    if (out->frames.last > held.last && sn_take_has_tracks(take))
        sn_notes_add(step->notes, SN_NOTE_WARNING, "%s is shorter than shot %s, so the camera comes to a stop", o->from,
                     shot->name);
    out->assets = sn_find_assets(step->arena, scene, (sn_tag_list){0});
    out->camera = find_camera(step->arena, out->assets, o->camera, err);
    return (out->camera != SN_NONE && sn_bake_aims(out->document, take, step->notes, err) &&
            sn_detach_assets(scene, take, out->assets, err) &&
            sn_footage_of(scene, take, step->notes, &out->footage, err) &&
            (!sn_take_has_tracks(take) || sn_shot_check_rate(out, step->document->scene->rate, err))) ||
           sn_fail_in(err, "%s", o->from);
}

static int bring_camera(sn_step *step, const options *o, sn_sequence *sequence, const sn_shot *shot, sn_error *err) {
    sn_shot guest;
    if (!open_camera_file(step, o, shot, &guest, err)) return SN_NONE;
    sn_staging stage = sn_staging_on(step->document->scene, (sn_asset_list){0}, step->notes);
    for (int i = 0; i < sequence->cast.count; i++)
        sn_claim_name(&stage.rigs, sn_tag_rig(&sequence->cast.items[i].tag));
    int member = sn_staging_join(&stage, sn_camera_tag(sn_text_format(step->arena, SN_CAMERA_PREFIX "%s", shot->name)));
    if (!sn_staging_play(&stage, member, &guest, &guest.assets.items[guest.camera], shot->frames.first, err))
        return SN_NONE;
    sn_staging_finish_beside(&stage, sequence->take);
    sn_asset *camera = &stage.cast.items[member];
    camera->tag.role = camera->tag.name;
    SN_PUSH(step->arena, sequence->cast, *camera);
    return sequence->cast.count - 1;
}

static bool run_camera(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    sn_sequence sequence;
    if (!o->camera && !o->from) return sn_fail(err, SN_ERR_USAGE, "give --camera, --from or both");
    if (!sn_sequence_open(step, NULL, &sequence, err)) return false;
    int place = sn_sequence_find_shot(step->arena, &sequence, o->shot, err);
    if (place == SN_NONE) return false;
    sn_shot *shot = &sequence.shots.items[place];
    int member =
        o->from ? bring_camera(step, o, &sequence, shot, err) : find_camera(step->arena, sequence.cast, o->camera, err);
    if (member == SN_NONE) return false;
    sn_sequence_set_camera(step->arena, &sequence, shot, member);
    sn_sequence_record(step, &sequence);
    return true;
}

static bool move_roles(sn_step *step, const options *o, const sn_sequence *sequence, const sn_shot *first,
                       sn_footage *out, sn_error *err) {
    sn_scene *scene = sn_scene_clone(step->arena, first->footage.scene);
    sn_take *take = &scene->takes.items[first->footage.take - first->footage.scene->takes.items];
    sn_ticks time = sn_frame_to_ticks(scene->rate, first->frames.first);
    sn_asset group = {0};
    for (int i = 0; i < o->roles.count; i++) {
        const sn_asset *member = &sequence->cast.items[sn_find_role(sequence->cast, false, o->roles.items[i])];
        for (int k = 0; k < member->nodes.count; k++)
            SN_PUSH(step->arena, group.nodes, member->nodes.items[k]);
    }
    sn_vec3 by = o->by.count ? sn_v3(o->by.values[0], o->by.values[1], o->by.values[2]) : sn_v3(0, 0, 0);
    return sn_move_asset(scene, take, &group, time, o->turn, by, err) &&
           sn_footage_of(scene, take, step->notes, out, err);
}

static bool holds_any(const sn_shot *shot, sn_text_list roles) {
    for (int i = 0; i < roles.count; i++)
        if (sn_find_role(shot->assets, false, roles.items[i]) != SN_NONE) return true;
    return false;
}

static bool choose_shots(sn_step *step, const options *o, const sn_sequence *sequence, sn_int_list *out,
                         sn_error *err) {
    sn_tag_list cast = {0};
    for (int i = 0; i < sequence->cast.count; i++)
        if (sequence->cast.items[i].tag.kind != SN_CAMERA) SN_PUSH(step->arena, cast, sequence->cast.items[i].tag);
    if (!sn_check_roles(step->arena, cast, o->roles, err)) return false;
    for (int i = 0; i < o->shots.count; i++) {
        int place = sn_sequence_find_shot(step->arena, sequence, o->shots.items[i], err);
        if (place == SN_NONE) return false;
        if (!holds_any(&sequence->shots.items[place], o->roles))
            return sn_fail(err, SN_ERR_INPUT, "shot %s does not hold \"%s\"", o->shots.items[i], o->roles.items[0]);
        SN_PUSH(step->arena, *out, place);
    }
    for (int i = 0; o->shots.count == 0 && i < sequence->shots.count; i++)
        if (holds_any(&sequence->shots.items[i], o->roles)) SN_PUSH(step->arena, *out, i);
    return out->count > 0 || sn_fail(err, SN_ERR_INPUT, "no shot holds \"%s\"", o->roles.items[0]);
}

static bool run_offset(sn_step *step, const void *given, sn_error *err) {
    const options *o = given;
    if (o->by.count != 3 && (o->by.count != 0 || o->turn == 0))
        return sn_fail(err, SN_ERR_USAGE, "give --by with three numbers, --turn, or both");
    sn_sequence sequence;
    sn_int_list chosen = {0};
    sn_footage moved;
    if (!sn_sequence_open(step, NULL, &sequence, err) || !choose_shots(step, o, &sequence, &chosen, err) ||
        !move_roles(step, o, &sequence, &sequence.shots.items[chosen.items[0]], &moved, err))
        return false;
    for (int i = 0; i < chosen.count; i++)
        sequence.shots.items[chosen.items[i]].footage = moved;
    return sn_sequence_lay_out(step, &sequence, sequence.shots, err);
}

static const sn_option camera_options[] = {
    {.name = "shot",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, shot),
     .unit = "NUMBER",
     .required = true,
     .help = "The shot."},
    {.name = "camera",
     .type = SN_OPTION_TEXT,
     .offset = offsetof(options, camera),
     .unit = "NAME",
     .help = "A camera of the sequence, or of the other file if that has several."},
    {.name = "from",
     .type = SN_OPTION_FILE,
     .offset = offsetof(options, from),
     .help = "A file to take the camera from, with its moves and its lens."},
};

const sn_op sn_cutscene_camera_op = {
    .name = "cutscene camera",
    .summary = "Swap the camera that a shot is seen through",
    .help = "A camera from another file plays the frames with the shot's own numbers if it has them, and otherwise "
            "starts with the shot. The old camera stays in the sequence.",
    .example = "sinew cutscene camera duel.fbx --shot 1010 --from close_up.fbx -o duel.fbx\n"
               "sinew cutscene camera duel.fbx --shot 1015 --camera cam_1010 -o duel.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = camera_options,
    .option_count = SN_COUNT(camera_options),
    .options_size = sizeof(options),
    .run = run_camera,
    .describe = sn_describe_shots,
};

static const sn_option offset_options[] = {
    {.name = "role",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, roles),
     .unit = "ROLE",
     .required = true,
     .help = "Who moves. Several move as one, such as a character and its weapon."},
    {.name = "by",
     .type = SN_OPTION_NUMBERS,
     .offset = offsetof(options, by),
     .unit = "metres",
     .least = -100000,
     .most = 100000,
     .help = "The move: right, up and to the front of the scene."},
    {.name = "turn",
     .type = SN_OPTION_NUMBER,
     .offset = offsetof(options, turn),
     .unit = "degrees",
     .initial = "0",
     .least = -360,
     .most = 360,
     .help = "A turn to the left, about where the role stands as the first shot starts."},
    {.name = "shot",
     .type = SN_OPTION_TEXTS,
     .offset = offsetof(options, shots),
     .unit = "NUMBER",
     .help = "Only in this shot, and not in all that hold the role."},
};

const sn_op sn_cutscene_offset_op = {
    .name = "cutscene offset",
    .summary = "Move or turn a character or a prop in a sequence",
    .help = "Its top node is keyed on every frame of those shots. The other shots stay as they are.",
    .example = "sinew cutscene offset duel.fbx --role knight --shot 1020 --by 0.3,0,-0.1 --turn 15 -o duel.fbx",
    .revision = 1,
    .output = SN_OUTPUT_REQUIRED,
    .options = offset_options,
    .option_count = SN_COUNT(offset_options),
    .options_size = sizeof(options),
    .run = run_offset,
    .describe = sn_describe_shots,
};
