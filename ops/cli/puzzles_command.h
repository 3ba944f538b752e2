/* `barricade puzzles`: prints seeded puzzles, so that anyone can check them. */
#pragma once

/* `argv[0]` is the command's name. Returns the exit status. */
int puzzles_command(int argc, char **argv);
