export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const SPACE = 0x20;
