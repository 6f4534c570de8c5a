// Dates as numbers, so that a model can learn a trend and answer for days that it has not seen.

const DAY = 86_400_000;
const ISO = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+-]\d\d:\d\d)?)?$/;

/** The days from 1970 to an ISO 8601 date or time. Without a zone it is in UTC, so that every machine agrees. */
export function daysIn(text: string): number | undefined {
  const match = text[4] === '-' && ISO.exec(text);
  if (!match) return undefined;
  const [, date, time = '00:00', zone = 'Z'] = match;
  const days = Date.parse(`${date}T${time}${zone}`) / DAY;
  return Number.isNaN(days) ? undefined : days;
}

export const dateOf = (days: number): string =>
  String(new Date(Math.round(days * DAY)).toJSON()).replace('T00:00:00.000Z', '');
