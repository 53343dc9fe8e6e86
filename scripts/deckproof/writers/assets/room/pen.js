// The pen, the eraser and the pointer, for a mouse, a finger or a stylus.
const LEAST_MOVE = 2;
const ERASER_REACH = 14;
const STYLUS_ERASER = 32; // among a pointer's buttons
const pen = { tool: null, colour: Object.keys(room.colours)[0], hasStylus: false, gesture: null };

function chooseTool(tool) {
  pen.tool = tool;
  document.documentElement.dataset.tool = tool ?? "";
  if (state.get("pointer")) state.set("pointer", null);
  showTools();
}

const toggleTool = (tool) => chooseTool(pen.tool === tool ? null : tool);

function chooseColour(colour) {
  pen.colour = colour;
  chooseTool("pen");
}

function newStroke(point) {
  const slide = Reveal.getCurrentSlide();
  const { width, height } = Reveal.getComputedSlideSize();
  const where = { slide: slide.dataset.slide, print: slide.dataset.print, board, size: [width, height] };
  return { ...where, step: stepNow(), view: viewOf(slide), colour: pen.colour, made: Date.now(), points: [...point, ...point] };
}

function draw({ key }, point) {
  const stroke = state.get(key) ?? newStroke(point);
  const [x, y] = stroke.points.slice(-2);
  if (!state.get(key)) state.set(key, stroke);
  else if (isOnSheet(stroke) && Math.hypot(point[0] - x, point[1] - y) >= LEAST_MOVE) {
    state.set(key, { ...stroke, points: [...stroke.points, ...point] });
  }
}

function isNear(points, [x, y]) {
  for (let at = 2; at < points.length; at += 2) {
    const [ax, ay, bx, by] = points.slice(at - 2, at + 2);
    const share = Math.max(0, Math.min(1, ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / ((bx - ax) ** 2 + (by - ay) ** 2) || 0));
    if (Math.hypot(ax + share * (bx - ax) - x, ay + share * (by - ay) - y) < ERASER_REACH) return true;
  }
  return false;
}

// A quick hand jumps, so the way from the last point is erased too.
function erase(gesture, point) {
  const from = gesture.last ?? point;
  const hops = Math.ceil(Math.hypot(point[0] - from[0], point[1] - from[1]) / ERASER_REACH) || 1;
  const way = Array.from({ length: hops }, (_, at) => from.map((start, axis) => start + ((point[axis] - start) * (at + 1)) / hops));
  for (const [key, stroke] of strokes().filter(([, each]) => isOnSheet(each) && !each.erased)) {
    if (way.some((each) => isNear(stroke.points, each))) state.set(key, { ...stroke, erased: gesture.start });
  }
  gesture.last = point;
}

// It takes back the last thing done on this sheet, in whichever window, and after a reload too.
function undo() {
  const here = strokes().filter(([, stroke]) => isOnSheet(stroke));
  const last = Math.max(...here.map(([, stroke]) => stroke.erased || stroke.made));
  for (const [key, stroke] of here.filter(([, each]) => (each.erased || each.made) === last)) {
    state.set(key, stroke.erased ? { ...stroke, erased: 0 } : null);
  }
}

function follow(event) {
  const { gesture } = pen;
  if (pen.tool === "pointer") state.set("pointer", pointOf(event));
  if (gesture?.id !== event.pointerId) return;
  const events = event.getCoalescedEvents?.() ?? [];
  for (const each of events.length ? events : [event]) gesture.act?.(gesture, pointOf(each));
}

const isOverSlide = ({ target }) =>
  pen.tool && !Reveal.isOverview() && !Reveal.isPaused() && target.closest?.(".reveal") && !target.closest("input, summary, [role=tab], .overlay");

// These come before reveal's own, which would take a stroke for a swipe.
addEventListener("pointerdown", (event) => {
  if (!isOverSlide(event) || event.button === 2) return;
  event.stopPropagation();
  event.preventDefault();
  pen.hasStylus ||= event.pointerType === "pen";
  const isPalm = event.pointerType === "touch" && (pen.hasStylus || pen.gesture);
  if (isPalm) return;
  const act = event.buttons & STYLUS_ERASER ? erase : { pen: draw, eraser: erase }[pen.tool];
  pen.gesture = { id: event.pointerId, act, start: Date.now(), key: `stroke:${Date.now()}-${Math.floor(1e6 * Math.random())}` };
  follow(event);
}, true);

addEventListener("pointermove", (event) => {
  if (!pen.gesture && !isOverSlide(event)) return;
  event.stopPropagation();
  follow(event);
}, true);

for (const ending of ["pointerup", "pointercancel"]) {
  addEventListener(ending, ({ pointerId, pointerType }) => {
    if (pen.gesture?.id === pointerId) pen.gesture = null;
    if (pointerType === "touch" && state.get("pointer")) state.set("pointer", null);
  }, true);
}

Reveal.on("ready", () => Reveal.getRevealElement().addEventListener("pointerleave", () => state.get("pointer") && state.set("pointer", null)));
// A stroke that starts on a link must not follow it.
addEventListener("click", (event) => isOverSlide(event) && (event.preventDefault(), event.stopPropagation()), true);
