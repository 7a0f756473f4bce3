#include "bots/vehicle.h"

#include <float.h>

#include "base/numbers.h"
#include "base/plane.h"

static const double CRAWL =
    0.4; /* Of the cruising speed; a slower vehicle is steered as at this. */
/* A driver looks this far ahead in a vehicle that answers at once, and further by so many times its
 * delay, or the vehicle would weave. */
static const double PURSUIT_SECONDS = 0.45;
static const double PURSUIT_DELAYS = 3;

static int64_t levels_of(const pp_input_model *inputs, int32_t column) {
    return inputs->bounds[column + 1] - inputs->bounds[column];
}

static pp_vehicle_control read_control(pp_reader *reader, const char *name,
                                       const pp_input_model *inputs) {
    pp_vehicle_control control = {.count = 0};
    pp_reader_enter(reader, name, PP_NONE);
    int64_t width = pp_read_rows(reader, "columns"), count = pp_read_rows(reader, "effects");
    if (pp_expect(reader, width <= inputs->count && count > 0 && count < INT32_MAX, "settings")) {
        control.columns = pp_read_i32(reader, "columns", width, 0, inputs->count);
        control.settings = pp_read_i32(reader, "settings", count * width, 0, INT32_MAX);
        control.effects = pp_read_f64(reader, "effects", count);
        control.width = (int32_t)width;
        control.count = (int32_t)count;
    }
    for (int64_t at = 0; pp_reader_ok(reader) && at < count * width; at++) {
        int64_t levels = levels_of(inputs, control.columns[at % width]);
        pp_expect(reader, control.settings[at] < levels, "known controls");
    }
    pp_reader_leave(reader, PP_NONE);
    return control;
}

static pp_vehicle_drift read_drift(pp_reader *reader, const pp_input_model *inputs) {
    pp_vehicle_drift drift;
    pp_reader_enter(reader, "drift", PP_NONE);
    drift.column = (int32_t)pp_read_whole(reader, "column", 0, inputs->count - 1);
    drift.scale = pp_read_number(reader, "scale", DBL_MIN, DBL_MAX);
    drift.pull = pp_read_number(reader, "pull", -DBL_MAX, DBL_MAX);
    drift.carry = pp_read_number(reader, "carry", -DBL_MAX, DBL_MAX);
    drift.carry_ticks = pp_read_whole(reader, "carry_ticks", 0, INT32_MAX);
    pp_expect(reader, pp_reader_ok(reader) && levels_of(inputs, drift.column) == 2, "a button");
    pp_reader_leave(reader, PP_NONE);
    return drift;
}

pp_vehicle pp_read_vehicle(pp_reader *reader, const pp_input_model *inputs) {
    pp_vehicle vehicle = {.drift = {.column = PP_NONE}};
    pp_reader_enter(reader, "vehicle", PP_NONE);
    vehicle.cruise = pp_read_number(reader, "cruise", DBL_MIN, DBL_MAX);
    vehicle.exponent = pp_read_number(reader, "exponent", -1, 1);
    vehicle.delay = pp_read_number(reader, "delay", 0, DBL_MAX);
    vehicle.steering = read_control(reader, "steering", inputs);
    if (pp_reader_has(reader, "pedals/effects")) {
        vehicle.pedals = read_control(reader, "pedals", inputs);
    }
    if (pp_reader_has(reader, "drift/column")) {
        vehicle.drift = read_drift(reader, inputs);
    }
    for (int32_t at = 0; pp_reader_ok(reader) && at < vehicle.steering.count; at++) {
        vehicle.lock = pp_max(fabs(vehicle.steering.effects[at]), vehicle.lock);
    }
    pp_reader_leave(reader, PP_NONE);
    return vehicle;
}

int32_t pp_control_nearest(const pp_vehicle_control *control, double effect) {
    int32_t best = 0;
    for (int32_t at = 1; at < control->count; at++) {
        best =
            fabs(control->effects[at] - effect) < fabs(control->effects[best] - effect) ? at : best;
    }
    return best;
}

void pp_control_apply(const pp_vehicle_control *control, int32_t setting, int32_t *levels) {
    for (int32_t at = 0; at < control->width; at++) {
        levels[control->columns[at]] = control->settings[(int64_t)setting * control->width + at];
    }
}

double pp_vehicle_steered_speed(const pp_vehicle *vehicle, pp_point velocity) {
    return pp_max(pp_length(velocity), CRAWL * vehicle->cruise);
}

double pp_vehicle_gain(const pp_vehicle *vehicle, double speed) {
    return pow(speed / vehicle->cruise, vehicle->exponent);
}

/* A tick is added to the delay, as an input is held for one. */
double pp_vehicle_pursuit_ticks(const pp_vehicle *vehicle, double tick) {
    return PURSUIT_SECONDS / tick + PURSUIT_DELAYS * vehicle->delay + 1;
}
