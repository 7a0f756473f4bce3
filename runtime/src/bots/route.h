/* A bot's shortest paths to where it is bound, which change as it finds out what is blocked.
 *
 * Dijkstra's search runs backwards from the ends, and only as far as the costs that are asked for.
 */
#ifndef PP_BOTS_ROUTE_H
#define PP_BOTS_ROUTE_H

#include "base/reader.h"
#include "bots/body.h"

enum {
    PP_NO_NODE = 65535,    /* Nodes are held in 16 bits, which keeps a bot small. */
    PP_MAX_PENALTIES = 256 /* The edges that a bot remembers as blocked; the oldest go first. */
};

/* The edges into each node begin at its one of `bounds`. A cost is about the ticks that it takes.
 */
typedef struct pp_route_graph {
    const int64_t *bounds;
    const int32_t *source;
    const float *cost;
    int32_t nodes;
} pp_route_graph;

/* `place` is one more than that in the heap, and 0 outside it. */
typedef struct pp_route_node {
    float cost;
    uint16_t next, place;
} pp_route_node;

typedef struct pp_route_penalty {
    uint16_t source, target;
    float ticks;
} pp_route_penalty;

/* `stalled` counts the ticks since the bot was last nearer than ever. The penalties outlast each
 * plan, and `penalised` marks the nodes that they lead into. */
typedef struct pp_route {
    pp_route_graph graph;
    pp_route_node *nodes;
    uint16_t *heap;
    uint8_t *penalised;
    int32_t queued, penalty_count, oldest_penalty;
    double best;
    int64_t stalled;
    pp_route_penalty penalties[PP_MAX_PENALTIES];
} pp_route;

/* Reads "graph/...". */
pp_route_graph pp_read_route_graph(pp_reader *reader, int32_t nodes);

/* Takes the room for a route that is all zeros. */
void pp_route_init(pp_route *route, const pp_route_graph *graph, pp_arena *arena);

/* Begins a plan. Its ends must be added before any cost is asked for. */
void pp_route_clear(pp_route *route);
void pp_route_add_end(pp_route *route, int32_t node);

/* The cost from a node to the nearest end, or `limit` if that is less. */
double pp_route_cost(pp_route *route, int32_t node, double limit);

/* The next node on the way; PP_NONE at an end, and where there is no way. */
int32_t pp_route_next(pp_route *route, int32_t node);

void pp_route_track_progress(pp_route *route, int32_t node, int64_t passed, bool teleported);

/* What is added to the cost of an edge. A change holds from the next plan on. */
double pp_route_penalty_of(const pp_route *route, int32_t source, int32_t target);
void pp_route_penalise(pp_route *route, int32_t source, int32_t target, double ticks);

/* Raises the cost of the next few edges, twice as much each time, and plans again. */
void pp_route_avoid(pp_route *route, int32_t node, int32_t edges, double ticks);

#endif
