/* The name that goes with a rating. */
#pragma once

const char *rank_name(int rating);
