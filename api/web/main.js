/** @file The staff pages: the shell, and the views that it shows. */
import { FINANCE_VIEWS } from './finance/views.js';
import { start } from './shell/app.js';

start([...FINANCE_VIEWS]);
