// The one state of a class, which every window of the deck holds. Each key keeps its newest value.
//   place     the slide, step, view and board that are open
//   pointer   where the pointer is, or null
//   run       whether the clock runs, and since which restart
//   clock     the seconds on each slide
//   stroke:…  one stroke of ink, or null
const room = JSON.parse(document.getElementById("deckproof-room").textContent);
// Reveal plays no media in a window whose address says "receiver".
const role = new URLSearchParams(location.search).get("receiver") ?? "deck"; // or "speaker", or "next"
const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
document.documentElement.dataset.role = role;

const state = {
  entries: new Map(),
  watchers: [],
  get: (key) => state.entries.get(key)?.value,
  watch: (start, react) => state.watchers.push((key, ...rest) => key.startsWith(start) && react(key, ...rest)),
  all: (start) => [...state.entries].flatMap(([key, { value }]) => (key.startsWith(start) && value ? [[key, value]] : [])),

  set(key, value) {
    const earlier = state.entries.get(key)?.stamp ?? 0;
    state.take(key, { value, stamp: Math.max(Date.now() + Math.random(), earlier + 0.01) }, window);
  },

  // `source` is the window that it came from, or null for storage.
  take(key, entry, source) {
    if (entry.stamp <= (state.entries.get(key)?.stamp ?? -1)) return;
    state.entries.set(key, entry);
    state.watchers.forEach((react) => react(key, entry, source));
  },
};
