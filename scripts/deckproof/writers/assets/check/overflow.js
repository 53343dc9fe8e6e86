// What does not fit on a slide, for `check` and for the preview.
const SLACK = 2;
const UNSEEN = ".katex-mathml, .alt-text, .ink, .page-foot, .one-figure [data-plot] figcaption, .footer, aside.notes, style, script, .key-step";

const seen = (element) =>
  !element.closest(UNSEEN) && element.checkVisibility({ visibilityProperty: true });
const quoted = (text) => `“${text.replace(/\s+/g, " ").trim().slice(0, 40)}”`;

function* texts(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    if (/[^\s\u200b]/.test(walker.currentNode.data)) yield walker.currentNode;
  }
}

const wordsOf = (root) => [...texts(root)].filter((node) => seen(node.parentElement));

function boxOf(node) {
  const range = document.createRange();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

function overflow(slide, words) {
  // Quarto's look leaves a margin around the slide, which content may use.
  const page = (slide.querySelector(".page") ? slide : document.body).getBoundingClientRect();
  const scrolls = /auto|scroll/.test(getComputedStyle(slide).overflowY);
  const floor = slide.querySelector(".page-foot")?.getBoundingClientRect().top || page.bottom;
  const blocks = [...slide.querySelectorAll("img, table, input, pre, .body > *")].filter(seen);
  const isBoxed = (node) => !slide.querySelector(".page") && node.parentElement.closest("pre");
  const boxes = [...words.filter((node) => !isBoxed(node)).map(boxOf), ...blocks.map((block) => block.getBoundingClientRect())];
  const excesses = {
    "under the footer or below the slide": (box) => (scrolls ? 0 : box.bottom - floor),
    "off the right edge": (box) => box.right - page.right,
    "off the left edge": (box) => page.left - box.left,
    "off the top": (box) => page.top - box.top,
  };
  const found = Object.entries(excesses).flatMap(([where, excess]) => {
    const worst = Math.max(...boxes.filter((box) => box.height).map(excess));
    return worst > SLACK ? [`overflow: content runs ${Math.round(worst)} px ${where}`] : [];
  });
  for (const box of [...slide.querySelectorAll("pre, pre code, .sourceCode, .beside, .frames, .readout, .page :is(.words, .columns)")].filter(seen)) {
    const cut = Math.max(box.scrollHeight - box.clientHeight, box.scrollWidth - box.clientWidth);
    if (box.clientHeight && cut > 5 * SLACK) found.push(`overflow: ${quoted(box.innerText)} is ${cut} px too large for its box`);
  }
  return found;
}
