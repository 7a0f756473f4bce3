#include "trajectories/variation.h"

#include "base/numbers.h"
#include "base/plane.h"
#include "learning/dense.h"

enum { WAVES = 4 };               /* Higher ones are the fine detail, which is kept. */
static const double TINY = 1e-12; /* For a second path that is just as expected. */
/* The least change of course is drawn from up to so much above its floor. */
static const double FLOOR_SPREAD = 0.5;

/* Amplitudes of sine waves over the distance travelled, so that a pause stays a pause. */
typedef struct waves {
    double of[WAVES];
} waves;

pp_path_variation pp_read_path_variation(pp_reader *reader) {
    pp_path_variation settings;
    settings.novelty = pp_read_number(reader, "novelty", 0, 1);
    settings.pace_change = pp_read_path_setting(reader, "pace_change");
    settings.duration_change = pp_read_number(reader, "duration_change", 0, 1);
    settings.min_course_change = pp_read_path_setting(reader, "min_course_change");
    settings.min_pace_change = pp_read_path_setting(reader, "min_pace_change");
    settings.max_pace_change = pp_read_path_setting(reader, "max_pace_change");
    return settings;
}

static waves sines_at(double share) {
    pp_point turn = pp_direction(PP_PI * share), phase = turn;
    waves sines;
    for (int wave = 0; wave < WAVES; wave++) {
        sines.of[wave] = phase.y;
        phase = pp_times(phase, turn);
    }
    return sines;
}

static double height_at(const waves *amplitudes, double share) {
    waves sines = sines_at(share);
    return pp_dot_f64(amplitudes->of, sines.of, WAVES);
}

/* A path's sideways swing. */
static waves course_of(const pp_path_point *path) {
    double pace[PP_PATH_POINTS];
    waves course = {{0}};
    pp_path_pace(path, pace);
    for (int at = 1; at < PP_PATH_LAST; at++) {
        waves sines = sines_at(pace[at]);
        for (int wave = 0; wave < WAVES; wave++) {
            course.of[wave] += (pace[at + 1] - pace[at - 1]) * path[at].place.y * sines.of[wave];
        }
    }
    return course;
}

static waves departure(const pp_path_point *path, waves usual) {
    waves course = course_of(path);
    for (int wave = 0; wave < WAVES; wave++) {
        course.of[wave] -= usual.of[wave];
    }
    return course;
}

static void swerve(pp_path_point *path, waves change) {
    double pace[PP_PATH_POINTS];
    pp_path_pace(path, pace);
    for (int at = 1; at < PP_PATH_LAST; at++) {
        path[at].place.y += height_at(&change, pace[at]);
    }
}

void pp_path_carry_over(pp_path_point *path, const pp_path_point *expected_then,
                        const pp_path_point *expected_now) {
    swerve(path, departure(expected_now, course_of(expected_then)));
    bool timed = path[PP_PATH_LAST].t > 0 && expected_then[PP_PATH_LAST].t > 0;
    double stretch = timed ? expected_now[PP_PATH_LAST].t / expected_then[PP_PATH_LAST].t : 0;
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        path[at].t = timed ? path[at].t * stretch : expected_now[at].t;
    }
}

static double random_sign(pp_random *random) { return pp_random_below(random, 2) ? 1 : -1; }

static waves new_course(const pp_path_variation *settings, waves own, waves theirs,
                        pp_random *random) {
    double size =
        pp_dot_f64(own.of, own.of, WAVES) / (pp_dot_f64(theirs.of, theirs.of, WAVES) + TINY);
    double mixed = settings->novelty * sqrt(size) * random_sign(random);
    /* The old departure shrinks as the new one is mixed in, which keeps the spread as it was. */
    double shrunk = sqrt(1 - pp_square(settings->novelty)) - 1;
    waves change;
    for (int wave = 0; wave < WAVES; wave++) {
        change.of[wave] = shrunk * own.of[wave] + mixed * theirs.of[wave];
    }
    double least = settings->min_course_change * (1 + FLOOR_SPREAD * pp_random_uniform(random));
    double side = random_sign(random);
    change.of[0] = fabs(change.of[0]) < least ? least * side : change.of[0];
    return change;
}

static waves new_pace(const pp_path_variation *settings, const pp_path_point *path,
                      const pp_path_point *other, pp_random *random) {
    double own[PP_PATH_POINTS], theirs[PP_PATH_POINTS], lead = 0;
    pp_path_pace(path, own);
    pp_path_pace(other, theirs);
    for (int at = 0; at < PP_PATH_POINTS; at++) {
        lead += fabs(own[at] - theirs[at]);
    }
    double deviation = pp_clamp(settings->pace_change * lead / PP_PATH_POINTS,
                                settings->min_pace_change, settings->max_pace_change);
    waves change;
    for (int wave = 0; wave < WAVES; wave++) {
        change.of[wave] = deviation * pp_random_normal(random) / pp_square(wave + 1);
    }
    return change;
}

/* Slides the points along their line. */
static void repace(pp_path_point *path, waves change) {
    pp_point line[PP_PATH_POINTS];
    pp_path_line(path, line);
    double position = 0;
    for (int at = 1; at < PP_PATH_LAST; at++) {
        double warped = at + PP_PATH_LAST * height_at(&change, (double)at / PP_PATH_LAST);
        position = pp_clamp(warped, position, PP_PATH_LAST);
        int64_t before = pp_whole(position, 0, PP_PATH_LAST - 1);
        pp_point step = pp_sub(line[before + 1], line[before]);
        path[at].place = pp_add(line[before], pp_scale(step, position - (double)before));
    }
}

static double duration_of(const float *real, int64_t which) {
    return real[which * PP_PATH_VALUES + PP_PATH_VALUES - 3];
}

static double new_duration(double duration, double change, const float *real, int64_t count,
                           pp_random *random) {
    double tolerance = change * duration;
    int64_t close = 0;
    for (int64_t at = 0; at < count; at++) {
        close += fabs(duration_of(real, at) - duration) < tolerance;
    }
    if (close < 2) {
        return duration + tolerance * (2 * pp_random_uniform(random) - 1);
    }
    int64_t chosen = -1;
    for (int64_t left = pp_random_below(random, close); left >= 0;) {
        left -= fabs(duration_of(real, ++chosen) - duration) < tolerance;
    }
    return duration_of(real, chosen);
}

void pp_path_vary(const pp_path_variation *settings, pp_path_point *path,
                  const pp_path_point *expected, const pp_path_point *other, const float *real,
                  int64_t count, pp_random *random) {
    waves usual = course_of(expected);
    waves course = new_course(settings, departure(path, usual), departure(other, usual), random);
    waves pace = new_pace(settings, path, other, random);
    swerve(path, course);
    repace(path, pace);
    double duration = path[PP_PATH_LAST].t;
    if (duration > 0) {
        double stretch =
            new_duration(duration, settings->duration_change, real, count, random) / duration;
        for (int at = 0; at < PP_PATH_POINTS; at++) {
            path[at].t *= stretch;
        }
    }
}
