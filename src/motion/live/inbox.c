#include "motion/live/inbox.h"

#include "base/osc.h"
#include "base/text.h"

#include <string.h>
#include <xxhash.h>

/* A frame further behind the newest, or further ahead of the wall clock, may come from a sender that has restarted. */
static const double LATEST = 2, EARLIEST = 1.5, USUAL_STEP = 1.0 / 60; /* seconds */
static const double FURTHEST = 1e6;                                    /* metres, or a blend shape's weight */

/* What a frame can hold once, after the bones. */
enum { TIME_SLOT = SN_VMC_BONE_COUNT, APPLY_SLOT, BLEND_VALUE, NO_SLOT, REMEMBERED_FRAMES = 256, LONGEST_NAME = 255 };

typedef struct item {
    int slot;
    sn_vmc_place place;
    double value;
    const char *name;
} item;

typedef struct open_frame {
    uint64_t slots;
    int piece_count;
    double arrival, sent;
    sn_vmc_place places[SN_VMC_BONE_COUNT];
} open_frame;

typedef struct sn_vmc_assembly {
    open_frame open;
    uint64_t last_packet; /* its hash */
    sn_map blend_places;
    float pending[SN_MOST_BLENDS], applied[SN_MOST_BLENDS];
    bool waits_for_apply; /* the sender has shown that it sends Apply */
    double shown_sent;    /* of the latest pose */
    bool has_clock;
    double offset, step;                /* from the sender's clock to ours; between its last two frames */
    double anchor_time, anchor_arrival; /* of the newest frame that was placed by that clock */
    int suspect;                        /* a frame whose time jumped, which the next one will explain; or SN_NONE */
} assembly;

static const uint64_t ALL_BONES = ((uint64_t)1 << SN_VMC_BONE_COUNT) - 1;

static bool read_place(const sn_osc_message *message, sn_vmc_place *out) {
    const double *n = message->numbers;
    if (!message->text || message->number_count < SN_OSC_MOST_NUMBERS) return false;
    sn_trs place = sn_vmc_reflected(sn_v3(n[0], n[1], n[2]), sn_q(n[3], n[4], n[5], n[6]));
    if (!(sn_v3_length(place.position) < FURTHEST) || !isnormal(sn_q_dot(place.rotation, place.rotation))) return false;
    sn_v3_store(out->position, place.position);
    sn_quat rotation = sn_q_unit(place.rotation);
    for (int i = 0; i < 4; i++)
        out->rotation[i] = (float)rotation.at[i];
    return true;
}

/* Unknown addresses and bones are sound, and have no slot. */
static bool read_item(const sn_osc_message *message, item *out) {
    *out = (item){NO_SLOT, .value = message->number_count > 0 ? message->numbers[0] : NAN, .name = message->text};
    if (sn_text_equal(message->address, SN_VMC_BONE_PLACE)) {
        for (int bone = SN_VMC_HIPS; bone < SN_VMC_BONE_COUNT && out->slot == NO_SLOT && out->name; bone++)
            if (sn_text_equal_folded(out->name, sn_vmc_bones[bone].name)) out->slot = bone;
        return (out->name && out->slot == NO_SLOT) || read_place(message, &out->place);
    }
    if (sn_text_equal(message->address, SN_VMC_ROOT_PLACE)) {
        out->slot = SN_VMC_ROOT;
        return read_place(message, &out->place);
    }
    if (sn_text_equal(message->address, SN_VMC_TIME)) {
        out->slot = TIME_SLOT;
        return isfinite(out->value);
    }
    if (sn_text_equal(message->address, SN_VMC_BLEND_VALUE)) {
        out->slot = BLEND_VALUE;
        return out->name && *out->name && strlen(out->name) <= LONGEST_NAME && fabs(out->value) < FURTHEST;
    }
    if (sn_text_equal(message->address, SN_VMC_BLEND_APPLY)) out->slot = APPLY_SLOT;
    return true;
}

static bool is_repeat(const sn_vmc_inbox *inbox, const sn_vmc_frame *frame) {
    for (int i = inbox->frames.count - 1; i >= SN_MAX(inbox->frames.count - REMEMBERED_FRAMES, 0); i--)
        if (inbox->frames.items[i].sent == frame->sent && inbox->frames.items[i].hash == frame->hash) return true;
    return false;
}

static bool is_jump(const assembly *a, double time, double by_arrival) {
    return time < a->anchor_time - LATEST || time > by_arrival + EARLIEST;
}

