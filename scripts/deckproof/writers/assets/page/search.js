// The search on the students' index. The text of every published slide is in the page.
const MOST = 40;
const AROUND = 70;
// Case and accents do not count. Each character stays one, so places in the text still hold.
const folded = (text) => text.replace(/[^ -~]/g, (c) => c.normalize("NFD")[0]).replace(/./g, (c) => c.toLowerCase()[0]);
const slides = JSON.parse(document.getElementById("slides").textContent).map(
  ([address, deck, title, text]) => ({ address, deck, title, text, head: folded(title), body: folded(text) }),
);
const [query, count, found] = ["query", "count", "found"].map((id) => document.getElementById(id));

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function excerpt({ text, body }, words) {
  const word = words.find((each) => body.includes(each)) ?? "";
  const at = body.indexOf(word);
  const end = at + word.length;
  const before = text.slice(Math.max(0, at - AROUND), at);
  const after = text.slice(end, end + 2 * AROUND);
  return [
    at > AROUND ? before.replace(/^\S*/, "…") : before,
    element("mark", {}, text.slice(at, end)),
    end + after.length < text.length ? after.replace(/\s\S*$/, " …") : after,
  ];
}

function search() {
  const words = folded(query.value).split(/\s+/).filter(Boolean);
  const inTitle = (slide) => words.filter((word) => slide.head.includes(word)).length;
  const hits = slides
    .filter((slide) => words.length && words.every((word) => slide.head.includes(word) || slide.body.includes(word)))
    .sort((a, b) => inTitle(b) - inTitle(a));
  const total = hits.length === 1 ? "1 slide" : `${hits.length || "No"} slides`;
  count.textContent = !words.length ? "" : hits.length > MOST ? `The first ${MOST} of ${total}` : total;
  found.replaceChildren(...hits.slice(0, MOST).map((slide) =>
    element("li", {},
      element("a", { href: slide.address }, slide.title || "(No title)"), " ",
      element("span", { className: "quiet" }, slide.deck),
      element("p", {}, ...excerpt(slide, words)),
    )));
}
query.addEventListener("input", search);
