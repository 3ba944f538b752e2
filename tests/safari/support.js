/** @file What the oldest Safari that the pages support lacks, by MDN's compatibility data. */
import { createRequire } from 'node:module';

export const OLDEST_SAFARI = 16.0;

export const data = createRequire(import.meta.url)('@mdn/browser-compat-data');

const isReached = (version) => parseFloat(`${version}`.replace('≤', '')) <= OLDEST_SAFARI;

const hasIt = ({ version_added, version_removed, prefix, alternative_name, flags }) =>
  isReached(version_added) && !(isReached(version_removed) || prefix || alternative_name || flags);

/** Whether it is missing on a Mac or on iOS. What the data does not know of is not. */
export const isMissing = (feature) =>
  feature?.__compat !== undefined &&
  ['safari', 'safari_ios'].some((name) => ![feature.__compat.support[name]].flat().some(hasIt));
