#include "base/names.h"

#include <string.h>

#include "base/model.h"

static pp_names read_list(pp_reader *reader, const char *part) {
    pp_reader_enter(reader, part, PP_NONE);
    int64_t size = pp_read_rows(reader, "text"), count = pp_read_rows(reader, "bounds") - 1;
    const char *text = (const char *)pp_read_u8(reader, "text", size);
    const int64_t *bounds = pp_read_bounds(reader, "bounds", count, size);
    for (int64_t at = 0; text && bounds && at < count; at++) {
        pp_expect(reader, bounds[at] < bounds[at + 1] && !text[bounds[at + 1] - 1], "whole names");
    }
    pp_reader_leave(reader, PP_NONE);
    return (pp_names){text, bounds, pp_reader_ok(reader) ? (int32_t)count : 0};
}

pp_group_names pp_read_names(pp_reader *reader, pp_group group) {
    pp_group_names names = {0};
    pp_reader_enter(reader, "names", group);
    if (pp_reader_has(reader, "bounds")) {
        names.slots = read_list(reader, "slots");
        names.categories = read_list(reader, "categories");
        names.bounds = pp_read_bounds(reader, "bounds", names.slots.count, names.categories.count);
    }
    pp_reader_leave(reader, group);
    return names;
}

static pp_names slots_of(const pp_model *model, pp_group group) {
    return model && (unsigned)group < PP_GROUP_COUNT ? model->names[group].slots : (pp_names){0};
}

static pp_names categories_of(const pp_model *model, pp_group group, int32_t slot) {
    if (slot < 0 || slot >= slots_of(model, group).count) {
        return (pp_names){0};
    }
    const pp_group_names *own = &model->names[group];
    int64_t first = own->bounds[slot], end = own->bounds[slot + 1];
    return (pp_names){own->categories.text, own->categories.bounds + first, (int32_t)(end - first)};
}

static const char *name_at(pp_names names, int32_t at) {
    return at >= 0 && at < names.count ? names.text + names.bounds[at] : NULL;
}

static int32_t place_of(pp_names names, const char *name) {
    for (int32_t at = 0; name && at < names.count; at++) {
        if (!strcmp(names.text + names.bounds[at], name)) {
            return at;
        }
    }
    return PP_NONE;
}

int32_t pp_model_count(const pp_model *model, pp_group group) {
    return slots_of(model, group).count;
}

int32_t pp_model_slot(const pp_model *model, pp_group group, const char *name) {
    return place_of(slots_of(model, group), name);
}

const char *pp_model_name(const pp_model *model, pp_group group, int32_t slot) {
    return name_at(slots_of(model, group), slot);
}

int32_t pp_model_category_count(const pp_model *model, pp_group group, int32_t slot) {
    return categories_of(model, group, slot).count;
}

int32_t pp_model_category(const pp_model *model, pp_group group, int32_t slot, const char *text) {
    return place_of(categories_of(model, group, slot), text);
}

const char *pp_model_category_name(const pp_model *model, pp_group group, int32_t slot,
                                   int32_t category) {
    return name_at(categories_of(model, group, slot), category);
}
