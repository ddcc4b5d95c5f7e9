/* Timelines: their cues in the order of time, and what events and triggers do to them. */
#include "world_state.h"

static const sn_rt_cue_data *cues_of(const sn_rt_world *world, const sn_rt_clock_data *data) {
    return SN_RT_TABLE(world->level, sn_rt_cue_data, SN_RT_CUES) + data->cues.first;
}

static void tell(const sn_rt_world *world, sn_rt_event_kind kind, uint32_t index) {
    if (world->listener) world->listener(world->user, &(sn_rt_event){world->now, kind, (int)index});
}

sn_rt_ticks sn_rt_clock_time(const sn_rt_world *world, uint32_t index) {
    const sn_rt_clock *clock = &world->clocks[index];
    const sn_rt_clock_data *data = sn_rt_clock_row(world->level, index);
    sn_rt_ticks time =
        clock->set_to + (sn_rt_clock_runs(clock) ? sn_rt_at_speed(world->now - clock->set_at, data->rate) : 0);
    return time < data->duration ? time : data->duration;
}

static bool comes_before(const sn_rt_world *world, uint32_t a, uint32_t b) {
    return world->clocks[a].due != world->clocks[b].due ? world->clocks[a].due < world->clocks[b].due : a < b;
}

static void put(sn_rt_world *world, uint32_t clock, uint32_t place) {
    world->queue[place] = clock;
    world->clocks[clock].place = place;
}

static void requeue(sn_rt_world *world, uint32_t clock) {
    uint32_t place = world->clocks[clock].place, count = sn_rt_rows(world->level, SN_RT_CLOCKS);
    for (; place > 0 && comes_before(world, clock, world->queue[(place - 1) / 2]); place = (place - 1) / 2)
        put(world, world->queue[(place - 1) / 2], place);
    for (uint32_t child = 2 * place + 1; child < count; child = 2 * place + 1) {
        child += child + 1 < count && comes_before(world, world->queue[child + 1], world->queue[child]);
        if (!comes_before(world, world->queue[child], clock)) break;
        put(world, world->queue[child], place);
        place = child;
    }
    put(world, clock, place);
}

/* A paused clock still runs the cues of the moment at which it stopped, so their order on the timeline does not matter.
 */
void sn_rt_schedule(sn_rt_world *world, uint32_t index) {
    sn_rt_clock *clock = &world->clocks[index];
    const sn_rt_clock_data *data = sn_rt_clock_row(world->level, index);
    bool has_cue = clock->next_cue < data->cues.count;
    sn_rt_ticks next = has_cue ? cues_of(world, data)[clock->next_cue].time : data->duration;
    if (clock->state == SN_RT_WAITING || clock->state == SN_RT_FINISHED)
        clock->due = SN_RT_NEVER;
    else if (!sn_rt_clock_runs(clock))
        clock->due = has_cue && next <= clock->set_to ? world->now : SN_RT_NEVER;
    else
        clock->due = clock->set_at + sn_rt_time_to_cover(next > clock->set_to ? next - clock->set_to : 0, data->rate);
    if (clock->due < world->now) clock->due = world->now;
    world->rosters[index].is_current = false;
    requeue(world, index);
}

void sn_rt_find_next_cue(sn_rt_world *world, uint32_t index, bool replays) {
    const sn_rt_clock_data *data = sn_rt_clock_row(world->level, index);
    sn_rt_ticks first = sn_rt_clock_time(world, index) + !replays;
    uint32_t low = 0;
    for (uint32_t high = data->cues.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (cues_of(world, data)[middle].time < first)
            low = middle + 1;
        else
            high = middle;
    }
    world->clocks[index].next_cue = low;
    sn_rt_schedule(world, index);
}

