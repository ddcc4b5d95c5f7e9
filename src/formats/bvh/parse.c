/* The HIERARCHY half of a BVH file. */
#include "formats/bvh/parse_motion.h"

#include "base/limits.h"
#include "base/text.h"

typedef struct parser {
    sn_bvh_scanner scanner;
    sn_bvh_tree *tree;
    int open; /* the joint whose braces we are in, or SN_NONE */
    int depth;
} parser;

/* A name may hold spaces, so it runs to the end of its line or to the brace. */
static sn_bvh_span scan_name(sn_bvh_scanner *scanner) {
    const char *start = sn_bvh_skip_blanks(scanner->at), *end = start;
    while (*end != '\0' && *end != '{' && !sn_bvh_is_line_end(*end))
        end++;
    scanner->at = end;
    while (end > start && sn_bvh_is_blank(end[-1]))
        end--;
    return (sn_bvh_span){start, end};
}

static bool open_joint(parser *p, bool is_tip) {
    sn_arena *arena = p->scanner.arena;
    if (p->tree->joints.count == SN_MAX_NODES)
        return sn_fail(p->scanner.err, SN_ERR_LIMIT, "it has more than %d joints", SN_MAX_NODES);
    if (p->depth > SN_MAX_NODE_DEPTH)
        return sn_fail(p->scanner.err, SN_ERR_LIMIT, "its joints are nested more than %d deep", SN_MAX_NODE_DEPTH);

    sn_bvh_joint joint = {.parent = p->open, .is_tip = is_tip};
    sn_bvh_span name = scan_name(&p->scanner);
    if (is_tip) {
        joint.name = sn_text_format(arena, "%s_End", p->tree->joints.items[p->open].name);
    } else {
        joint.name = sn_text_valid(arena, sn_text_copy(arena, name.start, (size_t)(name.end - name.start)));
        joint.name_text = name;
    }
    p->open = p->tree->joints.count;
    p->depth++;
    SN_PUSH(arena, p->tree->joints, joint);
    return sn_bvh_expect(&p->scanner, "{");
}

static bool parse_offset(sn_bvh_scanner *scanner, sn_bvh_joint *joint) {
    if (joint->offset_text[0].start) return sn_bvh_fail_at(scanner, scanner->at, "%s has two OFFSETs", joint->name);
    for (int axis = 0; axis < 3; axis++)
        if (!sn_bvh_scan_number(scanner, &joint->offset.at[axis], &joint->offset_text[axis])) return false;
    return true;
}

static bool parse_channel(sn_bvh_scanner *scanner, sn_bvh_joint *joint) {
    for (int kind = 0; kind < SN_BVH_MOST_CHANNELS; kind++) {
        sn_bvh_channel channel = {.part = (sn_bvh_part)(kind / 3), .axis = kind % 3};
        const char *name = sn_bvh_channel_name(channel.part, channel.axis);
        if (!sn_bvh_accept(scanner, name)) continue;
        if (sn_bvh_find_channel(joint, channel.part, channel.axis) != SN_NONE)
            return sn_bvh_fail_at(scanner, scanner->at, "%s lists %s twice", joint->name, name);
        joint->channels[joint->channel_count++] = channel;
        return true;
    }
    return sn_bvh_fail_expecting(scanner, "a channel such as Xposition or Zrotation");
}

static bool parse_channels(parser *p, sn_bvh_joint *joint) {
    sn_bvh_scanner *scanner = &p->scanner;
    if (joint->channels_text.start || joint != SN_LAST(p->tree->joints))
        return sn_bvh_fail_at(scanner, scanner->at,
                              "%s must list its CHANNELS once, before its children; is a \"}\" misplaced?",
                              joint->name);
    double count = 0;
    if (!sn_bvh_scan_number(scanner, &count, &joint->channels_text)) return false;
    if (count < 0 || count > SN_BVH_MOST_CHANNELS || count != floor(count))
        return sn_bvh_fail_at(scanner, scanner->at, "%s must have from 0 to %d CHANNELS", joint->name,
                              SN_BVH_MOST_CHANNELS);
    while (joint->channel_count < count)
        if (!parse_channel(scanner, joint)) return false;
    joint->channels_text.end = scanner->at;
    joint->first_column = p->tree->column_count;
    p->tree->column_count += joint->channel_count;
    return true;
}

static bool parse_statement(parser *p) {
    sn_bvh_scanner *scanner = &p->scanner;
    sn_bvh_joint *joint = &p->tree->joints.items[p->open];
    if (sn_bvh_accept(scanner, "}")) {
        p->open = joint->parent;
        p->depth--;
        return true;
    }
    if (sn_bvh_accept(scanner, "OFFSET")) return parse_offset(scanner, joint);
    if (sn_bvh_accept(scanner, "CHANNELS")) return parse_channels(p, joint);
    if (joint->is_tip) return sn_bvh_fail_expecting(scanner, "OFFSET or \"}\"");
    if (sn_bvh_accept(scanner, "JOINT")) return open_joint(p, false);
    if (sn_bvh_accept(scanner, "End") || sn_bvh_accept(scanner, "EndSite")) return open_joint(p, true);
    return sn_bvh_fail_expecting(scanner, "OFFSET, CHANNELS, JOINT, End Site or \"}\"");
}

static bool parse_hierarchy(parser *p) {
    do {
        sn_bvh_accept(&p->scanner, "HIERARCHY");
        if (!sn_bvh_accept(&p->scanner, "ROOT"))
            return sn_bvh_fail_expecting(&p->scanner, p->tree->joints.count > 0 ? "MOTION" : "ROOT");
        if (!open_joint(p, false)) return false;
        while (p->open != SN_NONE)
            if (!parse_statement(p)) return false;
    } while (!sn_bvh_accept(&p->scanner, "MOTION"));
    return true;
}

sn_bvh_tree *sn_bvh_parse(sn_arena *arena, sn_bytes bytes, sn_notes *notes, sn_error *err) {
    sn_bytes text = sn_text_decode(arena, bytes);
    sn_bvh_tree *tree = SN_NEW(arena, sn_bvh_tree);
    tree->text = (sn_bvh_span){(const char *)text.data, (const char *)text.data + text.size};
    parser p = {.scanner = {arena, tree->text, tree->text.start, err}, .tree = tree, .open = SN_NONE};
    return parse_hierarchy(&p) && sn_bvh_parse_motion(&p.scanner, tree, notes) ? tree : NULL;
}
