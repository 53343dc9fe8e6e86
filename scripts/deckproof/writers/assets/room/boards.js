// Blank boards, which belong to the slide that they were opened on. Students get them after it.
const TURNS = { PageDown: 1, ArrowRight: 1, ArrowDown: 1, " ": 1, PageUp: -1, ArrowLeft: -1, ArrowUp: -1 };
let toolBefore;

function lastBoard() {
  const own = strokes().filter(([, each]) => each.slide === Reveal.getCurrentSlide().dataset.slide && !each.erased);
  return Math.max(0, ...own.map(([, stroke]) => stroke.board));
}

function openBoard(number) {
  if (number && !board) toolBefore = pen.tool;
  chooseTool(number ? "pen" : toolBefore ?? null);
  board = number;
  tellPlace();
}

const toggleBoard = () => openBoard(board ? 0 : lastBoard() || 1);
const addBoard = () => openBoard(lastBoard() + 1);

// On a board, the clicker goes through this slide's boards and then back to the slide.
function turn(way) {
  if (board) openBoard(board + way > lastBoard() ? 0 : board + way);
  else if (way > 0) Reveal.next();
  else Reveal.prev();
}

document.addEventListener("keydown", (event) => {
  if (Reveal.isPaused() || event.target.closest?.("input, button") || document.querySelector(".reveal > .overlay")) return;
  if (board && TURNS[event.key]) turn(TURNS[event.key]);
  else if (event.key === "Escape" && board) openBoard(0);
  else if (event.key === "Escape" && pen.tool) chooseTool(null);
  else return;
  event.preventDefault();
  event.stopPropagation();
}, true);
