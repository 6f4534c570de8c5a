// Everything that calls the library. The page imports only the types of these.
import { cutOut } from '../segment/cut-out';
import { cleanDepth } from '../smooth/clean-depth';
import { findSpans } from '../tag/find-spans';
import { learnSpans } from '../tag/learn-spans';
import { readLines } from '../tag/read-lines';

export const jobs = { readLines, learnSpans, findSpans, cutOut, cleanDepth };

export type Jobs = typeof jobs;