static void set_clock(sn_rt_world *world, uint32_t index, sn_rt_play_state state, sn_rt_ticks time, bool replays) {
    sn_rt_clock *clock = &world->clocks[index];
    int32_t parent = sn_rt_clock_row(world->level, index)->parent;
    clock->state = (uint8_t)state;
    clock->set_at = world->now;
    clock->set_to = time;
    clock->is_held = parent >= 0 && (world->clocks[parent].is_held || world->clocks[parent].state == SN_RT_PAUSED);
    sn_rt_find_next_cue(world, index, replays);
}

void sn_rt_follow_parent(sn_rt_world *world, uint32_t index, bool replays) {
    const sn_rt_clock_data *data = sn_rt_clock_row(world->level, index);
    sn_rt_ticks since = sn_rt_clock_time(world, (uint32_t)data->parent) - data->start;
    sn_rt_ticks time = since > 0 ? sn_rt_at_speed(since, data->speed) : 0;
    world->clocks[index].is_detached = false;
    if (world->clocks[data->parent].state == SN_RT_WAITING || since < 0 || (since == 0 && replays))
        set_clock(world, index, SN_RT_WAITING, 0, true);
    else if (data->label.flags & SN_RT_LOOPS)
        set_clock(world, index, SN_RT_PLAYING, time % data->duration, replays);
    else if (time + !replays > data->duration)
        set_clock(world, index, SN_RT_FINISHED, data->duration, false);
    else
        set_clock(world, index, SN_RT_PLAYING, time, replays);
}

void sn_rt_seek(sn_rt_world *world, uint32_t index, sn_rt_ticks time, bool replays) {
    const sn_rt_clock_data *data = sn_rt_clock_row(world->level, index);
    sn_rt_play_state state = world->clocks[index].state == SN_RT_PAUSED ? SN_RT_PAUSED : SN_RT_PLAYING;
    set_clock(world, index, state, time < data->duration ? time : data->duration, replays);
    for (uint32_t nested = index + 1; nested < data->end; nested++)
        if (sn_rt_clock_row(world->level, nested)->parent >= 0) sn_rt_follow_parent(world, nested, replays);
}

static void start(sn_rt_world *world, uint32_t index) {
    world->clocks[index].state = SN_RT_PLAYING;
    world->clocks[index].is_detached = false;
    sn_rt_seek(world, index, 0, true);
    tell(world, SN_RT_TIMELINE_STARTED, index);
}

void sn_rt_start_autoplay(sn_rt_world *world, uint32_t index) {
    const sn_rt_clock_data *data = sn_rt_clock_row(world->level, index);
    if (data->parent < 0 && (data->label.flags & SN_RT_AUTOPLAYS)) start(world, index);
}

/* Freezes or frees the clock and those nested in it, each at the time that it has. */
static void change_state(sn_rt_world *world, uint32_t index, sn_rt_play_state state, sn_rt_ticks time) {
    for (uint32_t i = index; i < sn_rt_clock_row(world->level, index)->end; i++) {
        sn_rt_clock *clock = &world->clocks[i];
        int32_t parent = sn_rt_clock_row(world->level, i)->parent;
        clock->set_to = i == index ? time : sn_rt_clock_time(world, i);
        clock->set_at = world->now;
        if (i == index) clock->state = (uint8_t)state;
        clock->is_held = parent >= 0 && (world->clocks[parent].is_held || world->clocks[parent].state == SN_RT_PAUSED);
        sn_rt_schedule(world, i);
    }
}

static void set_hidden(sn_rt_world *world, uint32_t entry, bool is_hidden) {
    world->is_hidden[entry] = is_hidden;
    world->rosters[sn_rt_entry_row(world->level, entry)->clock].is_current = false;
}

static void hide(sn_rt_world *world, const sn_rt_param_data *node, bool is_hidden) {
    sn_rt_run entries = {(uint32_t)node->whole, 1};
    if (node->thing == SN_RT_TIMELINE) entries = sn_rt_clock_row(world->level, entries.first)->entries;
    for (uint32_t i = 0; i < entries.count && node->thing >= SN_RT_TIMELINE; i++)
        set_hidden(world, entries.first + i, is_hidden);
}

