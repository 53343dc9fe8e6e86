// Passes the state between the deck, its speaker view and that view's picture of the next step.
// Pages opened from a disk share no origin, so messages are all that they have. The window that was
// opened keeps calling the one that opened it, and so finds it again after either is reloaded.
const CALL_EVERY = 500;
const above = { speaker: opener, next: parent }[role];
const life = Math.random();
const peers = new Map(above ? [[above]] : []); // the `life` of the page in each window
let callsUnanswered = 0;

const tell = (peer, message) => peer.postMessage({ deckproof: location.pathname, life, ...message }, "*");

addEventListener("message", ({ data, source }) => {
  if (data?.deckproof !== location.pathname || !source) return;
  const isOurs = source === above || source.opener === window || source === document.getElementById("next-step")?.contentWindow;
  if (!isOurs) return;
  if (source === above) callsUnanswered = 0;
  const isNew = peers.get(source) !== data.life;
  peers.set(source, data.life);
  if (isNew || data.isCall) tell(source, { entries: isNew && role !== "next" ? [...state.entries] : [] });
  for (const [key, entry] of data.entries ?? []) state.take(key, entry, source);
});

state.watch("", (key, entry, source) => {
  for (const peer of role === "next" ? [] : peers.keys()) {
    if (peer !== source && !peer.closed) tell(peer, { entries: [[key, entry]] });
  }
});

function call() {
  document.documentElement.toggleAttribute("data-alone", !above || callsUnanswered++ > 5);
  if (above && !above.closed) tell(above, { isCall: true });
}

on("ready", () => {
  if (role === "deck") return;
  call();
  setInterval(call, CALL_EVERY);
});

function openSpeakerView() {
  const address = Object.assign(new URL(location), { search: "receiver=speaker" });
  const opened = window.open(address, `speaker ${location.pathname}`, "width=1200,height=760");
  if (!opened) return notify("The browser blocked the speaker view. Allow pop-ups for this page.");
  opened.focus();
  setTimeout(() => opened.closed && openSpeakerView(), 200); // the name may have led to one that was closing
}

// Quarto's menu asks for it by this name.
Reveal.registerPlugin({ id: "notes", open: openSpeakerView });
