#include "strategy/styles.h"

#include "base/numbers.h"
#include "strategy/features.h"

pp_match_styles pp_read_match_styles(pp_reader *reader, int64_t count, int64_t features) {
    int64_t times = pp_read_rows(reader, "times"), width = PP_STYLE_PARTS * features;
    pp_match_styles styles = {.time_count = times, .count = count, .features = features};
    styles.times = pp_read_f64(reader, "times", times);
    styles.scales = pp_read_f64(reader, "scales", width);
    styles.shares = pp_read_f64(reader, "shares", count);
    bool sized = times > 0 && times <= INT32_MAX && count > 0;
    if (pp_expect(reader, sized && pp_read_columns(reader, "centres") == count * width, "styles")) {
        styles.centres = pp_read_f64(reader, "centres", times * count * width);
    }
    return styles;
}

static int64_t nearest_style(const pp_match_styles *styles, const float *signature,
                             int64_t moment) {
    int64_t width = PP_STYLE_PARTS * styles->features, nearest = 0;
    double least = INFINITY;
    for (int64_t style = 0; style < styles->count; style++) {
        const double *centre = styles->centres + (moment * styles->count + style) * width;
        double distance = 0;
        for (int64_t at = 0; at < width; at++) {
            distance += pp_square((signature[at] - centre[at]) / styles->scales[at]);
        }
        /* Until the styles differ, the commonest is the best guess. */
        distance -= moment < styles->time_count - 1 ? log(styles->shares[style]) : 0;
        if (distance < least) {
            least = distance;
            nearest = style;
        }
    }
    return nearest;
}

void pp_match_styles_nearest(const pp_match_styles *styles, const float *signatures,
                             const int64_t *moments, int64_t count, int64_t *nearest) {
    for (int64_t at = 0; at < count; at++) {
        const float *signature = signatures + at * PP_STYLE_PARTS * styles->features;
        nearest[at] = nearest_style(styles, signature, moments[at]);
    }
}