/* If this frame follows on from the suspect, the sender's clock has been set anew. Otherwise the suspect was very
 * late, or its time was nonsense and it stays where it arrived. */
static void explain_suspect(sn_vmc_inbox *inbox, double sent, double by_arrival) {
    assembly *a = inbox->assembly;
    sn_vmc_frame *suspect = &inbox->frames.items[a->suspect];
    a->suspect = SN_NONE;
    double own_time = suspect->sent + a->offset;
    if (is_jump(a, sent + a->offset, by_arrival) && fabs(sent - suspect->sent) < LATEST) {
        a->offset = suspect->time - suspect->sent;
        a->anchor_time = suspect->time;
        inbox->counts.restarts++;
    } else if (own_time >= 0 && own_time < a->anchor_time) {
        suspect->time = own_time;
        inbox->counts.late++;
    }
}

/* By the sender's clock, which knows nothing of the network's delays; or else by its arrival. */
static double time_of(sn_vmc_inbox *inbox, double sent, double arrival) {
    assembly *a = inbox->assembly;
    if (inbox->frames.count == 0) a->anchor_arrival = arrival;
    double by_arrival = a->anchor_time + arrival - a->anchor_arrival;
    if (isnan(sent) || (inbox->frames.count > 0 && sent == SN_LAST(inbox->frames)->sent)) return by_arrival;
    if (!a->has_clock) a->offset = by_arrival - sent;
    a->has_clock = true;
    if (a->suspect != SN_NONE) explain_suspect(inbox, sent, by_arrival);
    double time = sent + a->offset;
    if (is_jump(a, time, fmax(by_arrival, a->anchor_time))) {
        a->suspect = inbox->frames.count;
        return fmax(by_arrival, a->anchor_time + (a->step > 0 ? fmin(a->step, 1) : USUAL_STEP));
    }
    inbox->counts.late += time < a->anchor_time;
    if (time < a->anchor_time) return time;
    a->step = time - a->anchor_time;
    a->anchor_time = time;
    a->anchor_arrival = arrival;
    return time;
}

void sn_vmc_inbox_flush(sn_vmc_inbox *inbox) {
    assembly *a = inbox->assembly;
    if (!a) return;
    open_frame *open = &a->open;
    uint64_t slots = open->slots;
    open->slots = 0;
    open->piece_count = 0;
    if (slots == 0 || !((slots & ALL_BONES) || inbox->blend_names.count > 0) || inbox->is_full) return;

    int count = 0;
    for (int bone = 0; bone < SN_VMC_BONE_COUNT; bone++)
        if (slots & sn_vmc_bit(bone)) open->places[count++] = open->places[bone];
    sn_vmc_frame frame = {.sent = slots & sn_vmc_bit(TIME_SLOT) ? open->sent : NAN,
                          .bones = slots & ALL_BONES,
                          .blend_count = inbox->blend_names.count};
    frame.hash = XXH3_64bits(open->places, (size_t)count * sizeof *open->places) ^
                 XXH3_64bits(a->applied, (size_t)frame.blend_count * sizeof *a->applied);
    if (!isnan(frame.sent) && is_repeat(inbox, &frame)) {
        inbox->counts.repeated++;
        return;
    }
    SN_RESERVE(inbox->arena, inbox->frames, inbox->frames.count + 1);
    frame.places = SN_COPY(inbox->arena, sn_vmc_place, open->places, count);
    frame.blends = SN_COPY(inbox->arena, float, a->applied, frame.blend_count);
    frame.time = time_of(inbox, frame.sent, open->arrival);
    inbox->is_full = frame.time > SN_MOST_RECORDED_SECONDS || inbox->frames.count == SN_MOST_RECORDED_FRAMES;
    if (inbox->is_full) return;
    inbox->frames.items[inbox->frames.count++] = frame;
    inbox->newest = fmax(inbox->newest, frame.time);
    inbox->counts.frames++;
}

static void set_blend(sn_vmc_inbox *inbox, const item *given) {
    assembly *a = inbox->assembly;
    int index = sn_map_get_text(&a->blend_places, given->name);
    if (index == SN_NONE) {
        index = inbox->blend_names.count;
        if (index == SN_MOST_BLENDS) return;
        SN_PUSH(inbox->arena, inbox->blend_names, sn_text_copy(inbox->arena, given->name, strlen(given->name)));
        sn_map_put_text(inbox->arena, &a->blend_places, *SN_LAST(inbox->blend_names), index);
    }
    a->pending[index] = (float)given->value;
    if (!a->waits_for_apply) a->applied[index] = a->pending[index];
}

