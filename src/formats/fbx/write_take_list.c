#include "formats/fbx/write.h"

#include "base/text.h"
#include "formats/fbx/property.h"

#define ACTIVE_TAKE "ActiveAnimStackName"

static bool has_same_entry(const sn_take *take, const sn_take *old) {
    return old && sn_text_equal(take->name, old->name) && take->start == old->start && take->stop == old->stop;
}

static void add_entry(sn_fbx_writer *writer, sn_fbx_record *section, const sn_take *take) {
    sn_fbx_value range[] = {sn_fbx_long(sn_fbx_time_from_ticks(writer->file->clock, take->start)),
                            sn_fbx_long(sn_fbx_time_from_ticks(writer->file->clock, take->stop))};
    sn_fbx_record *entry = sn_fbx_add(writer->arena, section, "Take", sn_fbx_text(take->name));
    sn_fbx_add(writer->arena, entry, "FileName", sn_fbx_text(sn_text_format(writer->arena, "%s.tak", take->name)));
    sn_fbx_add_values(writer->arena, entry, "LocalTime", (sn_fbx_values){range, SN_COUNT(range)});
    sn_fbx_add_values(writer->arena, entry, "ReferenceTime", (sn_fbx_values){range, SN_COUNT(range)});
}

static void write_section(sn_fbx_writer *writer, const sn_take *const *old_takes, const char *active) {
    const sn_fbx_record *old = sn_fbx_child(writer->file->tree.root, "Takes");
    sn_map listed = sn_fbx_index_children(writer->arena, old, "Take");
    sn_fbx_record *section = sn_fbx_edit_child(writer->arena, writer->draft->root, "Takes");
    sn_fbx_remove_children(section, "Take");
    sn_fbx_set_child(writer->arena, section, "Current", sn_fbx_text(active));
    for (int i = 0; i < writer->scene->takes.count; i++) {
        const sn_take *take = &writer->scene->takes.items[i];
        int place = has_same_entry(take, old_takes[i]) ? sn_map_get_text(&listed, take->name) : SN_NONE;
        if (place == SN_NONE)
            add_entry(writer, section, take);
        else
            SN_PUSH(writer->arena, section->children, old->children.items[place]);
    }
}

/* The take that was active if it is still there, or else the first; SN_NONE if there is none. */
static int find_active(const sn_fbx_writer *writer, const sn_take *const *old_takes) {
    sn_fbx_object document = {sn_fbx_child(sn_fbx_child(writer->file->tree.root, "Documents"), "Document")};
    sn_bytes name = sn_fbx_property_value(&document, ACTIVE_TAKE).bytes;
    for (int i = 0; i < writer->scene->takes.count; i++)
        if (old_takes[i] && sn_fbx_spells(name, old_takes[i]->name)) return i;
    return writer->scene->takes.count > 0 ? 0 : SN_NONE;
}

static void name_active(sn_fbx_writer *writer, const char *name) {
    sn_fbx_record *root = writer->draft->root;
    if (!sn_fbx_child(sn_fbx_child(root, "Documents"), "Document")) return;
    sn_fbx_record *document =
        sn_fbx_edit_child(writer->arena, sn_fbx_edit_child(writer->arena, root, "Documents"), "Document");
    sn_fbx_put_property(writer->arena, document, ACTIVE_TAKE, SN_FBX_STRING, SN_FBX_VALUES(sn_fbx_text(name)));
}

void sn_fbx_write_take_list(sn_fbx_writer *writer, const sn_take *const *old_takes) {
    const sn_take *takes = writer->scene->takes.items;
    bool is_kept = writer->scene->takes.count == writer->old->takes.count;
    for (int i = 0; is_kept && i < writer->scene->takes.count; i++)
        is_kept = old_takes[i] == &writer->old->takes.items[i] && has_same_entry(&takes[i], old_takes[i]);
    if (is_kept) return;
    int active = find_active(writer, old_takes);
    const char *name = active == SN_NONE ? "" : takes[active].name;
    write_section(writer, old_takes, name);
    name_active(writer, name);
    if (active == SN_NONE || has_same_entry(&takes[active], old_takes[active])) return;
    /* The time line that an application opens with. */
    sn_fbx_clock clock = writer->file->clock;
    sn_fbx_set_time(writer->draft, SN_FBX_ROOT, "TimeSpanStart", sn_fbx_time_from_ticks(clock, takes[active].start));
    sn_fbx_set_time(writer->draft, SN_FBX_ROOT, "TimeSpanStop", sn_fbx_time_from_ticks(clock, takes[active].stop));
}