/* A reset that follows another at once is ignored, since timelines could reset each other for ever. */
static void reset(sn_rt_world *world, uint32_t index, sn_rt_ticks time) {
    sn_rt_clock *clock = &world->clocks[index];
    if (world->now - clock->reset_at < SN_RT_SHORTEST_LOOP) return;
    clock->reset_at = world->now;
    clock->is_detached = true;
    sn_rt_seek(world, index, time, true);
}

static void take_effect(sn_rt_world *world, const sn_rt_entry_data *entry) {
    const sn_rt_param_data *params = sn_rt_params_of(world->level, entry);
    bool has_node = params[0].type == SN_RT_NODE && params[0].whole >= 0;
    uint32_t timeline = has_node && params[0].thing == SN_RT_TIMELINE ? (uint32_t)params[0].whole : entry->clock;
    switch ((sn_rt_effect)entry->effect) {
    case SN_RT_SHOW:
    case SN_RT_HIDE:
        if (has_node) hide(world, params, entry->effect == SN_RT_HIDE);
        break;
    case SN_RT_ENABLE_TRIGGER:
    case SN_RT_DISABLE_TRIGGER:
        if (has_node && params[0].thing == SN_RT_TRIGGER)
            world->is_enabled[params[0].whole] = entry->effect == SN_RT_ENABLE_TRIGGER;
        break;
    case SN_RT_PAUSE:
        if (world->clocks[timeline].state != SN_RT_PLAYING) break;
        world->clocks[timeline].is_detached = true;
        change_state(world, timeline, SN_RT_PAUSED,
                     timeline == entry->clock ? entry->start : sn_rt_clock_time(world, timeline));
        break;
    case SN_RT_RESET_TIMELINE: reset(world, timeline, entry->reset_to); break;
    case SN_RT_SET_POWER_LEVEL:
        world->power_levels[sn_rt_clock_row(world->level, entry->clock)->piece] = params[0].whole;
        break;
    default: break;
    }
}

static void run_cue(sn_rt_world *world, const sn_rt_cue_data *cue) {
    if (cue->action == SN_RT_START_NESTED) {
        start(world, cue->target);
        return;
    }
    const sn_rt_entry_data *entry = sn_rt_entry_row(world->level, cue->target);
    if (cue->action == SN_RT_REST) world->playbacks[entry->animation].resting_since = world->now;
    if (cue->action == SN_RT_REST || world->is_hidden[cue->target]) return;
    if (cue->action == SN_RT_LAUNCH) {
        sn_rt_launch_debris(world, cue->target, cue->serial);
        return;
    }
    tell(world, cue->action == SN_RT_BEGIN ? SN_RT_ENTRY_BEGAN : SN_RT_ENTRY_ENDED, cue->target);
    if (cue->action == SN_RT_BEGIN && entry->effect != SN_RT_NO_EFFECT) take_effect(world, entry);
}

/* A timeline that is nested in a loop has cues of this same tick to run before the loop starts it anew. */
static uint32_t nested_due_now(const sn_rt_world *world, uint32_t index) {
    for (uint32_t nested = sn_rt_clock_row(world->level, index)->end - 1; nested > index; nested--)
        if (world->clocks[nested].due <= world->now) return nested;
    return index;
}

static void step(sn_rt_world *world, uint32_t index) {
    bool ends = world->clocks[index].next_cue == sn_rt_clock_row(world->level, index)->cues.count;
    if (ends) index = nested_due_now(world, index);
    sn_rt_clock *clock = &world->clocks[index];
    const sn_rt_clock_data *data = sn_rt_clock_row(world->level, index);
    if (clock->next_cue < data->cues.count) {
        const sn_rt_cue_data *cue = &cues_of(world, data)[clock->next_cue++];
        sn_rt_schedule(world, index);
        run_cue(world, cue);
    } else if (data->label.flags & SN_RT_LOOPS) {
        sn_rt_seek(world, index, 0, true);
    } else {
        set_clock(world, index, SN_RT_FINISHED, data->duration, false);
        tell(world, SN_RT_TIMELINE_FINISHED, index);
    }
}

