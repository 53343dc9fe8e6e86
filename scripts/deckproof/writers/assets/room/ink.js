// Draws the strokes of the open slide or board. They are in the slide's own pixels, so they scale with it.
const INK_SIZE = 100; // of the element, which the strokes overflow
const svgElement = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
const strokes = () => state.all("stroke:");
const lines = new Map(); // by their strokes' keys
const dot = svgElement("circle");
dot.setAttribute("class", "pointer");

// Ink stays while a slider moves, so that a guess can be compared. It goes with its tab or fold.
const tabsOf = (view) => String(switchesOf(Reveal.getCurrentSlide()).map((each, at) => each.matches("input") || view[at]));

// A slide that has changed since has another print, and is clean. Its boards stay.
function isOnSheet(stroke) {
  const open = Reveal.getCurrentSlide();
  if (stroke.slide !== open.dataset.slide || stroke.board !== board) return false;
  return board > 0 || (stroke.print === open.dataset.print && tabsOf(stroke.view) === tabsOf(viewOf(open)));
}

function sheet() {
  const holder = board ? document.getElementById("board") : Reveal.getCurrentSlide();
  if (!holder.querySelector(":scope > .ink")) {
    const made = holder.appendChild(svgElement("svg"));
    made.setAttribute("class", "ink");
    made.setAttribute("aria-hidden", "true");
  }
  return holder.querySelector(":scope > .ink");
}

function pointOf({ clientX, clientY }) {
  const box = sheet().getBoundingClientRect();
  return [clientX - box.left, clientY - box.top].map((far) => Math.round((10 * far * INK_SIZE) / box.width) / 10);
}

function drawStroke(key, stroke) {
  if (!stroke || stroke.erased || !isOnSheet(stroke)) return lines.get(key)?.remove();
  if (!lines.get(key)?.isConnected) lines.set(key, sheet().appendChild(svgElement("polyline")));
  lines.get(key).setAttribute("stroke", room.colours[stroke.colour]);
  lines.get(key).setAttribute("points", stroke.points.join(" "));
}

function drawSheet() {
  document.querySelectorAll(".ink, #board").forEach((each) => each.remove());
  lines.clear();
  if (board) {
    const made = Object.assign(document.createElement("div"), { id: "board" });
    made.dataset.number = board;
    Reveal.getSlidesElement().append(made);
  }
  strokes().forEach(([key, stroke]) => drawStroke(key, stroke));
}

let sheetDrawn;
function followSheet() {
  const now = [Reveal.getCurrentSlide(), board, tabsOf(viewOf(Reveal.getCurrentSlide()))];
  if (!sheetDrawn?.every((part, at) => part === now[at])) drawSheet();
  sheetDrawn = now;
}

state.watch("stroke:", followSheet);
state.watch("stroke:", (key, { value }) => drawStroke(key, value));
state.watch("place", followSheet);
on("ready slidechanged", followSheet);

state.watch("pointer", (_, { value: point }) => {
  if (!point || role === "next") return dot.remove();
  dot.setAttribute("cx", point[0]);
  dot.setAttribute("cy", point[1]);
  sheet().append(dot);
});
