/* Temporary folders for tests. Any trouble fails the running test. */
#pragma once

/* Returns the path of a new private folder, for scratch_remove. */
char *scratch_create(void);

/* Removes the folder with all that it holds, and frees `path`. */
void scratch_remove(char *path);