void sn_rt_run_cues(sn_rt_world *world, sn_rt_ticks until) {
    while (sn_rt_rows(world->level, SN_RT_CLOCKS) > 0 && world->clocks[world->queue[0]].due <= until) {
        world->now = world->clocks[world->queue[0]].due;
        step(world, world->queue[0]);
    }
    world->now = until;
}

static bool may_start(const sn_rt_world *world, uint32_t piece, const sn_rt_actor *actor) {
    unsigned flags = sn_rt_setpiece_flags(world->level, (int)piece);
    return !actor || (actor->power >= world->power_levels[piece] && (!actor->is_ai || (flags & SN_RT_AI_CAN_TRIGGER)));
}

/* A repeat waits until all of the set piece's own timelines have finished, other than those that play by themselves. */
static bool can_repeat(const sn_rt_world *world, const sn_rt_piece_data *piece) {
    for (uint32_t i = piece->clocks.first; i < piece->clocks.first + piece->clocks.count; i++) {
        const sn_rt_clock_data *data = sn_rt_clock_row(world->level, i);
        if (data->parent < 0 && !(data->label.flags & SN_RT_AUTOPLAYS) && world->clocks[i].state != SN_RT_FINISHED)
            return false;
    }
    return piece->label.flags & SN_RT_REPEATABLE;
}

static void restore_visibility(sn_rt_world *world, sn_rt_run entries) {
    for (uint32_t i = entries.first; i < entries.first + entries.count; i++)
        set_hidden(world, i, sn_rt_entry_row(world->level, i)->label.flags & SN_RT_STARTS_OFF);
}

static bool move_off(sn_rt_world *world, const sn_rt_piece_data *piece, bool acts) {
    bool repeats = can_repeat(world, piece), moves = false;
    for (uint32_t i = piece->clocks.first; i < piece->clocks.first + piece->clocks.count; i++) {
        const sn_rt_clock_data *data = sn_rt_clock_row(world->level, i);
        bool is_paused = world->clocks[i].state == SN_RT_PAUSED;
        bool starts = data->parent < 0 && !(data->label.flags & SN_RT_AUTOPLAYS) &&
                      (repeats || world->clocks[i].state == SN_RT_WAITING);
        moves |= is_paused || starts;
        if (acts && starts) {
            if (repeats) restore_visibility(world, data->entries);
            start(world, i);
        } else if (acts && is_paused) {
            change_state(world, i, SN_RT_PLAYING, world->clocks[i].set_to);
            tell(world, SN_RT_TIMELINE_RESUMED, i);
        }
    }
    return moves;
}

bool sn_rt_fire(sn_rt_world *world, int trigger, const sn_rt_actor *actor) {
    const sn_rt_level *level = world->level;
    sn_rt_run links = SN_RT_TABLE(level, sn_rt_trigger_data, SN_RT_TRIGGERS)[trigger].links;
    bool has_fired = false;
    for (uint32_t i = 0; i < links.count && world->is_enabled[trigger]; i++) {
        uint32_t index = SN_RT_TABLE(level, uint32_t, SN_RT_LINKS)[links.first + i];
        const sn_rt_piece_data *piece = SN_RT_TABLE(level, sn_rt_piece_data, SN_RT_PIECES) + index;
        if (!may_start(world, index, actor) || !move_off(world, piece, false)) continue;
        if (!has_fired) tell(world, SN_RT_TRIGGER_FIRED, (uint32_t)trigger);
        has_fired = move_off(world, piece, true);
    }
    sn_rt_run_cues(world, world->now);
    return has_fired;
}
