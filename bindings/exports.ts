// The functions, enums and constants of assembly/entries/full.ts, as scripts/core-exports.js writes them. A function
// that reads does so from the packet last sent, and one with a result leaves it for `Core.bytes` and its kin.

export * from '../build/full-exports';
