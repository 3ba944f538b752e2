#include "engine/ai/flood.h"

#include <assert.h>

typedef uint8_t centre_rows __attribute__((vector_size(8)));
typedef uint64_t halves __attribute__((vector_size(16)));

enum {
    LAST = CENTRES_SIZE - 1,
    RANK = (1 << BOARD_SIZE) - 1,
};

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "a row of centres is a byte, from the first");

static const course_squares NOWHERE = {0};
static const course_squares LANES = {0, 1, 2, 3, 4, 5, 6, 7};

/* As struct passages. */
struct course {
    course_squares north;
    course_squares east;
};

static inline course_squares up(course_squares squares)
{
    return __builtin_shufflevector(NOWHERE, squares, 7, 8, 9, 10, 11, 12, 13, 14);
}

static inline course_squares down(course_squares squares)
{
    return __builtin_shufflevector(squares, NOWHERE, 1, 2, 3, 4, 5, 6, 7, 8);
}

static inline bool any(course_squares squares)
{
    return (((halves)squares)[0] | ((halves)squares)[1]) != 0;
}

static inline uint64_t turned(uint64_t centres, int seat)
{
    return seat == 0 ? centres : __builtin_bswap64(centres);
}

static inline course_squares squares_at(uint64_t centres, int seat)
{
    return __builtin_convertvector((centre_rows)turned(centres, seat), course_squares);
}

static inline uint64_t centres_at(course_squares squares, int seat)
{
    return turned((uint64_t) __builtin_convertvector(squares, centre_rows), seat);
}

static inline struct course course_of(struct walls walls, int seat)
{
    course_squares horizontal = squares_at(walls.centres[HORIZONTAL], seat);
    course_squares vertical = squares_at(walls.centres[VERTICAL], seat);
    return (struct course){~(horizontal | horizontal << 1) & RANK,
                           ~(vertical | up(vertical)) & (RANK >> 1)};
}

/* Nowhere for a pawn that has arrived. */
static inline course_squares start_of(int seat, int square)
{
    int rank = seat == 0 ? square / BOARD_SIZE : BOARD_SIZE - 1 - square / BOARD_SIZE;
    return (course_squares)(LANES == (uint16_t)rank) & (uint16_t)(1 << square % BOARD_SIZE);
}

static inline course_squares spread(struct course course, course_squares squares)
{
    return squares | up(squares & course.north) | (down(squares) & course.north) |
           (squares & course.east) << 1 | (squares >> 1 & course.east);
}

int flood_steps(struct walls walls, int seat, int square)
{
    struct course course = course_of(walls, seat);
    course_squares reached = start_of(seat, square);
    int steps = 1;
    for (; (reached & course.north)[LAST] == 0; steps++) {
        course_squares next = spread(course, reached);
        if (!any(next ^ reached)) {
            return BOARD_NO_ROUTE;
        }
        reached = next;
    }
    return steps;
}

void flood_trace(struct walls walls, int seat, int square, struct flood_trail *trail)
{
    struct course course = course_of(walls, seat);
    course_squares reached = start_of(seat, square);
    if (!any(reached)) {
        *trail = (struct flood_trail){0};
        return;
    }
    course_squares within[BOARD_SQUARES];
    int count = 0;
    for (; (reached & course.north)[LAST] == 0; reached = spread(course, reached)) {
        assert(count < BOARD_SQUARES);
        within[count++] = reached;
    }
    trail->steps = count + 1;

    /* Back from the goal, collecting the edges crossed by their south or west square. */
    course_squares here = reached & course.north & (course_squares)(LANES == (uint16_t)LAST);
    course_squares squares = here;
    struct course used = {here, NOWHERE};
    trail->exits = here;
    while (count > 0) {
        course_squares nearer = within[--count];
        course_squares north = up(here & course.north) & nearer;
        course_squares east = (here & course.east) << 1 & nearer;
        course_squares south = down(here) & course.north & nearer;
        course_squares west = here >> 1 & course.east & nearer;
        used.north |= south | down(north);
        used.east |= west | east >> 1;
        here = north | east | south | west;
        squares |= here;
    }
    trail->squares = squares;
    trail->cutting.centres[HORIZONTAL] = centres_at(used.north | used.north >> 1, seat);
    trail->cutting.centres[VERTICAL] = centres_at(used.east | down(used.east), seat);
}

bool flood_trails_touch(struct walls walls, const struct flood_trail trails[2])
{
    /* Seat 1's ranks in seat 0's lanes. Its first rank is seat 0's goal, and drops out. */
    course_squares second = trails[1].squares;
    course_squares facing =
        __builtin_shufflevector(second, trails[1].exits, 15, 7, 6, 5, 4, 3, 2, 1);
    return any(spread(course_of(walls, 0), trails[0].squares) & facing) ||
           (trails[0].exits[LAST] & second[0]) != 0;
}
