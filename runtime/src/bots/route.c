#include "bots/route.h"

#include "base/numbers.h"

static const double MAX_PENALTY = 1e6; /* Ticks; no way round is longer. */

pp_route_graph pp_read_route_graph(pp_reader *reader, int32_t nodes) {
    pp_route_graph graph = {.nodes = nodes};
    pp_reader_enter(reader, "graph", PP_NONE);
    int64_t edges = pp_read_rows(reader, "source");
    graph.bounds = pp_read_bounds(reader, "bounds", nodes, edges);
    graph.source = pp_read_i32(reader, "source", edges, 0, nodes);
    graph.cost = pp_read_f32(reader, "cost", edges);
    bool positive = true;
    for (int64_t edge = 0; graph.cost && edge < edges; edge++) {
        positive &= graph.cost[edge] > 0;
    }
    pp_expect(reader, positive, "edges that cost something");
    pp_reader_leave(reader, PP_NONE);
    return graph;
}

void pp_route_init(pp_route *route, const pp_route_graph *graph, pp_arena *arena) {
    route->graph = *graph;
    route->nodes = PP_NEW(arena, pp_route_node, graph->nodes);
    route->heap = PP_NEW(arena, uint16_t, graph->nodes);
    route->penalised = PP_NEW(arena, uint8_t, graph->nodes);
}

static void put(pp_route *route, int32_t place, uint16_t node) {
    route->heap[place] = node;
    route->nodes[node].place = (uint16_t)(place + 1);
}

static float cost_at(const pp_route *route, int32_t place) {
    return route->nodes[route->heap[place]].cost;
}

static void rise(pp_route *route, int32_t place, uint16_t node) {
    float cost = route->nodes[node].cost;
    while (place > 0 && cost < cost_at(route, (place - 1) / 2)) {
        put(route, place, route->heap[(place - 1) / 2]);
        place = (place - 1) / 2;
    }
    put(route, place, node);
}

static void lower(pp_route *route, int32_t node, float cost, uint16_t next) {
    pp_route_node *own = &route->nodes[node];
    own->cost = cost;
    own->next = next;
    rise(route, own->place ? own->place - 1 : route->queued++, (uint16_t)node);
}

/* The gap sinks to the bottom before the last node fills it, which spares a branch a level. */
static uint16_t pop(pp_route *route) {
    uint16_t nearest = route->heap[0];
    int32_t count = --route->queued, place = 0;
    for (int32_t child = 1; child < count; child = 2 * place + 1) {
        child += cost_at(route, child + 1) < cost_at(route, child) && child + 1 < count;
        put(route, place, route->heap[child]);
        place = child;
    }
    rise(route, place, route->heap[count]);
    route->nodes[nearest].place = 0;
    return nearest;
}

static void settle_next(pp_route *route) {
    const pp_route_graph *graph = &route->graph;
    uint16_t node = pop(route);
    float reached = route->nodes[node].cost;
    for (int64_t edge = graph->bounds[node]; edge < graph->bounds[node + 1]; edge++) {
        int32_t before = graph->source[edge];
        float total = reached + graph->cost[edge];
        if (total < route->nodes[before].cost) {
            total += route->penalised[node] ? (float)pp_route_penalty_of(route, before, node) : 0;
            if (total < route->nodes[before].cost) {
                lower(route, before, total, node);
            }
        }
    }
}

/* Only the ends cost nothing, which is how they are known again. */
static void restart(pp_route *route, bool keeps_ends) {
    route->queued = 0;
    route->best = INFINITY;
    route->stalled = 0;
    for (int32_t node = 0; node < route->graph.nodes; node++) {
        bool is_end = keeps_ends && route->nodes[node].cost == 0;
        route->nodes[node] = (pp_route_node){INFINITY, PP_NO_NODE, 0};
        if (is_end) {
            pp_route_add_end(route, node);
        }
    }
}

void pp_route_clear(pp_route *route) { restart(route, false); }

void pp_route_add_end(pp_route *route, int32_t node) { lower(route, node, 0, PP_NO_NODE); }

double pp_route_cost(pp_route *route, int32_t node, double limit) {
    while (route->queued && cost_at(route, 0) < pp_min(route->nodes[node].cost, limit)) {
        settle_next(route);
    }
    return pp_min(route->nodes[node].cost, limit);
}

int32_t pp_route_next(pp_route *route, int32_t node) {
    pp_route_cost(route, node, INFINITY);
    return route->nodes[node].next == PP_NO_NODE ? PP_NONE : route->nodes[node].next;
}

void pp_route_track_progress(pp_route *route, int32_t node, int64_t passed, bool teleported) {
    double cost = pp_route_cost(route, node, INFINITY);
    if (cost < route->best || teleported) {
        route->best = cost;
        route->stalled = 0;
    } else {
        route->stalled += passed;
    }
}

static int32_t find_penalty(const pp_route *route, int32_t source, int32_t target) {
    for (int32_t at = 0; at < route->penalty_count; at++) {
        if (route->penalties[at].source == source && route->penalties[at].target == target) {
            return at;
        }
    }
    return PP_NONE;
}

double pp_route_penalty_of(const pp_route *route, int32_t source, int32_t target) {
    int32_t at = find_penalty(route, source, target);
    return at == PP_NONE ? 0 : route->penalties[at].ticks;
}

void pp_route_penalise(pp_route *route, int32_t source, int32_t target, double ticks) {
    int32_t at = find_penalty(route, source, target);
    if (at == PP_NONE && route->penalty_count < PP_MAX_PENALTIES) {
        at = route->penalty_count++;
    } else if (at == PP_NONE) {
        at = route->oldest_penalty;
        route->oldest_penalty = (at + 1) % PP_MAX_PENALTIES;
    }
    float bounded = (float)pp_clamp(ticks, 0, MAX_PENALTY);
    route->penalties[at] = (pp_route_penalty){(uint16_t)source, (uint16_t)target, bounded};
    route->penalised[target] = 1;
}

void pp_route_avoid(pp_route *route, int32_t node, int32_t edges, double ticks) {
    int32_t next = pp_route_next(route, node);
    for (int32_t edge = 0; edge < edges && next != PP_NONE; edge++) {
        pp_route_penalise(route, node, next, 2 * pp_route_penalty_of(route, node, next) + ticks);
        node = next;
        next = pp_route_next(route, node);
    }
    restart(route, true);
}
