/* The public calls, which check a scene and turn it into a situation. */
#include <string.h>

#include "base/errors.h"
#include "base/numbers.h"
#include "trajectories/auto.h"
#include "trajectories/obstacles/demands.h"
#include "trajectories/profile.h"
#include "trajectories/sorting.h"

static const double MAX_COORDINATE = 1e15; /* Beyond it, doubles no longer hold whole units. */
static const char OVERFLOWS[] = "the numbers are too large for this model";

static bool is_list(const double *rows, int32_t count) {
    return count >= 0 && count <= PP_MAX_OBJECTS && (rows || !count);
}

/* Rows are sorted, so that no answer depends on their order, not even by rounding. */
static pp_status read_objects(const pp_profile *profile, const pp_scene *scene,
                              pp_path_situation *situation, pp_error *error) {
    const pp_path_parameters *parameters = profile->model->parameters;
    pp_path_object *objects = ((pp_path_profile *)profile->own)->objects;
    int64_t count = 0, kinds = parameters->method.featurizer.kinds;
    for (int64_t at = 0; at < scene->object_count; at++) {
        const double *row = scene->objects + 4 * at;
        int64_t kind = pp_whole(row[0], PP_NONE, kinds - 1);
        if (row[0] != (double)kind) {
            return pp_fail(error, PP_INVALID, "an object's kind is neither a slot nor PP_NONE");
        }
        if (kind != PP_NONE) {
            double radius = isnan(row[3]) ? parameters->radii[kind] : row[3];
            if (!pp_all_within(row + 1, 2, MAX_COORDINATE) || radius < 0 ||
                radius > MAX_COORDINATE) {
                return pp_fail(error, PP_INVALID, "an object's place or radius is out of range");
            }
            objects[count++] = (pp_path_object){row[0], {{row[1], row[2]}, radius}};
        }
    }
    pp_path_sort((double *)objects, count, 4);
    situation->objects = objects;
    situation->object_count = count;
    return PP_OK;
}

static pp_status read_demands(pp_path_profile *own, const pp_scene *scene,
                              pp_path_situation *situation, pp_error *error) {
    for (int64_t at = 0; at < scene->forbidden_count; at++) {
        const double *row = scene->forbidden + 3 * at;
        if (!pp_all_within(row, 3, MAX_COORDINATE) || row[2] <= 0) {
            return pp_fail(error, PP_INVALID,
                           "a forbidden disc needs a finite place and a radius above 0");
        }
        own->forbidden[at] = (pp_path_disc){{row[0], row[1]}, row[2]};
    }
    const double *bounds = scene->bounds;
    if (bounds && !(bounds[0] < bounds[2] && bounds[1] < bounds[3])) {
        return pp_fail(error, PP_INVALID,
                       "the bounds are not the least x and y, then the greatest");
    }
    pp_path_sort((double *)own->forbidden, scene->forbidden_count, 3);
    situation->forbidden = (pp_path_discs){own->forbidden, scene->forbidden_count};
    return PP_OK;
}

static pp_status read_scene(const pp_profile *profile, const pp_scene *given,
                            pp_path_situation *situation, pp_error *error) {
    const pp_path_parameters *parameters = profile->model->parameters;
    pp_path_profile *own = profile->own;
    pp_scene scene = given ? *given : (pp_scene){0};
    if (!is_list(scene.objects, scene.object_count) ||
        !is_list(scene.forbidden, scene.forbidden_count)) {
        return pp_fail(error, PP_INVALID,
                       "a scene's count is not from 0 to PP_MAX_OBJECTS, or its rows are NULL");
    }
    pp_path_encode_context(&parameters->context, scene.features, own->context);
    situation->context = own->context;
    pp_status status = read_objects(profile, &scene, situation, error);
    return status ? status : read_demands(own, &scene, situation, error);
}

