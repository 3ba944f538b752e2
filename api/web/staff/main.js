/** @file The staff pages: the shell, and the views that it shows. */
import { FINANCE_VIEWS } from './finance/views.js';
import { ARENA_VIEWS } from './ops/arenas.js';
import { OPS_VIEWS } from './ops/views.js';
import { start } from './shell/app.js';
import { SUPPORT_VIEWS } from './support/views.js';

start([...FINANCE_VIEWS, ...OPS_VIEWS, ...SUPPORT_VIEWS, ...ARENA_VIEWS]);
