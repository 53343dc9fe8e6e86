// The ink, the clock and the place outlast a reload, in the browser's storage.
const STORED = "deckproof\n";
const storedName = (key) => `${STORED}${location.pathname}\n${key}`;
let hasWarned = false;

// All pages on a disk may share one quota. Other classes that were saved to a file can make room.
function makeRoom() {
  const names = Object.keys(localStorage).filter((name) => name.startsWith(STORED));
  for (const mark of names.filter((name) => name.endsWith("\nsaved") && name !== storedName("saved"))) {
    const start = mark.slice(0, -"saved".length);
    names.filter((name) => name.startsWith(start)).forEach((name) => localStorage.removeItem(name));
  }
}

function store(key, entry) {
  if (entry.value) localStorage.setItem(storedName(key), JSON.stringify(entry));
  else localStorage.removeItem(storedName(key));
}

state.watch("", (key, entry, source) => {
  if (role === "next" || !source || key === "pointer") return;
  if (key.startsWith("stroke:") && state.get("saved")) state.set("saved", null);
  try {
    try {
      store(key, entry);
    } catch {
      makeRoom();
      store(key, entry);
    }
  } catch {
    if (!hasWarned) notify("This browser cannot store the class, so a reload would lose it. Save it before you close.");
    hasWarned = true;
  }
});

on("ready", () => {
  try {
    for (const name of Object.keys(localStorage).filter((each) => each.startsWith(storedName("")))) {
      const [key, entry] = [name.slice(storedName("").length), JSON.parse(localStorage.getItem(name))];
      if (key !== "place" || (isReload && entry.value.slide === Reveal.getCurrentSlide().id)) state.take(key, entry, null);
    }
  } catch {
    // Storage is switched off. The first change says so.
  }
});
