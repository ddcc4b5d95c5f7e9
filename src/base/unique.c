#include "base/unique.h"

#include "base/text.h"

int sn_name_uses(const sn_names_in_use *names, const char *name) {
    int uses = sn_map_get_text(&names->uses, sn_text_lower(names->arena, name));
    return uses == SN_NONE ? 0 : uses;
}

const char *sn_claim_name(sn_names_in_use *names, const char *name) {
    int uses = sn_name_uses(names, name) + 1;
    const char *claimed = name;
    if (uses > 1) {
        while (sn_name_uses(names, claimed = sn_text_format(names->arena, "%s_%d", name, uses)) > 0)
            uses++;
        sn_map_put_text(names->arena, &names->uses, sn_text_lower(names->arena, claimed), 1);
    }
    sn_map_put_text(names->arena, &names->uses, sn_text_lower(names->arena, name), uses);
    return claimed;
}
