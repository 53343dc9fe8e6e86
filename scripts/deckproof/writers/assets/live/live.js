// Follows the preview's news: what is under way, what is wrong, and what has changed.
let version = JSON.parse(document.getElementById("deckproof-version").textContent);
const isDeck = Boolean(window.Reveal);
const isSpeakers = new URLSearchParams(location.search).has("receiver");

function notice(tag, id, role) {
  return document.body.appendChild(Object.assign(document.createElement(tag), { id, role, hidden: true }));
}
const banner = notice("pre", "deckproof-status", "alert");
const working = notice("div", "deckproof-work", "status");
const tooFull = notice("div", "deckproof-overflow", "status");
const tell = (element, text) => Object.assign(element, { textContent: text, hidden: !text });

function markOverflow() {
  const slide = Reveal.getCurrentSlide();
  if (isSpeakers || Reveal.isOverview()) return tell(tooFull, "");
  document.documentElement.classList.add("measuring");
  tell(tooFull, overflow(slide, wordsOf(slide))[0] ?? "");
  document.documentElement.classList.remove("measuring");
}
const markSoon = () => setTimeout(markOverflow, 150);

function follow({ edited, slides, ids, origins, isSketch }) {
  const wanted = isDeck && !isSpeakers ? destination(edited, ids ?? slideIds()) : null;
  const isMove = wanted && wanted !== Reveal.getCurrentSlide().id;
  // A page that is loaded has no sketches, so one that cannot go in place is passed over.
  if ((!slides || isSpeakers || !replaceSlides(slides)) && !isSketch) {
    if (isMove) history.replaceState(null, "", `#/${encodeURIComponent(wanted)}`);
    stream.close();
    return location.reload();
  }
  if (origins) document.getElementById("deckproof-origins").textContent = JSON.stringify(origins);
  if (isMove) {
    const { h, v } = Reveal.getIndices(sectionOf(wanted));
    Reveal.slide(h, v ?? 0, Number.MAX_SAFE_INTEGER);
  }
  markSoon();
}

// A browser allows few connections to one address, so only pages in view keep one.
let stream;
function listen() {
  stream?.close();
  if (document.hidden) return;
  stream = new EventSource(`${location.pathname}?since=${version}`);
  stream.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    tell(working, news.work && `${news.work}…`);
    tell(banner, news.error || news.warning).className = news.error ? "error" : "";
    if (!news.version) return;
    version = news.version;
    follow(news);
  };
  stream.onerror = () => {
    tell(working, "The preview has stopped");
    stream.close();
    setTimeout(listen, 1000);
  };
}

function start() {
  document.addEventListener("visibilitychange", listen);
  listen();
  if (!isDeck) return;
  for (const event of ["slidechanged", "slidetransitionend", "overviewshown", "overviewhidden"]) Reveal.on(event, markSoon);
  document.fonts.ready.then(markSoon);
}

if (!isDeck || document.querySelector(".reveal.ready")) start();
else document.querySelector(".reveal").addEventListener("ready", start);
