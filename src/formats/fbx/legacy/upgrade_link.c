/* From connections between names to connections between ids. */
#include "formats/fbx/legacy/upgrade.h"

typedef struct end {
    int object;
    const char *property; /* or NULL */
} end;

static end take_end(sn_fbx_upgrader *up, sn_bytes *rest, bool has_property) {
    sn_fbx_value name = {0}, property = {0};
    sn_fbx_take_value(rest, &name);
    end taken = {sn_fbx_legacy_find(up->scratch, up->legacy, name, sn_bytes_of_text("Model"))};
    if (!has_property) return taken;
    sn_fbx_take_value(rest, &property);
    taken.property = sn_fbx_upgraded_name(sn_fbx_copy_text(up->scratch, property));
    if (taken.object != SN_NONE)
        taken.object = sn_fbx_legacy_holder(up->scratch, up->legacy, taken.object, taken.property);
    return taken;
}

static bool has_type(const sn_fbx_upgrader *up, int object, const char *type) {
    return object > SN_FBX_ROOT && sn_fbx_spells(sn_fbx_upgrader_object(up, object)->name, type);
}

typedef struct link {
    end source, target;
} link;

static link read_link(sn_fbx_upgrader *up, const sn_fbx_record *record) {
    sn_bytes rest = record->values;
    sn_fbx_value ends = {0};
    sn_fbx_take_value(&rest, &ends);
    end source = take_end(up, &rest, sn_bytes_start_with(ends.bytes, "P"));
    end target = take_end(up, &rest, sn_fbx_spells(ends.bytes, "OP") || sn_fbx_spells(ends.bytes, "PP"));
    /* In FBX 7, what a constraint moves is connected as its sources are. */
    if (source.property && !target.property && has_type(up, source.object, "Constraint")) return (link){target, source};
    return (link){source, target};
}

static void add_link(sn_fbx_upgrader *up, link made) {
    if (!made.source.property) {
        sn_fbx_upgrader_link(up, made.source.object, made.target.object, made.target.property);
        return;
    }
    const char *property = made.target.property;
    sn_fbx_value values[] = {sn_fbx_text(property ? "PP" : "PO"), sn_fbx_long(made.source.object),
                             sn_fbx_text(made.source.property), sn_fbx_long(made.target.object),
                             sn_fbx_text(property ? property : "")};
    sn_fbx_add_values(up->arena, up->links, "C", (sn_fbx_values){values, SN_COUNT(values) - !property});
}

void sn_fbx_upgrade_links(sn_fbx_upgrader *up) {
    const sn_fbx_record *section = sn_fbx_child(up->stored, "Connections");
    int *geometries = SN_ARRAY(up->scratch, int, up->legacy->forebears.count);
    for (int object = 0; object < up->legacy->forebears.count; object++)
        geometries[object] = up->legacy->forebears.items[object].attribute;
    SN_LIST(link) links = {0};
    for (int i = 0; i < section->children.count; i++) {
        link stated = read_link(up, section->children.items[i]);
        if (stated.source.object == SN_NONE || stated.target.object == SN_NONE) continue;
        if (has_type(up, stated.source.object, "Geometry") && has_type(up, stated.target.object, "Model"))
            geometries[stated.target.object] = stated.source.object;
        SN_PUSH(up->scratch, links, stated);
    }
    /* A deformer belongs to the model's geometry now. */
    for (int i = 0; i < links.count; i++) {
        link made = links.items[i];
        if (has_type(up, made.source.object, "Deformer") && geometries[made.target.object] && !made.target.property)
            made.target.object = geometries[made.target.object];
        add_link(up, made);
    }
}
