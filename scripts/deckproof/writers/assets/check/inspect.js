// Measures the open page for `deckproof check`. Sizes are in pixels of a screen of 1280 by 720.
window.inspect = (() => {
  const SMALLEST_TEXT = 18;
  const SMALLEST_ON_PHONE = 14;
  const SMALLEST_FIGURE = 160;
  const OF_ITS_PLACE = /^(hidden|aria-hidden|data-(timing|slide|print|fragment|index-.))$/;
  const WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"];

  function smallText(words) {
    // Scripts inside a formula, and a figure's credit, are meant to be small.
    const sizes = words
      .filter((node) => !node.parentElement.closest("figcaption, .caption, sub, sup, svg, .code-annotation-anchor"))
      .map((node) => [Reveal.getScale() * parseFloat(getComputedStyle(node.parentElement.closest(".katex") ?? node.parentElement).fontSize), node]);
    const [size, node] = sizes.sort((a, b) => a[0] - b[0])[0] ?? [];
    return size < SMALLEST_TEXT ? [`text too small to read: ${quoted(node.data)} is ${Math.round(size)} px, under ${SMALLEST_TEXT}`] : [];
  }

  function smallFigure(image) {
    const name = image.closest("figure")?.dataset.plot ?? quoted(image.alt);
    if (!image.naturalWidth) return [`figure missing: ${name} did not load`];
    const box = image.getBoundingClientRect();
    const scale = Math.min(box.width / image.naturalWidth, box.height / image.naturalHeight);
    const height = Math.round(scale * image.naturalHeight);
    if (!image.closest(".page, [data-plot]")) return [];
    if (height < SMALLEST_FIGURE && scale < 0.9) return [`figure too small to read: ${name} is ${height} px high`];
    if (!image.closest("[data-plot]")) return [];
    // Matplotlib scales each run of glyphs by its size in points, over a hundred.
    const svg = atob(image.src.split(",")[1]);
    const points = [...svg.matchAll(/scale\(([\d.]+) -\1\)/g)].map((match) => match[1] * 100);
    const size = (Math.min(...points) * scale * 96) / 72;
    return size < SMALLEST_TEXT - 0.25 ? [`figure too small to read: the text in ${name} is ${size.toFixed(1)} px, under ${SMALLEST_TEXT}`] : [];
  }

  function rawTex(root) {
    const raw = [...texts(root)].find(
      (node) => !node.parentElement.closest("code, pre, style, script, .katex") &&
        /\\[a-zA-Z]{2,}|\\[([]|\$\$|[_^]\{|\$\s*[a-zA-Z](\s*[=_^<>][^$]*)?\s*\$/.test(node.data),
    );
    return raw ? [`raw TeX: ${quoted(raw.data)}`] : [];
  }

  async function violations(context, options = {}) {
    const result = await axe.run(context, { runOnly: WCAG, resultTypes: ["violations"], preload: false, ...options });
    return result.violations.map(
      (fault) => `accessibility (${fault.id}): ${fault.help}, at ${fault.nodes[0].html.slice(0, 90)}`,
    );
  }

  function layout(slide) {
    const words = wordsOf(slide);
    const figures = [...slide.querySelectorAll("img")].filter(seen);
    return [...overflow(slide, words), ...smallText(words), ...figures.flatMap(smallFigure)];
  }

  let parts = [];
  const where = (element) => element.closest("section[id]")?.id.replace(/.+/, "slide $&: ") ?? "";

  function tooWide() {
    const wide = document.documentElement.scrollWidth - innerWidth;
    return wide > SLACK ? [`overflow: content runs ${wide} px off the right edge`] : [];
  }

  // What lies beyond the edge is lost, unless a box around it scrolls.
  function cutOff(words) {
    const scrolls = (element) => element && (/auto|scroll/.test(getComputedStyle(element).overflowX) || scrolls(element.parentElement));
    return words
      .filter((node) => boxOf(node).right > innerWidth + SLACK && !scrolls(node.parentElement))
      .map((node) => `${where(node.parentElement)}overflow: text is cut off at the right edge`);
  }

  function smallOnPhone(words) {
    const size = (node) => parseFloat(getComputedStyle(node.parentElement.closest(".katex") ?? node.parentElement).fontSize);
    return words
      .filter((node) => size(node) < SMALLEST_ON_PHONE && !node.parentElement.closest("sub, sup, svg"))
      .map((node) => `${where(node.parentElement)}text is ${Math.round(size(node))} px, under ${SMALLEST_ON_PHONE}`);
  }

  // A word or a number that would fit on a line must not be split over two.
  function* brokenWords(words) {
    const range = document.createRange();
    for (const node of words.filter((each) => !each.parentElement.closest("a[href*='://'], .csl-entry, code, .katex"))) {
      for (const { 0: word, index } of node.data.matchAll(/[\p{Script=Latin}\d]{2,24}/gu)) {
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        const lines = new Set([...range.getClientRects()].filter((box) => box.width).map((box) => box.top));
        if (lines.size > 1 && !/\S{25}/.test(node.data)) yield `${where(node.parentElement)}${quoted(word)} is broken over two lines`;
      }
    }
  }

  async function hash(text) {
    return new Uint8Array(await crypto.subtle.digest("SHA-1", new TextEncoder().encode(text))).join();
  }

  const styleHash = (...more) => hash([...[...document.querySelectorAll("head style, .slides style")].map((style) => style.textContent), ...more].join());

  function turnTo(control, frame) {
    control.value = frame;
    control.dispatchEvent(new Event("input"));
  }

  // The build has listed what needs the network.
  for (const element of document.querySelectorAll(".slides *")) {
    for (const { name, value } of [...element.attributes]) {
      if (name.startsWith("data-later-") && !value.startsWith("data:")) element.removeAttribute(name);
    }
  }

  return {
    // Each slide's id, a hash of what the audience sees of it, and its foot.
    async looks() {
      const { width, height, margin, center } = Reveal.getConfig();
      const styles = await styleHash(width, height, margin, center, document.querySelector(".footer-default")?.innerHTML, document.querySelector(".slide-logo")?.src);
      return Promise.all(Reveal.getSlides().map(async (slide) => {
        const copy = slide.cloneNode(true);
        copy.querySelectorAll("aside.notes, .alt-text, .page-foot, .ink").forEach((part) => part.remove());
        copy.classList.remove("past", "present", "future");
        Object.assign(copy.style, { display: "", top: "" });
        copy.setAttribute("style", copy.style.cssText);
        copy.getAttributeNames().filter((name) => OF_ITS_PLACE.test(name)).forEach((name) => copy.removeAttribute(name));
        const foot = slide.querySelector(".page-foot")?.textContent ?? (Reveal.getConfig().slideNumber && [Reveal.getSlidePastCount(slide), Reveal.getTotalSlides()]);
        return [slide.id, styles + (await hash(copy.outerHTML.replace(/>\s+</g, "><"))), foot];
      }));
    },

    // With its every step, and each slider on its first frame.
    open(index) {
      const { h, v } = Reveal.getIndices(Reveal.getSlides()[index]);
      Reveal.slide(h, v ?? 0, Number.MAX_SAFE_INTEGER);
      Reveal.getCurrentSlide().querySelectorAll(".slider input").forEach((control) => turnTo(control, 0));
      return Reveal.getCurrentSlide();
    },

    slide(index) {
      const slide = this.open(index);
      const found = [...rawTex(slide), ...layout(slide)];
      for (const control of slide.querySelectorAll(".slider input")) {
        for (let frame = Number(control.max); frame >= 0; frame--) {
          turnTo(control, frame);
          found.push(...layout(slide));
        }
      }
      return [...new Set(found)];
    },

    // axe reads the whole document on each run, so the other slides are set aside meanwhile.
    async accessibility() {
      const slide = Reveal.getCurrentSlide();
      const holder = slide.parentElement;
      const all = [...holder.children];
      all.forEach((other) => other !== slide && other.remove());
      // Reveal's layer of backgrounds would keep axe from judging contrast.
      const grounds = document.querySelector(".backgrounds");
      grounds.style.display = slide.matches(".has-ground") ? "" : "none";
      const found = await violations(slide);
      grounds.style.display = "";
      const at = all.indexOf(slide);
      slide.before(...all.slice(0, at));
      slide.after(...all.slice(at + 1));
      return found;
    },

    // Any page that is not a deck, with all that a tap would open.
    page() {
      document.querySelectorAll(".picture").forEach((slide) => slide.remove()); // checked in its deck
      document.querySelectorAll("details").forEach((fold) => (fold.open = true));
      return [...tooWide(), ...rawTex(document.body)];
    },

    async phone() {
      for (let frames = 3; frames; frames--) await new Promise(requestAnimationFrame);
      const words = wordsOf(document.body);
      return [...new Set([...tooWide(), ...cutOff(words), ...smallOnPhone(words), ...brokenWords(words)])];
    },

    // axe's time and memory grow faster than a page does, so it gets one part at a time.
    async takeParts() {
      const styles = await styleHash(innerWidth);
      parts = [...document.querySelectorAll("article, main > section")];
      parts.forEach((part) => part.remove());
      return Promise.all(parts.map((part) => hash(styles + part.id + part.dataset.look + part.innerHTML.replace(/<a class="slide-number".*/s, ""))));
    },

    async part(index) {
      document.querySelector("main").append(parts[index]);
      const found = await violations(parts[index]);
      parts[index].remove();
      return found.map((text) => where(parts[index]) + text);
    },

    // A deck without its slides, or another page without its parts.
    rest() {
      document.querySelector(".reveal .slides")?.replaceChildren();
      // An author cannot mend Quarto's own menu.
      document.querySelectorAll(".slide-menu-wrapper, .slide-menu-button, .overlay").forEach((part) => part.remove());
      return violations(document);
    },
  };
})();
