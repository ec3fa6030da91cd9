// What the server and the bots share.
export const HERTZ = 60;
export const ROOM_SIZE = 10;
export const HEADING_LEVELS = 4096;
export const INPUT_MESSAGE = 0;

// Returns uniform(low, high). Math.random takes no seed, and runs should be alike.
export function seeded(state) {
  return (low, high) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + (high - low) * (state / 2 ** 32);
  };
}
