#include "replayer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Times a call, whose status is then in `status`. */
#define TIMED(call)                                                                                \
    double began = nanoseconds_now();                                                              \
    pp_status status = (call);                                                                     \
    own->nanoseconds = nanoseconds_now() - began

/* Each buffer has just its own size, so that a sanitizer sees any step past it. */
static void *buffer(replayer *own, int64_t count, size_t size) {
    return own->buffers[own->buffer_count++] = calloc((size_t)count * size + !count, 1);
}

/* A damaged pack may ask for more numbers than the line has. Those are 0. */
static double next(replayer *own) {
    char *end = NULL;
    double value = strtod(own->rest, &end);
    own->rest = end;
    return value;
}

static int32_t whole(replayer *own) {
    double value = next(own);
    return fabs(value) <= 10000 ? (int32_t)value : 0;
}

static int32_t length(replayer *own) { return abs(whole(own)); }

static double number(replayer *own) {
    return own->mutate ? own->mutate->number(next(own)) : next(own);
}

static int32_t slot(replayer *own) {
    return own->mutate ? own->mutate->slot(whole(own)) : whole(own);
}

static int32_t stated(const replayer *own, int32_t count) {
    return own->mutate ? own->mutate->count(count) : count;
}

static double *numbers(replayer *own, int64_t count) {
    double *values = buffer(own, count, sizeof *values);
    for (int64_t at = 0; at < count; at++) {
        values[at] = number(own);
    }
    return values;
}

static double *features(replayer *own) {
    return numbers(own, pp_model_count(own->model, PP_FEATURES));
}

static void say(replayer *own, double value) {
    own->answer[own->answer_count++ % MAX_NUMBERS] = value;
}

static void say_all(replayer *own, const double *values, int64_t count) {
    for (int64_t at = 0; at < count; at++) {
        say(own, values[at]);
    }
}

static void take_profile(replayer *own, pp_profile *profile) {
    pp_match_destroy(own->match);
    pp_profile_destroy(own->profile);
    own->match = NULL;
    own->profile = profile;
}

static pp_status profile(replayer *own) {
    pp_profile *made = NULL;
    int32_t player = slot(own);
    TIMED(pp_profile_create(own->model, player, &made, &own->error));
    take_profile(own, made);
    return status;
}

static pp_status reload(replayer *own) {
    size_t size = pp_profile_size(own->profile);
    unsigned char *saved = buffer(own, (int64_t)size, 1);
    pp_status saving = pp_profile_save(own->profile, saved, size, &own->error);
    if (saving) {
        return saving;
    }
    if (own->mutate) {
        own->mutate->saved(saved, size);
    }
    pp_profile *made = NULL;
    TIMED(pp_profile_load(own->model, saved, size, &made, &own->error));
    if (made) {
        take_profile(own, made);
    }
    return status;
}

static pp_scene scene(replayer *own) {
    pp_scene found = {.features = features(own)};
    int32_t count = length(own);
    found.objects = numbers(own, 4 * (int64_t)count);
    found.object_count = stated(own, count);
    return found;
}

static pp_status path(replayer *own) {
    int32_t seed = whole(own);
    double *ends = numbers(own, 4), *points = buffer(own, PP_PATH_POINTS, 3 * sizeof *points);
    pp_scene around = scene(own);
    if (own->mutate && seed % 2) {
        /* The demands are tried on the objects themselves, and on a box about the ends. */
        double *bounds = buffer(own, 4, sizeof *bounds);
        for (int at = 0; at < 4; at++) {
            double edge = at < 2 ? fmin(ends[at], ends[at + 2]) : fmax(ends[at - 2], ends[at]);
            bounds[at] = own->mutate->number(edge);
        }
        around.bounds = bounds;
        around.forbidden = around.objects + 1;
        around.forbidden_count = stated(own, around.object_count == 1 || around.object_count == 2);
    }
    TIMED(seed < 0 ? pp_path_predict(own->profile, ends, &around, points, &own->error)
                   : pp_path_sample(own->profile, ends, &around, seed, points, &own->error));
    say_all(own, points, 3 * (int64_t)PP_PATH_POINTS);
    return status;
}

static pp_status stroke(replayer *own) {
    pp_scene around = scene(own);
    int32_t count = length(own);
    const double *points = numbers(own, 3 * (int64_t)count);
    bool learned = false;
    TIMED(
        pp_stroke_learn(own->profile, points, stated(own, count), &around, &learned, &own->error));
    say(own, learned);
    return status;
}

static pp_decision decision(replayer *own, int32_t *count) {
    pp_decision found = {.features = features(own)};
    *count = length(own);
    int32_t *actions = buffer(own, *count, sizeof *actions);
    for (int32_t at = 0; at < *count; at++) {
        actions[at] = slot(own);
    }
    found.actions = actions;
    found.option_features =
        numbers(own, (int64_t)*count * pp_model_count(own->model, PP_OPTION_FEATURES));
    found.option_count = stated(own, *count);
    return found;
}

static pp_status odds(replayer *own) {
    int32_t count = 0;
    pp_decision asked = decision(own, &count);
    double *probabilities = buffer(own, count, sizeof *probabilities);
    TIMED(pp_decision_predict(own->profile, &asked, probabilities, &own->error));
    say_all(own, probabilities, count);
    return status;
}

static pp_status choose(replayer *own) {
    int32_t count = 0;
    pp_decision asked = decision(own, &count);
    int32_t chosen = slot(own);
    TIMED(pp_decision_learn(own->profile, &asked, chosen, &own->error));
    return status;
}

static pp_status episode(replayer *own) {
    TIMED(pp_episode_begin(own->profile, &own->error));
    return status;
}

