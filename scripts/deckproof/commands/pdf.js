// Lays a deck out for `deckproof pdf`. A meeting with several looks is printed one run of slides at a time.
window.printing = (() => {
  const HOUSE_BOOKLET = { height: 1810, floor: 1750 }; // the proportions of A4
  const SLACK = 4; // the browser rounds a page's size
  const slides = [...document.querySelectorAll(".slides section:not(.stack)")];
  const page = document.documentElement;
  const sizes = document.body.appendChild(document.createElement("style"));
  const made = (tag, fields) => Object.assign(document.createElement(tag), fields);
  const go = (slide) => Reveal.slide(Reveal.getIndices(slide).h, Reveal.getIndices(slide).v);

  // Paper cannot play what is outside the deck, so it gets the address.
  for (const player of document.querySelectorAll(".slides [data-later-src^='http'], .slides [data-later-src^='//']")) {
    const href = player.dataset.laterSrc;
    (player.closest("video, audio") ?? player).replaceWith(made("a", { className: "absent", href, textContent: href }));
  }
  for (const slide of slides) {
    for (const name of ["laterBackgroundVideo", "laterBackgroundIframe"]) delete slide.dataset[name];
  }

  // What reveal shows around the open slide becomes part of each.
  function furnish(slide, number) {
    go(slide);
    slide.dataset.contentTop = slide.firstElementChild?.offsetTop ?? 0;
    const holder = slide.querySelector(".page") ?? slide;
    const ground = made("div", { className: "ground" });
    ground.append(Reveal.getSlideBackground(slide).cloneNode(true));
    if (holder === slide || slide.matches(".has-ground")) holder.append(ground);
    const logo = document.querySelector(".reveal > .slide-logo")?.cloneNode() ?? "";
    if (holder !== slide) return holder.append(logo);
    const footer = slide.querySelector(".footer") ?? (slide.dataset.footer === "false" ? null : document.querySelector(".footer-default"));
    const foot = made("div", { className: "sheet-foot" });
    foot.append(made("span", { textContent: number }), made("span", { innerHTML: footer?.innerHTML ?? "" }), made("span"));
    foot.lastChild.append(logo);
    slide.append(foot);
  }

  // Long notes are set smaller, to stay with their slide.
  function fitNotes(run) {
    sizes.textContent = `@page { size: 1280px ${HOUSE_BOOKLET.height}px }`;
    for (const notes of run.flatMap((slide) => [...slide.querySelectorAll("aside.notes")])) {
      for (let size = 25; size > 1 && notes.offsetTop + notes.offsetHeight > HOUSE_BOOKLET.floor; size--) {
        notes.style.fontSize = `${size}px`;
      }
    }
  }

  // A slide that scrolls on the screen gets a page as long as it is.
  function makeSheets(run, { width, height, margin }) {
    const [beside, above] = [Math.max(24, (width * margin) / 2), Math.max(36, (height * margin) / 2)].map(Math.round);
    page.classList.add("sheets");
    for (const { style } of run) {
      style.setProperty("--beside", `${beside}px`);
      style.setProperty("--above", `${above}px`);
      style.setProperty("height", `${height}px`, "important");
      Object.assign(style, { width: `${width}px`, borderWidth: `${above}px ${beside}px` });
    }
    Reveal.layout(); // sizes the images that stretch
    Reveal.configure({ disableLayout: true });
    sizes.textContent = run.map((slide, index) => {
      const added = [...slide.querySelectorAll(":scope > :is(.ground, .sheet-foot, aside.notes, .ink)")];
      added.forEach((part) => part.remove());
      slide.classList.toggle("tall", slide.scrollHeight > height + above);
      const [wide, tall] = [slide.scrollWidth, slide.matches(".tall") ? slide.scrollHeight : height];
      slide.append(...added);
      slide.style.setProperty("height", `${tall}px`, "important");
      // On the screen, a centred slide is moved as a whole. Here its content is, so its ink must follow.
      const ink = slide.querySelector(":scope > .ink");
      if (ink) ink.style.top = `${slide.firstElementChild.offsetTop - slide.dataset.contentTop}px`;
      slide.style.page = `sheet-${index}`;
      const notes = slide.querySelector("aside.notes")?.offsetHeight ?? 0;
      return `@page sheet-${index} { margin: 0; size: ${wide + 2 * beside + SLACK}px ${tall + 2 * above + notes + SLACK}px }`;
    }).join("\n");
    sizes.textContent += `.sheets { page: sheet-${run.length - 1} }`; // or an empty page would follow
  }

  const runs = slides.reduce((found, slide, index) => {
    if (!index || slide.dataset.look !== slides[index - 1].dataset.look) found.push([]);
    found.at(-1).push(slide);
    return found;
  }, []);

  return {
    runs: runs.length,

    // On the screen, where reveal loads each slide's pictures as it comes to it.
    async open(index) {
      page.classList.remove("sheets", "booklet");
      sizes.textContent = "";
      Reveal.configure({ disableLayout: false });
      slides.forEach((slide) => slide.classList.remove("unprinted"));
      for (const slide of runs[index]) furnish(slide, slide.matches(".board") ? "" : Reveal.getSlidePastCount(slide) + 1);
      await Promise.allSettled([...document.images].map((image) => image.decode()));
      return { ...Reveal.getComputedSlideSize(), margin: Reveal.getConfig().margin };
    },

    layOut([index, size, isBooklet]) {
      const run = runs[index];
      page.classList.add("print-pdf"); // turns off reveal's own rules for paper
      page.classList.toggle("booklet", isBooklet);
      slides.forEach((slide) => slide.classList.toggle("unprinted", !run.includes(slide)));
      document.querySelectorAll("details").forEach((details) => { details.open = true; });
      if (!run[0].querySelector(".page")) makeSheets(run, size);
      else if (isBooklet) fitNotes(run);
      for (const slide of document.querySelectorAll(".slides section")) Object.assign(slide, { hidden: false, ariaHidden: null });
    },
  };
})();
