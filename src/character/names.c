#include "character/names.h"

#include "scene/scene.h"

#include <stdint.h>
#include <string.h>

enum { LONGEST_NAME = 128, ALPHABET = 32 /* a letter's low bits tell it from the others, and from a space */ };

/* A name in lower case: as words between spaces, and as its letters alone, since many names run words together. */
typedef struct spelling {
    char words[2 * LONGEST_NAME + 3];
    char letters[LONGEST_NAME + 1];
    uint32_t followers[ALPHABET]; /* for each letter and the space, a bit for those that follow it in either form */
} spelling;

typedef struct keyword {
    const char *text;
    unsigned parts;
    int finger; /* counted from 1 */
} keyword;

static const keyword keywords[] = {
    {"armature", 0},
    {"hips", SN_PART_HIPS},
    {"pelvis", SN_PART_HIPS},
    {"hip", SN_PART_HIPS | SN_PART_THIGH},
    {"spine", SN_PART_SPINE},
    {"chest", SN_PART_SPINE},
    {"torso", SN_PART_SPINE},
    {"abdomen", SN_PART_SPINE},
    {"neck", SN_PART_NECK},
    {"head", SN_PART_HEAD},
    {"clav", SN_PART_COLLAR},
    {"collar", SN_PART_COLLAR},
    {"scapula", SN_PART_COLLAR},
    {"shoulder", SN_PART_COLLAR | SN_PART_UPPER_ARM},
    {"shldr", SN_PART_COLLAR | SN_PART_UPPER_ARM},
    {"arm", SN_PART_UPPER_ARM | SN_PART_FOREARM},
    {"upperarm", SN_PART_UPPER_ARM},
    {"uparm", SN_PART_UPPER_ARM},
    {"humerus", SN_PART_UPPER_ARM},
    {"forearm", SN_PART_FOREARM},
    {"lowerarm", SN_PART_FOREARM},
    {"lowarm", SN_PART_FOREARM},
    {"elbow", SN_PART_FOREARM},
    {"radius", SN_PART_FOREARM},
    {"hand", SN_PART_HAND},
    {"wrist", SN_PART_HAND},
    {"finger", SN_PART_FINGER},
    {"thumb", SN_PART_FINGER, 1},
    {"index", SN_PART_FINGER, 2},
    {"mid", SN_PART_FINGER, 3},
    {"ring", SN_PART_FINGER, 4},
    {"pink", SN_PART_FINGER, 5},
    {"little", SN_PART_FINGER, 5},
    {"leg", SN_PART_THIGH | SN_PART_SHIN},
    {"upperleg", SN_PART_THIGH},
    {"upleg", SN_PART_THIGH},
    {"thigh", SN_PART_THIGH},
    {"femur", SN_PART_THIGH},
    {"lowerleg", SN_PART_SHIN},
    {"lowleg", SN_PART_SHIN},
    {"shin", SN_PART_SHIN},
    {"calf", SN_PART_SHIN},
    {"knee", SN_PART_SHIN},
    {"tibia", SN_PART_SHIN},
    {"foot", SN_PART_FOOT},
    {"ankle", SN_PART_FOOT},
    {"toe", SN_PART_TOE},
    {"ball", SN_PART_TOE},
    {"tail", SN_PART_OTHER},
    {"wing", SN_PART_OTHER},
    {"hair", SN_PART_OTHER},
    {"cape", SN_PART_OTHER},
    {"skirt", SN_PART_OTHER},
    {"coat", SN_PART_OTHER},
    {"eye", SN_PART_OTHER},
    {"jaw", SN_PART_OTHER},
};

static bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

static bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

/* `LeftArm`, `lShin` and `LFoot` are two words each. */
static bool starts_word(const char *name, int at) {
    return at > 0 && is_upper(name[at]) && (is_lower(name[at - 1]) || is_lower(name[at + 1]));
}

static void mark_pairs(spelling *spelt, const char *text) {
    for (; text[0] && text[1]; text++)
        spelt->followers[(unsigned)text[0] % ALPHABET] |= 1U << (unsigned)text[1] % ALPHABET;
}

/* Nearly every search is settled by the piece's first letters, of which it has at least three. */
static inline const char *find(const spelling *spelt, const char *text, const char *piece) {
    unsigned first = (unsigned)piece[0] % ALPHABET, second = (unsigned)piece[1] % ALPHABET;
    bool may_hold =
        (spelt->followers[first] >> second & 1) && (spelt->followers[second] >> (unsigned)piece[2] % ALPHABET & 1);
    return may_hold ? strstr(text, piece) : NULL;
}

static spelling spell(const char *name) {
    spelling out = {.words = " "};
    int word_length = 1, letter_count = 0;
    for (int at = 0; name[at] && at < LONGEST_NAME; at++) {
        char letter = is_upper(name[at]) ? (char)(name[at] - 'A' + 'a') : name[at];
        if ((!is_lower(letter) || starts_word(name, at)) && out.words[word_length - 1] != ' ')
            out.words[word_length++] = ' ';
        if (is_lower(letter)) out.words[word_length++] = out.letters[letter_count++] = letter;
    }
    out.words[word_length] = ' ';
    mark_pairs(&out, out.words);
    mark_pairs(&out, out.letters);
    return out;
}

static bool has_any(const spelling *spelt, const char *text, const char *const *pieces, int count) {
    for (int i = 0; i < count; i++)
        if (find(spelt, text, pieces[i])) return true;
    return false;
}

/* The keyword that ends last names the part, as in `LeftHandIndex`; of two that end together, the longer. */
static void read_part(const spelling *spelt, sn_name_hint *hint) {
    const char *letters = spelt->letters, *best_start = letters, *best_end = letters;
    for (int i = 0; i < SN_COUNT(keywords); i++) {
        const char *start = find(spelt, letters, keywords[i].text);
        if (!start) continue;
        if (keywords[i].finger && hint->finger != 0) hint->finger = keywords[i].finger - 1;
        const char *end = start + strlen(keywords[i].text);
        if (end < best_end || (end == best_end && start > best_start)) continue;
        best_start = start;
        best_end = end;
        hint->parts = keywords[i].parts;
    }
}

sn_name_hint sn_name_hint_of(const char *name) {
    static const char *const lefts[] = {" left", " l ", " lf "}, *const rights[] = {" right", " r ", " rt "};
    static const char *const twists[] = {"twist", "roll"};
    static const char *const helpers[] = {" ik ",       " ctrl ",  " ctl ", " control ", " pole ", " target ",
                                          " effector ", "socket ", "slot ", " weapon ",  " prop "};
    static const char *const ends[] = {" end ", " nub ", " leaf ", " tip ", " top "};

    spelling spelt = spell(sn_name_without_namespace(name));
    sn_name_hint hint = {
        .side = has_any(&spelt, spelt.words, lefts, SN_COUNT(lefts)) -
                has_any(&spelt, spelt.words, rights, SN_COUNT(rights)),
        .finger = SN_NONE,
        .is_twist = has_any(&spelt, spelt.letters, twists, SN_COUNT(twists)),
        .is_tail = find(&spelt, spelt.words, " tail") != NULL,
        .is_helper = has_any(&spelt, spelt.words, helpers, SN_COUNT(helpers)),
        .is_end = has_any(&spelt, spelt.words, ends, SN_COUNT(ends)),
    };
    read_part(&spelt, &hint);
    return hint;
}