static pp_status ghost(replayer *own) {
    double temperature = number(own);
    int32_t seed = whole(own);
    pp_ghost_destroy(own->ghost);
    own->ghost = NULL;
    TIMED(pp_ghost_create(own->profile, temperature, seed, &own->ghost, &own->error));
    return status;
}

static pp_status play(replayer *own) {
    int32_t count = 0, chosen = 0;
    pp_decision asked = decision(own, &count);
    double *weights = own->mutate ? buffer(own, count, sizeof *weights) : NULL;
    for (int32_t at = 0; weights && at < count; at++) {
        weights[at] = own->mutate->number(1);
    }
    TIMED(pp_ghost_act(own->ghost, &asked, weights, &chosen, &own->error));
    say(own, chosen);
    return status;
}

static pp_status watch(replayer *own) {
    pp_watch_destroy(own->watch);
    own->watch = NULL;
    TIMED(pp_watch_create(own->model, &own->watch, &own->error));
    return status;
}

static pp_status observe(replayer *own) {
    int32_t label = 0, labels = pp_model_count(own->model, PP_LABELS);
    double t = number(own), *values = features(own), *found = buffer(own, labels, sizeof *found);
    TIMED(pp_watch_observe(own->watch, t, values, &label, found, &own->error));
    say(own, label);
    say_all(own, found, labels);
    return status;
}

static pp_status bot(replayer *own) {
    int32_t map = slot(own), player = slot(own);
    double skill = number(own);
    int32_t seed = whole(own);
    pp_bot_destroy(own->bot);
    own->bot = NULL;
    TIMED(pp_bot_create(own->model, map, player, skill, seed, &own->bot, &own->error));
    return status;
}

static pp_status goal(replayer *own) {
    const double *place = numbers(own, 2);
    pp_pose pose = {place[0], place[1], NAN, NAN, NAN};
    const double *wanted = own->mutate ? features(own) : NULL;
    TIMED(pp_bot_go_to(own->bot, &pose, wanted, &own->error));
    return status;
}

static pp_status act(replayer *own) {
    const double *first = numbers(own, 6), *values = features(own);
    pp_pose pose = {first[1], first[2], first[3], first[4], first[5]};
    int32_t count = length(own), outputs = pp_model_count(own->model, PP_OUTPUTS);
    pp_opponent *others = buffer(own, count, sizeof *others);
    for (int32_t at = 0; at < count; at++) {
        others[at].x = number(own);
        others[at].y = number(own);
        others[at].z = number(own);
        others[at].id = slot(own);
    }
    pp_motion wish = {0};
    double *inputs = buffer(own, outputs, sizeof *inputs);
    count = stated(own, count);
    TIMED(pp_bot_act(own->bot, first[0], &pose, values, others, count, &wish, inputs, &own->error));
    say_all(own, (double[]){wish.vx, wish.vy, wish.vz, wish.yaw_rate, wish.pitch_rate}, 5);
    say_all(own, inputs, outputs);
    say(own, pp_bot_arrived(own->bot));
    return status;
}

static pp_status match(replayer *own) {
    int32_t map = slot(own);
    double win_rate = number(own);
    int32_t seed = whole(own);
    pp_match_destroy(own->match);
    own->match = NULL;
    TIMED(pp_match_create(own->profile, map, win_rate, seed, &own->match, &own->error));
    return status;
}

static pp_status look_and_assess(replayer *own, double t, int32_t phase, const double *ours,
                                 const double *theirs) {
    int32_t outputs = pp_model_count(own->model, PP_OUTPUTS);
    double *strategy = buffer(own, outputs, sizeof *strategy);
    pp_status status = pp_match_observe(own->match, t, phase, ours, theirs, strategy, &own->error);
    say_all(own, strategy, outputs);
    say(own, pp_match_win_probability(own->match));
    say(own, pp_match_style(own->match));
    return status;
}

static pp_status look(replayer *own) {
    double t = number(own);
    int32_t phase = slot(own);
    const double *ours = features(own), *theirs = features(own);
    TIMED(look_and_assess(own, t, phase, ours, theirs));
    return status;
}

static pp_status finish(replayer *own) {
    double outcome = number(own);
    TIMED(pp_match_finish(own->match, outcome, &own->error));
    return status;
}

static const struct {
    const char *word;
    pp_status (*call)(replayer *own);
    bool is_live;
} CALLS[] = {
    {"profile", profile, false}, {"reload", reload, false},  {"path", path, true},
    {"stroke", stroke, true},    {"odds", odds, true},       {"choose", choose, true},
    {"episode", episode, true},  {"ghost", ghost, false},    {"play", play, true},
    {"watch", watch, false},     {"observe", observe, true}, {"bot", bot, false},
    {"goal", goal, true},        {"act", act, true},         {"match", match, false},
    {"look", look, true},        {"finish", finish, true},
};

pp_status replay_line(replayer *own, const char *line) {
    size_t letters = strcspn(line, " ");
    pp_status status = PP_INVALID;
    own->rest = line + letters;
    own->answer_count = 0;
    for (size_t at = 0; at < sizeof CALLS / sizeof *CALLS; at++) {
        if (strlen(CALLS[at].word) == letters && !strncmp(CALLS[at].word, line, letters)) {
            own->is_live = CALLS[at].is_live;
            status = CALLS[at].call(own);
        }
    }
    while (own->buffer_count) {
        free(own->buffers[--own->buffer_count]);
    }
    return status;
}

void replay_end(replayer *own) {
    take_profile(own, NULL);
    pp_ghost_destroy(own->ghost);
    pp_watch_destroy(own->watch);
    pp_bot_destroy(own->bot);
    own->ghost = NULL;
    own->watch = NULL;
    own->bot = NULL;
}
