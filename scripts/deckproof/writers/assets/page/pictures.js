// Each picture is a slide in a shadow root, so that its styles and the page's leave each other alone.
const styles = JSON.parse(document.getElementById("deckproof-styles").textContent);
const sheets = {};

function sheetOf(css) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(css);
  return sheet;
}

// A typeface counts only if the page itself declares it.
for (const [name, css] of Object.entries(styles)) {
  sheets[name] = sheetOf(css.replaceAll(":root", ":host"));
  const faces = [...sheets[name].cssRules].filter((rule) => rule instanceof CSSFontFaceRule);
  document.adoptedStyleSheets.push(sheetOf(faces.map((rule) => rule.cssText).join("")));
}
const math = sheetOf([...document.styleSheets[0].cssRules].map((rule) => rule.cssText).filter((css) => css.startsWith(".katex")).join(""));

function paint(picture) {
  const [width, height] = [Number(picture.dataset.width) || 1050, Number(picture.dataset.height) || 700];
  const room = 1 / (1 - picture.dataset.margin);
  const slide = picture.firstElementChild.content.firstElementChild;
  const root = picture.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [math, sheets[picture.dataset.style]];
  root.innerHTML = '<div class="reveal-viewport"><div class="reveal"><div class="slides"></div></div></div>';
  root.querySelector(".slides").append(slide);
  root.querySelector(".slides").style.cssText = `width: ${width}px; height: ${height}px`;
  root.addEventListener("input", followSlider);
  slide.classList.add("present");
  slide.querySelectorAll(".fragment").forEach((step) => step.classList.add("visible"));
  const ground = root.firstElementChild.style;
  const { backgroundColor, backgroundImage, backgroundGradient } = slide.dataset;
  Object.assign(ground, { width: `${width * room}px`, height: `${height * room}px`, backgroundColor });
  ground.backgroundImage = backgroundImage ? `url(${JSON.stringify(backgroundImage)})` : backgroundGradient;
  const [red, green, blue] = getComputedStyle(root.firstElementChild).backgroundColor.match(/[\d.]+/g);
  if (backgroundColor) slide.classList.add(0.3 * red + 0.59 * green + 0.11 * blue < 128 ? "has-dark-background" : "has-light-background");
  picture.style.aspectRatio = width / height;
  new ResizeObserver(() => (ground.scale = picture.clientWidth / (width * room))).observe(picture);
}

document.querySelectorAll(".picture").forEach(paint);
