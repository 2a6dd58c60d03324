export const LOW_MS = 20000;

const two = (n) => String(n % 60).padStart(2, "0");

export function durationText(ms) {
  const seconds = Math.floor(Math.max(ms, 0) / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes >= 60 ? `${Math.floor(minutes / 60)}:${two(minutes)}:${two(seconds)}` : `${minutes}:${two(seconds)}`;
}

// clockText adds the tenths when time is short.
export function clockText(ms) {
  return durationText(ms) + (ms < LOW_MS ? "." + (Math.floor(Math.max(ms, 0) / 100) % 10) : "");
}
