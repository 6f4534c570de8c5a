import * as library from 'maxmargin';
import * as pool from 'maxmargin/threads';
import { checkThreads } from './threads-scenario.mjs';

await checkThreads(library, pool);