/* A piece is a run of one packet's items that fills no slot twice, and so belongs to one frame. */
static void add_piece(sn_vmc_inbox *inbox, const item *items, int count, uint64_t slots, double arrival) {
    assembly *a = inbox->assembly;
    open_frame *open = &a->open;
    bool leads_with_root = false, is_late = false;
    for (int i = count - 1; i >= 0; i--) {
        if (items[i].slot < SN_VMC_BONE_COUNT) leads_with_root = items[i].slot == SN_VMC_ROOT;
        if (items[i].slot != TIME_SLOT) continue;
        is_late = items[i].value < a->shown_sent && items[i].value > a->shown_sent - LATEST;
        if (!is_late) a->shown_sent = items[i].value;
    }
    if ((slots & open->slots) || (leads_with_root && (open->slots & ALL_BONES))) sn_vmc_inbox_flush(inbox);
    if (open->slots == 0) open->arrival = arrival;
    open->slots |= slots;
    open->piece_count++;
    size_t size = sizeof a->applied;
    for (const item *each = items; each < items + count; each++) {
        if (each->slot == TIME_SLOT) open->sent = each->value;
        if (each->slot == BLEND_VALUE) set_blend(inbox, each);
        if (each->slot == APPLY_SLOT) memcpy(a->applied, a->pending, size);
        a->waits_for_apply |= each->slot == APPLY_SLOT;
        if (each->slot >= SN_VMC_BONE_COUNT) continue;
        bool is_new = !(inbox->seen & sn_vmc_bit(each->slot));
        open->places[each->slot] = each->place;
        if (is_new) inbox->first[each->slot] = each->place;
        if (is_new || !is_late) inbox->latest[each->slot] = each->place;
        inbox->seen |= sn_vmc_bit(each->slot);
    }
    if (!is_late) memcpy(inbox->blends, a->applied, (size_t)inbox->blend_names.count * sizeof *a->applied);
}

/* The same packet twice in a row would cut a frame in two. But if each packet is a whole frame, and has no time, it
 * is a performer who stands still. */
static bool is_echo(assembly *a, sn_bytes packet) {
    uint64_t hash = XXH3_64bits(packet.data, packet.size), last = a->last_packet;
    a->last_packet = hash;
    bool has_hips = a->open.slots & sn_vmc_bit(SN_VMC_HIPS),
         has_foot = a->open.slots & sn_vmc_bit(SN_VMC_RIGHT + SN_VMC_FOOT);
    bool is_whole = a->open.piece_count == 1 && has_hips && has_foot;
    return hash == last && (!is_whole || (a->open.slots & sn_vmc_bit(TIME_SLOT)));
}

static void add_messages(sn_arena *scratch, sn_vmc_inbox *inbox, sn_bytes packet, double arrival) {
    sn_osc_messages messages = {0};
    bool is_sound = sn_osc_parse(scratch, packet, &messages);
    item *items = SN_ARRAY_UNSET(scratch, item, messages.count);
    int count = 0;
    for (int i = 0; i < messages.count; i++) {
        bool is_read = read_item(&messages.items[i], &items[count]);
        is_sound &= is_read;
        count += is_read && items[count].slot != NO_SLOT;
    }
    inbox->counts.malformed += !is_sound;
    if (count == 0) return;
    if (is_echo(inbox->assembly, packet)) {
        inbox->counts.repeated++;
        return;
    }
    uint64_t slots = 0;
    int first = 0;
    for (int i = 0; i < count; i++) {
        uint64_t slot = items[i].slot == BLEND_VALUE ? 0 : sn_vmc_bit(items[i].slot);
        if (slots & slot) {
            add_piece(inbox, items + first, i - first, slots, arrival);
            first = i;
            slots = 0;
        }
        slots |= slot;
    }
    add_piece(inbox, items + first, count - first, slots, arrival);
}

void sn_vmc_inbox_add(sn_vmc_inbox *inbox, sn_bytes packet, double arrival) {
    if (!inbox->assembly) {
        inbox->assembly = SN_NEW(inbox->arena, assembly);
        inbox->assembly->suspect = SN_NONE;
        inbox->assembly->shown_sent = NAN;
    }
    inbox->counts.packets++;
    sn_arena *scratch = sn_arena_child(inbox->arena);
    add_messages(scratch, inbox, packet, arrival);
    sn_arena_free(scratch);
}
