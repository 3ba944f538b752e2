/* `barricade rules`: answers a question about each game on standard input. */
#pragma once

/* `argv[0]` is "rules". Returns the exit code: 0, also after illegal lines; 1 if input or output
 * failed; 2 for wrong usage. */
int rules_command(int argc, char **argv);