static pp_status meet_demands(pp_path_profile *own, pp_path_discs forbidden, const double *bounds,
                              pp_path_point *path, pp_error *error) {
    if (!forbidden.count && !bounds) {
        return PP_OK;
    }
    pp_path_box box = {{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
    if (bounds) {
        box = (pp_path_box){{bounds[0], bounds[1]}, {bounds[2], bounds[3]}};
    }
    pp_path_verdict verdict = pp_path_meet_demands(path, forbidden, &box, own->planner);
    if (verdict == PP_PATH_NO_ROUTE) {
        return pp_fail(
            error, PP_NO_PATH,
            "there is no path that touches no forbidden disc and keeps within the bounds");
    }
    const char *message = "there is no path: a forbidden disc or the bounds bar the ";
    const char *end = verdict == PP_PATH_START_BARRED ? "start" : "goal";
    return verdict == PP_PATH_ALLOWED ? PP_OK : pp_fail_about(error, PP_NO_PATH, message, end);
}

/* The best guess, or with a seed a sample. */
static pp_status answer(pp_profile *profile, const double *ends, const pp_scene *scene,
                        const uint64_t *seed, double *points, pp_error *error) {
    pp_status status = pp_check_profile(profile, PP_TRAJECTORIES, error);
    if (status) {
        return status;
    }
    if (!points || !ends || !pp_all_within(ends, 4, MAX_COORDINATE)) {
        return pp_fail(error, PP_INVALID,
                       "the points or the ends are NULL, or an end is at no finite place");
    }
    pp_path_situation situation = {.ends = {{ends[0], ends[1]}, {ends[2], ends[3]}}};
    status = read_scene(profile, scene, &situation, error);
    if (status) {
        return status;
    }
    const pp_path_method *method =
        &((const pp_path_parameters *)profile->model->parameters)->method;
    pp_path_profile *own = profile->own;
    pp_path_point path[PP_PATH_POINTS] = {{0, {0, 0}}};
    if (pp_path_goes_somewhere(situation.ends)) {
        status =
            seed ? pp_path_auto_sample(method, &own->player, &situation, &own->room, *seed, path)
                 : pp_path_auto_guess(method, &own->player, &situation, &own->room, path);
    }
    if (status) {
        return pp_fail(error, status, OVERFLOWS);
    }
    pp_path_to_world(path, &situation.ends, path);
    status = meet_demands(own, situation.forbidden, scene ? scene->bounds : NULL, path, error);
    if (!status) {
        memcpy(points, path, sizeof path);
    }
    return status;
}

pp_status pp_path_predict(pp_profile *profile, const double ends[4], const pp_scene *scene,
                          double *points, pp_error *error) {
    return answer(profile, ends, scene, NULL, points, error);
}

pp_status pp_path_sample(pp_profile *profile, const double ends[4], const pp_scene *scene,
                         uint64_t seed, double *points, pp_error *error) {
    return answer(profile, ends, scene, &seed, points, error);
}

static pp_status check_stroke(const double *points, int32_t count, pp_error *error) {
    if (count < 0 || count > PP_MAX_STROKE_POINTS || (count && !points)) {
        return pp_fail(error, PP_INVALID,
                       "the count is not from 0 to PP_MAX_STROKE_POINTS, or the points are NULL");
    }
    for (int64_t at = 0; at < count; at++) {
        const double *row = points + 3 * at;
        if (!pp_all_within(row + 1, 2, MAX_COORDINATE) ||
            !(fabs(row[0] - points[0]) < MAX_COORDINATE)) {
            return pp_fail(error, PP_INVALID, "a point has no finite place or time");
        }
        if (at && row[0] < row[-3]) {
            return pp_fail(error, PP_INVALID, "the points are not in order of time");
        }
    }
    return PP_OK;
}

pp_status pp_stroke_learn(pp_profile *profile, const double *points, int32_t count,
                          const pp_scene *scene, bool *learned, pp_error *error) {
    pp_path_situation situation = {0};
    pp_status status = pp_check_profile(profile, PP_TRAJECTORIES, error);
    status = status ? status : check_stroke(points, count, error);
    status = status ? status : read_scene(profile, scene, &situation, error);
    const pp_path_point *stroke = (const pp_path_point *)points;
    if (!status && count) {
        situation.ends = (pp_path_ends){stroke[0].place, stroke[count - 1].place};
    }
    bool usable = !status && pp_path_goes_somewhere(situation.ends);
    if (usable) {
        const pp_path_parameters *parameters = profile->model->parameters;
        pp_path_profile *own = profile->own;
        own->current = false;
        if (pp_path_auto_learn(&parameters->method, &own->player, &situation, &own->room, stroke,
                               count)) {
            status = pp_fail(error, PP_INVALID, OVERFLOWS);
        }
    }
    if (learned) {
        *learned = usable && !status;
    }
    return status;
}
